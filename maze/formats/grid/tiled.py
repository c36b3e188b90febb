"""Tiled maps. Nothing in the format means wall, so this looks for the ways in which people say it."""

import math
import re

import numpy as np

from maze.arrays import Bools, Ints
from maze.errors import MazeError
from maze.formats import marks
from maze.formats.grid import wallbits
from maze.formats.grid.polarity import is_wall
from maze.formats.grid.tiled_files import NUMBER_BITS, Layer, TiledMap, read_map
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
    grid = None if options.wall else _edge_walls(tiled, shown)
    if grid is None:
        solid = _named_walls(tiled, shown, options.wall) if options.wall else _guess_walls(tiled, shown)
        grid = Grid(solid ^ options.invert)
    grid.warnings.extend(tiled.warnings)

    ends: dict[str | None, list[Cell]] = {"start": [], "goal": [], None: []}
    for tags, x, y in tiled.objects:
        if math.isfinite(x + y):
            ends[_role(tags)].append((math.floor(x), math.floor(y)))
    for number, tags in tiled.tags.items():
        if role := _role(tags):
            ends[role] += [(x, y) for y, x in np.argwhere(_tiles_among(shown, [number]))[:1000].tolist()]
    grid.ends["marked"] = ends["start"], ends["goal"]
    return grid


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
    numbers = [int(word[:10]) for word in words if word.isdecimal() and all(word != layer.name for layer in layers)]
    numbers += [number for number, tags in tiled.tags.items() if tags & set(words) and not layers]
    solid = _tiles_among(layers or shown, numbers) if numbers else _filled(layers) if layers else None
    if solid is None or not solid.any():
        raise MazeError(f"--wall {flag} names no layer or tile in it. {_choices(tiled)}")
    return solid


def _guess_walls(tiled: TiledMap, shown: list[Layer]) -> Bools:
    solid = _tiles_among(shown, [number for number, tags in tiled.tags.items() if any(map(_SOLID.search, tags))])
    if solid.any():
        return solid
    for layers in (shown, tiled.layers):  # a collision layer is often hidden
        named = [layer for layer in layers if any(map(_SOLID.search, layer.tags | {layer.name.lower()}))]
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
