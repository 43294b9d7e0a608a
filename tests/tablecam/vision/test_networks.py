import os
import subprocess
import sys

STOP_AT_THE_IMPORT = """
import os, sys

def watch(event, details):
    if event == "import" and details[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)

sys.addaudithook(watch)
from tablecam import scan
"""


def test_the_runtime_is_told_to_report_nothing_before_it_loads():
    bare = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    ran = subprocess.run([sys.executable, "-c", STOP_AT_THE_IMPORT], env=bare, capture_output=True, check=True)
    assert ran.stdout.split() == [b"1"]
