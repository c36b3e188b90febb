"""Block text, and our own level file."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from maze.arrays import Floats, Point
from maze.errors import MazeError
from maze.export import paper
from maze.export.outline import wall_outline
from maze.files import relative_to
from maze.formats.level_file import VERSION
from maze.level.building.grid import ROOM_METRES, TILE_METRES, WALL_HEIGHT, border
from maze.level.level import Level
from maze.level.tiles import TileGeometry


def _tiles(level: Level) -> TileGeometry:
    if not isinstance(level.geometry, TileGeometry):
        raise MazeError("block text holds only grids, and this maze is not one; write .svg, .png or .toml")
    return level.geometry


def _symbols(level: Level) -> np.ndarray:
    tiles = _tiles(level)
    symbols = np.where(tiles.solid[1:-1, 1:-1], np.uint8(ord("#")), np.uint8(ord(" ")))
    for letter, places in (("E", level.goals), ("S", [level.start])):
        for place in places:
            column, row = (_cell(level, place) * (1 + tiles.rooms) + tiles.rooms).tolist()
            symbols[row, column] = ord(letter)
    return symbols


def _cell(level: Level, point: Point) -> Any:
    return (np.array(point[::2]) // level.graph.pitch).astype(int)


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
    symbols[::2, 1::2][wall[::2, 1::2]] = ord("-")
    symbols[1::2, ::2][wall[1::2, ::2]] = ord("|")
    symbols[::2, ::2] = ord("+")
    wide = np.repeat(symbols, np.tile([1, 3], symbols.shape[1] // 2 + 1)[:-1], axis=1)
    wide[1::2, 1::4] = wide[1::2, 3::4] = ord(" ")
    return _lines(wide)


def level_file(level: Level, path: Path) -> bytes:
    """A grid is written out as a map. Another maze is named as the source, or, if it has no file, drawn in SVG."""
    document: dict[str, Any] = {"version": VERSION, "name": level.name.encode(errors="replace").decode()}
    if level.look.theme:
        document["theme"] = level.look.theme
    height = float(level.world[1, 1])
    if isinstance(level.geometry, TileGeometry):
        rooms, pitch = level.geometry.rooms, level.graph.pitch
        document |= {"scale": pitch} if pitch != (ROOM_METRES if rooms else TILE_METRES) else {}
        document |= {"wall_height": height} if height != WALL_HEIGHT else {}
        document["map"] = _line_art(level) if rooms else block(level).decode()
        shift, zoom, axes = np.full(3, pitch / 2), 1 / pitch, [0, 2]
    elif level.reading.origin is None:
        corner, _ = paper.svg_frame(wall_outline(level))
        document |= {"scale": 1 / paper.UNITS_A_METRE, "map": paper.svg(level).decode()}
        shift, zoom, axes = np.insert(corner, 1, 0), paper.UNITS_A_METRE, [0, 2]
    else:
        source, flags = level.reading.origin
        document |= {"source": relative_to(source, path), **flags}
        shift = None

    def written(point: Point) -> list[float]:
        place: Floats = level.reading.in_file(np.array(point)) if shift is None else ((point - shift) * zoom)[axes]
        return [int(value) if math.isclose(value, round(value)) else value for value in place.round(3).tolist()]

    def portable(table: dict[str, Any]) -> dict[str, Any]:
        return {key: relative_to(value, path) if isinstance(value, Path) else value for key, value in table.items()}

    if textures := level.look.written:
        document["textures"] = {
            part: portable(maps) | {"metres": level.look.texture_metres[part]} for part, maps in textures.items()
        }
    tables = [
        portable(item.written)
        | {"at": written(item.position)}
        | ({"patrol": [*map(written, item.patrol)]} if item.patrol else {})
        for item in level.items
    ]
    return "\n".join([_toml(document), *("[[items]]\n" + _toml(table) for table in tables)]).encode()


def _toml(table: dict[str, Any]) -> str:
    """tomli-w puts each number of a list on a line of its own, which makes places hard to read."""
    lists = {key: value for key, value in table.items() if isinstance(value, list | tuple)}
    lines = [f"{key} = {np.array(value, object).tolist()}\n" for key, value in lists.items()]
    plain, nested = (
        {key: value for key, value in table.items() if key not in lists and isinstance(value, dict) is kind}
        for kind in (False, True)
    )
    drawn = {key: plain.pop(key) for key in plain.keys() & {"map"}}
    return tomli_w.dumps(plain) + "".join(lines) + tomli_w.dumps(drawn, multiline_strings=True) + tomli_w.dumps(nested)
