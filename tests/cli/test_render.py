import argparse
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from logreg_gui.app.storage.projects import snapshot
from logreg_gui.app.training import plans
from logreg_gui.app.training.player import FLAT_OUT
from logreg_gui.cli import main, render
from logreg_gui.files.project.archive import save_project
from tests.driver import load_points, wait_until
from tests.problems import overlapping

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.fixture(autouse=True)
def project(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load_points(session, *overlapping(rows=20, features=2))
    session.view_state.update(speed=FLAT_OUT)
    session.race(plans.textbook_race)
    wait_until(lambda: session.at_rest)
    session.timeline.seek(7)
    save_project(tmp_path / "work.logreg", snapshot(session))


def run(options):
    return main(["render", "work.logreg", *options.split()])


def test_it_needs_no_display_and_a_size_gives_those_pixels():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    done = subprocess.run(
        [
            *(sys.executable, "-c", "from logreg_gui.cli import main; raise SystemExit(main())"),
            *("render", "work.logreg", "-o", "a.png", "--size", "500x400"),
        ],
        env={name: value for name, value in os.environ.items() if name not in unset},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    with Image.open("a.png") as image:
        assert image.size == (500, 400)


@pytest.mark.parametrize(
    "options, caption",
    [
        ("", "3 runs · step 7 of 3,000"),
        ("--step 12", "3 runs · step 12 of 3,000"),
        ("--step last", "3 runs · step 3,000 of 3,000"),
        ("--run 2", "Textbook stochastic · Reached the limit of 20 steps"),
        ("--run 2,1 --step 5", "2 runs · step 5 of 500"),
        ("--plot cost --by-epoch", ">epoch"),
    ],
)
def test_options_choose_what_is_shown(options, caption):
    assert run(f"-o a.svg {options}") == 0
    assert caption in Path("a.svg").read_text(encoding="utf-8")


def test_an_animation_ends_at_the_step_and_idle_options_get_a_note(capsys):
    assert run("-o a.gif --step 3") == 0
    with Image.open("a.gif") as gif:
        assert gif.n_frames == 4
    assert run("-o a.pdf --dpi 300") == 0
    assert capsys.readouterr().err == "--dpi has no effect on a .pdf file.\n"


@pytest.mark.parametrize(
    "options, cause",
    [
        ("-o a.jpg", "must end in one of"),
        ("-o a.png --step 5000", "from 0 to 3,000"),
        ("-o a.gif --step 0", "must end after step 0"),
        ("-o a.png --run 9", "2 (Textbook stochastic)"),
        ("-o a.png --size 10x10", "from 300x300"),
        ("-o a.png --size 4000x4000 --dpi 600", "over the limit"),
        ("-o a.gif --seconds nan", "length in seconds"),
        ("-o nowhere/a.png", "folder does not exist"),
    ],
)
def test_bad_input_gets_one_message_and_no_file(options, cause, capsys, tmp_path):
    assert run(options) == 1
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message
    assert [path.name for path in tmp_path.iterdir()] == ["work.logreg"]


def test_the_manual_describes_every_option_and_its_examples_run():
    parser = argparse.ArgumentParser(add_help=False)
    render.configure(parser)
    page = (DOCS / "command-line.md").read_text(encoding="utf-8")
    assert set(re.findall(r"--[\w-]+", parser.format_usage())) <= set(re.findall(r"--[\w-]+", page))
    page = (DOCS / "pictures.md").read_text(encoding="utf-8")
    examples = [shlex.split(line) for line in re.findall("^logreg (render work.*)", page, re.M)]
    assert examples and all(main(example) == 0 for example in examples)
