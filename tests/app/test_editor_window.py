"""The editor, the file dialog and New maze in a real window, with real pointer events."""

import json
import time
import tomllib

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from scipy import ndimage

import maze
from maze.app.modes.editor.sidebar import ACROSS, TOOLS
from maze.app.ui.style import ALARM, GOLD, GOOD
from maze.generate.recipe import Recipe
from maze.render import chart
from maze.resources import bundled_levels
from tests.support.desktop import wait_for
from tests.support.mazes import check, perfect
from tests.support.pictures import encoded, line_drawing

pytestmark = pytest.mark.parametrize("desktop", [{"managed": False, "screen": "800x450"}], indirect=True)
BUTTONS = {"Menu": 36, "Undo": 97, "Redo": 158, "Save": 413, "Share": 570, "Walk": 742}
PAUSE = [
    "Resume",
    "Restart",
    "Levels",
    "New maze",
    "Draw a maze",
    "Open",
    "Recent",
    "Edit",
    "Print",
    "Settings",
    "Quit",
]


class User:
    """At this size of window one of the editor's units is one pixel."""

    def __init__(self, desktop):
        self.desktop, self.home = desktop, desktop.folder / "home"
        self.home.mkdir()
        desktop.environment |= {"HOME": str(self.home), "BROWSER": f"sh -c 'echo $0 > {self.home}/viewed' %s"}

    def launch(self, *words):
        self.desktop.launch(*words, "--size", "800x450", "--quality", "low")
        self.desktop.find_window()
        self.desktop.do("windowfocus", self.desktop.window)
        wait_for(lambda: self.desktop.picture().std() > 10)

    def drag(self, *pixels, button=1):
        first, *rest = (f"mousemove {round(x)} {round(y)} sleep 0.1" for x, y in pixels)
        self.desktop.do(*f"{first} mousedown {button} sleep 0.1 {' '.join(rest)} mouseup {button} sleep 0.35".split())

    def press(self, button):
        self.drag((BUTTONS[button], 17))

    def take(self, tool):
        row, column = divmod(list(TOOLS).index(tool), ACROSS)
        self.drag((28 + 46 * column, 57 + 37 * row))

    def where(self, colour, left=0, top=0):
        """The middle of the largest patch of it."""
        labels, count = ndimage.label(np.abs(self.desktop.picture() - colour[:3]).max(axis=2)[top:, left:] < 6)
        if not count:
            return None
        ys, xs = np.nonzero(labels == np.bincount(labels.ravel())[1:].argmax() + 1)
        return np.array([xs.min() + xs.max(), ys.min() + ys.max()]) / 2 + (left, top)

    def until_verdict(self, colour):
        wait_for(lambda: np.abs(self.desktop.picture()[43, 208] - colour).max() < 6)

    def from_pause(self, entry):
        self.drag((400, 200), button=3)
        wait_for(lambda: self.where(GOLD, 230) is not None)
        self.drag((400, 112 + 28.75 * PAUSE.index(entry)))

    def accept_dialog(self):
        wait_for(lambda: np.abs(self.desktop.picture()[408, 665] - GOLD).max() < 6)
        self.drag((700, 410))

    def until_title(self, title):
        wait_for(lambda: self.desktop.do("getwindowname", self.desktop.window).startswith(title))

    def cells_of_blank_page(self):
        self.until_verdict(GOOD)
        start, goal = (self.where(colour, 200, 80) for colour in (chart.START, chart.GOAL))
        return lambda *cell: start + (goal - start) / (9, 6) * cell


@pytest.fixture
def user(desktop):
    return User(desktop)


def test_a_maze_with_a_key_a_door_and_a_sign_is_drawn_saved_reopened_and_finished(user, desktop):
    user.launch("edit")
    at = user.cells_of_blank_page()
    user.drag(at(-0.4, 0.5), at(4, 0.6), at(9.4, 0.4))
    user.until_verdict(ALARM)
    user.press("Undo")
    user.until_verdict(GOOD)
    user.press("Redo")
    user.until_verdict(ALARM)
    for tool, cell, verdict in (("goal", (5, 0), GOOD), ("door", (3, 0), ALARM), ("key", (1, 0), GOOD)):
        user.take(tool)
        user.drag(at(*cell))
        user.until_verdict(verdict)
    user.take("sign")
    user.drag(at(2, -0.3))
    time.sleep(0.5)
    desktop.do(
        "type",
        "--delay",
        "60",
        "b = 1/2",
    )
    time.sleep(0.5)
    user.drag(at(4, -0.3))
    user.press("Save")
    user.accept_dialog()
    path = wait_for(lambda: next(user.home.glob("*.toml"), None))
    assert [table.get("sign") for table in tomllib.loads(path.read_text())["items"]] == [
        None,
        None,
        "b = 1/2",
        "This way?",
    ]
    assert check(path)["moves"] == 5
    wait_for(lambda: json.loads(next(desktop.folder.glob("config/*/settings.json")).read_text()).get("recent"))
    desktop.process.terminate()
    desktop.process.wait(20)

    user.launch()
    user.from_pause("Recent")
    user.drag((110, 220))
    user.until_title("My maze")
    desktop.do("mousedown", 1)
    wait_for(lambda: "Finished My maze" in desktop.output)


