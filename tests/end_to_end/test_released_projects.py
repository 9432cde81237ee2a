"""Projects that a released version saved from its window, with the numbers that it showed."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "files" / "fixtures" / "version-1-states"
STATES = json.loads((FOLDER / "states.json").read_text(encoding="utf-8"))


def check(ui, expected):
    timeline, test = ui.session.timeline, ui.session.editor.prepared.data.test
    assert ui.text("status") == expected["status"]
    assert timeline.step == expected["step"]
    assert [run.name for run in timeline.runs] == expected["runs"]
    assert (test.source.tolist() if test else []) == expected["test rows"]
    for frame, saved in zip(timeline.frames, expected["frames"], strict=True):
        found = [frame.step, frame.cost, frame.test_cost or 0, frame.model.intercept]
        wanted = [saved["step"], saved["cost"], saved["test cost"] or 0, *saved["weights"]]
        assert [*found, *frame.model.weights] == pytest.approx(wanted, rel=1e-7)


@pytest.mark.parametrize("state", STATES)
def test_it_opens_to_the_same_numbers_and_trains_on(ui, state):
    ui.open(FOLDER / f"{state}.logreg")
    check(ui, STATES[state]["opened"])
    ui.train()
    check(ui, STATES[state]["trained"])
