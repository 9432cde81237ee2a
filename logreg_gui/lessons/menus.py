"""The menus that replace those of the Train page while a lesson is open."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from logreg_gui.lessons.lesson_view import LessonView, Turn
from logreg_gui.ui.widgets.controls import action

Keys = QKeySequence.StandardKey


def lesson_menus(view: LessonView, turn: Turn, file_menu: QMenu, view_menu: QMenu) -> list[QMenu]:
    """The page's menus. They borrow the commands that make sense without the Train page."""
    files, looks = QMenu("&File", view), QMenu("&View", view)
    ways_to_open = takewhile(lambda one: not one.isSeparator(), file_menu.actions())
    files.addActions(list(ways_to_open))
    files.addSeparator()
    files.addActions(file_menu.findChildren(QAction, "quit"))
    fit = partial(view.session.view_state.update, extent=None)
    action(looks, "lesson_fit", "&Fit View", fit, "F")
    looks.addSeparator()
    looks.addActions(
        [one for one in view_menu.findChildren(QAction) if one.objectName().startswith("scheme_")]
    )
    looks.addSeparator()
    looks.addActions(view_menu.findChildren(QAction, "presentation"))
    return [files, _page_menu(view, turn), looks]


def _page_menu(view: LessonView, turn: Turn) -> QMenu:
    menu = QMenu("&Page", view)
    trainer, stack = view.session.trainer, view.session.editor.undo_stack

    def add(name: str, text: str, handler: Callable[[], object], keys: str | Keys) -> QAction:
        return action(menu, f"page_{name}", text, handler, keys)

    add("next", "&Next Page", partial(turn, view.next), "PgDown").setEnabled(bool(view.next))
    back = add("previous", "&Previous Page", partial(turn, view.previous), "PgUp")
    back.setEnabled(bool(view.previous))
    add("again", "Start &Over", partial(turn, view.page), "")
    menu.addSeparator()
    for one, signal in (
        (add("undo", "&Undo", stack.undo, Keys.Undo), stack.canUndoChanged),
        (add("redo", "Re&do", stack.redo, Keys.Redo), stack.canRedoChanged),
    ):
        one.setEnabled(False)
        signal.connect(one.setEnabled)
    if view.exhibit.trains:
        menu.addSeparator()
        add("train", "&Train or Pause\tSpace", trainer.toggle, "")
        add("step", "&Step", trainer.step_forward, ".")
        add("step_back", "Step &Back", trainer.step_back, ",")
        add("start", "Go to the St&art", partial(trainer.seek, 0), "Home")
        add("end", "Go to the &End", trainer.seek_end, "End")
        add("reset", "&Reset", trainer.reset, "R")
    return menu
