"""Tiled maps. Nothing in the format means wall, so this looks for the ways in which people say it."""

import cmath
import math
import re

import numpy as np
import scipy

from maze.arrays import Bools, Ints
from maze.errors import MazeError
from maze.formats import marks
from maze.formats.grid import wallbits
from maze.formats.grid.coordinates import is_open
from maze.formats.grid.polarity import is_wall
from maze.formats.grid.tiled_documents import NUMBER_BITS
from maze.formats.grid.tiled_files import Layer, MapObject, TiledMap, read_map
from maze.formats.options import Options
from maze.formats.source import Source
from maze.layout.grid import Cell, Grid
from maze.layout.regions import border

_SOLID = re.compile(r"^(?!not ).*(wall|colli|solid|block|obstacle|impassable)|^not (walkable|passable)")
_SIDES = [
    re.compile(rf"^(?!not )\w+[\W_]*({words})$")
    for words in ("up|top|north", "right|east", "down|bottom|south", "left|west")
]


def read(source: Source, options: Options) -> Grid:
    tiled = read_map(source)
    shown = [layer for layer in tiled.layers if layer.visible] or tiled.layers
    _align(tiled, shown, options.wall)
    grid = None if options.wall else _edge_walls(tiled, shown)
    if grid is None:
        solid = _named_walls(tiled, shown, options.wall) if options.wall else _guess_walls(tiled, shown)
        grid = Grid(solid ^ options.invert)
    grid.warnings.extend(dict.fromkeys(tiled.warnings))
    starts, goals = (_find_end(role, tiled, shown, grid) for role in marks.ROLES)
    grid.ends["marked"] = starts, goals
    return grid


def _align(tiled: TiledMap, shown: list[Layer], flag: str | None) -> None:
    """Moves everything by its offset from the walls' layer, whose columns and rows are the maze's."""
    named = [layer for layer in tiled.layers if layer.name.lower() == (flag or "").lower()]
    likely = [layer for layer in (*shown, *tiled.layers) if _is_solid(_own_tags(layer))]
    origin = (named or likely or shown)[0].offset
    for layer in tiled.layers:
        if layer.offset != origin:
            step = layer.offset - origin
            layer.tiles = scipy.ndimage.shift(layer.tiles, np.rint([step.imag, step.real]), order=0)
    for item in tiled.objects:
        item.middle -= origin


def _find_end(role: str, tiled: TiledMap, shown: list[Layer], grid: Grid) -> list[Cell]:
    """The objects and tiles that are this end; failing those, what lies on a layer named for it, or is hidden."""
    objects = [item for item in tiled.objects if cmath.isfinite(item.middle)]
    visible = [item for item in objects if item.visible]
    numbers = [number for number, tags in tiled.tags.items() if _role(tags) == role]
    layers = [layer for layer in shown if _role(_own_tags(layer)) == role]
    cells = (
        [_cell(item) for item in visible if _role(item.tags) == role] + _cells(_tiles_among(shown, numbers))
        or [_cell(item) for item in visible if (_role(item.tags) or _role(item.layer_tags)) == role]
        or _cells(_filled(layers))
        or [_cell(item) for item in objects if (_role(item.tags) or _role(item.layer_tags)) == role]
    )
    placed = [floor for cell in cells for floor in _floor_at(cell, grid)[:1]]
    if cells and not placed:
        column, row = cells[0]
        grid.warnings.append(f"the {role} at {column},{row} is in a wall or outside, and was ignored")
    return placed


def _floor_at(cell: Cell, grid: Grid) -> list[Cell]:
    """The cell, or those next to it for a door that is set in a wall."""
    x, y = cell
    return [near for near in (cell, (x, y + 1), (x, y - 1), (x + 1, y), (x - 1, y)) if is_open(grid, *near)]


def _cell(item: MapObject) -> Cell:
    """Rounded first, since turning it leaves a point on a tile's edge a hair to either side."""
    return math.floor(round(item.middle.real, 6)), math.floor(round(item.middle.imag, 6))


def _cells(mask: Bools) -> list[Cell]:
    return [(x, y) for y, x in np.argwhere(mask)[:1000].tolist()]


def _own_tags(layer: Layer) -> set[str]:
    return layer.tags | {layer.name.lower()}


