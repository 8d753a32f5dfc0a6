"""Where the app's own files are: beside the package in a checkout, inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
APP = ROOT / "app.py"
SAMPLE = ROOT / "data" / "simulated_channel.csv"
SAMPLE_FILES = [SAMPLE, *sorted((ROOT / "data").glob("simulated_*.zip"))]
WEIGHTS = ROOT / "data" / "pretrained"
DATE_WORDS = ROOT / "data" / "date_words.json"
SAMPLE_COUNTRY = "TW"
