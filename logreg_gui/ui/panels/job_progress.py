"""Progress and Cancel for long work, in the status bar."""

from PySide6.QtWidgets import QProgressBar, QWidget

from logreg_gui.app.jobs import Jobs
from logreg_gui.ui.text import shortened
from logreg_gui.ui.widgets.controls import icon_button, named
from logreg_gui.ui.widgets.labels import Label
from logreg_gui.ui.widgets.layouts import row

_NOTCHES = 1000


class JobProgress(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._text = Label()
        self._bar = named(QProgressBar(textVisible=False), "progress", "Progress")
        self._bar.setFixedWidth(140)
        self.setLayout(
            row(self._text, self._bar, icon_button("cancel", "close", "Cancel", self._cancel))
        )
        self.hide()
        jobs.progressed.connect(self._refresh)

    def _refresh(self) -> None:
        job = next(iter(self._jobs.labelled().values()), None)
        self.setVisible(job is not None)
        if job:
            self._text.setText(shortened(job.label or "", 40))
            self._bar.setMaximum(0 if job.fraction is None else _NOTCHES)
            self._bar.setValue(round((job.fraction or 0) * _NOTCHES))

    def _cancel(self) -> None:
        self._jobs.cancel(next(iter(self._jobs.labelled()), None))
        self._refresh()
