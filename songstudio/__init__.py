"""SongStudio: an offline partner for writing songs."""

import os

# Nothing leaves the writer's machine. onnxruntime reports its use to its maker unless this is set
# before it is imported, and both the voice and the pitch tracker import it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
