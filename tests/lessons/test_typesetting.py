import math

import pytest

from logreg_gui.lessons.numbers import fixed, from_log, number
from logreg_gui.lessons.pages import pages
from logreg_gui.lessons.typesetting import spoken, typeset

pytestmark = pytest.mark.usefixtures("qapp")


def test_scripts_are_smaller_and_off_the_baseline():
    plain, raised, lowered = (typeset(source) for source in ("x2", "x^2", "x_2"))
    assert raised.width < plain.width
    assert raised.ascent > plain.ascent and lowered.descent > plain.descent + 10
    assert typeset("x_2^2").width == pytest.approx(raised.width)


def test_fractions_and_limits_stack():
    fraction, below = typeset(r"\frac{1}{1 + x}"), typeset("1 + x")
    assert below.width < fraction.width < 1.5 * below.width
    assert fraction.ascent > 1.5 * below.ascent and fraction.descent > 50
    bare, limited = typeset(r"\sum"), typeset(r"\sum_{i=1}^{m}")
    assert limited.ascent > bare.ascent + 30 and limited.descent > bare.descent + 30


def test_a_sign_sits_closer_than_a_subtraction():
    assert typeset("−x").width + typeset("x").width < typeset("x − x").width


def test_an_unknown_command_is_refused():
    with pytest.raises(ValueError, match="alpha"):
        typeset(r"\alpha")


def test_every_formula_of_the_lessons_is_in_the_notation():
    for page in pages():
        paragraphs = "\n\n".join([page.text, *page.findings.values()]).split("\n\n")
        for source in (*page.lines, *(p[5:] for p in paragraphs if p.startswith("math:"))):
            assert source.count("{") == source.count("}") and source.count("(") == source.count(")")
            assert typeset(source).width > 0


def test_a_formula_can_be_read_aloud():
    assert spoken(r"\text{slope} = \frac{e^{−z}}{1 + x}") == "slope = (e^(−z))/(1 + x)"


def test_numbers_are_written_as_in_a_textbook():
    assert [number(v, 3) for v in (-0.25, 1e-5, -2.5e-12)] == ["−0.25", "10⁻⁵", "−2.5 × 10⁻¹²"]
    assert fixed(-1e-9) == "0.000"
    assert from_log(math.log(0.0123)) == "0.0123"
    assert from_log(math.log(3) - 500 * math.log(10)) == "3.00 × 10⁻⁵⁰⁰"
