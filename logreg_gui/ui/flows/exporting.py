"""Taking the model under the cursor out of the program."""

from pathlib import Path

from logreg_gui.core.endings import describe_ending
from logreg_gui.core.result import Result
from logreg_gui.files.exports import export_model
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.dialogs.messages import choose_target

_MODEL_FILES = {
    ".json": "Complete model",
    ".csv": "Table of weights",
    ".txt": "Plain numbers",
    ".py": "Python function",
}


class Exporter:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def export_weights(self) -> None:
        if result := self._result():
            choose_target(
                self._desk.window,
                "Export Weights",
                "weights",
                _MODEL_FILES,
                lambda path: self._write(result, path),
            )

    def _result(self) -> Result | None:
        self._desk.session.trainer.pause()
        if frame := self._desk.session.timeline.frame:
            return frame.result
        self._desk.workbench.banner.say("There is no model yet. Press Train first.")
        return None

    def _write(self, result: Result, path: Path) -> None:
        ending = describe_ending(result.status, result.steps)
        self._desk.in_background(
            ("write", path),
            f"Saving {path.name}",
            "The weights were not exported",
            lambda: export_model(result, path),
            lambda _: self._desk.report(f"Exported the weights to {path.name}. {ending}."),
        )
