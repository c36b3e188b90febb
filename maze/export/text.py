"""Block text, and our own level file."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import tomlkit

from maze.arrays import ODD, XZ, Coordinates, Floats, Point, as_point
from maze.errors import MazeError
from maze.export import paper
from maze.export.outline import wall_outline
from maze.files import relative_to
from maze.formats.level_file import VERSION
from maze.formats.level_items import Table
from maze.layout.grid import HORIZONTAL_WALLS, POSTS, VERTICAL_WALLS, Grid
from maze.layout.items import Checkpoint, Decal, Door, Gem, Hazard, Item, Key, Placement, Sign
from maze.layout.regions import border
from maze.level.level import Level


def _symbols(level: Level) -> np.ndarray:
    if not isinstance(grid := level.layout, Grid):
        raise MazeError("block text holds only grids, and this maze is not one; write .svg, .png or .toml")
    symbols = np.where(level.tiles.solid[1:-1, 1:-1], np.uint8(ord("#")), np.uint8(ord(" ")))
    for letter, places in (("E", level.goals), ("S", [level.start])):
        for place in places:
            column, row = (np.array(place[XZ]) // grid.pitch).astype(int) * (1 + grid.rooms) + grid.rooms
            symbols[row, column] = ord(letter)
    return symbols


def _lines(symbols: np.ndarray) -> str:
    return np.pad(symbols, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes().decode()


def block(level: Level) -> bytes:
    symbols = _symbols(level)
    if (border(symbols) == ord(" ")).sum() > 4:  # blank edges would be lost as indentation
        symbols[symbols == ord(" ")] = ord(".")
    return _lines(symbols).encode()


def _line_art(level: Level) -> str:
    symbols = _symbols(level)
    wall = symbols == ord("#")
    symbols[HORIZONTAL_WALLS][wall[HORIZONTAL_WALLS]] = ord("-")
    symbols[VERTICAL_WALLS][wall[VERTICAL_WALLS]] = ord("|")
    symbols[POSTS] = ord("+")
    wide = np.repeat(symbols, np.tile([1, 3], symbols.shape[1] // 2 + 1)[:-1], axis=1)
    wide[ODD, 1::4] = wide[ODD, 3::4] = ord(" ")
    return _lines(wide)


def map_of(level: Level) -> str:
    """Of a grid, with its ends."""
    return _line_art(level) if cast(Grid, level.layout).rooms else block(level).decode()


def level_file(level: Level, path: Path, theme: str | None = None) -> bytes:
    """A grid is written out as a map. Another maze is given as it was read, or, if it was generated, drawn in SVG."""
    walls, in_file = _walls(level)
    document = {"version": VERSION, "name": level.name.encode(errors="replace").decode()}
    document |= {"intro": level.intro or None, "theme": theme or level.look.theme, **walls}
    document["textures"] = {
        part: maps | {"metres": level.look.texture_metres[part]} for part, maps in level.look.texture_files.items()
    }
    document["items"] = [
        item_table(placement) | _whereabouts(level, placement, item, in_file)
        for placement, item in zip(level.layout.items, level.items, strict=True)
    ]
    return tomlkit.dumps(_as_written(document, path)).encode()


def _walls(level: Level) -> tuple[dict[str, Any], Callable[[Point], Floats]]:
    """The keys that give them, and the way from the world to the coordinates that they then have."""
    if isinstance(grid := level.layout, Grid):
        keys = {"scale": grid.scale, "wall_height": grid.wall_height, "map": map_of(level)}
        return keys, lambda point: np.array(point[XZ]) / grid.pitch - 0.5
    if level.provenance.walls:
        return level.provenance.walls, lambda point: level.space.in_file(np.array(point))
    corner, _ = paper.svg_frame(wall_outline(level))
    keys = {"scale": 1 / paper.UNITS_A_METRE, "map": paper.svg(replace(level, items=())).decode()}
    return keys, lambda point: (point[XZ] - corner) * paper.UNITS_A_METRE


def _whereabouts(level: Level, placement: Placement, item: Item, in_file: Callable[[Point], Floats]) -> Table:
    is_hung = isinstance(item, Sign)  # which stands on its wall, but was asked for beside it
    at = as_point(level.space.in_world(np.array(placement.at))) if is_hung else item.position
    table: Table = {"at": as_place(in_file(at)), "patrol": [as_place(in_file(point)) for point in item.patrol]}
    if isinstance(item, Door) and not level.is_grid:  # among slanted walls the narrowest way across may be a tie
        table["angle"] = round(math.degrees(item.angle), 3)
    return table


def as_place(place: Coordinates, digits: int = 3) -> list[float]:
    return [int(value) if value.is_integer() else value for value in np.array(place, float).round(digits).tolist()]


def item_table(placement: Placement) -> Table:
    """What it is, but not where. Files are given as paths."""
    item = placement.item
    if isinstance(item, Door):
        table: Table = {"door": item.colour}
    elif isinstance(item, Sign):
        table = {"picture": item.path, "colour_key": item.colour_key} if item.path else {"sign": item.text}
        table["size"] = None if item.size == Sign.size else item.size
    else:
        table = _decal_table(cast(Decal, item))
    return {key: value for key, value in (table | {"angle": placement.degrees}).items() if value not in (None, "")}


def _decal_table(item: Decal) -> Table:
    own, table = item.sprite.path, dict[str, Any]()
    match item:
        case Key():
            table["key"], usual = item.colour, cast(Decal, Key.of(item.colour))
        case Hazard():
            table["hazard"], usual = own or item.name, Hazard.of(item.name, item.sprite)
        case Gem():
            table["pickup" if own else "gem"], usual = own or True, Gem.of()
        case _:
            table["checkpoint"], usual = True, Checkpoint.of()
    numbers = {"size": item.size, "speed": item.speed, "spin": round(math.degrees(item.spin), 9)}
    table |= {name: value for name, value in numbers.items() if getattr(item, name) != getattr(usual, name)}
    return table | {"colour_key": item.sprite.colour_key}


def on_its_own_lines(text: str) -> tomlkit.items.Item:
    return tomlkit.value(tomlkit.string(text, multiline=True).as_string().replace('"""', '"""\n', 1))


def _as_written(value: Any, path: Path, key: str = "") -> Any:
    """Without what is empty, with other files named from this one, and with the map on lines of its own."""
    if isinstance(value, dict):
        return {key: _as_written(own, path, key) for key, own in value.items() if own not in (None, [], {})}
    if isinstance(value, list | tuple):
        return [_as_written(own, path) for own in value]
    if key == "map":
        return on_its_own_lines(value)
    if isinstance(value, Path):
        value = relative_to(value, path)
        if value.encode(errors="replace").decode() != value:
            raise MazeError(f"it would name {value}, but a level file holds only names that are UTF-8; rename that")
    return value
