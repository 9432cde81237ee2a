"""`logreg render`: a saved project as a figure, an animation or a report, with no display."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from logreg_gui.cli.terminal import print_notes, showing_progress
from logreg_gui.core.messages import InputError, Message, expect
from logreg_gui.core.training.history import History
from logreg_gui.files.atomic import refuse_to_replace
from logreg_gui.ui.export.request import (
    FORMATS,
    PLOTS,
    REPORT_PLOTS,
    SCREEN_DPI,
    SHARP_DPI,
    PictureRequest,
    format_of,
    report_plots,
    usual_size,
)
from logreg_gui.ui.system_libraries import missing_libraries

if TYPE_CHECKING:
    from logreg_gui.app.training.timeline import Timeline

_SWITCHES = {
    "shading": "the probability as colour",
    "pulls": "a line for each point's pull",
    "mistakes": "rings around misclassified points",
    "trail": "earlier boundaries",
    "best": "the best possible cost and boundary",
    "along_score": "the canvas along the score, instead of a slice",
    "projected": "the canvas as a projection of all the features, instead of a slice",
    "log_steps": "a logarithmic axis of steps",
    "log_cost": "a logarithmic axis of cost",
    "by_epoch": "epochs instead of steps",
}
"""Fields of the view."""
_USUAL_PLOTS = {".gif": ("canvas", "cost"), ".html": REPORT_PLOTS}
_ONLY_FOR = {
    "size": (".png", ".svg", ".pdf", ".gif"),
    "dark": (".png", ".svg", ".pdf", ".gif"),
    "dpi": (".png", ".gif"),
    "seconds": (".gif",),
    "fps": (".gif",),
}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("project", metavar="PROJECT", type=Path, help="a .logreg file saved from the window")
    add("-o", "--output", metavar="FILE", type=Path, required=True, help=", ".join(FORMATS))
    add("--plot", metavar="A,B", type=_plots, help=f"any of {', '.join(PLOTS)}")
    add("--run", dest="runs", metavar="N,N", type=_numbers, help="runs by number; the first leads")
    add("--step", metavar="N", type=_step, help="a number or `last`; an animation ends there")
    add("--size", metavar="WxH", type=_size, help=f"in pixels at {SCREEN_DPI} dpi")
    add("--dpi", metavar="N", type=int, help="the resolution of a PNG or a GIF")
    add("--seconds", metavar="S", type=float, help="about how long an animation plays")
    add("--fps", metavar="N", type=int, help="an animation's frames a second")
    add("--dark", action="store_true", default=None, help="on a dark background")
    add("--no-caption", action="store_true", help="leave out the run, the step and the fit")
    view = parser.add_argument_group("the view, which is otherwise as it was saved")
    for name, meaning in _SWITCHES.items():
        view.add_argument(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=meaning)


def run(arguments: Namespace) -> None:
    suffix = format_of(arguments.output)
    refuse_to_replace(arguments.project, arguments.output)
    request = _request(arguments, suffix)
    if sys.platform == "linux":  # elsewhere Qt needs no display, and off screen may have no fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if problem := missing_libraries():
        raise InputError(problem)

    from logreg_gui.app.storage.projects import restore
    from logreg_gui.files.project.archive import load_project
    from logreg_gui.ui.export.headless import hidden_session, render
    from logreg_gui.ui.export.renderer import Snapshot

    with hidden_session() as session, showing_progress("Drawing"):
        restore(session, load_project(arguments.project))
        switches = {name: getattr(arguments, name) for name in _SWITCHES}
        if arguments.projected and arguments.along_score is None:
            switches["along_score"] = False
        session.view_state.update(**{name: on for name, on in switches.items() if on is not None})
        if arguments.runs:
            _show_runs(session.timeline, arguments.runs)
        if arguments.step is not None:
            step = _recorded_step(session.timeline, arguments.step)
            session.timeline.seek(step)
            request = replace(request, last_step=step)
        snapshot = Snapshot.of(session)
        if suffix == ".html" and not arguments.plot:
            request = replace(request, plots=report_plots(snapshot.coding))
        if not arguments.size:
            request = replace(request, size=snapshot.size_for(request.plots))
        render(session.jobs, snapshot, request, arguments.output)


def _request(arguments: Namespace, suffix: str) -> PictureRequest:
    plots = arguments.plot or _USUAL_PLOTS.get(suffix, ("canvas",))
    # A size alone gives exactly those pixels.
    dpi = SHARP_DPI if suffix == ".png" and not arguments.size else SCREEN_DPI
    options: dict[str, Any] = {"size": usual_size(len(plots)), "dpi": dpi}
    for name, formats in _ONLY_FOR.items():
        if (value := getattr(arguments, name)) is not None and suffix in formats:
            options[name] = value
        elif value is not None:
            text = "--{name} has no effect on a {suffix} file."
            print_notes(Message(text, name=name, suffix=suffix))
    return PictureRequest(plots, caption=not arguments.no_caption, **options)


def _show_runs(timeline: "Timeline", numbers: list[int]) -> None:
    kept = {run.number: run for run in timeline.runs}
    if missing := [number for number in numbers if number not in kept]:
        runs = "; ".join(f"{number} ({run.name})" for number, run in kept.items()) or "none"
        text = "There is no run {number}. The project's runs are: {runs}."
        raise InputError(text, number=missing[0], runs=runs)
    last = max(kept[number].last_step for number in numbers)
    timeline.restore(History(timeline.runs, numbers[0], frozenset(numbers), last))


def _recorded_step(timeline: "Timeline", step: int | str) -> int:
    first, last = timeline.first_step, timeline.last_step
    if timeline.run is None:
        raise InputError("The project shows no run, so there is no step to choose.")
    if isinstance(step, str):
        return last
    text = "The step must be from {first:,} to {last:,}, not {step:,}."
    expect(first <= step <= last, text, first=first, last=last, step=step)
    return step


def _plots(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip() for name in text.split(",")))
    if unknown := [name for name in names if name not in PLOTS]:
        raise ArgumentTypeError(f"there is no plot “{unknown[0]}”; choose from {', '.join(PLOTS)}")
    return names


def _numbers(text: str) -> list[int]:
    if not re.fullmatch(r"\d+(,\d+)*", text):
        raise ArgumentTypeError(f"give the runs' numbers, such as 2 or 1,3, not “{text}”")
    return [int(number) for number in text.split(",")]


def _step(text: str) -> int | str:
    if not (text == "last" or text.isdecimal()):
        raise ArgumentTypeError(f"give a whole number or `last`, not “{text}”")
    return text if text == "last" else int(text)


def _size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"(\d+)[xX×](\d+)", text)):
        raise ArgumentTypeError(f"give a width and a height, such as 800x600, not “{text}”")
    return int(sides[1]), int(sides[2])
