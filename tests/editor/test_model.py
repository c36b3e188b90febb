"""The editor without its window."""

import json
import random
import shutil
import subprocess
import sys
import time
import tomllib

import numpy as np
import pytest
import shapely
from PIL import Image

import maze
from maze.editor import saving
from maze.editor.document import with_files_renamed
from maze.editor.draft import Draft
from maze.editor.merging import merged
from maze.editor.opening import opened_file
from maze.editor.recovery import Autosave, Keeper, abandoned
from maze.editor.solver import Solver
from maze.editor.viewport import Viewport
from maze.errors import MazeError
from maze.generate.recipe import Recipe
from maze.resources import bundled_levels
from tests.support.editing import Hand
from tests.support.mazes import block, check, perfect, piloted, refusal
from tests.support.photos import photograph
from tests.support.pictures import encoded

WRITTEN = '''# For class 3b
version = 1  # never change this
theme = "garden"
name = "Old name"   # shown in the window
map = """
#########
#S a  A #
# ##### #
#      E#
#########
"""

# What the letters mean
[legend]
a = { key = "red" }  # easy to find
A = { door = "red" }

# The first prize
[[items]]
gem = true  # shiny
at = [[1, 3], [2, 3]]

# A warning
[[items]]
sign = "Beware"
at = [3, 3]

# The last prize
[[items]]
gem = true
at = [5, 3]
# The end
'''


def items_of(level):
    return sorted((type(one.item).__name__, *one.at) for one in level.layout.items)


def test_the_model_imports_no_gl():
    names = ", ".join(f"maze.editor.{name}" for name in ("tools", "saving", "solver", "recovery", "opening"))
    program = f"import sys, {names}; sys.exit(bool({{'moderngl', 'glfw', 'slimgui'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize("rooms", [True, False])
def test_a_maze_is_drawn_saved_as_a_map_and_finished(rooms, tmp_path):
    hand = Hand(Draft.blank(rooms))
    wall = [(2.5, -0.4), (2.5, 6.4)] if rooms else [(3, 1), (3, 13)]
    blocked = hand.use("wall", *wall)
    assert (blocked.is_solvable, len(blocked.rings)) == (False, 2)
    assert hand.use("open", (2.5 if rooms else 3, 3)).is_solvable
    assert hand.use("door", (3, 3)).notes == ["There is no red key for the red door"]
    assert hand.use("key", (1, 5)).is_solvable
    hand.use("sign", (1, 0 if rooms else 1))
    hand.tools.change_selected(sign='"1/2" + ¼ = ?\\')
    saving.save(hand.draft, tmp_path / "mine.toml")
    assert not hand.draft.is_unsaved
    assert "edits" not in tomllib.loads((tmp_path / "mine.toml").read_text("utf-8"))
    level = maze.load(tmp_path / "mine.toml")
    assert np.array_equal(level.layout.solid, hand.preview.level.layout.solid)
    assert level.items[-1].text == '"1/2" + ¼ = ?\\'
    assert (piloted(level).finished, piloted(level).keys) == (True, {"red"})


