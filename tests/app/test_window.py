"""The real program in a real window, driven as a person would."""

import json
import math
import signal
import subprocess
import time

import numpy as np
import pytest

import maze
from maze.resources import bundled_levels
from tests.support.desktop import PROBED, wait_for
from tests.support.mazes import run

CORRIDOR = "######\n#S   #\n# ####\n#E####\n######\n"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_holding_w_walks_to_the_wall_and_the_recording_is_whole(ending, desktop, file):
    desktop.play(file(CORRIDOR))
    desktop.do("keydown", "w")
    met = desktop.until(lambda row: row.collision == "X")
    later = desktop.until(lambda row: row.t > met.t + 0.5)
    assert 9.6 < later.x <= 9.7
    assert (later.x, later.z) == (met.x, 3)
    desktop.process.send_signal(ending)
    assert desktop.process.wait(20) == 128 + ending
    status, out, _ = run("replay", desktop.recording, "--verify", "--json")
    assert (status, json.loads(out)["wall_contacts"], json.loads(out)["warnings"]) == (0, 1, [])


def test_a_signal_that_comes_while_trimesh_is_imported_still_ends_it(desktop, file):
    program = """if True:
        import signal, sys, maze.cli
        def on_import(event, details):
            if event == "import" and details[0] == "embreex":  # trimesh tries this, and catches whatever comes
                signal.raise_signal(signal.SIGTERM)
        sys.addaudithook(on_import)
        sys.exit(maze.cli.main())"""
    desktop.launch(file(CORRIDOR), "--size", "320x180", python=("-c", program))
    assert desktop.process.wait(20) == 128 + signal.SIGTERM


def test_keys_go_by_position_and_the_mouse_and_arrows_turn(desktop, file):
    desktop.play(file(CORRIDOR))
    subprocess.run(["setxkbmap", "fr"], env=desktop.environment, check=True)
    desktop.do("keydown", "25", "keydown", "shift")  # the key that is W in the US and Z in France
    desktop.until(lambda row: row.forward == 1 and row.run == 1)
    desktop.do("keyup", "25", "keyup", "shift", "mousemove_relative", "200", "100")
    turned = desktop.until(lambda row: row.pitch < 0)
    assert (turned.yaw, turned.pitch) == pytest.approx((-math.pi / 2 - 0.44, -0.22), abs=0.01)
    desktop.do("keydown", "Left")
    desktop.until(lambda row: row.turn > 0)


def test_escape_and_lost_focus_pause_and_no_key_sticks(desktop, file):
    desktop.play(file(CORRIDOR))
    desktop.press("Escape")
    wait_for(desktop.is_paused)
    desktop.press("Escape")
    desktop.do("keydown", "s")
    desktop.until(lambda row: row.forward == -1)
    desktop.do("windowminimize", desktop.window)
    wait_for(desktop.is_paused)
    desktop.do("keyup", "s", "windowactivate", "--sync", desktop.window)
    desktop.press("Escape")
    desktop.until(lambda row: row.forward == 0)


def test_fullscreen_resizing_and_the_ray_view(desktop, file):
    desktop.play(file(CORRIDOR), "--theme", "hall")
    desktop.press("F11")
    wait_for(lambda: desktop.picture()[[5, 300, 595]][:, [2, 797]].min() > 60)

    def rays():
        return (np.abs(desktop.picture() - (110, 230, 130)).max(axis=2) < 8).sum()

    assert rays() == 0
    desktop.press("F3")
    wait_for(lambda: rays() > 80)
    desktop.press("F11")
    wait_for(lambda: "320x180" in desktop.do("getwindowgeometry", desktop.window))
    desktop.do("windowmove", desktop.window, "0", "0", "windowsize", desktop.window, "700", "500")
    wait_for(lambda: desktop.picture()[440:480, 660:690].min() > 60)


