"""A Tiled map's objects: what each inherits from its template and its tile, and where it stands."""

import cmath
import math
from typing import NamedTuple

from maze.errors import MazeError
from maze.formats.grid.tiled_documents import NUMBER_BITS, Node, inheriting, read_document, tiles_of
from maze.formats.source import Source


class Projection(NamedTuple):
    """Points and steps are complex numbers: x + yj, with y downward."""

    tile_width: float
    tile_height: float
    isometric: bool

    def to_tiles(self, pixels: complex) -> complex:
        """From pixels on the screen."""
        step = complex(pixels.real / self.tile_width, pixels.imag / self.tile_height)
        return step * (1 - 1j) if self.isometric else step

    def to_screen(self, step: complex) -> complex:
        """From an object's own measures, which run along the grid even if that is isometric."""
        if not self.isometric:
            return step
        turned = step * (1 + 1j) / 2
        return complex(turned.real * self.tile_width / self.tile_height, turned.imag)


class Tilesets:
    """Those of a map or a template."""

    def __init__(self, listed: list[Node], source: Source, warnings: list[str]) -> None:
        self._by_first: dict[int, Node] = {}
        self.tiles: dict[int, Node] = {}
        for tileset in listed:
            first = int(tileset["firstgid"])
            if "source" in tileset:
                try:
                    tileset = read_document(source.companion(tileset["source"]))
                except MazeError as error:
                    warnings.append(f"tile properties are unknown: {error}")
            self._by_first[first] = tileset
            self.tiles |= {first + number: tile for number, tile in tiles_of(tileset).items()}

    def defaults(self, gid: int) -> Node:
        """What an object that shows this tile takes from the tile and its tileset."""
        number = gid & NUMBER_BITS
        tileset = self._by_first.get(max((first for first in self._by_first if first <= number), default=0), {})
        size = {side: tileset.get(f"tile{side}", 0) for side in ("width", "height")}
        placing = {key: tileset[key] for key in ("objectalignment", "tileoffset") if key in tileset}
        tile = self.tiles.get(number, {})
        return size | placing | {key: tile[key] for key in ("class", "type", "properties") if key in tile}


class Inheritance:
    def __init__(self, source: Source, tilesets: Tilesets, warnings: list[str]) -> None:
        # Templates stay out of the map's digest, by which recordings know it: they never change its walls.
        self._source, self._files = Source(source.path, source.data), source.read
        self._tilesets, self._warnings = tilesets, warnings
        self._templates: dict[str, tuple[Node, Tilesets]] = {}

    def completed(self, item: Node) -> Node:
        tilesets = self._tilesets
        if name := item.get("template"):
            if name not in self._templates:
                self._templates[name] = self._read_template(name)
            template, its_tilesets = self._templates[name]
            tilesets = tilesets if "gid" in item else its_tilesets
            item = inheriting(item, template)
        return inheriting(item, tilesets.defaults(int(item["gid"]))) if "gid" in item else item

    def _read_template(self, name: str) -> tuple[Node, Tilesets]:
        try:
            source = self._source.companion(name)
            document = read_document(source)
        except MazeError as error:
            self._warnings.append(f"some objects are unknown: {error}")
            return {}, self._tilesets
        listed = [document["tileset"]] if "tileset" in document else []
        tilesets = Tilesets(listed, source, self._warnings)
        self._files.update(dict.fromkeys(source.read.keys() - self._files.keys(), b""))  # inputs all the same
        return document["object"], tilesets


def point_of(node: Node, prefix: str = "") -> complex:
    return complex(float(node.get(f"{prefix}x", 0)), float(node.get(f"{prefix}y", 0)))


def middle_of(item: Node, projection: Projection) -> complex:
    """In pixels on the screen. An object turns about its own x and y."""
    reach = _tile_middle(item, projection) if "gid" in item else projection.to_screen(_shape_middle(item))
    turn = cmath.rect(1, math.radians(float(item.get("rotation", 0))))
    return projection.to_screen(point_of(item)) + reach * turn


def _shape_middle(item: Node) -> complex:
    corners = [point_of(corner) for corner in item.get("polygon") or item.get("polyline") or []]
    if corners:
        return sum(corners) / len(corners)
    return complex(float(item.get("width", 0)), float(item.get("height", 0))) / 2


def _tile_middle(item: Node, projection: Projection) -> complex:
    width, height = float(item["width"]) or projection.tile_width, float(item["height"]) or projection.tile_height
    anchor = item.get("objectalignment", "unspecified")
    if anchor == "unspecified":
        anchor = "bottom" if projection.isometric else "bottomleft"
    across = width / 2 * (("left" in anchor) - ("right" in anchor))
    down = height / 2 * (("top" in anchor) - ("bottom" in anchor))
    if projection.isometric:  # its picture stands up from the ground that it covers
        down += max(0, height - projection.tile_height) / 2
    return complex(across, down) + point_of(item.get("tileoffset", {}))
