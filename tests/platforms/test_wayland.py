"""Weston at scale 2, nested in an X server through which it is driven. The program sees only WAYLAND_DISPLAY."""

import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.platforms.driving import CORRIDOR, walk
from tests.support.desktop import PROBED, Desktop, wait_for
from tests.support.mazes import run


class Wayland(Desktop):
    def __init__(self, folder, sockets):
        super().__init__(folder, screen="1300x1000")
        self.environment |= {"XDG_RUNTIME_DIR": sockets}
        options = "--backend=x11-backend.so --use-pixman --socket=wl --scale=2 --width=600 --height=450 --no-config"
        self.start(["weston", *options.split(), "--idle-time=0"], env=self.environment, stdout=subprocess.DEVNULL)
        wait_for(Path(sockets, "wl").exists)
        wait_for(lambda: self.picture().mean() > 30)

    def start(self, command, **settings):
        if command[0] == self.python[0]:
            kept = {
                name: value for name, value in settings["env"].items() if name not in ("DISPLAY", "XDG_SESSION_TYPE")
            }
            settings["env"] = kept | {"WAYLAND_DISPLAY": "wl"}
        return super().start(command, **settings)

    def find_window(self):
        wait_for(self.frames)


@pytest.fixture
def wayland(tmp_path):
    with tempfile.TemporaryDirectory() as sockets, closing(Wayland(tmp_path, sockets)) as desktop:
        yield desktop
    assert "Traceback" not in desktop.output


def test_a_whole_sitting(wayland, file):
    path = file(CORRIDOR)
    wayland.play(path, python=PROBED)
    wait_for(lambda: wayland.frames()[-1] == (640, 360))
    walk(wayland)

    other = wayland.start(["weston-flower"], env=wayland.environment | {"WAYLAND_DISPLAY": "wl"})
    wait_for(wayland.is_paused)
    other.terminate()
    wait_for(lambda: wayland.press("Escape") or not wayland.is_paused())
    walk(wayland)

    (wayland.folder / "frames.minimise").touch()
    wait_for(lambda: not wayland.is_drawing())
    path.write_text("")
    wait_for(lambda: "the file is empty" in wayland.output)
    path.write_text(CORRIDOR)
    wait_for(lambda: not wayland.is_drawing())
    wayland.press("super+Tab")
    wait_for(wayland.is_drawing)

    wayland.press("Escape", "alt+Return")
    wait_for(lambda: wayland.frames()[-1] == (1200, 900))
    wayland.press("F11")
    wait_for(lambda: wayland.frames()[-1] == (640, 360))
    wayland.press("super+shift+m")  # Weston's key to maximise
    wait_for(lambda: wayland.frames()[-1][0] > 1100)
    wayland.press("Escape", "Up", "Return")
    assert wayland.process.wait(30) == 0
    assert run("replay", wayland.recording, "--verify")[0] == 0


def test_minimised_the_autopilot_draws_seldom_and_goes_on_to_the_end(wayland, file):
    wayland.play(file("#S" + " " * 16 + "E#"), "--autopilot", python=PROBED)
    (wayland.folder / "frames.minimise").touch()
    wait_for(lambda: not (wayland.folder / "frames.minimise").exists())
    time.sleep(1)
    began, count = time.monotonic(), len(wayland.frames())
    time.sleep(2)
    assert 0 < len(wayland.frames()) - count <= (time.monotonic() - began) * 15 + 2
    assert wayland.process.wait(40) == 0


def test_the_default_window_fits(wayland, file):
    wayland.launch(file(CORRIDOR), python=PROBED)
    wait_for(lambda: wayland.frames() and 1000 < wayland.frames()[-1][0] <= 1200)


def test_gymnasiums_human_mode(wayland):
    program = """if True:
        import gymnasium, time
        env = gymnasium.make("maze.env:Maze-v0", render_mode="human", theme="hall")
        env.reset(seed=0)
        while True:
            env.step(0)
            time.sleep(0.1)"""
    bare = (wayland.picture().min(axis=2) > 170).mean()
    wayland.launch(python=("-c", program))
    wait_for(lambda: wayland.process.poll() or (wayland.picture().min(axis=2) > 170).mean() > bare + 0.15)
    assert wayland.process.poll() is None, wayland.output
