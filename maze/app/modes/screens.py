"""The menus, and what their entries do."""

import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from maze.app.controls import ACTIONS
from maze.app.loader import Opener
from maze.app.modes.menu import MenuMode, RebindMode
from maze.app.modes.watching import RunMode
from maze.app.session import Session
from maze.app.settings import SETTINGS, BestTimes
from maze.app.ui.menu import Entry, Menu
from maze.app.ui.style import clock
from maze.choices import THEMES
from maze.formats.source import Source
from maze.generate.algorithms import ALGORITHMS, SQUARE_ONLY
from maze.generate.recipe import Recipe
from maze.generate.shapes import SHAPES
from maze.layout.items import Gem
from maze.loading import load
from maze.render import chart
from maze.resources import Bundled, bundled_levels

NIGHT = chart.Palette((22, 25, 33), (84, 92, 112), (6, 7, 10))
TAKEN = (255, 190, 60)
FINISH_PLAN = (954, 798)  # pixels
OFFERED: dict[str, tuple[Any, ...]] = {
    "Size": (10, 15, 20, 30, 50, 5, 7),
    "Shape": tuple(SHAPES),
    "Algorithm": tuple(ALGORITHMS),
    "Loops": (False, True),
    "Keys": (0, 1, 2, 3),
    "Hazards": (0, 3, 6, 12),
    "Theme": THEMES,
}


class Screens:
    def __init__(
        self, run: RunMode, best_times: BestTimes, open_: Callable[[Opener], None], restart: Callable[[], None]
    ) -> None:
        self._run, self._app = run, run.app
        self._best_times, self._open, self._restart = best_times, open_, restart
        self._chosen = {name: values[0] for name, values in OFFERED.items()}
        self._back = Entry("Back", run.app.pop_to)
        self._elsewhere = [self._leads_to("Levels", self._levels), self._leads_to("New maze", self._new_maze)]

    def pause(self) -> Menu:
        entries = [
            Entry("Resume", self._app.pop_to),
            Entry("Restart", self._restart),
            *self._elsewhere,
            self._leads_to("Recent files", self._recent),
            self._leads_to("Settings", self._settings),
            Entry("Quit", self._app.quit),
        ]
        return Menu("Paused", entries, [self._app.level.name])

    def finish(self, session: Session, best_before: float | None, counts: bool) -> Menu:
        level, game = self._app.level, session.game
        record = counts and (best_before is None or game.time < best_before)
        notes = [
            f"Time  {clock(game.time)}",
            "A new best time!" if record else f"Best  {clock(best_before)}" if best_before else "No best time yet",
        ]
        notes += [f"Your path (gold)  {session.walked:.0f} m", f"Solution (blue)  {level.route_length:.0f} m"]
        if gems := sum(isinstance(item, Gem) for item in level.items):
            notes.append(f"Gems  {game.gems} of {gems}")
        paths = [chart.Trail(level.route_line, chart.ROUTE, 0.7)]
        paths += [chart.Trail(trail, TAKEN, 0.25) for trail in session.trails]

        order = [bundled.path for bundled in bundled_levels()]
        played = level.provenance.files[0].resolve() if level.provenance.files else None
        following = order[order.index(played) + 1 :] if played in order else []
        entries = [Entry("Next level", self._opens(path)) for path in following[:1]]
        entries += [Entry("Play again", self._restart), *self._elsewhere, Entry("Quit", self._app.quit)]
        return Menu("You found the exit", entries, notes, chart.chart(level, FINISH_PLAN, paths, NIGHT), 210)

    def _leads_to(self, label: str, menu: Callable[[], Menu]) -> Entry:
        return Entry(label, lambda: self._app.modes.append(MenuMode(self._app, menu())))

    def _opens(self, path: Path) -> Callable[[], None]:
        return partial(self._open, partial(load, path))

    def _levels(self) -> Menu:
        def card(number: int, bundled: Bundled) -> Entry:
            source = Source(bundled.path)
            for companion in bundled.companions:
                source.companion(companion)
            best = self._best_times.best(source.digest)
            label, note = f"{number}  {bundled.name}", "" if best is None else f"best {clock(best)}"
            with Image.open(bundled.thumbnail) as thumbnail:
                return Entry(label, self._opens(bundled.path), lambda: note, thumbnail=thumbnail.copy())

        return Menu("Levels", [*(card(*numbered) for numbered in enumerate(bundled_levels(), 1)), self._back])

    def _recent(self) -> Menu:
        entries = [Entry(path, self._opens(Path(path))) for path in self._app.settings["recent"][:8]]
        return Menu("Recent files", [*entries, self._back], ["Drop any maze file on the window to open it."], width=480)

    def _settings(self) -> Menu:
        settings = self._app.settings
        entries = [
            _choice(setting.label, partial(settings.__getitem__, name), partial(settings.step, name))
            for name, setting in SETTINGS.items()
        ]
        window, shown = self._app.window, self._run.hud.shown
        entries.append(_choice("Fullscreen", lambda: window.is_fullscreen, lambda _: window.toggle_fullscreen()))
        entries.append(_choice("Collision view", lambda: shown["rays"], lambda _: self._run.toggle("rays")))
        return Menu("Settings", [*entries, self._leads_to("Keys", self._keys), self._back], width=320)

    def _keys(self) -> Menu:
        app = self._app

        def entry(action: str) -> Entry:
            def value() -> str:
                is_awaited = isinstance(top := app.modes[-1], RebindMode) and top.action == action
                return "press a key" if is_awaited else app.controls.label(action)

            return Entry(ACTIONS[action][0], lambda: app.modes.append(RebindMode(app, menu, action)), value)

        reset = Entry("Reset all", app.controls.reset)
        menu = Menu("Keys", [*map(entry, ACTIONS), reset, self._back], width=320)
        return menu

    def _new_maze(self) -> Menu:
        chosen = self._chosen

        def adjust(name: str, by: int) -> None:
            values = [value for value in OFFERED[name] if chosen["Shape"] == "square" or value not in SQUARE_ONLY]
            chosen[name] = values[(values.index(chosen[name]) + by) % len(values)]
            if chosen["Shape"] != "square" and chosen["Algorithm"] in SQUARE_ONLY:
                chosen["Algorithm"] = "backtracker"

        def play() -> None:
            size, shape, algorithm, loops, keys, hazards, theme = chosen.values()
            seed = secrets.randbelow(10**6)
            self._open(Recipe((size, size), algorithm, shape, seed, 0.5 * loops, keys, hazards, theme=theme).level)

        entries = [_choice(name, partial(chosen.get, name), partial(adjust, name)) for name in OFFERED]
        return Menu("New maze", [Entry("Play", play), *entries, self._back], width=320)


def _choice(label: str, value: Callable[[], Any], adjust: Callable[[int], None]) -> Entry:
    def shown() -> str:
        return ("off", "on")[value()] if isinstance(value(), bool) else str(value())

    return Entry(label, value=shown, adjust=adjust)
