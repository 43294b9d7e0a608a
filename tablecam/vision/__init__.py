"""Picture in, reading out. Knows no rules."""

import os

# ONNX Runtime reports its use to its maker, with a lasting id, unless this is set before it is loaded.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
