import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from forecast.resources import ROOT

VISIT = """
from streamlit.testing.v1 import AppTest
from forecast.resources import APP
app = AppTest.from_file(str(APP), default_timeout=120).run()
print(APP.parent.name, len(app.exception), app.metric[0].label)
"""


def test_the_wheel_carries_the_whole_app(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    shown = subprocess.run(
        [sys.executable, "-c", VISIT], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert shown.stdout == "bundled 0 March 2021\n", shown.stderr
