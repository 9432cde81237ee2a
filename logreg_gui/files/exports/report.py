"""One web page that holds everything about a fit, and needs no other file."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape

from logreg_gui.bundled import resource
from logreg_gui.core.messages import Message
from logreg_gui.core.training.run import Frame
from logreg_gui.files.exports import report_tables as tables
from logreg_gui.files.exports.formulas import equation_text
from logreg_gui.files.exports.report_tables import ReportTable

_TERMS_IN_THE_EQUATION = 12


def report_html(title: str, frames: Sequence[Frame], figures: Sequence[tuple[str, bytes]]) -> str:
    """About the first frame, compared with any others. `figures` are headings with their SVG."""
    frame = frames[0]
    heading = f"Logistic regression on {title}" if title else "Logistic regression"
    equation = equation_text(frame.model, 4, _TERMS_IN_THE_EQUATION)
    facts = Message(
        "{name} · {state} · {rows:# row|# rows}",
        name=frame.run.name,
        state=tables.state(frame),
        rows=len(frame.data.train),
    )
    parts = [
        _tag("h1", heading),
        f'<p class="lead">{escape(facts)}</p>',
        f'<p class="equation">{escape(equation)}</p>',
        _section("Metrics", *tables.metrics(frame)),
        '<div class="pair">',
        _section("Data", tables.classes(frame), tables.inputs(frame)),
        _section("Settings", tables.settings(frame)),
        "</div>",
        _section("Runs", tables.runs(frames)) if len(frames) > 1 else "",
        f'<section>{_tag("h2", "Plots")}<div class="pair">',
        *(_figure(name, svg) for name, svg in figures),
        "</div></section>",
        _section("Coefficients", tables.coefficients(frame)),
        _tag("footer", "Made with logreg-gui"),
    ]
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            _tag("title", heading),
            f"<style>\n{resource('report.css').read_text(encoding='utf-8')}</style>",
            "</head>\n<body>",
            *parts,
            "</body>\n</html>\n",
        ]
    )


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _figure(name: str, svg: bytes) -> str:
    return f'<img alt="{escape(name)}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'


def _section(heading: str, *sheets: ReportTable) -> str:
    return "\n".join(["<section>", _tag("h2", heading), *map(_table, sheets), "</section>"])


def _table(sheet: ReportTable) -> str:
    head = f"<thead>{_row('th', sheet.headings)}</thead>" if sheet.headings else ""
    body = "\n".join(_row("td", row) for row in sheet.rows)
    notes = "".join(f'<p class="note">{escape(note)}</p>' for note in sheet.notes)
    return f'<div class="sheet"><table>{head}<tbody>\n{body}\n</tbody></table></div>{notes}'


def _row(cell: str, texts: Iterable[str]) -> str:
    return f"<tr>{''.join(_tag(cell, text) for text in texts)}</tr>"
