"""The threshold as a point on the ROC curve of a better or a worse model."""

from logreg_gui.lessons.controls import LabelledSlider, evenly, slider_grid
from logreg_gui.lessons.exhibit import abreast, framed
from logreg_gui.lessons.exhibits.errors import ErrorsExhibit
from logreg_gui.ui.plots.roc_plot import RocPlot


class TradeoffExhibit(ErrorsExhibit):
    def build(self) -> None:
        self.build_threshold()
        self._gap = LabelledSlider(
            "gap", "Gap between the classes", evenly(0.25, 3.5, 0.25), 1.5, self._populate
        )
        self.arrange(
            abreast(self.people(), framed(RocPlot.title, RocPlot(self.session))),
            slider_grid(self.threshold, self._gap),
        )

    def _populate(self) -> None:
        self.populate(50, self._gap.value)
