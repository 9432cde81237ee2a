"""The status bar's parts: the state of the run, and progress with Cancel for long work."""

from PySide6.QtWidgets import QProgressBar, QWidget

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.session import Session
from logreg_gui.app.training.trainer import State
from logreg_gui.app.training.warm_up import warm_up
from logreg_gui.core.messages import Message
from logreg_gui.core.training.run import Frame
from logreg_gui.ui.text import brief, shortened
from logreg_gui.ui.widgets.controls import Label, LiveLabel, icon_button, named
from logreg_gui.ui.widgets.layouts import row

_NOTCHES = 1000


class StatusLabel(LiveLabel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("status")
        self.setAccessibleName("Status")
        self.setIndent(8)
        self._session = session
        for signal in (
            session.trainer.stateChanged,
            session.timeline.frameChanged,
            session.analysis.scoredChanged,
            session.editor.preparedChanged,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.setText(status_text(self._session))


def status_text(session: Session) -> str:
    trainer, frame = session.trainer, session.timeline.frame
    if session.editor.prepared.question:
        return "Answer the question on the Data page, then press Train"
    if trainer.refusal:
        return trainer.refusal
    if trainer.preparing:
        first_start = session.jobs.is_running(warm_up)
        return (
            "Loading the solvers; the first start compiles them…"
            if first_start
            else "Getting ready…"
        )
    if frame is None:
        ready = session.editor.prepared.has_both_classes
        if trainer.online:
            return "Online: each point that you add updates the model once"
        return "Ready: press Train" if ready else "Add points of both classes, then press Train"
    parts = [_state(session, frame), f"cost {brief(frame.cost)}"]
    if len(session.timeline.frames) > 1:
        parts.insert(0, frame.run.name)
    if scored := session.analysis.scored:
        text = "{right:,} of {total:,} right"
        if frame.data.train.counts is not None:
            text = "{right:,} of {total:,} cases right"
        parts.append(Message(text, right=scored.confusion.right, total=scored.confusion.rows))
        if test := scored.test_confusion:
            parts.append(f"test errors: {test.wrong:,} of {test.rows:,}")
    if trainer.state is State.RESTING and trainer.branches():
        parts.append("Train starts a new run from this step")
    return " · ".join(parts)


def _state(session: Session, frame: Frame) -> str:
    run, step = frame.run, f"step {frame.step:,}"
    if frame.segment.settings.only_rows:
        online = session.trainer.online
        return f"Online, one update for each new point: {step}" if online else f"Paused at {step}"
    if frame.ending:
        return frame.ending
    if run is session.trainer.previewed:
        return "The best fit for these settings; Train shows the way there"
    if session.trainer.computing and session.timeline.step >= frame.step:
        return f"Training: {step}"
    if frame.step < run.last_step:
        return f"Step {frame.step:,} of {run.last_step:,}"
    if frame.step > 0 and frame.segment.last_step == 0:
        return f"The data changed at {step}: Train carries on"
    return f"Paused at {step}" if frame.step else "At the starting weights"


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
