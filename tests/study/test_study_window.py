"""A study in the real window, with real key events."""

import math
import time

import pandas as pd
import pytest

from maze.runs.recording import read_recording
from tests.support.desktop import wait_for

LEVEL = '''version = 1
theme = "hall"
map = """
#####
###E#
### #
###S#
#####
"""
zones = [{ name = "middle", at = [3, 2] }]
'''
STUDY = """version = 1
rules = { aids = [] }
[[blocks]]
name = "a"
steps = [
  { text = "Find the exit." },
  { trial = "l.toml", rules = { aids = ["hint", "map"] } },
  { trial = "l.toml" },
  { point = "l.toml", at = [3, 2], heading = 0, target = [1, 2], prompt = "Point to the west." },
  { trial = "l.toml", repeat = 2 },
]
"""


def test_a_participant_is_locked_in_and_a_kill_loses_nothing(desktop, file, tmp_path):
    file(LEVEL, "l.toml")
    words = "study", file(STUDY, "s.toml"), "--participant", "S1", "-o", tmp_path, "--size", "320x180"

    def launch():
        desktop.launch(*words)
        desktop.find_window()

    def begin(name):
        desktop.recording = tmp_path / "S1" / name
        wait_for(lambda: desktop.recording.exists() or desktop.do("key", "space", "sleep", "0.3"))
        desktop.until(lambda row: row.t > 0.3)

    def recorded():
        return read_recording(desktop.recording, desktop.recording.read_text())

    def walk_out():
        desktop.do("keydown", "Up")
        wait_for(lambda: recorded().ending)
        desktop.do("keyup", "Up")
        return [event for _, event in recorded().events if event.what not in ("late", "scale")]

    launch()
    begin("001-a.csv")
    desktop.do("key", "h", "m", "sleep", "0.4", "key", "ctrl+p")
    wait_for(desktop.is_paused)
    time.sleep(1)
    desktop.press("Return")
    hint, shown, pause, *rest = walk_out()
    assert (hint.what, shown, pause.what) == ("hint", ("map", "on"), "pause")
    assert rest == [("zone", "middle"), ("leave", "middle"), ("finish", "goal 1")]
    clock = pd.read_csv(desktop.recording, comment="#").wall_clock
    (paused_at,) = [tick for tick, event in recorded().events if event.what == "pause"]
    assert 0.2 < float(pause.detail) <= clock.diff()[paused_at - 1]

    begin("002-a.csv")
    desktop.process.kill()
    desktop.process.wait()
    broken = desktop.recording.read_bytes()
    launch()
    begin("002-a.attempt-2.csv")
    desktop.press("Escape", "b", "h", "m", "f", "F3")
    desktop.do("click", "3")
    assert [event.what for event in walk_out()] == ["zone", "leave", "finish"]
    assert (tmp_path / "S1" / "002-a.csv").read_bytes() == broken

    begin("003-a.csv")
    desktop.do("keydown", "Up", "keydown", "Right")
    desktop.until(lambda row: row.yaw < -0.2)
    desktop.do("keyup", "Up", "keyup", "Right", "key", "space")
    what, error = wait_for(lambda: recorded().ending)
    (position,), yaw = {pose.position for pose in recorded().poses}, recorded().poses[-1].yaw
    assert (what, position) == ("point", (7, 0, 5))
    assert float(error) == pytest.approx(math.remainder(math.degrees(yaw) - 90, 360), abs=0.01)

    begin("004-a.csv")
    desktop.do("key", "ctrl+p", "sleep", "0.3", "key", "Down", "Return")
    assert wait_for(lambda: recorded().ending).what == "skip"
    begin("005-a.csv")
    desktop.do("windowminimize", desktop.window)
    wait_for(desktop.is_paused)
    desktop.do("windowactivate", "--sync", desktop.window, "sleep", "0.3")
    assert desktop.is_paused()
    wait_for(lambda: desktop.do("key", "space") or not desktop.is_paused())
    desktop.do("key", "alt+F4")
    wait_for(desktop.is_paused)
    assert desktop.process.poll() is None
    desktop.do("key", "alt+F4")
    assert desktop.process.wait(30) == 0
    assert "Stopped before the end of trial 5 of 5" in desktop.output
