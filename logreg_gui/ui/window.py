"""The main window. It puts the parts together, and owns opening by drop and closing."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow

from logreg_gui.app.session import Session
from logreg_gui.ui.canvas.toolbar import CanvasToolBar
from logreg_gui.ui.collector import collect_on_this_thread
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.flows.opening import Opener
from logreg_gui.ui.flows.saving import Saver
from logreg_gui.ui.icons import app_icon, recolour
from logreg_gui.ui.menus.data_menu import DataMenu
from logreg_gui.ui.menus.edit_menu import EditMenu
from logreg_gui.ui.menus.file_menu import FileMenu
from logreg_gui.ui.menus.help_menu import HelpMenu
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


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(app_icon())
        collect_on_this_thread()
        appearance().changed.connect(self._recolour)
        self.session = Session()
        self.workbench = Workbench(self.session)
        self.desk = Desk(self, self.session, self.workbench)
        self.saver = Saver(self.desk)
        self.opener = Opener(self.desk, self.saver)
        self._may_close = False
        self.setCentralWidget(self.workbench)
        self._add_commands()
        self._add_status_bar()
        self.resize(1280, 720)
        self.workbench.canvas.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self.session.trainer.toggle()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if files := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            self.opener.open(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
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

    def _add_commands(self) -> None:
        desk = self.desk
        edit, view = EditMenu(desk), ViewMenu(desk)
        menus = (
            FileMenu(desk, self.opener, self.saver),
            edit,
            DataMenu(desk, self.opener),
            TrainMenu(desk),
            view,
            HelpMenu(desk),
        )
        for menu in menus:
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

    def _recolour(self) -> None:
        recolour(self)
