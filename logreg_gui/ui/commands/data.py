"""Data: ways to get a table, and how it is used."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from logreg_gui.app.tables.samples import generated
from logreg_gui.core.data.generators import GENERATORS, Recipe
from logreg_gui.core.document import blank_document
from logreg_gui.core.messages import Action
from logreg_gui.ui.commands.context import CommandContext
from logreg_gui.ui.commands.opening import Opener
from logreg_gui.ui.dialogs.boxes import present
from logreg_gui.ui.dialogs.generator import GeneratorDialog
from logreg_gui.ui.widgets.controls import action


class DataMenu(QMenu):
    def __init__(self, context: CommandContext, opener: Opener) -> None:
        super().__init__("&Data", context.window)
        self._context, self._opener = context, opener
        action(self, "import", "&Import with Options…", opener.choose_with_options, "Ctrl+I")
        action(self, "paste", "&Paste Table", opener.paste, QKeySequence.StandardKey.Paste)
        self.addSeparator()
        point_to = context.session.view_state.point_to
        columns, test = (
            partial(point_to, a) for a in (Action.CHOOSE_FEATURES, Action.CHOOSE_TEST_ROWS)
        )
        action(self, "columns", "&Columns", columns, "Ctrl+Shift+C")
        action(self, "test_set", "&Test Rows", test, "Ctrl+Shift+T")
        self.addSeparator()
        shapes = self.addMenu("&Generate")
        for name, generator in GENERATORS.items():
            action(
                shapes, f"generate_{name}", generator.title, partial(self._generate, Recipe(name))
            )
        shapes.addSeparator()
        action(shapes, "generate", "With Size, Noise and Balance…", self._ask_how, "Ctrl+G")
        one_feature = partial(opener.make, "", partial(blank_document, 1))
        action(self, "new_curve", "New Canvas with &One Feature", one_feature)

    def _generate(self, recipe: Recipe) -> None:
        self._opener.make(GENERATORS[recipe.shape].title, lambda: generated(recipe))

    def _ask_how(self) -> None:
        dialog = GeneratorDialog(self._context.window)
        dialog.accepted.connect(lambda: self._generate(dialog.recipe()))
        present(dialog)
