import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

REAL_FILES = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture
def real_file():
    """Public data files that cannot be redistributed; see docs/architecture.md."""

    def find(name):
        if not (REAL_FILES / name).exists():
            pytest.skip(f"{name} is not in ../shared/data")
        return REAL_FILES / name

    return find
