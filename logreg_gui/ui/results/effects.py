"""How each feature changes the probability."""

from logreg_gui.app.effects import splitters
from logreg_gui.app.session import Session
from logreg_gui.core.messages import Message
from logreg_gui.ui.panels.footnote import Footnote
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.plots.effects_plot import EffectsPlot
from logreg_gui.ui.text import shortened
from logreg_gui.ui.widgets.controls import Choice, Label
from logreg_gui.ui.widgets.layouts import column, holder, row, scroller

_CHOICES = {
    "effect": (Message("Show"), Message("See one feature large. You can also click on it.")),
    "effect_class": (Message("Class"), Message("Choose one class to split its curves.")),
    "effect_by": (Message("Split by"), Message("Draw a curve for each value of a second feature.")),
}
"""Fields of the view."""


class EffectsTab(Tab):
    name, title, order = "effects", "Effects", 2
    tip = "How each feature changes the probability"

    def __init__(self, session: Session) -> None:
        self._plot = EffectsPlot(session)
        super().__init__(session, self._plot.changed)
        self._choices = [self._choice(field, *words) for field, words in _CHOICES.items()]
        self._places = [holder(row(Label(one.accessibleName()), one)) for one in self._choices]
        controls = row(*self._places, None, spacing=16)
        self.setLayout(column(controls, (scroller(self._plot), 1), Footnote(self._plot), margin=6))

    def refresh(self) -> None:
        if not (found := self._plot.found):
            for place in self._places:
                place.hide()
            return
        coding, (feature, by, labels) = found.coding, found.asked
        classes = [coding.class_name(k) for k in range(len(coding.classes))]
        others = splitters(coding, feature) if len(labels) == 1 else []
        chosen = classes[labels[0]] if len(labels) < len(classes) else None
        lists = (
            (Message("All features"), dict.fromkeys([*found.offered, feature]), feature),
            (Message("All classes"), classes, chosen),
            (Message("Nothing"), others, by),
        )
        for choice, place, (first, names, value) in zip(
            self._choices, self._places, lists, strict=True
        ):
            place.setVisible(bool(names))
            if not choice.view().isVisible():  # the strongest words change during a run
                choice.offer([(None, first), *((n, shortened(n, 40)) for n in names if n)])
                choice.show_value(value)

    def _choice(self, field: str, title: str, tip: str) -> Choice:
        choice = Choice(field, title, tip, lambda v: self.session.view_state.update(**{field: v}))
        choice.setMinimumContentsLength(14)
        return choice
