"""The menus, and what their entries do."""

import secrets
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from maze.app.controls import ACTIONS
from maze.app.settings import SETTINGS
from maze.app.ui.drawing import clock
from maze.app.ui.menu import Entry, Menu
from maze.choices import THEMES
from maze.formats.registry import load
from maze.formats.source import Source
from maze.generate.algorithms import ALGORITHMS, SQUARE_ONLY
from maze.generate.recipe import Recipe
from maze.generate.shapes import SHAPES
from maze.render import chart
from maze.resources import Bundled, bundled_levels

if TYPE_CHECKING:
    from maze.app.application import Application

NIGHT = chart.Palette((22, 25, 33), (84, 92, 112), (6, 7, 10))
TAKEN = (255, 190, 60)


def pause(app: "Application") -> Menu:
    entries = [
        Entry("Resume", app.menus.clear),
        Entry("Restart", app.restart),
        *_elsewhere(app),
        Entry("Recent files", lambda: app.menus.append(recent(app))),
        Entry("Settings", lambda: app.menus.append(settings(app))),
        Entry("Quit", app.quit),
    ]
    return Menu("Paused", entries, [app.level.name])


def _elsewhere(app: "Application") -> list[Entry]:
    return [
        Entry("Levels", lambda: app.menus.append(levels(app))),
        Entry("New maze", lambda: app.menus.append(new_maze(app))),
    ]


def _back(app: "Application") -> Entry:
    return Entry("Back", app.menus.pop)


def levels(app: "Application") -> Menu:
    def card(number: int, bundled: Bundled) -> Entry:
        source = Source(bundled.path)
        for companion in bundled.companions:
            source.companion(companion)
        best = app.best_times.best(source.digest)
        with Image.open(bundled.thumbnail) as thumbnail:
            note = "" if best is None else f"best {clock(best)}"
            return Entry(
                f"{number}  {bundled.name}",
                partial(app.open, partial(load, bundled.path)),
                lambda: note,
                thumbnail=thumbnail.copy(),
            )

    return Menu("Levels", [*(card(number, bundled) for number, bundled in enumerate(bundled_levels(), 1)), _back(app)])


def recent(app: "Application") -> Menu:
    entries = [Entry(path, partial(app.open, partial(load, Path(path)))) for path in app.settings["recent"][:8]]
    return Menu("Recent files", [*entries, _back(app)], ["Drop any maze file on the window to open it."], width=480)


def _shown(value: Any) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def settings(app: "Application") -> Menu:
    def entry(name: str) -> Entry:
        return Entry(
            SETTINGS[name].label, value=lambda: _shown(app.settings[name]), adjust=partial(app.settings.step, name)
        )

    return Menu(
        "Settings", [*map(entry, SETTINGS), Entry("Keys", lambda: app.menus.append(keys(app))), _back(app)], width=320
    )


def keys(app: "Application") -> Menu:
    def entry(action: str) -> Entry:
        def value() -> str:
            return "press a key" if app.rebinding == action else app.controls.label(action)

        return Entry(ACTIONS[action][0], partial(setattr, app, "rebinding", action), value)

    return Menu(
        "Keys",
        [*map(entry, ACTIONS), Entry("Reset all", partial(app.settings.__setitem__, "keys", {})), _back(app)],
        width=320,
    )


def new_maze(app: "Application") -> Menu:
    offered: dict[str, tuple[Any, ...]] = {
        "Size": (10, 15, 20, 30, 50, 5, 7),
        "Shape": tuple(SHAPES),
        "Algorithm": tuple(ALGORITHMS),
        "Loops": (False, True),
        "Keys": (0, 1, 2, 3),
        "Hazards": (0, 3, 6, 12),
        "Theme": THEMES,
    }
    chosen = {name: values[0] for name, values in offered.items()} | app.recipe_choices

    def adjust(name: str, by: int) -> None:
        values = [value for value in offered[name] if chosen["Shape"] == "square" or value not in SQUARE_ONLY]
        chosen[name] = values[(values.index(chosen[name]) + by) % len(values)]
        if chosen["Shape"] != "square" and chosen["Algorithm"] in SQUARE_ONLY:
            chosen["Algorithm"] = "backtracker"
        app.recipe_choices = chosen

    def play() -> None:
        size, shape, algorithm, loops, keys, hazards, theme = chosen.values()
        recipe = Recipe(
            (size, size), algorithm, shape, secrets.randbelow(10**6), 0.5 * loops, keys, hazards, theme=theme
        )
        app.open(recipe.level)

    def entry(name: str) -> Entry:
        return Entry(name, value=lambda: _shown(chosen[name]), adjust=partial(adjust, name))

    return Menu("New maze", [Entry("Play", play), *map(entry, offered), _back(app)], width=320)


def finish(app: "Application", best_before: float | None) -> Menu:
    session, level, game = app.session, app.level, app.session.game
    record = session.counts and (best_before is None or game.time < best_before)
    notes = [
        f"Time  {clock(game.time)}",
        "A new best time!" if record else f"Best  {clock(best_before)}" if best_before else "No best time yet",
    ]
    notes += [f"Your path (gold)  {session.walked:.0f} m", f"Solution (blue)  {level.route_length:.0f} m"]
    if gems := sum(item.kind == "gem" for item in level.items):
        notes.append(f"Gems  {game.gems} of {gems}")
    paths = [
        chart.Trail(level.route_line, chart.ROUTE, 0.7),
        *(chart.Trail(trail, TAKEN, 0.25) for trail in session.trails),
    ]

    order = [bundled.path for bundled in bundled_levels()]
    played = level.reading.files[0].resolve() if level.reading.files else None
    following = order[order.index(played) + 1 :] if played in order else []
    entries = [Entry("Next level", partial(app.open, partial(load, path))) for path in following[:1]]
    entries += [Entry("Play again", app.restart), *_elsewhere(app), Entry("Quit", app.quit)]
    return Menu("You found the exit", entries, notes, lambda size: chart.chart(level, size, paths, NIGHT), width=210)
