"""The one message that the window shows beside the controls, out of all that apply."""

from PySide6.QtCore import QObject, Signal

from logreg_gui.app.analysis import Analysis
from logreg_gui.app.editor import DocumentEditor
from logreg_gui.app.training.trainer import Trainer
from logreg_gui.core.messages import Kind, Message, joined


class Notices(QObject):
    """Picks the first of: what was just posted, an error, advice, and notes about the data."""

    changed = Signal()

    def __init__(self, editor: DocumentEditor, trainer: Trainer, analysis: Analysis) -> None:
        super().__init__()
        self._editor, self._trainer, self._analysis = editor, trainer, analysis
        self.current: Message | None = None
        self.posted: Message | None = None
        self._dismissed: set[Message | None] = set()
        trainer.stateChanged.connect(self._follow_trainer)
        analysis.adviceChanged.connect(self._choose)
        editor.adjusted.connect(self.post)
        editor.loaded.connect(self._forget_dismissed)
        editor.documentChanged.connect(self._forget_posted)
        editor.preparedChanged.connect(self._choose)

    def post(self, message: Message) -> None:
        """Shown until the user does something else."""
        self.posted = message
        self._dismissed.discard(message)
        self._choose()

    def dismiss(self) -> None:
        self._dismissed.add(self.current)
        self._choose()

    def _follow_trainer(self) -> None:
        if self._trainer.refusal:
            self._dismissed.discard(self._trainer.refusal)
        elif self._trainer.playing:
            # Training means that the notes have been seen, and the new advice has not.
            self.posted, self._dismissed = None, {self._notes()}
        self._choose()

    def _forget_dismissed(self) -> None:
        self._dismissed = set()

    def _forget_posted(self) -> None:
        self.posted = None
        self._choose()

    def _notes(self) -> Message:
        """The Data page lists them all. What the user did needs no notice."""
        own = Kind.CHOICE, Kind.EDITED
        return joined(*(note for note in self._editor.all_notes if note.kind not in own))

    def _choose(self) -> None:
        prepared, advice = self._editor.prepared, self._analysis.advice
        error = self._trainer.refusal or prepared.question or prepared.error
        candidates = self.posted, error, advice.message if advice else None, self._notes()
        self.current = next((one for one in candidates if one and one not in self._dismissed), None)
        self.changed.emit()
