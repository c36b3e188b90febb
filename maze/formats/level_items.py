"""The `legend` and `items` of a level file."""

from typing import Any

import numpy as np
from PIL import Image, ImageColor

from maze.errors import MazeError
from maze.formats.options import between, spot, spots, text
from maze.formats.picture.bitmap import decode
from maze.formats.source import Source
from maze.level.building.grid import Cell
from maze.level.items import COLOURS, Item, Sprite
from maze.level.level import Level
from maze.level.placing import HAZARDS, make_item, place_of

KINDS = ("key", "door", "gem", "checkpoint", "hazard", "pickup")
KEYS = (*KINDS, "at", "size", "angle", "spin", "patrol", "speed", "colour_key")
RANGES = {"size": (0.05, 30), "angle": (-3600, 3600), "spin": (-1440, 1440), "speed": (0.05, 20)}
MOST_ITEMS = 20_000


def read_items(
    source: Source, level: Level, entries: list[tuple[str, dict[str, Any]]], spots_: dict[str, list[Cell]]
) -> list[Item]:
    """Each entry is a legend's symbol, or nothing if it has its own `at`, and its table."""
    items: list[Item] = []
    sprites: dict[tuple[str, str], Sprite] = {}
    for number, (symbol, table) in enumerate(entries, 1):
        try:
            written = _checked(table)
            if symbol:
                places: list[Any] = spots_.get(symbol, [])
            elif "at" in table:
                places = list(spots("at", table["at"]))
            else:
                raise MazeError("it needs a place, such as at = [3, 5]")
            if len(items) + len(places) > MOST_ITEMS:
                raise MazeError(f"there are more than {MOST_ITEMS:,} items")
            own = None
            name = written.get("pickup", written.get("hazard", "lava"))
            if "pickup" in written or name not in HAZARDS:
                key = name, written.get("colour_key", "")
                own = sprites[key] = sprites.get(key) or _sprite(source, *key)
                written["pickup" if "pickup" in written else "hazard"] = source.companion(name).path
            patrol = tuple(place_of(level, point) for point in spots("patrol", table.get("patrol", [])))
            items += [make_item(level, written, place_of(level, spot("at", place)), patrol, own) for place in places]
        except MazeError as error:
            which = f"legend {symbol!r}" if symbol else f"item {number - sum(bool(other) for other, _ in entries)}"
            raise MazeError(f"{which}: {error}") from None
    return items


def _checked(table: dict[str, Any]) -> dict[str, Any]:
    kinds = [kind for kind in KINDS if table.get(kind, False) is not False]
    if len(kinds) != 1:
        raise MazeError(f"it must be exactly one of {', '.join(KINDS)}")
    kind = kinds[0]
    written: dict[str, Any] = {kind: True if kind in ("gem", "checkpoint") else text(kind, table[kind])}
    if kind in ("key", "door"):
        written[kind] = written[kind].lower()
        if written[kind] not in COLOURS:
            raise MazeError(f"{table[kind]!r} is not one of the colours {', '.join(COLOURS)}")
    if kind not in ("hazard", "pickup", "gem") and (moving := table.keys() & {"spin", "patrol", "speed"}):
        raise MazeError(f"a {kind} stays put, and takes no {moving.pop()}")
    if "colour_key" in table:
        written["colour_key"] = text("colour_key", table["colour_key"])
    return written | {key: between(key, table[key], *limits) for key, limits in RANGES.items() if key in table}


def _sprite(source: Source, name: str, colour_key: str) -> Sprite:
    if "." not in name:
        raise MazeError(f"{name!r} is neither a picture's file name nor one of the hazards {', '.join(HAZARDS)}")
    data = source.companion(name).data
    try:
        pixels = np.array(decode(data).convert("RGBA"))
        if colour_key:
            pixels[(pixels[..., :3] == ImageColor.getrgb(colour_key)[:3]).all(axis=2)] = 0
    except MazeError as error:
        raise MazeError(f"{name}: {error}") from None
    except ValueError:
        raise MazeError(f"colour_key must be a colour such as magenta or #ff00ff, not {colour_key!r}") from None
    sprite = Sprite.of(Image.fromarray(pixels))
    if not sprite.solid.any():
        raise MazeError(f"{name} is wholly transparent")
    return sprite
