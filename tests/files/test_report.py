import re
from html.parser import HTMLParser

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import metrics

from logreg_gui.core.data.dataset import Coding, Dataset, Feature
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.training.run import Run
from logreg_gui.core.training.segment import Segment
from logreg_gui.files.exports.report import report_html
from tests.problems import dataset, overlapping, rows_of

X, Y = overlapping(features=2)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.rows, self.text, self._open = set(), [], [], "", None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self._open = tag
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]
        self.rows += [[]] * (tag == "tr")

    def handle_endtag(self, tag):
        self._open = None

    def handle_data(self, data):
        self.text += data
        if self._open == "td":
            self.rows[-1].append(data)

    def weight(self, name):
        """With its standard error."""
        return [float(cell) for cell in next(row for row in self.rows if row[:1] == [name])[3:5]]

    def numbers(self, name, which=0):
        row = [row for row in self.rows if row[:1] == [name]][which]
        return [float(cell.rstrip("%")) for cell in row[1:]]


def finished(data, name="Run", solver="newton", **model):
    segment = Segment(Problem(data, ModelSettings(**model)), SolverSettings(solver))
    segment.finish()
    return Run(1, name, (segment,)).frame(segment.last_step)


def test_the_figures_are_those_of_other_programs():
    frame = finished(dataset(X[:150], Y[:150], (X[150:], Y[150:])))
    page = Page(report_html("data", [frame], []))
    peer = sm.Logit(Y[:150], sm.add_constant(X[:150])).fit(disp=0)
    x = X[:150, 1]
    assert page.numbers("x2", -1) == pytest.approx([x.mean(), x.std(), x.min(), x.max()], rel=1e-5)
    assert page.weight("x2") == pytest.approx([peer.params[2], peer.bse[2]], rel=1e-3)
    low, high = np.exp(peer.conf_int()[2])
    assert re.search(rf"{np.exp(peer.params[2]):.3g}0* \({low:.3g}0* to {high:.3g}0*\)", page.text)
    y, p = Y[150:], peer.predict(sm.add_constant(X[150:]))
    for name, value in {
        "Accuracy": 100 * metrics.accuracy_score(y, p >= 0.5),
        "Precision": 100 * metrics.precision_score(y, p >= 0.5),
        "Recall": 100 * metrics.recall_score(y, p >= 0.5),
        "Specificity": 100 * metrics.recall_score(y, p >= 0.5, pos_label=0),
        "Average precision": metrics.average_precision_score(y, p),
        "Area under the ROC curve": metrics.roc_auc_score(y, p),
        "Mean log-loss": metrics.log_loss(y, p),
    }.items():
        assert page.numbers(name)[1] == pytest.approx(value, rel=1e-3)
    counts = [page.numbers(f"{label}, test") for label in (0, 1)]
    np.testing.assert_array_equal(counts, metrics.confusion_matrix(y, p >= 0.5))


def test_users_text_stays_text_and_nothing_is_fetched():
    names = ["<script>a</script>", "密度 & <b>", "<i>label", "<u>yes", "<s>run", "</title><em>"]
    coding = Coding((Feature(names[0]), Feature(names[1])), names[2], (names[3],))
    frame = finished(Dataset(coding, rows_of(X, Y), notes=("<q>note",)), names[4], degree=2)
    page = Page(report_html(names[5], [frame, frame], [("cost", "Cost", b"<svg/>")]))
    assert all(name in page.text for name in [*names, "<q>note"])
    assert not page.tags & {"script", "b", "i", "u", "s", "em", "q", "link"}
    assert [link[:5] for link in page.links] == ["data:"]


def test_a_penalised_race_says_what_cannot_be_compared_or_tested():
    data = dataset(X, Y)
    page = Page(report_html("", [finished(data, l2=1), finished(data, "Other", "gd")], []))
    assert "Other (other penalty: not comparable)" in page.text
    assert "Standard errors hold only without a penalty" in page.text
    assert len(page.numbers("intercept (odds)")) == 2


def test_huge_inputs_are_summarised_without_overflow():
    page = Page(report_html("", [finished(dataset(X * 1e200, Y))], []))
    assert page.numbers("x1", -1)[1] == pytest.approx(X[:, 0].std() * 1e200, rel=1e-5)