def _is_solid(tags: set[str]) -> bool:
    return any(map(_SOLID.search, tags))


def _role(tags: set[str]) -> str | None:
    roles = (
        "goal" if tag == "winnable" else "start" if tag == "player" else marks.role_of_name(tag) for tag in sorted(tags)
    )
    return next(filter(None, roles), None)


def _tiles_among(layers: list[Layer], numbers: list[int]) -> Bools:
    return np.any([np.isin(layer.tiles & NUMBER_BITS, numbers) for layer in layers], axis=0)


def _filled(layers: list[Layer]) -> Bools:
    return np.any([layer.tiles > 0 for layer in layers], axis=0)


def _named_walls(tiled: TiledMap, shown: list[Layer], flag: str) -> Bools:
    """Layer names, tile properties or tile numbers. Given both a layer and tiles, those tiles on that layer."""
    words = [word.strip().lower() for word in flag.split(",")]
    layers = [layer for layer in tiled.layers if layer.name.lower() in (*words, flag.lower())]
    layers = layers or [layer for layer in tiled.layers if layer.group_tags & {*words, flag.lower()} - {""}]
    numbers = [int(word[:10]) for word in words if word.isdecimal() and all(word != layer.name for layer in layers)]
    numbers += [number for number, tags in tiled.tags.items() if tags & set(words) and not layers]
    solid = _tiles_among(layers or shown, numbers) if numbers else _filled(layers) if layers else None
    if solid is None or not solid.any():
        raise MazeError(f"--wall {flag} names no layer or tile in it. {_choices(tiled)}")
    return solid


def _guess_walls(tiled: TiledMap, shown: list[Layer]) -> Bools:
    solid = _tiles_among(shown, [number for number, tags in tiled.tags.items() if _is_solid(tags)])
    if solid.any():
        return solid
    for named in (
        [layer for layer in shown if _is_solid(_own_tags(layer))],
        [layer for layer in tiled.layers if _is_solid(_own_tags(layer))],  # a collision layer is often hidden
        [layer for layer in shown if _is_solid(layer.group_tags)],
    ):
        if named and not (solid := _filled(named)).all():
            return solid
    for layer in reversed(shown):
        numbers: Ints = layer.tiles & NUMBER_BITS
        present, counts = np.unique(numbers, return_counts=True)
        if len(present) < 2:
            continue
        on_border = np.isin(
            numbers, [n for n, c in zip(*np.unique(border(numbers), return_counts=True), strict=True) if c > 2]
        )
        solid = numbers > 0 if present[0] == 0 and counts[0] > 0.2 * numbers.size else on_border
        is_simple = present[0] == 0 or len(present) < 5
        if is_simple and 0.15 < solid.mean() < 0.85 and is_wall(solid, ~solid):
            tiled.warnings.append(f"took the walls from layer {layer.name!r} (--wall names a layer or tiles)")
            return solid
    raise MazeError(f"nothing in it says what is wall; name a layer or tile numbers with --wall. {_choices(tiled)}")


def _choices(tiled: TiledMap) -> str:
    numbers = np.unique([np.unique(layer.tiles & NUMBER_BITS)[-1:] for layer in tiled.layers]).max()
    return f"Its layers are {', '.join(repr(layer.name) for layer in tiled.layers[:8])}; its tiles go up to {numbers}"


def _edge_walls(tiled: TiledMap, shown: list[Layer]) -> Grid | None:
    """Each tile is a room, with properties such as preventUp or wallLeft for its sides."""
    by_side = [[number for number, tags in tiled.tags.items() if any(map(side.search, tags))] for side in _SIDES]
    if not all(by_side):
        return None
    walls = np.zeros((4, *shown[0].tiles.shape), bool)
    for layer in shown:
        sides = np.array([_tiles_among([layer], numbers) for numbers in by_side])
        for bit, swapped in ((29, [3, 2, 1, 0]), (31, [0, 3, 2, 1]), (30, [2, 1, 0, 3])):  # diagonal, across, down
            sides = np.where(layer.tiles >> bit & 1, sides[swapped], sides)
        walls |= sides
    return wallbits.from_walls(walls) if walls.any() else None
