import subprocess
import sys


def test_each_name_loads_by_itself_and_none_needs_kivy():
    script = """
import importlib, sys
for name in importlib.import_module("tablecam").__all__:
    for module in [each for each in sys.modules if each.startswith("tablecam")]:
        del sys.modules[module]
    getattr(importlib.import_module("tablecam"), name)
assert "kivy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
