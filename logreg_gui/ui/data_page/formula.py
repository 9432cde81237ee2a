"""The model as a formula, and the controls that change the selected columns' part in it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit

from logreg_gui.app import column_edits, formula_edits
from logreg_gui.app.editor import has_words
from logreg_gui.app.session import Session
from logreg_gui.app.tables.column_facts import ColumnFacts
from logreg_gui.core.data.formula import plain, quoted
from logreg_gui.core.messages import InputError, Message
from logreg_gui.ui.data_page.part import Part
from logreg_gui.ui.text import shortened
from logreg_gui.ui.widgets.controls import Choice, Label, button, named
from logreg_gui.ui.widgets.layouts import column, row, set_role

_LARGEST_EXPONENT = 100
_FORMULA_TIP = (
    "Type a model and press Enter.\na:b is an interaction, and a*b is a + b + a:b.\n"
    "You can also use log(a), sqrt(a), exp(a), I(a^2), and C(a) for a category."
)


class _Menu(Choice):
    """A list of commands. It shows its title, and hides while it has nothing to offer."""

    def __init__(self, name: str, title: str, tip: str, chosen: Callable[[Any], object]) -> None:
        super().__init__(name, title, tip, chosen)
        self.setPlaceholderText(title)

    def show_commands(self, commands: dict[Any, str]) -> None:
        self.offer((value, shortened(text, 60)) for value, text in commands.items())
        self.setCurrentIndex(-1)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(self.placeholderText()) + 40)
        self.setVisible(bool(commands))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # or scrolling past it would run its commands


class FormulaBar(Part):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown = ""
        self._fault: Message | None = None
        self._field = named(QLineEdit(maxLength=10**6), "formula", "Formula", _FORMULA_TIP)
        self._field.editingFinished.connect(self._enter)
        self._remove = _Menu("remove_term", "Remove a term", "Take it out of the model", self._drop)
        self._remark = Label(wrap=True)
        self._remark.setObjectName("formula_remark")
        line = row(Label("Formula", "heading"), (self._field, 1), self._remove, spacing=10)
        self.setLayout(column(line, self._remark, spacing=4, margin=4))
        session.editor.loaded.connect(self._revert)

    def refresh(self) -> None:
        document = self.session.editor.document
        # What was typed stays, to be corrected, until the model changes.
        if (text := formula_edits.formula_of(document.columns)) != self._shown:
            self._shown, self._fault = text, None
            self._field.setText(text)
            self._field.setCursorPosition(0)
        terms = formula_edits.terms_of(document.columns)
        self._remove.show_commands({t: plain(":".join(t)) for t in terms if len(terms) > 1})
        text = "The degree is {degree}, so the model also has powers and products of the numbers."
        powers = Message(text, degree=degree) if (degree := document.model.degree) > 1 else ""
        self._remark.setText(shortened(self._fault or powers, 300))
        self._remark.setVisible(bool(self._fault or powers))
        set_role(self._remark, "error" if self._fault else "muted")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._revert()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not self._fault:
            self._field.clearFocus()

    def _enter(self) -> None:
        if (text := self._field.text().strip()) not in ("", self._shown):
            try:
                self.apply("Change the Formula", partial(formula_edits.with_formula, text=text))
            except InputError as error:
                self._fault = error.message
                self.refresh()
                return
        self._revert()

    def _revert(self) -> None:
        self._shown = ""
        self.refresh_if_visible()

    def _drop(self, term: tuple[str, ...]) -> None:
        self.change("Remove the Term", partial(formula_edits.without_term, term=term))


class ColumnTools(Part):
    """Only what suits the selected columns is in sight."""

    def __init__(self, session: Session, picked: Callable[[], list[str]]) -> None:
        super().__init__(session)
        self._picked = picked
        tip = "Let the effect of each of these columns depend on the others"
        self._cross = button("interaction", "Add interaction", tip, self._add_interaction)
        tip = "Use a function of this column"
        self._transform = _Menu("transform", "Transform", tip, self._choose_transform)
        tip = "The level that the others are compared with"
        self._reference = _Menu("reference", "Reference", tip, self._choose_reference)
        self._role = _Menu("role", "Role", "What this column is for", self._choose_role)
        self.setLayout(row(self._cross, self._transform, self._reference, self._role))
        self.refresh()  # or all of them at once would widen the window

    def refresh(self) -> None:
        columns, names = self.session.editor.document.columns, self._picked()
        are_free = not {*names} & {columns.label, *columns.counting, *columns.text}
        has_terms = are_free and not has_words(columns)
        self._cross.setVisible(has_terms and len(names) in (2, 3))
        name = names[0] if len(names) == 1 and self.session.editor.settled else None
        transforms, levels, roles = {}, [], dict[str, str]()
        if name and name != columns.label and (facts := self.facts(name)):
            if facts.is_text or name in columns.categorical:
                levels = [*facts.counts] * (are_free and name in columns.features)
            elif has_terms and facts.kinds > 2:
                transforms = _transforms(name, facts, formula_edits.variable_of(columns, name))
            if facts.is_whole or name in columns.counting:
                text = "Trials: “{label}” counts the successes out of this many"
                roles = {
                    "feature": Message("Feature"),
                    "none": Message("Left out"),
                    "counts": Message("Counts: each row stands for this many cases"),
                    "trials": Message(text, label=columns.label),
                }
        self._transform.show_commands(transforms)
        self._reference.show_commands({level: level for level in levels})
        self._role.show_commands(roles)

    def _add_interaction(self) -> None:
        changed = partial(formula_edits.with_interaction, names=self._picked())
        self.change("Add the Interaction", changed)

    def _choose_transform(self, form: str | None) -> None:
        if form:
            self._change("Transform the Column", partial(formula_edits.with_transform, form=form))
        else:
            self._change("Add the Square", formula_edits.with_square)

    def _choose_reference(self, level: str) -> None:
        self._change("Choose the Reference", partial(formula_edits.with_reference, level=level))

    def _choose_role(self, role: str) -> None:
        self._change("Choose the Role", partial(column_edits.with_role, role=role))

    def _change(self, text: str, edit: Callable[..., Any]) -> None:
        for name in self._picked()[:1]:
            self.change(text, partial(edit, name=name))


def _transforms(name: str, facts: ColumnFacts, present: str) -> dict[str | None, str]:
    """The other forms that have a value in every row, and None for the square."""
    low, high = map(float, facts.ends)
    suits = True, low > 0, low == 0, low >= 0, high <= _LARGEST_EXPONENT
    forms = zip(formula_edits.TRANSFORMS, suits, strict=True)
    others = (form for form, ok in forms if ok and form.format(quoted(name)) != present)
    uses: dict[str | None, str] = {
        form: Message("Use {term}", term=form.format(name)) for form in others
    }
    return {**uses, None: Message("Add the square of {term}", term=plain(present))}
