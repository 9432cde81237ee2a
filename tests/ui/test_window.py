from collections import Counter

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit

from logreg_gui.ui.tab_widget import TABS
from tests.problems import overlapping


def test_no_two_commands_share_a_shortcut(ui):
    keys = Counter(k.toString() for a in ui.window.findChildren(QAction) for k in a.shortcuts())
    assert len(keys) > 30
    assert [key for key, count in keys.items() if key and count > 1] == []


def test_every_control_has_a_tooltip_and_an_accessible_name(ui):
    ui.load(*overlapping())
    ui.train()
    for section in ("model_section", "advanced_section"):
        ui.press(section)
    for tab in TABS:
        ui.tab(tab)
        for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit):
            for control in ui.window.findChildren(kind):
                ours = control.objectName() and not control.objectName().startswith("qt_")
                if ours and control.isVisible():
                    assert control.toolTip() and control.accessibleName(), control.objectName()


def test_the_first_screen_is_simple_and_fits(ui):
    fields = [f.objectName() for f in ui.window.findChildren(QLineEdit) if f.isVisible()]
    assert fields == ["rate"]
    needed = ui.window.minimumSizeHint()
    assert needed.width() <= 1280 and needed.height() <= 688
