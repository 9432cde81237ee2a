"""The canvas with its caption, the choice of axes, and the welcome that an empty one shows."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from logreg_gui.app.session import Session
from logreg_gui.app.table_edits import can_add
from logreg_gui.core.messages import Message
from logreg_gui.geometry.projection import ProjectionKind
from logreg_gui.ui.canvas.canvas import Canvas
from logreg_gui.ui.canvas.point_painter import pulls_help, rings_help
from logreg_gui.ui.canvas.slices import held_row, held_values
from logreg_gui.ui.text import as_rich, shortened, shortened_name
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import Choice, Label, LiveLabel, button, chip
from logreg_gui.ui.widgets.layouts import column, holder, row, set_role

_PULL = Message("A point's pull is p − y: how hard it drags the boundary its way.")
_HOW_TO_SLICE = Message("First select one point, or one table row that the model uses.")
_WAYS = {
    "slice": "Two features, with the others at typical values or at those of one row",
    "score": "Each point at its score z, where the boundary is exact for any number of features. "
    "With several classes, each point moves to the corners of the classes that it is likely to be",
    "projection": "All the features, seen from the side that best sets the classes apart. The "
    "colours show the answer for a typical row at each place. A real row can get another answer, "
    "so the rings mark the real mistakes",
}


class CanvasCard(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        set_role(self, "card")
        self._session = session
        self.canvas = Canvas(session)
        self._caption = LiveLabel(role="muted")
        self._caption.setObjectName("canvas_caption")
        self._caption.setContentsMargins(8, 4, 0, 4)
        self._across = Choice("axis_x", "Horizontal axis", "", lambda name: self._choose(0, name))
        self._up = Choice("axis_y", "Vertical axis", "", lambda name: self._choose(1, name))
        self._ways = {
            name: chip(f"view_{name}", name.capitalize(), tip, partial(self._look, name))
            for name, tip in _WAYS.items()
        }
        self._axes = holder(row((self._across, 1), (self._up, 1)))
        for axis in (self._across, self._up):
            axis.setMinimumWidth(64)  # or the three chips would widen a small window
        self._chooser = holder(row(*self._ways.values(), (self._axes, 20), None, margin=2))
        self.header = row((self._caption, 1))
        self._held = LiveLabel(role="muted")
        self._held.setObjectName("slice_values")
        self._held.setContentsMargins(8, 0, 0, 0)
        self._hold = button("slice_at", "Slice at a row", _HOW_TO_SLICE, self._move_slice, "link")
        self._slice = holder(row((self._held, 1), self._hold))
        above = self._chooser, self._slice, self.header
        self.setLayout(column(*above, (self.canvas, 1), spacing=0, margin=5))

        self._welcome = Label("Click to add points, or open a file", "heading")
        self._how = Label(role="muted")
        self._greeting = holder(column(self._welcome, self._how))
        self._greeting.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        for label in (self._welcome, self._how):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._sources, self._links = row(), row()
        self._offers = holder(column(self._links, self._sources))
        for floating in (self._greeting, self._offers):
            floating.setParent(self)
        self.canvas.content.pointsChanged.connect(self._refresh)
        session.timeline.runsChanged.connect(self._refresh)
        session.editor.savedChanged.connect(self._refresh)
        session.view_state.viewChanged.connect(self._refresh)
        session.view_state.selectionChanged.connect(self._refresh)
        appearance().changed.connect(self._refresh)
        self._refresh()

    def offer(self, *buttons: QWidget, above: bool = False) -> None:
        """Ways to get data, shown while there is none. `above` is a line for links."""
        for one in buttons:
            (self._links if above else self._sources).addWidget(one)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_welcome()

    def _look(self, way: str, _: bool) -> None:
        self._session.view_state.update(along_score=way == "score", projected=way == "projection")
        self._refresh()

    def _choose(self, axis: int, name: str) -> None:
        axes = list(self.canvas.content.cloud.projection.titles)
        if axes[1 - axis] == name:
            axes.reverse()
        axes[axis] = name
        self._session.view_state.update(axes=(axes[0], axes[1]))

    def _offered_row(self) -> int | None:
        """The one selected row, if the slice could go through it and does not yet."""
        rows = self._session.view_state.selection
        if len(rows) != 1 or (one := int(rows[0])) == self.canvas.content.cloud.row:
            return None
        return one if held_row(self._session, one) else None

    def _move_slice(self) -> None:
        one, table = self._offered_row(), self._session.editor.prepared.table
        if one is None and self.canvas.content.cloud.row is None:
            self._session.notices.post(_HOW_TO_SLICE)
        chosen = None if one is None else int(table.ids_of(np.array([one]))[0])
        self._session.view_state.update(slice_row=chosen)

    def _show_slice(self) -> None:
        cloud, offered = self.canvas.content.cloud, self._offered_row()
        text = "Typical values: {values}" if cloud.row is None else "As in row {row:,}: {values}"
        self._held.setText(Message(text, row=(cloud.row or 0) + 1, values=held_values(cloud)))
        self._held.setToolTip(as_rich(self._held.text()))
        text = "Slice at a row" if cloud.row is None else "Use typical values"
        text = text if offered is None else "Slice at row {row:,}"
        self._hold.setText(Message(text, row=(offered or 0) + 1))
        self._hold.setAccessibleName(self._hold.text())

    def _refresh(self) -> None:
        scene = self.canvas.content
        cloud, kind, names = scene.cloud, scene.kind, scene.cloud.data.coding.input_names
        self._chooser.setVisible(len(names) > 2 and not cloud.data.coding.has_words)
        way = "projection" if scene.is_projected else "slice" if scene.is_slice else "score"
        for name, choice in self._ways.items():
            choice.setChecked(name == way)
        self._axes.setVisible(scene.is_slice)
        self._slice.setVisible(scene.is_slice and len(cloud.points) > 0)
        if scene.is_slice:
            self._show_slice()
        for axis, title in zip((self._across, self._up), cloud.projection.titles, strict=True):
            if scene.is_slice:
                axis.offer((name, shortened_name(name, 40)) for name in names).show_value(title)
        self._caption.setText(" · ".join(self._remarks()))
        self._caption.setToolTip(as_rich(f"{self._caption.text()}\n{_PULL}"))
        empty = self._session.editor.document.revision.rows == 0 and not len(cloud.points)
        clicks_add = can_add(cloud.data.coding) and self.canvas.tool != "look"
        self._greeting.setVisible(empty and clicks_add)
        self._offers.setVisible(empty)
        if empty:
            self._how.setText(
                "Click low for class 0 and high for class 1."
                if kind is ProjectionKind.CURVE
                else "A left click adds the chosen class,\nand a right click the other."
            )
            self._place_welcome()

    def _remarks(self) -> list[str]:
        scene, session = self.canvas.content, self._session
        data, view = scene.cloud.data, session.view_state.view
        if not len(data.train):
            return []
        text = "{rows:# point|# points}"
        if data.test:
            text = "{rows:# point|# points} and {test:,} hollow test points"
        if counted := data.train.counts is not None:
            text = "{rows:# case|# cases}"
            text = "{rows:# case|# cases} and {test:,} hollow test cases" if data.test else text
        tested = data.test.cases if data.test else 0
        remarks: list[str] = [Message(text, rows=data.train.cases, test=tested)]
        if session.editor.title and not (appearance().presenting or data.test):
            remarks.insert(0, shortened(session.editor.title, 32))
        if session.editor.prepared.table.has_header:
            remarks.append(f"predicting {shortened(data.coding.label, 20)}")
        if scene.is_slice:
            remarks = [Message("A slice")]
            if session.timeline.run and scene.visible.density:
                remarks.append(Message("a row's own prediction may differ"))
            elif session.timeline.run:
                remarks.append(Message("a ring shows a row's own prediction, if it differs"))
            remarks += ["test points are hollow"] * bool(data.test)
        if scene.is_projected:
            text = "A projection of {inputs:,} inputs"
            remarks = [Message(text, inputs=len(data.coding.input_names))]
            remarks += ["regions are approximate"] * bool(session.timeline.run)
        if scene.has_corners and not session.timeline.run:
            return ["Train, and each point moves to the class that the model gives it"]
        if scene.has_corners:
            remarks = ["The nearer a corner, the likelier its class"]
        if scene.kind is ProjectionKind.SCORE and not session.timeline.run:
            return ["Train, and each point slides to the score that the model gives it"]
        if scene.kind is ProjectionKind.SCORE and len(scene.cloud.points) < len(data.train):
            remarks.append(f"{len(scene.cloud.points):,} shown")
        if counted and not scene.visible.density:
            remarks.append(Message("size shows cases"))
        if scene.visible.density:
            remarks.append("zoom in for single points")
        elif session.timeline.run and rings_help(scene) and not appearance().presenting:
            remarks += ["lines show pull"] * (view.pulls and pulls_help(scene))
            remarks += ["rings mark mistakes"] * view.mistakes
        if data.test and (scene.is_projected or scene.has_corners):
            remarks.append("test points are hollow")
        if data.edits_note:
            remarks[0] = Message("{subject} (edited)", subject=remarks[0])
        if not session.shows_current_data and session.timeline.run:
            remarks.insert(0, "The data as it was then")
        return remarks

    def _place_welcome(self) -> None:
        for floating, height in ((self._greeting, 0.42), (self._offers, 0.82)):
            floating.adjustSize()
            left = (self.width() + round(self.canvas.y_axis.width()) - floating.width()) // 2
            left = min(left, self.width() - floating.width() - 4)
            floating.move(left, round(self.height() * height) - floating.height() // 2)
