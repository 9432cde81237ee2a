"""What a window that a user started does by itself."""

from PySide6.QtCore import QTimer

from logreg_gui.ui.dialogs.unexpected import ErrorReporter
from logreg_gui.ui.flows.layout import keep_layout, restore_layout
from logreg_gui.ui.flows.reopening import Reopener
from logreg_gui.ui.window import MainWindow


def begin(window: MainWindow) -> None:
    """Call it just before `show`. Closing the window undoes all that it sets up."""
    desk, saver = window.desk, window.saver
    restore_layout(desk)
    reporter = ErrorReporter(desk)
    reporter.presented.connect(saver.autosave.save_now)
    saver.autosave.failed.connect(desk.workbench.banner.say)
    saver.autosave.start()

    def offer_recovery() -> None:
        if window.isVisible():
            Reopener(desk, saver).offer_recovery()

    def end() -> None:
        reporter.stop()
        saver.autosave.stop()
        # A project's view is its author's choice, and not this user's preference.
        keep_layout(desk, with_view=not saver.state.is_project)

    QTimer.singleShot(0, window, offer_recovery)
    window.closed.connect(end)