@pytest.mark.parametrize("seed", range(8))
def test_any_work_is_undone_redone_and_saved_as_it_was_shown(seed, file, tmp_path):
    chance = np.random.default_rng(seed)
    drafts = (
        Draft.blank(),
        Draft.blank(False),
        Draft.of_file(file(WRITTEN, "own.toml")),
        Draft.of_file(file(block(perfect(5, 4)))),
    )
    hand = Hand(draft := drafts[seed % 4])
    states = [draft.document]
    for _ in range(25):
        tool = str(chance.choice(["wall", "open", "open", "gem", "key", "start", "goal", "move", "size"]))
        points = chance.uniform(1, np.array(hand.tools.grid.cells) - 2, (chance.integers(1, 4), 2))
        if tool == "size":
            hand.tools.resize([*(hand.tools.grid.cells + chance.integers(0, 2, 2)).tolist(), 1])
        elif tool == "move":
            hand.use(tool, hand.tools.things[chance.integers(len(hand.tools.things))].at, points[0])
        else:
            hand.use(tool, *points)
        if hand.settle().level is None:
            draft.undo()
            assert hand.settle().level is not None
        elif draft.document != states[-1]:
            states.append(draft.document)
    saving.save(draft, tmp_path / "saved.toml")
    saved, shown = maze.load(tmp_path / "saved.toml"), hand.preview.level
    assert np.array_equal(saved.layout.solid, shown.layout.solid)
    assert (saved.start, saved.goals, items_of(saved)) == (shown.start, shown.goals, items_of(shown))
    for state in states[-2::-1]:
        draft.undo()
        assert draft.document == state
    assert not draft.can_undo
    for state in states[1:]:
        draft.redo()
        assert draft.document == state


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_hand_written_level_keeps_its_comments_and_order(ending, file):
    path = file(WRITTEN.replace("\n", ending), "own.toml")
    hand = Hand(Draft.of_file(path))
    saving.save(hand.draft, path)
    assert path.read_text() == WRITTEN
    hand.use("move", (3, 1), (2, 1))
    hand.use("move", (2, 3), (4, 3))
    hand.use("open", (3, 3))
    hand.use("wall", (1, 2))
    hand.draft.set(name="New name", intro="Hello")
    saving.save(hand.draft, path)
    lines = path.read_text().splitlines()
    kept = [line for line in WRITTEN.splitlines() if "#" in line and "name" not in line]
    assert [line for line in lines if line in kept] == kept
    assert 'name = "New name"   # shown in the window' in lines
    assert lines[lines.index("# What the letters mean") + 1] == "[legend]"
    assert lines[lines.index("# The last prize") + 1 :][:3] == ["[[items]]", "gem = true", "at = [5, 3]"]
    assert items_of(maze.load(path)) == [("Door", 6, 1), ("Gem", 1, 3), ("Gem", 4, 3), ("Gem", 5, 3), ("Key", 2, 1)]


@pytest.mark.parametrize("seed", range(60))
def test_any_change_is_written_as_it_is_meant_into_any_style_of_file(seed):
    chance = random.Random(seed)
    tops = [
        'map = """\n[ ]\n###"""',
        "map = [\n[1],\n'#',\n]",
        "source = 'a' # x\ntextures.wall = 'b'",
        "edits = []",
        "items = [{gem = true}]",
    ]
    sections = [
        "[[edits]]\nwall = [1, 1] # w",
        "  [[edits]] # e\n# in\nopen = [\n  [1, 2],\n]",
        "# c\n\n[[items]]\nsign = '''\n[[items]]\n'''",
        "[[items]]\ngem = true",
    ]
    top = chance.choice(tops)
    sections = [one for one in chance.choices(sections, k=chance.randrange(6)) if f"[[{top[:5]}]]" not in one]
    sections.insert(chance.randrange(len(sections) + 1), "[legend.a]\npickup = 'c.png'")
    original = "\n".join(["version = 1", top, *sections])
    old = tomllib.loads(original)
    assert merged(original, old) == original + "\n"
    new = with_files_renamed(old, str.upper) | {"name": 'a "b"\n[c]', "start": [1, 2.5]}
    for name in ("items", "edits"):
        tables = [
            chance.choice([table, table, table | {"at": [3, 3]}])
            for table in new.pop(name, [])
            if chance.random() < 0.7
        ]
        for _ in range(chance.randrange(3)):
            tables.insert(chance.randrange(len(tables) + 1), {"at": [[chance.random(), 0]]})
        new |= {name: tables} if tables else {}
    written = merged(original, new)
    assert tomllib.loads(written) == new
    assert [written.count(comment) for comment in ("# c", "# in", "# x")] == [
        original.count(comment) for comment in ("# c", "# in", "# x")
    ]


def test_items_that_are_written_inline_stay_so(file):
    path = file('version = 1\nmap = "#S    E#"\nitems = [\n  { gem = true, at = [2, 0] }, # one\n]\n', "own.toml")
    hand = Hand(Draft.of_file(path))
    hand.use("gem", (4, 0))
    saving.save(hand.draft, path)
    assert "# one" in path.read_text()
    assert items_of(maze.load(path)) == [("Gem", 2, 0), ("Gem", 4, 0)]