@pytest.mark.parametrize(
    "keys", [["alt+Return"], ["ctrl+super+f"], ["Escape", "Up", "Up", "Return", *["Up"] * 4, "Return"]]
)
def test_other_ways_to_fullscreen(keys, desktop, file):
    desktop.play(file(CORRIDOR))
    desktop.press(*keys)
    wait_for(lambda: desktop.geometry()[2:] == (800, 600))


def test_the_default_window_fits_a_small_screen_and_is_centred(desktop, file):
    desktop.launch(file(CORRIDOR))
    desktop.find_window()
    left, top, width, height = desktop.geometry()
    assert (width > 700, width / height) == (True, pytest.approx(16 / 9, abs=0.01))
    assert (left + width / 2, top + height / 2) == pytest.approx((400, 300), abs=25)


@pytest.mark.parametrize("how", ["playing", "replaying"])
def test_minimised_it_draws_nothing_and_comes_back(how, desktop, file):
    desktop.play(file(CORRIDOR), python=PROBED)
    if how == "replaying":
        desktop.process.terminate()
        desktop.process.wait(20)
        desktop.launch("replay", desktop.recording, "--size", "320x180", python=PROBED)
        desktop.find_window()
    desktop.do("windowminimize", desktop.window)
    wait_for(lambda: not desktop.is_drawing())
    desktop.do("windowactivate", "--sync", desktop.window)
    wait_for(desktop.is_drawing)


def test_a_trackpads_small_and_sideways_scrolls_move_no_row_until_they_add_up(desktop):
    program = """if True:
        from maze.app.window import Window
        window = Window((64, 64), visible=False)
        for steps in ([(0.4, 0)] * 9, [(0.1, -0.3)] * 3, [(0, -0.3)] * 4, [(0, 3)]):
            for step in steps:
                window.scroll(*step)
            print([event.value > 0 for event in window.take_inputs() if event.kind == "scroll"])"""
    desktop.launch(python=("-c", program))
    assert desktop.process.wait(30) == 0
    assert desktop.output.splitlines() == ["[]", "[]", "[False, False]", "[True, True]"]


def test_from_the_start_through_the_menu_to_a_key_its_door_and_the_finish(desktop, tmp_path):
    desktop.play()
    desktop.press("Escape", "Down", "Down", "Return", "Right", "Return")
    desktop.recording = tmp_path / "run-2.csv"
    level = maze.load(bundled_levels()[1].path)
    desktop.until(lambda row: True)
    assert level.name in desktop.do("getwindowname", desktop.window)

    # Facing south, each of the four keys walks along one axis of the grid.
    assert abs(level.yaw) == pytest.approx(math.pi)
    route = np.array(level.route)[:, ::2]
    corners = route[np.flatnonzero(np.abs(np.diff(route, 2, axis=0)).sum(axis=1) > 1e-6) + 1]
    for target in [*corners, route[-1]]:
        while "Finished" not in desktop.output:
            row = desktop.rows().iloc[-1]
            offset = target - (row.x, row.z)
            axis = int(np.abs(offset).argmax())
            if abs(offset[axis]) < 0.6:
                break
            assert row.t < 150
            key = ("da", "sw")[axis][int(offset[axis] > 0)]
            desktop.do(*f"keydown shift+{key} sleep {abs(offset[axis]) / 5.5} keyup shift+{key} sleep 0.15".split())
    wait_for(lambda: "Finished The Gallery" in desktop.output)
    assert run("replay", desktop.recording, "--verify")[0] == 0
    times = json.loads(wait_for(lambda: next(tmp_path.glob("data/*/best-times.json"), None)).read_text())["times"]
    rows = desktop.rows()
    first_input = rows.t[rows[["forward", "strafe", "turn", "look", "run"]].any(axis=1)].iloc[0] - 1 / 60
    assert [entry["seconds"] for entry in times.values()] == [pytest.approx(rows.t.iloc[-1] - first_input, abs=0.001)]


