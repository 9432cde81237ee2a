"""Choosing the label, which of its values make each class, and what the classes are called."""

from collections.abc import Sequence
from functools import partial

from logreg_gui.app import column_edits
from logreg_gui.app.class_edits import with_class_name
from logreg_gui.app.session import Session
from logreg_gui.core.data.table import Table
from logreg_gui.core.document import Document
from logreg_gui.core.messages import Action
from logreg_gui.ui.data_page.class_list import ClassList
from logreg_gui.ui.data_page.part import Part
from logreg_gui.ui.text import shortened
from logreg_gui.ui.widgets.controls import Choice, Label, check_box
from logreg_gui.ui.widgets.fields import TextField
from logreg_gui.ui.widgets.grid import TickGrid
from logreg_gui.ui.widgets.layouts import card, column, form, holder

_FIRST_CLASS = 2
_MOST_ROWS_IN_SIGHT = 6.5


class LabelPanel(Part):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._values: list[str] = []
        self.choice = Choice("label", "Label", "The column to predict", self._choose)
        self.grid = TickGrid("classes", "The label's values", self._ticked, self._tick)
        self.grid.setToolTip("Tick the class of each value. Rows with no class are not used")
        self.grid.cells.text_columns = (0, 2, 3)
        tip = "What to call this class in plots and results"
        self._names = [
            TextField(f"class_name_{c}", f"Name of class {c}", tip, partial(self._rename, c))
            for c in (0, 1)
        ]
        names = form(("Class 0 is", self._names[0]), ("Class 1 is", self._names[1]))
        tip = "Predict which of the values a row has (softmax). Otherwise there are two classes"
        self._softmax = check_box("softmax", "Each value its own class", tip, self._switch)
        self._two, self._several = holder(column(card(self.grid), names)), ClassList(session)
        self._several.hide()
        heading = Label("Predict", "heading")
        self.setLayout(column(heading, self.choice, self._softmax, self._two, self._several))

    @property
    def classes(self) -> TickGrid:
        """The grid that is in use."""
        return self._several.grid if self.session.editor.document.columns.classes else self.grid

    def refresh(self) -> None:
        prepared = self.session.editor.prepared
        columns = prepared.columns
        self.choice.offer((name, shortened(name, 60)) for name in prepared.table.names)
        self.choice.show_value(columns.label)
        several = bool(self.session.editor.document.columns.classes)
        self._softmax.setChecked(several)
        self._softmax.setVisible(several or self.softmax_applies())
        self._two.setVisible(not several)
        self._several.setVisible(several)
        counts = facts.counts if (facts := self.facts(columns.label)) else {}
        # A class may be named before it has any rows.
        self._values = values = list(dict.fromkeys([*counts, *columns.class_values]))
        heading, width = self.count_column(counts)
        self.grid.fill(
            ("Value", heading, "0", "1"),
            len(values),
            lambda r, c: (values[r], f"{counts.get(values[r], 0):,}", "", "")[c],
        )
        self.grid.set_widths((0, width, 2.5, 2.5), stretch=0)
        for side in (0, 1):  # successes are always class 1
            self.grid.setColumnHidden(_FIRST_CLASS + side, bool(columns.trials))
        self.grid.setFixedHeight(self.grid.height_for(min(len(values), _MOST_ROWS_IN_SIGHT)))
        for label, field in enumerate(self._names):
            field.show_text(prepared.data.coding.class_name(label))

    def _choose(self, label: str) -> None:
        def changed(document: Document, table: Table) -> Document:
            asked = next((q for q in document.questions if q.action is Action.CHOOSE_LABEL), None)
            return column_edits.answered(document, table, asked, label=label)

        self.change("Choose the Label", changed)

    def _sides(self) -> dict[str, int]:
        columns = self.session.editor.document.columns
        return dict.fromkeys(columns.negative, 0) | dict.fromkeys(columns.positive, 1)

    def _ticked(self, row: int, column: int) -> bool | None:
        label = column - _FIRST_CLASS
        is_open = label >= 0 and not self.session.editor.document.columns.trials
        return self._sides().get(self._values[row]) == label if is_open else None

    def _tick(self, rows: Sequence[int], column: int, on: bool) -> None:
        label = column - _FIRST_CLASS
        sides = self._sides() | {self._values[row]: label if on else -1 for row in rows}
        if on and len(self._values) == 2 and len(rows) == 1:  # one click swaps two classes
            sides[self._values[1 - rows[0]]] = 1 - label
        no, yes = (tuple(v for v in self._values if sides.get(v) == side) for side in (0, 1))
        self.revise(
            "Choose the Classes", positive=yes, negative=no, class_names=None, label_guessed=False
        )

    def _switch(self, on: bool) -> None:
        self.revise("Choose the Classes", softmax=on)

    def _rename(self, label: int, name: str) -> None:
        self.change_columns("Rename the Class", partial(with_class_name, place=label, name=name))
