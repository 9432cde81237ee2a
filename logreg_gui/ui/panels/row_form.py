"""A field for each of a model's numbers and texts, and a list for each of its categories."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QScrollArea, QWidget

from logreg_gui.core.data.dataset import Feature
from logreg_gui.ui.text import as_rich, brief, shortened, shortened_name
from logreg_gui.ui.widgets.controls import Choice, Label, named
from logreg_gui.ui.widgets.message_field import MessageField


class RowForm(QScrollArea):
    def __init__(self, changed: Callable[[str, str], object]) -> None:
        """`changed` hears the feature that the user changed, and its new text."""
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(3 * self.fontMetrics().height())
        self._changed = changed
        self._features: tuple[Feature, ...] = ()
        self._fields: dict[str, QLineEdit | Choice | MessageField] = {}

    @property
    def messages(self) -> dict[str, MessageField]:
        return {name: f for name, f in self._fields.items() if isinstance(f, MessageField)}

    def show_row(self, features: tuple[Feature, ...], texts: Mapping[str, str]) -> None:
        if features != self._features:
            self._build(features)
        for name, field in self._fields.items():
            text = texts.get(name, "")
            if isinstance(field, Choice):
                if field.value != text:
                    field.show_value(text)
            elif field.text() == text:
                continue  # and the cursor stays where it is
            elif isinstance(field, MessageField):
                with QSignalBlocker(field):
                    field.setPlainText(text)
            else:
                field.setText(text)
                field.setCursorPosition(0)

    def _build(self, features: tuple[Feature, ...]) -> None:
        self._features = features
        page = QWidget()
        page.setObjectName("qt_scrollarea_content")
        grid = QGridLayout(page)
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setVerticalSpacing(4)
        has_words = any(feature.words is not None for feature in features)
        self._fields = {feature.name: self._field(feature) for feature in features}
        grid.setColumnStretch(1, 1)
        for line, (name, field) in enumerate(self._fields.items()):
            caption = Label(shortened_name(name, 20))
            caption.setToolTip(as_rich(name))
            grid.addWidget(caption, line, 0)
            grid.addWidget(field, line, 1)
            grid.setRowStretch(line, int(isinstance(field, MessageField)))
        grid.setRowStretch(grid.rowCount(), int(not has_words))
        self.setWidget(page)

    def _field(self, feature: Feature) -> QLineEdit | Choice | MessageField:
        name, tip, fill = f"value_{feature.name}", as_rich(feature.name), feature.fill
        blank = "" if fill is None else f"({fill if isinstance(fill, str) else brief(fill)})"
        changed = partial(self._changed, feature.name)
        if feature.words is not None:
            message: MessageField = MessageField(lambda: changed(message.text()))
            return named(message, name, feature.name, tip)
        if feature.levels is not None:
            choice = _Levels(name, feature.name, tip, changed)
            return choice.offer([("", blank), *((v, shortened(v, 60)) for v in feature.levels)])
        field = named(QLineEdit(placeholderText=blank), name, feature.name, tip)
        field.textEdited.connect(lambda text: changed(text))
        return field


class _Levels(Choice):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the form must not change the row
