"""The ROC curve and the precision-recall curve as one class becomes rare."""

from logreg_gui.lessons.controls import LabelledSlider, slider_grid
from logreg_gui.lessons.exhibit import abreast, framed
from logreg_gui.lessons.exhibits.errors import ErrorsExhibit
from logreg_gui.ui.plots.roc_plot import PrecisionRecallPlot, RocPlot


class RarityExhibit(ErrorsExhibit):
    def build(self) -> None:
        self.build_threshold()
        self._ill = LabelledSlider("ill", "Percent ill", (2, 5, 10, 20, 35, 50), 50, self._populate)
        curves = (framed(kind.title, kind(self.session)) for kind in (RocPlot, PrecisionRecallPlot))
        self.arrange(abreast(*curves), slider_grid(self.threshold, self._ill))

    def _populate(self) -> None:
        self.populate(self._ill.value)
