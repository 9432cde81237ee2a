"""Bringing an exported model back, to view it, train it further or score a file with it."""

from pathlib import Path
from typing import TYPE_CHECKING

from logreg_gui.core.errors import InputError
from logreg_gui.core.model import Model
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.dialogs.messages import choose_file
from logreg_gui.ui.dialogs.question import Answer, question

if TYPE_CHECKING:
    from logreg_gui.app.imported_model import Imported, Placed

_MODELS = "Exported models (*.json);;All files (*)"


class Importer:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def choose(self) -> None:
        choose_file(self._desk.window, "Import Model", _MODELS, self.open)

    def open(self, path: Path) -> None:
        from logreg_gui.app.imported_model import import_model

        self._desk.in_background(
            "open",
            f"Reading {path.name}",
            f"{path.name} cannot be imported",
            lambda: import_model(path),
            lambda imported: self._place(imported, path.name),
        )

    def score(self) -> None:
        """With a model's own levels and fills, and whatever data is open."""
        choose_file(self._desk.window, "Score with Which Model?", _MODELS, self._score_with_file)

    def _place(self, imported: "Imported", name: str) -> None:
        from logreg_gui.app.imported_model import place

        session = self._desk.session
        document = session.workspace.document

        def done(placed: "Placed") -> None:
            if session.workspace.document != document:
                self._place(imported, name)
                return
            session.trainer.put_away()  # or the run in sight would follow the change of columns
            session.workspace.change("Import Model", placed.document)
            session.trainer.set_weights(placed.model, f"Imported from {name}")
            self._desk.report(" ".join([f"Showing {name}; Train goes on from it.", *placed.notes]))

        def failed(error: InputError) -> None:
            tip = "Add the model's probability to each row of a table"
            question(
                self._desk.window,
                f"{name} does not fit this data",
                f"{error}\n\nNothing was changed.",
                Answer("score", "Score a File…", tip, lambda: self._score_with(imported.model)),
                Answer("leave", "Close", "Return to the window"),
            )

        session.jobs.start(
            "open", lambda: place(imported, document), done, failed=failed, label="Importing"
        )

    def _score_with_file(self, path: Path) -> None:
        from logreg_gui.files.model_json import load_model

        failure = f"{path.name} cannot be imported"
        self._desk.in_background(
            self, f"Reading {path.name}", failure, lambda: load_model(path), self._score_with
        )

    def _score_with(self, model: Model) -> None:
        from logreg_gui.ui.flows.scoring import score_a_file

        score_a_file(self._desk.window, self._desk.session.jobs, model, self._desk.report)
