import itertools
import sys
from types import SimpleNamespace

import pytest

from logreg_gui.cli import terminal
from logreg_gui.core import progress


@pytest.mark.parametrize(
    ("is_terminal", "shown"), [(True, "\rTraining 50% (1 s)\r" + " " * 18 + "\r"), (False, "")]
)
def test_progress_is_shown_and_wiped_only_on_a_terminal(capsys, monkeypatch, is_terminal, shown):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setattr(terminal, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    with terminal.showing_progress("Training"):
        progress.report(0.5)
    assert capsys.readouterr().err == shown
