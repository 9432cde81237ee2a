"""Run by Orange's own Python, since it brings PyQt: each line of input asks for 20 timed steps."""

import json
import sys
import time

import numpy as np
from AnyQt.QtWidgets import QApplication
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from orangecontrib.educational.widgets.owgradientdescent import OWGradientDescent

x, y, size = json.loads(input())
app = QApplication([])
widget = OWGradientDescent()
features = [ContinuousVariable("x1"), ContinuousVariable("x2")]
domain = Domain(features, DiscreteVariable("y", ("0", "1")))
widget.set_data(Table.from_numpy(domain, np.array(x), np.array(y)))
widget.graph.setFixedSize(*size)
widget.show()
for _ in sys.stdin:
    widget.restart()
    times = []
    for _ in range(20):
        start = time.perf_counter()
        widget.step()
        for _ in range(3):
            app.processEvents()
        times.append(time.perf_counter() - start)
    assert widget.learner.step_no == 20
    print(json.dumps(times), flush=True)