def test_comments_stay_with_their_keys_items_and_places(file):
    head = 'version = 1\nmap = """\n#######\n#S    #\n#     #\n#    E#\n#######\n"""\ngoal = [5, 3] # by the tree\n'
    items = '# the gem\n[[items]]\ngem = true\nat = [2, 1]\n# the key\n[[items]]\nkey = "red"\nat = [3, 1]\n'
    many = "[[items]]\ngem = true\nat = [\n  [1, 2], # one\n  [2, 2], # two\n  [3, 2], # three\n]\n"
    path = file(head + items + many, "own.toml")
    hand = Hand(Draft.of_file(path))
    for tool, *points in (("wall", (1, 3)), ("open", (2, 1)), ("move", (3, 1), (4, 1)), ("open", (2, 2))):
        hand.use(tool, *points)
    saving.save(hand.draft, path)
    kept = (
        "##   E#",
        "goal = [5, 3] # by the tree",
        '# the key\n[[items]]\nkey = "red"\nat = [4, 1]',
        "[1, 2], # one",
        "[3, 2], # three",
    )
    assert [part for part in kept if part not in path.read_text()] == []


def test_a_level_among_other_notes_is_not_saved_over_them(file):
    assert Draft.of_file(file(f"Notes\n\n```toml\n{WRITTEN}```\n\nMore notes\n", "lesson.md")).target is None


def test_a_walled_in_item_is_named_and_ringed_and_shrinking_brings_items_in():
    hand = Hand(Draft.blank(rooms=False))
    hand.use("gem", (19, 4))
    hand.tools.resize([20, 15, 1])
    assert items_of(hand.settle().level) == [("Gem", 18, 4)]
    preview = hand.use("wall", (18, 4))
    assert (preview.notes, preview.rings[0].tolist()) == (
        ["Move the gem at ring 1: it is in a wall or outside the maze"],
        [18, 4],
    )


def test_saving_spares_the_source_and_what_another_program_wrote(file, tmp_path):
    source = file("#####\n#S E#\n#####\n", "maze.toml.txt")
    draft = Draft.of_file(source)
    for write in (saving.save, saving.share):
        with pytest.raises(MazeError, match="this is an input"):
            write(draft, source)
    (tmp_path / "far").mkdir()
    path = tmp_path / "far/level.toml"
    assert saving.save(draft, path) is None
    assert tomllib.loads(path.read_text())["source"] == "../maze.toml.txt"
    assert saving.save(draft, path) is None
    path.write_text("theirs")
    assert saving.save(draft, path).read_text() == "theirs"
    assert check(path)["moves"] == 2


