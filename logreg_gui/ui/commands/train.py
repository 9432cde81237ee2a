"""Train: the run, the timeline and the races."""

from functools import partial

from PySide6.QtWidgets import QMenu

from logreg_gui.app.training import plans
from logreg_gui.ui.commands.context import CommandContext
from logreg_gui.ui.dialogs.race import race_solvers
from logreg_gui.ui.widgets.controls import action


class TrainMenu(QMenu):
    def __init__(self, context: CommandContext) -> None:
        super().__init__("&Train", context.window)
        trainer = context.session.trainer
        # Space reaches the window as a key, so that a focused button or tick box gets it first.
        action(self, "train_or_pause", "&Train or Pause\tSpace", trainer.toggle)
        action(self, "one_step", "&Step", trainer.step_forward, ".")
        action(self, "one_step_back", "Step &Back", trainer.step_back, ",")
        action(self, "to_start", "Go to the St&art", lambda: trainer.seek(0), "Home")
        action(self, "to_end", "Go to the &End", trainer.seek_end, "End")
        action(self, "restart", "Train from the Be&ginning", trainer.restart, "Ctrl+R")
        action(self, "reset_run", "&Reset", trainer.reset, "R")
        self.addSeparator()
        choose, race = partial(race_solvers, context.window, context.session), context.session.race
        action(self, "race_solvers", "Race So&lvers…", choose)
        textbook = partial(race, plans.textbook_race)
        action(self, "race_textbook", "Race the Te&xtbook's Three", textbook)
        action(self, "sweep_rate", "S&weep the Rate", partial(race, plans.rate_sweep))
        self.addSeparator()
        self._online = action(
            self,
            "online",
            "Learn &Online from New Points",
            lambda: trainer.set_online(self._online.isChecked()),
            "O",
        )
        self._online.setCheckable(True)
