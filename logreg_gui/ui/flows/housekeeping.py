"""What a window that a user started does by itself."""

from logreg_gui.ui.dialogs.unexpected import ErrorReporter
from logreg_gui.ui.flows.layout import keep_layout, restore_layout
from logreg_gui.ui.window import MainWindow


def begin(window: MainWindow) -> None:
    """Call it just before `show`. Closing the window undoes all that it sets up."""
    restore_layout(window.desk)
    reporter = ErrorReporter(window.desk)
    window.closed.connect(reporter.stop)
    window.closed.connect(lambda: keep_layout(window.desk))
