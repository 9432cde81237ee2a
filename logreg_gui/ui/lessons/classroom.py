"""Putting a lesson in the workbench's place, and bringing the workbench back."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QStackedWidget, QToolBar

from logreg_gui.ui.desk import Desk

if TYPE_CHECKING:
    from logreg_gui.ui.lessons.lesson_view import LessonView
    from logreg_gui.ui.lessons.script import Page


class Classroom(QObject):
    """Hidden menus and bars take their shortcuts with them, so none can reach the hidden work."""

    turned = Signal()

    def __init__(self, desk: Desk, stack: QStackedWidget, work_menus: Sequence[QMenu]) -> None:
        """`work_menus` act on the user's work: File is the first of them, and View the last."""
        super().__init__(desk.window)
        self._desk, self._stack, self._work_menus = desk, stack, work_menus
        self.view: LessonView | None = None
        self._stand_ins: list[QMenu] = []
        work_menus[0].triggered.connect(self.leave)

    def open(self, name: str) -> None:
        from logreg_gui.ui.lessons.script import pages

        self.turn_to(next(page for page in pages() if page.lesson == name))

    def leave(self) -> None:
        if self.view:
            self.turn_to(None)

    def turn_to(self, page: "Page | None") -> None:
        window, old = self._desk.window, self.view
        for menu in self._stand_ins:
            window.menuBar().removeAction(menu.menuAction())
        self.view, self._stand_ins = None, []
        for menu in self._work_menus:
            menu.menuAction().setVisible(page is None)
        for bar in (*window.findChildren(QToolBar), window.statusBar()):
            bar.setVisible(page is None)
        if page:
            self._show(page)
        else:
            self._stack.setCurrentWidget(self._desk.workbench)
            self._desk.workbench.canvas.setFocus()
        if old:
            old.session.shut_down()
            self._stack.removeWidget(old)
            old.deleteLater()
        self.turned.emit()

    def _show(self, page: "Page") -> None:
        from logreg_gui.ui.lessons.lesson_view import LessonView
        from logreg_gui.ui.lessons.menus import lesson_menus

        self._desk.session.trainer.pause()
        self.view = view = LessonView(page, self.turn_to)
        self._stack.addWidget(view)
        self._stack.setCurrentWidget(view)
        view.setFocus()
        files, *_, looks = self._work_menus
        self._stand_ins = lesson_menus(view, self.turn_to, files, looks)
        for menu in self._stand_ins:
            self._desk.window.menuBar().insertMenu(files.menuAction(), menu)
