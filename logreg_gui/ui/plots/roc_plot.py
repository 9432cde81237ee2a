"""The ROC, precision-recall and calibration plots of the frame in sight."""

from typing import ClassVar

import numpy as np

from logreg_gui.app.session import Session
from logreg_gui.core.evaluation.metrics import Confusion, Curves
from logreg_gui.core.messages import Message
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.chart import whiskers
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.sketch import Entry, Sketch, Stroke
from logreg_gui.ui.text import shortened
from logreg_gui.ui.theme import Theme, faded

_DIAGONAL = np.array([0.0, 1.0])


class EvaluationPlot(Plot):
    """A curve for the training rows and one for the test rows. The chosen rows stand out."""

    name: ClassVar[str]
    title: ClassVar[str]
    axes: ClassVar[tuple[str, str]]
    """Templates, in which `event` is the class that is looked for."""
    explanation: ClassVar[str]

    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__(self.name, self.title, theme)
        self._session = session
        self.curves: dict[str, Curves] = {}
        """For "training" and "test", where those rows have the class and also another."""
        self._event = self._chosen = ""
        analysis = session.analysis
        self.follow(analysis.scoredChanged, analysis.evaluated, session.view_state.viewChanged)

    def refresh(self) -> None:
        view, coding = self._session.view_state.view, self._session.shown_data.coding
        label = view.class_to_evaluate(coding.outputs)
        found = self._session.analysis.evaluation(label)
        self.curves = {name: one.curves for name, one in found.items() if one.curves}
        self._chosen = "test" if view.on_test_rows and "test" in self.curves else "training"
        self._event = f"{shortened(coding.label, 16)} = {shortened(coding.class_name(label), 20)}"
        self.set_titles(*(Message(text, event=self._event) for text in self.axes))
        reach = self.reach()
        self.set_extent((-0.03 * reach, 1.03 * reach) * 2)
        entries = self._entries()
        self.setAccessibleDescription(", ".join(text for _, text in entries))
        if self.curves:  # now, or the legend's new figures would cost a second painting
            self.main_layer.entries = entries
            self._fit_legend()
        self.redraw()

    def reach(self) -> float:
        """Where both axes end."""
        return 1.0

    def draw(self, sketch: Sketch) -> None:
        scored, theme = self._session.analysis.scored, self.theme
        if scored is None:
            sketch.hint(Message("Train a model to see this plot."))
            return
        self.grid_lines(sketch)
        counts = {"training": scored.confusion, "test": scored.test_confusion}
        for name in sorted(self.curves, key=self._chosen.__eq__):
            curves, is_chosen = self.curves[name], name == self._chosen
            if is_chosen:
                self.draw_guide(sketch, curves, Stroke(faded(theme.muted, 0.6), 1, dashed=True))
            colour = self._colour(name)
            # A line of one pixel is also far quicker to draw.
            self.draw_curve(
                sketch, curves, Stroke(colour) if is_chosen else Stroke(faded(colour, 0.4), 1)
            )
            if is_chosen:
                dot = Marker(Shape.CIRCLE, 10, colour, theme.card)
                self.draw_dots(sketch, curves, counts[name] if scored.z.ndim == 1 else None, dot)
        sketch.legend(self._entries())

    def draw_guide(self, sketch: Sketch, curves: Curves, stroke: Stroke) -> None:
        sketch.line(_DIAGONAL, _DIAGONAL, stroke)

    def draw_curve(self, sketch: Sketch, curves: Curves, stroke: Stroke) -> None:
        raise NotImplementedError

    def draw_dots(self, sketch: Sketch, curves: Curves, at: Confusion | None, dot: Marker) -> None:
        """`at` has the counts at the threshold. Several classes have no threshold."""
        raise NotImplementedError

    def entry(self, rows: str, curves: Curves) -> str:
        return rows

    def remark(self) -> str:
        if not self._session.shown_data.coding.classes:
            return Message("Looking for {event}.", event=self._event)
        return Message("Looking for {event}, against all other classes.", event=self._event)

    def _colour(self, rows: str) -> str:
        return self.theme.series_colour(2) if rows == "test" else self.theme.ink

    def _entries(self) -> list[Entry]:
        return [
            (Stroke(self._colour(rows)), self.entry(Message(rows), curves))
            for rows, curves in self.curves.items()
        ]


class RocPlot(EvaluationPlot):
    name, title = "roc", "ROC curve"
    axes = "False positive rate", "Recall"
    explanation = (
        "Each point is one threshold. A better model comes nearer to the top left corner. "
        "Guessing gives the dashed line, with an area (AUC) of 0.5."
    )

    def draw_curve(self, sketch: Sketch, curves: Curves, stroke: Stroke) -> None:
        sketch.line(curves.roc.false_positive_rates, curves.roc.true_positive_rates, stroke)

    def draw_dots(self, sketch: Sketch, curves: Curves, at: Confusion | None, dot: Marker) -> None:
        if at and at.recall is not None and at.specificity is not None:
            sketch.markers(1 - at.specificity, at.recall, dot)

    def entry(self, rows: str, curves: Curves) -> str:
        return Message("{rows} AUC {area:.3f}", rows=rows, area=curves.auc)


class PrecisionRecallPlot(EvaluationPlot):
    name, title = "precision-recall", "Precision and recall"
    axes = "Recall", "Precision"
    explanation = (
        "Each point is one threshold. A better model comes nearer to the top right corner, and "
        "has a higher average precision (AP). Guessing gives the dashed line."
    )

    def draw_guide(self, sketch: Sketch, curves: Curves, stroke: Stroke) -> None:
        sketch.horizontal(curves.roc.precisions[-1], stroke)

    def draw_curve(self, sketch: Sketch, curves: Curves, stroke: Stroke) -> None:
        # As steps, whose area is the average precision. A sloping line would flatter the model.
        recalls, precisions = curves.roc.true_positive_rates, curves.roc.precisions
        sketch.line(recalls.repeat(2)[1:-1], precisions[1:].repeat(2), stroke)

    def draw_dots(self, sketch: Sketch, curves: Curves, at: Confusion | None, dot: Marker) -> None:
        if at and at.recall is not None and at.precision is not None:
            sketch.markers(at.recall, at.precision, dot)

    def entry(self, rows: str, curves: Curves) -> str:
        return Message("{rows} AP {area:.3f}", rows=rows, area=curves.average_precision)


class CalibrationPlot(EvaluationPlot):
    name, title = "calibration", "Calibration"
    axes = "Predicted probability of {event}", "Observed"
    explanation = (
        "Each dot is a group of cases with similar predictions, with its 95% interval. "
        "If the probabilities are right, the dots lie near the dashed line."
    )

    def reach(self) -> float:
        """A rare class would leave every dot in one corner."""
        groups = [curves.calibration for curves in self.curves.values()]
        most = max((max(one.places.max(), one.high.max()) for one in groups), default=1)
        return next((end for end in (0.01, 0.05, 0.2, 0.5) if most <= end), 1.0)

    def draw_curve(self, sketch: Sketch, curves: Curves, stroke: Stroke) -> None:
        sketch.line(curves.calibration.places, curves.calibration.rates, stroke)

    def draw_dots(self, sketch: Sketch, curves: Curves, at: Confusion | None, dot: Marker) -> None:
        places, rates, low, high, _ = curves.calibration
        whiskers(sketch, places, low, high, Stroke(faded(str(dot.fill), 0.6), 1))
        sketch.markers(places, rates, Marker(dot.shape, 8, dot.fill, dot.outline))


EVALUATION_PLOTS = RocPlot, PrecisionRecallPlot, CalibrationPlot
