"""MONKEY_ACTIONS and MONKEY_SEEDS make this a long run; add -s to see the memory in use."""

import os
from pathlib import Path

import pytest

from tests.monkey import Monkey

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", 400))
SEEDS = [int(seed) for seed in os.environ.get("MONKEY_SEEDS", "0,1,2").split(",")]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_use_raises_nothing_and_the_picture_matches_the_model(ui, qtbot, tmp_path, seed):
    monkey = Monkey(ui, tmp_path, seed)
    with qtbot.captureExceptions() as raised:
        for count in range(1, ACTIONS + 1):
            try:
                monkey.act()
                if raised:
                    raise raised[0][1]
            except Exception as error:
                error.add_note("\n".join([f"Action {count}, after:", *map(str, monkey.log)]))
                raise
            if count % 5000 == 0 and (statm := Path("/proc/self/statm")).exists():
                print(count, "actions:", int(statm.read_text().split()[1]) // 256, "MB", flush=True)
    assert ui.window.isVisible()
    ui.session.trainer.restart()  # so that the window closes in mid-run
