"""The Learn menu, and putting a lesson in the Train page's place."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QToolBar, QWidget

from logreg_gui.lessons.pages import LESSONS, Page, pages
from logreg_gui.ui.widgets.controls import action
from logreg_gui.ui.window import MainWindow

if TYPE_CHECKING:
    from logreg_gui.lessons.lesson_view import LessonView


class LessonHost(QObject):
    """Shows lessons. It hides the work's menus and bars, and so their shortcuts, meanwhile."""

    turned = Signal()

    def __init__(self, window: MainWindow) -> None:
        """Adds the Learn menu to the window, before Help."""
        super().__init__(window)
        self._window = window
        self.view: LessonView | None = None
        self._stand_ins: list[QMenu] = []
        window.workNeeded.connect(self.leave)
        window.menuBar().insertMenu(window.menuBar().actions()[-1], LearnMenu(window, self))

    def open(self, name: str) -> None:

        self.turn_to(next(page for page in pages() if page.lesson == name))

    def leave(self) -> None:
        if self.view:
            self.turn_to(None)

    def turn_to(self, page: Page | None) -> None:
        window, old = self._window, self.view
        for menu in self._stand_ins:
            window.menuBar().removeAction(menu.menuAction())
        self.view, self._stand_ins = None, []
        for menu in self._window.work_menus:
            menu.menuAction().setVisible(page is None)
        for bar in (*window.findChildren(QToolBar), window.statusBar()):
            bar.setVisible(page is None)
        if page:
            self._show(page)
        else:
            self._window.pages.setCurrentWidget(self._window.train_page)
            window.train_page.canvas.setFocus()
            window.on_space = window.session.trainer.toggle
        if old:
            old.session.shut_down()
            self._window.pages.removeWidget(old)
            old.deleteLater()
        self.turned.emit()

    def _show(self, page: Page) -> None:
        from logreg_gui.lessons.lesson_view import LessonView
        from logreg_gui.lessons.menus import lesson_menus

        self._window.session.trainer.pause()
        self.view = view = LessonView(page, self.turn_to)
        self._window.pages.addWidget(view)
        self._window.pages.setCurrentWidget(view)
        view.setFocus()
        self._window.on_space = view.exhibit.proceed
        files, *_, looks = self._window.work_menus
        self._stand_ins = lesson_menus(view, self.turn_to, files, looks)
        for menu in self._stand_ins:
            self._window.menuBar().insertMenu(files.menuAction(), menu)


class LearnMenu(QMenu):
    def __init__(self, window: QWidget, host: LessonHost) -> None:
        super().__init__("&Learn", window)
        self._host = host
        self._lessons = {
            name: action(self, f"learn_{name}", f"&{number}  {title}", partial(host.open, name))
            for number, (name, title) in enumerate(LESSONS.items(), start=1)
        }
        self.addSeparator()
        self._leave = action(self, "leave_lesson", "&Back to My Work", host.leave, "Ctrl+W")
        host.turned.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        view = self._host.view
        self._leave.setEnabled(view is not None)
        for name, choice in self._lessons.items():
            is_open = view is not None and view.page.lesson == name
            choice.setCheckable(is_open)
            choice.setChecked(is_open)
