import os

# Windows open off screen unless asked otherwise, as with QT_QPA_PLATFORM=xcb.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