def test_live_reload_keeps_the_last_good_maze(desktop, file, tmp_path):
    path = file(f'version = 1\nname = "One"\nmap = """\n{CORRIDOR}"""\n', "live.toml")
    desktop.play(path)
    good = path.read_text()
    path.write_text(good[:-5])
    wait_for(lambda: "TOML is broken" in desktop.output)
    assert not desktop.is_paused()
    file(good.replace("One", "Two"), "draft").replace(path)
    wait_for(lambda: desktop.do("getwindowname", desktop.window).startswith("Two"))


def test_the_mouse_works_the_menus_and_settings_are_kept(desktop, file, tmp_path):
    desktop.play(file(CORRIDOR))
    desktop.press("Escape")
    wait_for(desktop.is_paused)
    for y in (148, 27):  # Settings, and then its first row
        desktop.do("mousemove", "--window", desktop.window, "210", y, "sleep", "0.3", "click", "1", "sleep", "0.3")
    wait_for(lambda: json.loads(next(tmp_path.glob("config/*/settings.json")).read_text()).get("sensitivity") == 1.25)
    desktop.press("Up", "Up", "Return", "Return", "i", "Escape", "Escape", "Escape")
    desktop.do("keydown", "i")
    desktop.until(lambda row: row.forward == 1)


def test_the_autopilot_and_then_its_replay_with_seeking(desktop, file):
    desktop.play(file(CORRIDOR), "--autopilot")
    assert desktop.process.wait(40) == 0
    desktop.launch("replay", desktop.recording, "--size", "320x180")
    desktop.find_window()
    time.sleep(0.5)
    desktop.press("space", "Home")
    wait_for(lambda: "at 0:00.0" in desktop.do("getwindowname", desktop.window))
    desktop.press("Escape")
    assert desktop.process.wait(20) == 0


def test_seeking_keeps_the_map_and_the_trail_follows_the_clock(desktop, file):
    def pixels(colour):
        return (np.abs(desktop.picture() - colour).max(axis=2) < 12).sum()

    wall, trail = (236, 232, 220), (235, 170, 60)
    desktop.play(file("#######\n#S    #\n##### #\n#     #\n# #####\n#    E#\n#######\n"), "--autopilot")
    wait_for(lambda: "Finished" in desktop.output)
    desktop.process.terminate()
    desktop.process.wait(20)
    desktop.launch("replay", desktop.recording, "--fullscreen", "--quality", "low")
    desktop.find_window()
    desktop.press("space", "m", "End")
    wait_for(lambda: pixels(wall) > 4500 and pixels(trail) > 1000)
    desktop.press("Home")
    wait_for(lambda: pixels(trail) < 100)
    assert pixels(wall) > 4500
    desktop.press("Right")
    wait_for(lambda: 300 < pixels(trail) < 1000)


def test_gymnasiums_human_mode_and_the_doctor(desktop):
    program = "import gymnasium as g; e = g.make('maze.env:Maze-v0'); g.utils.env_checker.check_env(e.unwrapped)"
    desktop.launch(python=("-c", f"import gymnasium.utils.env_checker; {program}"))
    assert desktop.process.wait(60) == 0
    desktop.launch("doctor")
    assert desktop.process.wait(60) == 0
    assert desktop.output.count("llvmpipe") == 2


def test_too_old_a_gl_is_explained(desktop, file):
    desktop.environment["MESA_GL_VERSION_OVERRIDE"] = "2.1"
    desktop.launch(file(CORRIDOR))
    assert desktop.process.wait(30) == 2
    assert "OpenGL 3.3" in desktop.output


def test_a_dropped_file_opens_and_a_bad_one_only_complains(desktop, file):
    """xdotool cannot drag, so the drops enter where glfw's callback puts them."""
    program = """if True:
        import itertools, sys, pathlib, maze.cli
        from maze.app.window import Input, Window
        drops = {20: sys.argv.pop(), 80: sys.argv.pop()}
        def take_inputs(self, take=Window.take_inputs, frames=itertools.count()):
            path = drops.get(next(frames))
            return take(self) + ([Input("drop", pathlib.Path(path))] if path else [])
        Window.take_inputs = take_inputs
        maze.cli.main()"""
    desktop.launch("--size", "320x180", file(CORRIDOR, "good.txt"), file("", "bad.txt"), python=("-c", program))
    desktop.find_window()
    wait_for(lambda: desktop.do("getwindowname", desktop.window).startswith("good"))
    assert "bad.txt: the file is empty" in desktop.output


