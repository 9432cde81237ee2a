"""Learn: the lessons, and the way back from them."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from logreg_gui.ui.lessons.catalogue import LESSONS
from logreg_gui.ui.lessons.classroom import Classroom
from logreg_gui.ui.widgets.controls import action


class LearnMenu(QMenu):
    def __init__(self, window: QWidget, classroom: Classroom) -> None:
        super().__init__("&Learn", window)
        self._classroom = classroom
        self._lessons = {
            name: action(
                self, f"learn_{name}", f"&{number}  {title}", partial(classroom.open, name)
            )
            for number, (name, title) in enumerate(LESSONS.items(), start=1)
        }
        self.addSeparator()
        self._leave = action(self, "leave_lesson", "&Back to My Work", classroom.leave, "Ctrl+W")
        classroom.turned.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        view = self._classroom.view
        self._leave.setEnabled(view is not None)
        for name, choice in self._lessons.items():
            is_open = view is not None and view.page.lesson == name
            choice.setCheckable(is_open)
            choice.setChecked(is_open)
