import gc
import os
import threading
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


@pytest.fixture
def preferences_folder(qapp, tmp_path):
    """Keeps the user's own preferences and autosaves out of the tests."""
    from PySide6.QtCore import QSettings

    QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, str(tmp_path / "preferences"))
    return tmp_path / "preferences"


@pytest.fixture
def session(qapp):
    from logreg_gui.app.session import Session

    session = Session()
    yield session
    session.shut_down()


@pytest.fixture
def ui(qtbot, preferences_folder):
    """A `Driver` on a new window. Afterwards no thread of that window may be left."""
    from logreg_gui.ui.theme import appearance
    from logreg_gui.ui.window import MainWindow
    from tests.driver import Driver, wait_until

    appearance().choose("light", presenting=False)
    window = MainWindow()
    window.show()
    window.activateWindow()
    wait_until(window.isActiveWindow)
    driver = Driver(window)
    yield driver
    for dialog in driver.dialogs():
        dialog.reject()
    window.close_unasked()
    window.deleteLater()
    wait_until(lambda: True)
    gc.collect(1)
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("job")]
