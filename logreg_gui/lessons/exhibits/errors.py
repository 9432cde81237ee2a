"""Ill people above a line and healthy ones below it, cut into four by a threshold to drag."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np
from PySide6.QtWidgets import QWidget

from logreg_gui.app.analysis import FrameScores
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import sigmoid
from logreg_gui.lessons.controls import LabelledSlider, evenly, slider_grid
from logreg_gui.lessons.data import one_feature
from logreg_gui.lessons.exhibit import Finding, FittedExhibit, abreast, framed
from logreg_gui.lessons.numbers import fixed
from logreg_gui.lessons.plots import LessonPlot, grip
from logreg_gui.ui.panels.class_table import rate_text
from logreg_gui.ui.plots.sketch import Sketch, Stroke
from logreg_gui.ui.theme import faded

_PEOPLE, _BARS = 1000, 50
_THRESHOLDS = evenly(0.01, 0.99, 0.01)
_RATES = "accuracy", "baseline", "recall", "specificity", "precision"
_CORNERS = (
    ("{n} right", "{n:# false alarm|# false alarms}"),
    ("{n:# miss|# misses}", "{n} right"),
)


class ErrorsExhibit(FittedExhibit):
    def build(self) -> None:
        self.build_threshold()
        self.arrange(abreast(self.people()), slider_grid(self.threshold))

    def build_threshold(self) -> None:
        self.threshold = LabelledSlider("threshold", "Threshold", _THRESHOLDS, 0.5, self._decide)
        self.session.editor.documentChanged.connect(self._show_threshold)
        self.populate()

    def people(self) -> QWidget:
        titles = "predicted probability of being ill", ""
        plot = LessonPlot("people_plot", titles, self._draw, lambda p, _: self.threshold.drag_to(p))
        plot.set_extent((-0.02, 1.02, -1.3, 1.3))
        plot.y_axis.set_marks({})
        self.changed.connect(plot.redraw)
        return framed("Ill people above, healthy below", plot)

    def populate(self, percent_ill: float = 50, gap: float = 1.5) -> None:
        """Each class is a bell curve without noise. Their means are `gap` deviations apart."""
        ill = round(_PEOPLE * percent_ill / 100)
        sizes, bell = (_PEOPLE - ill, ill), NormalDist().inv_cdf
        y = np.repeat([0.0, 1.0], sizes)
        x = np.array([bell((i + 0.5) / size) for size in sizes for i in range(size)]) + gap * y
        self.load(replace(one_feature(x, y), threshold=self.threshold.value))

    def describe(self, scored: FrameScores) -> Finding:
        counts, curves = scored.confusion, self.session.analysis.evaluation(1)["training"].curves
        recall, specificity = counts.recall or 0, counts.specificity or 0
        is_rare = sum(counts.counts[1]) <= 0.02 * _PEOPLE
        return "counts", {
            **{name: rate_text(counts, name) for name in _RATES},
            "threshold": fixed(scored.frame.threshold, 2),
            "misses": counts.false_negatives,
            "alarms": counts.false_positives,
            "auc": fixed(curves.auc if curves else 0.5),
            "few_misses": counts.false_negatives <= 10,
            "few_alarms": counts.false_positives <= 10,
            "high_recall": recall >= 0.95,
            "both_high": min(recall, specificity) >= 0.9,
            "rare": is_rare,
            "found_rare": is_rare and recall >= 0.8,
        }

    def _decide(self) -> None:
        editor = self.session.editor
        editor.change("Threshold", replace(editor.document, threshold=self.threshold.value), self)

    def _show_threshold(self) -> None:
        self.threshold.show_value(self.session.editor.document.threshold)

    def _draw(self, sketch: Sketch) -> None:
        if not (scored := self.session.analysis.scored):
            return
        theme, cut, y = sketch.theme, scored.frame.threshold, scored.frame.data.train.y
        edges = np.linspace(0, 1, _BARS + 1)
        bars = [np.histogram(sigmoid(scored.z[y == label]), edges)[0] for label in (0, 1)]
        for label, side in enumerate((-1, 1)):
            heights = (side * bars[label] / np.max(bars)).repeat(2)
            for called, ends in enumerate(((0, cut), (cut, 1))):
                colour = faded(theme.classes[label], 0.35 if called == label else 1)
                sketch.band(edges.repeat(2)[1:-1].clip(*ends), 0 * heights, heights, colour)
                text = Message(_CORNERS[label][called], n=scored.confusion.counts[label][called])
                corner = sketch.mapping.pixel(called, 1.15 * side)
                sketch.text(
                    corner, text, theme.muted if called == label else theme.alarm, (called, 0.5)
                )
        sketch.horizontal(0, Stroke(theme.edge, 1))
        sketch.line(np.full(2, cut), np.array([-1.0, 1.0]), Stroke(theme.accent))
        sketch.markers(cut, 0.0, grip(theme))
