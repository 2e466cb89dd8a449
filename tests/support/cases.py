"""The model-labelled statements of tests/data/cases."""

import tomllib
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "data" / "cases"


def load_cases(*names):
    paths = [FOLDER / f"{name}.toml" for name in names] or sorted(FOLDER.glob("*.toml"))
    return [{"given": [], **case} for path in paths for case in tomllib.loads(path.read_text("utf-8"))["case"]]
