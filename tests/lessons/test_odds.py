"""The odds lesson's numbers, against scipy."""

import numpy as np
import pytest
from scipy.special import expit, logit


def test_one_chance_on_three_scales(student):
    student.study("odds")
    assert not student.done
    for scale, place, p in (("odds", 4, 0.8), ("log-odds", 0, 0.5), ("probability", 0.2, 0.2)):
        student.click(place, 0, plot=student.find(f"{scale}_plot"))
        assert student.bold == [round(logit(p), 2)] and f"= {p / (1 - p):g}\n" in student.finding
    assert student.done == set(student.view.page.tasks)


def test_one_odds_ratio_changes_the_probability_by_different_amounts(student):
    student.study("odds", 2)
    assert not student.done
    for notch, w in ((27, 0.7), (5, -1.5)):
        student.notch("weight", notch)
        for p in (0.05, 0.9, round(expit(-w / 2), 2)):
            student.click(p, 0, plot=student.find("change_plot"))
            change = abs(expit(logit(p) + w) - p)
            assert student.bold == pytest.approx([np.exp(w), change], rel=3e-3, abs=6e-4)
    assert student.done == set(student.view.page.tasks)
