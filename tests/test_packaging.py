import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(p.relative_to(ROOT).parts[:-1]) for p in ROOT.glob("logreg_gui/**/*.py")}
    assert set(listed) == found | {"logreg_gui.resources"}
