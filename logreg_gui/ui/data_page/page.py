"""The Data page itself, which gives way to the reading view while a table waits for review."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QStackedLayout, QWidget

from logreg_gui.app.session import Session
from logreg_gui.core.data.description import headline
from logreg_gui.core.messages import Action
from logreg_gui.ui.data_page.column_list import ColumnList
from logreg_gui.ui.data_page.formula import FormulaBar
from logreg_gui.ui.data_page.label_panel import LabelPanel
from logreg_gui.ui.data_page.notes import NoteList, QuestionCard
from logreg_gui.ui.data_page.part import TitleLabel
from logreg_gui.ui.data_page.reading import ReadingView
from logreg_gui.ui.data_page.rows_panel import RowsPanel
from logreg_gui.ui.data_page.table import RowTable
from logreg_gui.ui.icons import set_icon
from logreg_gui.ui.panels.banner import Banner
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import button
from logreg_gui.ui.widgets.layouts import card, column, holder, row, scroller, splitter

_SIDEBAR_WIDTH = 226


class DataPage(Panel):
    def __init__(self, session: Session) -> None:
        editor, importer = session.editor, session.importer
        super().__init__(session, editor.preparedChanged, importer.changed)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._headline = TitleLabel()
        self._headline.setObjectName("headline")
        tip = "Go to the Train page, and train (Space)"
        self._train = button("train", "Train", tip, session.trainer.play, "primary")
        set_icon(self._train, "play")
        tip = "See the file's lines, and change how they are read"
        self._reading = button("review_reading", "How it is read…", tip, importer.review)
        self._question = QuestionCard(session)
        self._label, rows, columns = LabelPanel(session), RowsPanel(session), ColumnList(session)
        self._controls: dict[Action, QWidget] = {
            Action.CHOOSE_LABEL: self._label.choice,
            Action.CHOOSE_FEATURES: columns.grid,
            Action.REVIEW_COLUMNS: columns.grid,
            Action.CHOOSE_MISSING: rows.missing,
            Action.CHOOSE_TEST_ROWS: rows.kind,
        }
        self._choices = scroller(holder(column(self._label, rows, None, spacing=14)))
        self._sidebar = holder(
            column(self._train, (self._choices, 1), Banner(session, posted_only=True), spacing=10)
        )
        notes = card(NoteList(session, self._point_to))
        upper = splitter("data_notes", Qt.Orientation.Horizontal, (card(columns), 7), (notes, 3))
        lower = card(RowTable(session))
        tables = splitter("data_tables", Qt.Orientation.Vertical, (upper, 66), (lower, 34))
        title = row((self._headline, 1), self._reading)
        main = column(title, self._question, card(FormulaBar(session), margin=2), (tables, 1))
        overview = row(self._sidebar, (main, 1), spacing=10)
        overview.setContentsMargins(10, 6, 10, 2)
        self._review = ReadingView(session)
        self._views = QStackedLayout(self)
        self._views.addWidget(holder(overview))
        self._views.addWidget(self._review)
        session.view_state.pointedTo.connect(self._point_to)
        editor.loaded.connect(self._take_focus)

    def refresh(self) -> None:
        prepared, importer = self.session.editor.prepared, self.session.importer
        if self._views.currentIndex() != bool(importer.pending):
            self._views.setCurrentIndex(bool(importer.pending))
            self._take_focus()
        self._sidebar.setFixedWidth(round(_SIDEBAR_WIDTH * appearance().theme.scale))
        self._headline.setText(headline(prepared.table, prepared.data))
        self._train.setEnabled(not prepared.question)
        self._reading.setVisible(importer.reread is not None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = QApplication.focusWidget()
        # The Enter that ends some typing is passed on to here as well.
        is_typing = focused is None or isinstance(focused, QLineEdit | QAbstractSpinBox)
        importer = self.session.importer
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not is_typing:
            (importer.accept if importer.pending else self._question.accept)()
        elif event.key() == Qt.Key.Key_Escape and importer.pending:
            importer.cancel()
        else:
            super().keyPressEvent(event)

    def _take_focus(self) -> None:
        if self.isVisible():
            self.setFocus()

    def _point_to(self, action: Action) -> None:
        if control := (self._controls | {Action.CHOOSE_CLASSES: self._label.classes}).get(action):
            control.setFocus()
            if self._choices.isAncestorOf(control):
                self._choices.ensureWidgetVisible(control)
