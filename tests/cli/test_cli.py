import resource
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest
from PIL import Image

import maze
from maze.cli import COMMANDS
from tests.support.mazes import block, check, perfect, run

TEXT = block(perfect(4, 4))


def test_the_report_has_its_keys_and_a_readable_form(file):
    path = file(TEXT)
    assert list(check(path)) == ["format", "cells", "ends", "solvable", "moves", "route", "walked", "warnings"]
    assert "walked  yes" in run("check", path, "--walk")[1]


def test_with_no_display_it_says_what_to_run_instead(file):
    status, _, err = run(file(TEXT))
    assert (status, "maze render" in err) == (2, True)
    assert "ray engine" in run("doctor")[1]


def test_render_with_no_file_shows_the_first_level(tmp_path):
    assert run("render", "-o", tmp_path / "view.png", "--size", "160x90")[0] == 0
    with Image.open(tmp_path / "view.png") as image:
        assert image.size == (160, 90)
        assert len(image.getcolors(10**6)) > 1000


@pytest.mark.parametrize("command", COMMANDS)
def test_help(command):
    status, out, _ = run(command, "--help")
    assert (status, out.startswith(f"usage: maze {command}")) == (0, True)


def test_importing_maze_loads_nothing_heavy():
    program = "import sys, maze; maze.load, maze.Game; print({'moderngl', 'glfw', 'gymnasium'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
    assert all(getattr(maze, name) for name in maze.__all__)


def with_a_full_disk(*words):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    return subprocess.run(
        [sys.executable, "-B", "-m", "maze", *map(str, words)], preexec_fn=limit, capture_output=True, text=True
    )


def test_a_full_disk_loses_nothing(file, tmp_path):
    earlier = file("earlier work", "out.png")
    done = with_a_full_disk("convert", file(TEXT), earlier)
    assert (done.returncode, "cannot write" in done.stderr, earlier.read_text()) == (2, True, "earlier work")
    assert not list(tmp_path.glob(".*"))
    assert with_a_full_disk("check", file(TEXT), "--record", tmp_path / "run.csv").returncode == 2
    status, out, _ = run("replay", tmp_path / "run.csv", "--verify")
    assert (status, "cut short" in out) == (0, False)


def test_being_killed_while_writing_loses_nothing(file):
    earlier = file("earlier work", "out.svg")
    program = "import os, sys, maze.cli; os.fsync = lambda _: os.kill(os.getpid(), 9); maze.cli.main(sys.argv[1:])"
    assert subprocess.run([sys.executable, "-c", program, "convert", file(TEXT), earlier]).returncode == -9
    assert earlier.read_text() == "earlier work"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["chek", "x.txt"], "did you mean check?"),
        (["check", "x.txt", "--soak", "-5"], "above 0"),
        (["check", "x.txt", "--start", "1"], "such as 3,5"),
        (["check", "https://example.invalid/maze.png"], "download"),
    ],
)
def test_slips_are_named(words, said):
    status, _, err = run(*words)
    assert (status, said in err) == (2, True)


def test_help_and_version_as_words():
    assert run("help", "check")[1].startswith("usage: maze check")
    assert run("--version")[1].split() == ["maze-explorer", version("maze-explorer")]


def test_a_flag_that_does_nothing_says_so(file):
    assert check(file(TEXT), "--up", "z")["warnings"] == ["--up has no effect on the format block"]


def test_no_route_says_where_to_look(file):
    report = check(file("#########\n#S  #  E#\n#########\n"))
    assert "between 3,1 and 5,1" in report["warnings"][0]
