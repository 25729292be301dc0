"""SongStudio: an offline partner for writing songs."""

import os
import sys

# Nothing leaves the writer's machine. onnxruntime reports its use to its maker unless this is set
# before it is imported, and both the voice and the pitch tracker import it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# By default torch's threads spin while they wait for each other, and with another program on one
# of two cores a line of words then takes a minute. torch reads this as it is imported.
if "torch" not in sys.modules:
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