@pytest.mark.parametrize("bundled", bundled_levels(), ids=lambda bundled: bundled.name)
def test_a_bundled_level_is_saved_elsewhere_with_an_item_more(bundled, tmp_path):
    hand = Hand(Draft.of_file(bundled.path))
    before = hand.preview.level
    assert hand.draft.target is None
    hand.use("gem", hand.preview.route[0][len(hand.preview.route[0]) // 2])
    saving.save(hand.draft, tmp_path / "mine.toml")
    after = maze.load(tmp_path / "mine.toml")
    assert (len(after.items), after.start, after.goals) == (len(before.items) + 1, before.start, before.goals)


def test_a_shared_copy_holds_everything_and_can_be_edited_and_shared_again(file, tmp_path):
    for folder, colour in (("mine/a", "red"), ("mine/b", "blue")):
        (tmp_path / folder).mkdir(parents=True)
        Image.new("RGB", (8, 8), colour).save(tmp_path / folder / "owl.png")
    file("########\n#S    E#\n########\n", "mine/a/walls.txt")
    file('version = 1\nsource = "walls.txt"\n', "mine/a/inner.toml")
    items = '[[items]]\npicture = "a/owl.png"\nat = [2, 1]\n[[items]]\npickup = "b/owl.png"\nat = [3, 1]\n'
    path = file(f'version = 1\nsource = "a/inner.toml"\ntextures.wall = "b/owl.png"\n{items}', "mine/owls.toml")
    saving.share(Draft.of_file(path), tmp_path / "first.maze")
    shutil.rmtree(tmp_path / "mine")
    hand = Hand(opened_file(tmp_path / "first.maze", {}, maze.load(tmp_path / "first.maze")).draft)
    hand.use("move", (3, 1), (4, 1))
    saving.share(hand.draft, tmp_path / "second.maze")
    (tmp_path / "first.maze").unlink()
    level = maze.load((tmp_path / "second.maze").rename(tmp_path / "download (1)"))
    assert (level.name, items_of(level)) == ("owls", [("Gem", 4, 1), ("Sign", 2, 1)])
    pixels = level.items[0].picture, level.items[1].sprite.pixels, level.look.textures["wall", "colour"]
    assert [own[0, 0, :3].tolist() for own in pixels] == [[255, 0, 0], [0, 0, 255], [0, 0, 255]]
    assert "damaged or cut off" in refusal(file((tmp_path / "download (1)").read_bytes()[:300], "cut.maze"))


def test_a_misread_photograph_is_mended_with_one_click_and_the_goal_tool(file, tmp_path):
    photo = photograph(6182)
    hand = Hand(Draft.of_file(file(photo.jpeg, "photo.jpg")))
    assert hand.preview.rings and not hand.preview.level.sure
    x, y, w = np.linalg.inv(photo.to_page) @ (*photo.page.route[-1], 1)
    assert hand.use("goal", (x / w, y / w)).notes == []
    saving.save(hand.draft, tmp_path / "photo.toml")
    report = check(tmp_path / "photo.toml")
    assert (photo.fault(report), report["sure"]) == (None, True)


def test_an_end_that_is_set_on_its_letter_takes_that_letter_out_of_the_walls(file):
    photo = photograph(6035)
    x, y, w = np.linalg.inv(photo.to_page) @ np.c_[photo.page.route[[0, -1]], [1, 1]].T
    start, goal = (f"{across:.0f},{down:.0f}" for across, down in zip(x / w, y / w, strict=True))
    assert photo.fault(check(file(photo.jpeg, "photo.jpg"), "--start", start, "--goal", goal)) is None


def test_a_refused_picture_is_shown_and_can_be_drawn_on(file):
    picture = Image.new("RGB", (600, 400), "white")
    for box in ((100, 100, 500, 104), (100, 300, 500, 304), (300, 100, 304, 220)):
        picture.paste("black", box)
    hand = Hand(Draft.of_file(file(encoded(picture), "lines.png")))
    assert (hand.preview.walls, hand.preview.picture.picture.size) == (None, (600, 400))
    for x in (100, 500):
        hand.use("wall", (x, 100), (x, 300))
    hand.use("start", (170, 160))
    route = shapely.LineString(np.concatenate(hand.use("goal", (430, 160)).route))
    assert 220 < route.intersection(shapely.LineString([(302, 0), (302, 400)])).y < 300


@pytest.mark.parametrize("shape", ["square", "round"])
def test_a_generated_maze_can_be_blocked_and_saved(shape, tmp_path):
    hand = Hand(Draft.of_level(Recipe((7, 7), shape=shape, seed=1).level()))
    (x, y), reach = hand.preview.route[0][0], 0.75 * hand.preview.plane.corridor
    assert hand.preview.is_solvable
    hand.use("wall", *[(x + reach * np.cos(turn), y + reach * np.sin(turn)) for turn in np.linspace(0.3, 7, 24)])
    saving.save(hand.draft, tmp_path / "blocked.toml")
    assert not check(tmp_path / "blocked.toml")["solvable"]


@pytest.mark.parametrize("rooms", [True, False])
def test_stairs_and_a_bridge_are_drawn_and_walked(rooms, tmp_path):
    hand = Hand(Draft.blank(rooms))
    hand.use("bridge", (3, 3))
    hand.use("stairs", (5, 5))
    hand.storey = 1
    assert [(one.kind, one.down) for one in hand.settle().landmarks] == [("stairs", True)]
    hand.use("goal", (2, 1))
    hand.use("wall", *([(3.5, -0.4), (3.5, 3.4)] if rooms else [(4, 1), (4, 4)]))
    saving.save(hand.draft, tmp_path / "mine.toml")
    report = check(tmp_path / "mine.toml", "--walk")
    assert (report["storeys"], report["bridges"], report["route"][-1], report["walked"]) == (2, 1, [2, 1, 1], True)
    assert np.array_equal(maze.load(tmp_path / "mine.toml").layout.plans, hand.preview.level.layout.plans)


def test_a_round_tower_takes_items_on_any_storey(tmp_path):
    hand = Hand(Draft.of_level(Recipe((5, 5), shape="round", seed=1, storeys=2).level()))
    hand.storey = 1
    assert "wall" not in hand.tools.available
    hand.use("gem", hand.settle().route[-1][-2])
    saving.save(hand.draft, tmp_path / "tower.toml")
    level = maze.load(tmp_path / "tower.toml")
    assert level.items[0].position[1] == pytest.approx(level.storeys[1], abs=0.01)


def test_a_sign_keeps_the_joiners_that_it_is_spelt_with(tmp_path):
    hand, words = Hand(Draft.blank()), "\u0645\u06cc\u200c\u0631\u0648\u0645"
    hand.use("sign", (2, 0))
    hand.tools.change_selected(sign=words)
    saving.save(hand.draft, tmp_path / "mine.toml")
    assert maze.load(tmp_path / "mine.toml").items[0].text == words


def test_shrinking_brings_the_goal_in_and_a_step_too_far_loses_nothing(file):
    hand = Hand(Draft.of_file(file(block(solid := perfect(5, 4)))))
    hand.tools.resize([7, 9, 1])
    assert (hand.settle().level.layout.cells, hand.draft.document["goal"]) == ((7, 9), [5, 7])
    hand.tools.resize([11, 9, 1])
    assert np.array_equal(hand.settle().level.layout.solid, solid)


def test_the_solver_ends_on_the_latest_state():
    solver = Solver(draft := Draft.blank())
    for column in range(9):
        draft.set(goal=[column + 1, 0])
        solver.follow()
    assert solver.level().space.label(solver.level().goals[0]) == "9,0"
    draft.set(goal=[50, 0])
    solver.follow()
    with pytest.raises(MazeError, match=r"^Goal 50,0 is outside"):
        solver.level()


def test_unsaved_work_is_found_only_once_its_program_has_gone(file, tmp_path):
    draft, folder = Draft.of_file(file(WRITTEN, "own.toml")), tmp_path / "drafts"
    autosave = Autosave(draft, Keeper.within(folder))
    draft.set(name="Ж")
    while not list(folder.glob("*.json")):
        autosave.follow()
        time.sleep(0.01)
    assert abandoned(folder) is None
    autosave.close(keep=True)
    file("{", "drafts/damaged.json")
    file(json.dumps({"version": 2}), "drafts/newer.json")
    keeper, found = abandoned(folder)
    assert found.is_unsaved
    saving.save(found, found.target)
    assert (tmp_path / "own.toml").read_text("utf-8") == WRITTEN.replace("Old name", "Ж")
    Autosave(found, keeper).close(keep=True)
    assert sorted(path.name for path in folder.glob("*.json")) == ["damaged.json", "newer.json"]


def test_zooming_keeps_the_point_under_the_pointer():
    view, pixel = Viewport(), np.array([300.0, 250])
    view.follow((100, 50, 800, 400), np.array([(0, 0), (40, 30)]))
    point, zoom = view.point(pixel), view.zoom
    view.zoom_by(2, 1, pixel)
    view.follow((100, 50, 800, 400), np.array([(0, 0), (40, 30)]))
    assert (view.zoom, *view.pixels(point)) == pytest.approx((2 * zoom, *pixel))