@pytest.mark.parametrize("desktop", [{"managed": False}], indirect=True)
def test_without_a_window_manager_it_opens_unpaused_and_facing_ahead(desktop, file):
    desktop.play(file(CORRIDOR))
    row = desktop.until(lambda row: row.t > 1)
    assert (row.yaw, row.pitch) == pytest.approx((-math.pi / 2, 0), abs=1e-4)


def test_a_file_that_a_broken_save_names_is_watched_too(desktop, file, tmp_path):
    path = file(CORRIDOR, "live.toml")
    desktop.play(path)
    path.write_text('version = 1\nname = "Later"\nsource = "later.txt"\n')
    wait_for(lambda: "it needs later.txt" in desktop.output)
    file(CORRIDOR, "later.txt")
    wait_for(lambda: desktop.do("getwindowname", desktop.window).startswith("Later"))


def test_the_click_that_cancels_a_rebinding_does_nothing_else(desktop, file, tmp_path):
    def keys():
        return json.loads(next(tmp_path.glob("config/*/settings.json")).read_text())["keys"]

    def click(y):
        desktop.do(*f"mousemove --window {desktop.window} 160 {y} mousedown 1 sleep 0.3 mouseup 1 sleep 0.3".split())

    desktop.play(file(CORRIDOR))
    desktop.press("Escape", "Up", "Up", "Return", "Up", "Up", "Return", "Return", "i", "Return")
    wait_for(lambda: keys() == {"forward": "I"})
    click(154)  # Reset all
    assert keys() == {"forward": "I"}
    click(27)  # Forward, which then waits for a key
    click(27)
    desktop.press("o")
    assert keys() == {"forward": "I"}
    click(154)
    wait_for(lambda: keys() == {})


def test_a_pointer_that_the_system_moves_does_not_turn_the_view(desktop, file):
    desktop.play(file(CORRIDOR))
    for disturbance in (
        "key Escape sleep 0.5 mousemove 5 5 sleep 0.3 key Escape",
        f"windowmove {desktop.window} 0 30",
        f"windowmove {desktop.window} 450 380",
        f"windowsize {desktop.window} 340 200",
        "key F11",
        "key F11",
    ):
        desktop.do(*disturbance.split())
        count = len(desktop.rows())
        wait_for(lambda count=count: len(desktop.rows()) > count + 45)
    rows = desktop.rows()
    assert not rows.turn.any() and not rows.look.any()
    desktop.do("mousemove_relative", "20", "0")
    desktop.until(lambda row: row.yaw < -math.pi / 2 - 0.01)


def launch_in_flight(desktop, file):
    """The flight is slowed, so that only an input can end it."""
    slow = "import runpy, maze.render.flight as f; f.SECONDS = 1e4; runpy.run_module('maze', run_name='__main__')"
    desktop.recording = desktop.folder / "run.csv"
    desktop.launch(file(CORRIDOR), "--size", "320x180", "--record", desktop.recording, python=("-c", slow))
    desktop.find_window()
    wait_for(lambda: (np.abs(desktop.picture() - (255, 240, 204)).max(axis=2) < 4).sum() > 10_000)
    assert len(desktop.rows()) == 0


def test_a_click_ends_the_flight(desktop, file):
    launch_in_flight(desktop, file)
    desktop.do("click", "1")
    desktop.until(lambda row: row.t > 0.1)


def test_a_run_begins_after_the_flight_or_at_the_first_key(desktop, file):
    launch_in_flight(desktop, file)
    desktop.do("keydown", "w")
    desktop.until(lambda row: row.x > 3.5)
    assert desktop.rows().iloc[0].forward == 1