def test_a_picture_with_no_route_opens_in_the_editor_and_is_mended_and_walked(user, desktop):
    solid = perfect(5, 3, gaps=True)
    solid[1:-1, 6] = True
    (user.home / "drawing.png").write_bytes(original := encoded(line_drawing(solid, 60, 4)))
    user.launch()
    user.from_pause("Open")
    time.sleep(0.6)
    user.drag((300, 98))
    user.accept_dialog()
    user.until_title("Editing drawing")
    user.until_verdict(ALARM)
    start, goal = (user.where(colour, 200, 80) for colour in (chart.START, chart.GOAL))
    user.take("open")
    user.drag(start, (goal[0], start[1]), goal)
    user.until_verdict(GOOD)
    desktop.do("mousemove", *np.rint((goal[0], start[1])).astype(int), "key", "b")
    user.until_title("drawing")
    desktop.press("b")
    wait_for(lambda: user.where(GOOD) is not None and user.where(GOLD, 200, 80) is not None)
    assert user.where(GOLD, 200, 80) == pytest.approx((goal[0], start[1]), abs=12), "where the player stood"
    user.press("Save")
    user.accept_dialog()
    route = np.array(check(wait_for(lambda: next(user.home.glob("*.toml"), None)))["route"])
    assert ((route[:, 1] < 90) | (route[:, 0] > 270)).all(), "along the top and down the right"
    assert (user.home / "drawing.png").read_bytes() == original


def test_a_refused_picture_opens_in_the_editor_unless_it_is_to_be_recorded(user, desktop, file):
    path = file(encoded(Image.linear_gradient("L").resize((300, 200))), "sky.png")
    user.launch(path)
    user.until_verdict(ALARM)
    desktop.launch(path, "--record", user.home / "run.csv")
    assert desktop.process.wait(40) == 2


def test_quitting_asks_first_and_a_crash_loses_nothing(user, desktop):
    user.launch("edit")
    at = user.cells_of_blank_page()
    user.drag(at(4.5, -0.4), at(4.5, 6.4))
    user.until_verdict(ALARM)
    desktop.press("Escape", "Up", "Return")
    time.sleep(1)
    assert desktop.process.poll() is None
    desktop.process.kill()
    desktop.process.wait(20)
    user.launch()
    desktop.press("Return")
    user.until_verdict(ALARM)
    desktop.press("Escape", "Up", "Return", "Down", "Return")
    assert desktop.process.wait(20) == 0
    assert not list(desktop.folder.glob("data/*/drafts/*.json"))


def test_a_slip_onto_the_editors_key_does_not_end_the_run(user, desktop, file):
    desktop.recording = user.home / "run.csv"
    user.launch(file("######\n#S   #\n# ####\n#E####\n######\n"), "--record", desktop.recording)
    desktop.press("b")
    user.until_verdict(GOOD)
    ticks = len(desktop.rows())
    desktop.press("b")
    wait_for(lambda: len(desktop.rows()) > ticks + 10)


def test_a_maze_is_generated_from_a_typed_seed_and_printed(user, desktop):
    user.launch()
    user.from_pause("New maze")
    wait_for(lambda: user.where(chart.START, 350) is not None)
    user.drag((290, 342))
    desktop.do("type", "--delay", "60", "4x2\n")
    before = desktop.picture()
    user.drag((100, 392))
    user.accept_dialog()
    viewed = wait_for(lambda: (user.home / "viewed").exists() and (user.home / "viewed").read_text().strip())
    foot_of_preview = np.s_[400:420, 380:480]  # where it says that the page is saved
    wait_for(lambda: (shown := desktop.picture())[30, 400].min() > 200 and shown[foot_of_preview].mean() < 128, 6)
    assert before[foot_of_preview].mean() > 128
    path = user.home / "maze 42.pdf"
    assert viewed == path.as_uri()
    assert len(pypdfium2.PdfDocument(path)) == 2
    assert np.array_equal(maze.load(path).layout.solid, Recipe(seed=42).level(gates=True).layout.solid)


def test_a_later_start_goes_on_with_the_first_unfinished_level(user, desktop):
    first, second, third = (maze.load(bundled.path) for bundled in bundled_levels()[:3])
    times = {level.provenance.identity: {"seconds": 60} for level in (first, third)}
    (desktop.folder / "data/maze-explorer").mkdir(parents=True)
    (desktop.folder / "data/maze-explorer/best-times.json").write_text(json.dumps({"version": 1, "times": times}))
    user.launch()
    user.until_title(second.name)
