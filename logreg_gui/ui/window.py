"""The main window. It puts the parts together, and owns opening by drop and closing."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QToolButton

from logreg_gui.app.session import Session
from logreg_gui.ui.canvas.toolbar import CanvasToolBar
from logreg_gui.ui.collector import collect_on_this_thread
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.flows.opening import Opener
from logreg_gui.ui.flows.saving import Saver
from logreg_gui.ui.icons import app_icon, recolour
from logreg_gui.ui.lessons.classroom import Classroom
from logreg_gui.ui.menus.data_menu import DataMenu
from logreg_gui.ui.menus.edit_menu import EditMenu
from logreg_gui.ui.menus.file_menu import FileMenu
from logreg_gui.ui.menus.help_menu import HelpMenu
from logreg_gui.ui.menus.learn_menu import LearnMenu
from logreg_gui.ui.menus.picture_actions import add_picture_actions
from logreg_gui.ui.menus.train_menu import TrainMenu
from logreg_gui.ui.menus.view_menu import ViewMenu
from logreg_gui.ui.panels.job_progress import JobProgress
from logreg_gui.ui.panels.status import StatusLabel
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import button
from logreg_gui.ui.widgets.labels import LiveLabel
from logreg_gui.ui.workbench import Workbench

_OFFERS = (
    ("open", "Open a file…"),
    ("sample_testset", "Sample"),
    ("generate_circle", "Circle"),
    ("generate_moons", "Moons"),
)
_TITLE_BAR = QSize(0, 32)
_TOOL_ICON = QSize(18, 18)
_KNOWN_BY_THEIR_ICONS = ("undo_button", "redo_button", "fit_button")


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(app_icon())
        collect_on_this_thread()
        self.session = Session()
        self.workbench = Workbench(self.session)
        self.desk = Desk(self, self.session, self.workbench)
        self.saver = Saver(self.desk)
        self.opener = Opener(self.desk, self.saver)
        self._may_close = False
        self._pages = QStackedWidget()
        self._pages.addWidget(self.workbench)
        self.setCentralWidget(self._pages)
        self._add_commands()
        self._add_status_bar()
        appearance().changed.connect(self._follow_look)
        self._follow_look()
        self.resize(QSize(1280, 720).boundedTo(self._room_on_screen()))
        self.workbench.canvas.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and appearance().presenting:
            appearance().choose(appearance().scheme, presenting=False)
        elif event.key() != Qt.Key.Key_Space or event.isAutoRepeat():
            super().keyPressEvent(event)
        elif lesson := self.classroom.view:
            lesson.exhibit.proceed()
        else:
            self.session.trainer.toggle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        appearance().suit(event.size())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if files := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            self.classroom.leave()
            self.opener.open(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.classroom.leave()
        if self._may_close or not self.saver.has_unsaved_work:
            self.hide()  # a job may take a moment to notice that it was cancelled
            self.session.shut_down()
            self.closed.emit()
        else:
            event.ignore()
            self.session.trainer.pause()
            self.saver.before_discarding(self.close_unasked)

    def close_unasked(self) -> None:
        self._may_close = True
        self.close()

    def _room_on_screen(self) -> QSize:
        room = self.screen().availableSize() - _TITLE_BAR
        return room if room.width() >= 1000 else QSize(1280, 720)  # no real screen is so small

    def _add_commands(self) -> None:
        desk = self.desk
        edit, view = EditMenu(desk), ViewMenu(desk)
        file_menu = FileMenu(desk, self.opener, self.saver)
        add_picture_actions(file_menu, desk)
        work_menus = (file_menu, edit, DataMenu(desk, self.opener), TrainMenu(desk), view)
        self.classroom = Classroom(desk, self._pages, work_menus)
        for menu in (*work_menus, LearnMenu(self, self.classroom), HelpMenu(desk)):
            self.menuBar().addMenu(menu)
        self.tools = CanvasToolBar(self.workbench.canvas)
        self.tools.add_group(edit.undo, edit.redo)
        self.tools.add_group(view.fit)
        self.addToolBar(self.tools)
        for name, text in _OFFERS:
            command = self.findChild(QAction, name)
            assert command is not None
            offer = button(f"offer_{name}", text, command.toolTip(), command.trigger)
            self.workbench.canvas_card.offer(offer)

    def _add_status_bar(self) -> None:
        pointer = LiveLabel(role="muted")
        pointer.setObjectName("pointer")
        pointer.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        pointer.setContentsMargins(0, 0, 12, 0)
        self.workbench.canvas.said.connect(pointer.setText)
        bar = self.statusBar()
        bar.setSizeGripEnabled(False)
        bar.addPermanentWidget(StatusLabel(self.session), 2)
        bar.addPermanentWidget(pointer, 1)
        bar.addPermanentWidget(JobProgress(self.session.jobs))

    def _follow_look(self) -> None:
        recolour(self)
        look, styles = appearance(), Qt.ToolButtonStyle
        self.tools.setIconSize(_TOOL_ICON * look.zoom)
        style = styles.ToolButtonIconOnly if look.presenting else styles.ToolButtonTextBesideIcon
        for name in _KNOWN_BY_THEIR_ICONS:
            for control in self.tools.findChildren(QToolButton, name):
                control.setToolButtonStyle(style)
