import sys

import pytest

from logreg_gui import launch
from logreg_gui.ui import system_libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs the check")


@pytest.fixture(autouse=True)
def on_x11(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", ":0")


def test_a_missing_library_is_named_with_its_package(monkeypatch, capsys):
    monkeypatch.setitem(system_libraries._ON_X11, "libxcb-absent.so.0", "libxcb-absent0")
    assert launch.main([]) == 1
    message = capsys.readouterr().err
    assert "libxcb-absent.so.0" in message and message.rstrip().endswith("libxcb-absent0")


def test_no_display_is_a_message(monkeypatch, capsys):
    monkeypatch.delenv("DISPLAY")
    assert launch.main([]) == 1
    assert "no display" in capsys.readouterr().err
