"""Best times, with their medals and gems."""

from collections.abc import Callable
from typing import Annotated, Any

import msgspec
import platformdirs

from maze.app.store import APP_NAME, Store
from maze.formats.source import Source
from maze.game.game import top_speed
from maze.level.level import Level
from maze.resources import Bundled, bundled_levels

MEDALS = {"gold": 1.25, "silver": 2.0, "bronze": 4.0}  # times as long as running the route, with the best first
GRACE = 2.0  # seconds


class Result(msgspec.Struct, frozen=True):
    seconds: Annotated[float, msgspec.Meta(ge=0, lt=1e9)]
    assisted: bool = False  # by a hint or the full map
    medal: str = ""
    gems: int = 0
    all_gems: int = 0

    def beats(self, other: "Result | None") -> bool:
        """Any run without help beats every run with it."""
        return other is None or (self.assisted, self.seconds) < (other.assisted, other.seconds)


class _File(msgspec.Struct):
    times: dict[str, Result] = {}


def par_times(level: Level) -> dict[str, int]:
    return {medal: round(share * level.route_length / top_speed(level) + GRACE) for medal, share in MEDALS.items()}


def medal_for(level: Level, seconds: float) -> str:
    return next((medal for medal, par in par_times(level).items() if seconds <= par), "")


class BestTimes:
    """Filed by what the maze is rather than where its file lies, so that an edited maze starts afresh."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._store = Store(platformdirs.user_data_path(APP_NAME, False) / "best-times.json", _File, tell)
        self._times = self._store.read().get("times", {})

    def best(self, identity: str) -> Result | None:
        """Its gems are the most of any run."""
        return msgspec.convert(self._times[identity], Result) if identity in self._times else None

    def of_bundled(self, bundled: Bundled) -> Result | None:
        source = Source(bundled.path)
        for companion in bundled.companions:
            source.companion(companion)
        return self.best(source.digest)

    def first_unfinished(self) -> Bundled:
        """Or the very first, once all are finished."""
        levels = bundled_levels()
        return next((bundled for bundled in levels if self.of_bundled(bundled) is None), levels[0])

    def submit(self, level: Level, result: Result) -> None:
        def change(values: dict[str, Any]) -> None:
            self._times = values["times"] = self._times | values.get("times", {})
            best = self.best(identity := level.provenance.identity)
            kept = msgspec.structs.asdict(best if best and not result.beats(best) else result)
            gems = {"gems": max(result.gems, best.gems if best else 0), "all_gems": result.all_gems}
            self._times[identity] = self._times.get(identity, {}) | {"name": level.name} | kept | gems

        self._store.update(change)
