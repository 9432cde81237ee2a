"""Taking the model under the cursor, or its run, out of the program."""

from pathlib import Path

import numpy as np
from PySide6.QtGui import QGuiApplication

from logreg_gui.core.cell_text import counted
from logreg_gui.core.endings import describe_ending
from logreg_gui.core.errors import InputError
from logreg_gui.core.model import Model
from logreg_gui.core.run import Frame
from logreg_gui.files.formulas import equation_text, latex, spreadsheet_formula
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.dialogs.messages import choose_target
from logreg_gui.ui.flows.writing import Writer

_MODEL_FILES = {
    ".json": "Complete model",
    ".csv": "Table of weights",
    ".txt": "Plain numbers",
    ".py": "Python function",
}
_FORMS = {"equation": equation_text, "LaTeX": latex, "formula": spreadsheet_formula}


class Exporter:
    def __init__(self, desk: Desk, writer: Writer) -> None:
        self._desk, self._writer = desk, writer

    def export_weights(self) -> None:
        from logreg_gui.files.exports import export_model

        if not (frame := self._frame()):
            return

        def write(path: Path) -> None:
            said = f"Exported the weights to {path.name}. {_ending(frame)}."
            self._writer.write(
                path,
                "The weights were not exported",
                lambda: export_model(frame.result, path),
                lambda _: self._desk.report(said),
            )

        choose_target(self._desk.window, "Export Weights", "weights", _MODEL_FILES, write)

    def export_history(self) -> None:
        from logreg_gui.files.run_history import export_history

        if not (frame := self._frame()):
            return
        run = frame.run.snapshot()

        def write(path: Path) -> None:
            def done(rows: int) -> None:
                said = f"Exported {counted(rows, 'row')} of run {run.number} to {path.name}."
                if rows <= run.last_step - run.first_step:
                    said += " The later steps of a long run are recorded at intervals."
                self._desk.report(said)

            failure = "The history was not exported"
            self._writer.write(path, failure, lambda: export_history(run, path), done)

        kinds = {".csv": "Comma-separated values"}
        choose_target(self._desk.window, "Export History", "history", kinds, write)

    def copy(self, form: str) -> None:
        if not (frame := self._frame()):
            return
        model = frame.model
        try:
            if not np.isfinite([model.intercept, *model.weights]).all():
                raise InputError("The weights are not finite, so there is no model to copy.")
            QGuiApplication.clipboard().setText(_FORMS[form](model))
        except InputError as error:
            self._desk.workbench.banner.say(str(error))
        else:
            use = _cells_read(model) if form == "formula" else ""
            self._desk.report(f"Copied the {form}. {use}{_ending(frame)}.")

    def _frame(self) -> Frame | None:
        self._desk.session.trainer.pause()
        if not (frame := self._desk.session.timeline.frame):
            self._desk.workbench.banner.say("There is no model yet. Press Train first.")
        return frame


def _ending(frame: Frame) -> str:
    return describe_ending(frame.result.status, frame.step)


def _cells_read(model: Model) -> str:
    features = model.coding.features
    cells = [f"“{f.name}” from {letter}2" for f, letter in zip(features, "ABC", strict=False)]
    return f"It reads {', '.join(cells)}{' and so on' if len(features) > 3 else ''}. "
