"""Brings Tiled's XML and JSON to one form: layers of tile numbers, each tile's properties, and objects."""

import base64
import binascii
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from maze import extras
from maze.arrays import Ints
from maze.errors import MazeError
from maze.formats import limits
from maze.formats.markup import parse_json, parse_xml
from maze.formats.source import Source

Node = dict[str, Any]
NUMBER_BITS = 0x0FFFFFFF  # the top four say how the tile is flipped
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}
_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}


@dataclass
class Layer:
    name: str
    visible: bool
    tiles: Ints  # with their flip bits
    tags: set[str]


@dataclass
class TiledMap:
    layers: list[Layer] = field(default_factory=list)
    tags: dict[int, set[str]] = field(default_factory=dict)  # each tile's class and true properties, in lower case
    objects: list[tuple[set[str], float, float]] = field(default_factory=list)  # tags, and the middle in tiles
    warnings: list[str] = field(default_factory=list)


def read_map(source: Source) -> TiledMap:
    try:
        return _read(_document(source), source)
    except (KeyError, TypeError, ValueError, AttributeError, ZeroDivisionError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else "a value is of the wrong kind"
        raise MazeError(f"it is not a whole Tiled map: {cause}") from None


def _document(source: Source) -> Node:
    return _from_xml(parse_xml(source.markup)) if source.markup.lstrip().startswith("<") else parse_json(source.markup)


def _from_xml(element: Element) -> Node:
    """The element as Tiled's JSON would have it."""
    node: Node = dict(element.attrib)
    for child in element:
        if child.tag == "properties":
            node["properties"] = [{"name": item.get("name"), "value": item.get("value", item.text)} for item in child]
        elif child.tag == "data":
            node |= child.attrib
            node["chunks"] = [{**chunk.attrib, "data": _xml_data(chunk)} for chunk in child.iter("chunk")]
            node["data"] = _xml_data(child)
        elif child.tag == "objectgroup" and element.tag == "tile":
            node["objectgroup"] = _from_xml(child)
        elif child.tag in _LAYERS:
            node.setdefault("layers", []).append({**_from_xml(child), "type": _LAYERS[child.tag]})
        elif child.tag in _LISTS:
            node.setdefault(_LISTS[child.tag], []).append(_from_xml(child))
    return node


def _xml_data(element: Element) -> str | list[int]:
    return [int(tile.get("gid", 0)) for tile in element.findall("tile")] or element.text or ""


def _read(document: Node, source: Source) -> TiledMap:
    if (orientation := document.get("orientation", "orthogonal")) not in ("orthogonal", "isometric"):
        raise MazeError(f"{orientation} Tiled maps are not supported; export it as a picture")
    result = TiledMap()
    for tileset in document.get("tilesets", []):
        first = int(tileset["firstgid"])
        if "source" in tileset:
            try:
                tileset = _document(source.companion(tileset["source"]))
            except MazeError as error:
                result.warnings.append(f"tile properties are unknown: {error}")
        for tile in tiles if isinstance(tiles := tileset.get("tiles", []), list) else []:
            shape = {"collision"} if tile.get("objectgroup", {}).get("objects") else set()
            result.tags[first + int(tile["id"])] = _tags(tile) | shape

    layers = list(_flattened(document, True))
    pieces = [(layer, layer.get("chunks") or [layer]) for layer, _ in layers if layer["type"] == "tilelayer"]
    boxes = np.array([_box(piece, layer) for layer, chunks in pieces for piece in chunks], object).reshape(-1, 4)
    if not len(boxes):
        raise MazeError("it has no tile layer")
    left, top = boxes[:, :2].min(axis=0)
    width, height = (boxes[:, :2] + boxes[:, 2:]).max(axis=0) - (left, top)
    limits.check_tiles(width, height)
    limits.check_tiles(max(1, width * len(pieces) // 4), height)

    for layer, visible in layers:
        if layer["type"] == "tilelayer":
            tiles = np.zeros((height, width), np.uint32)
            for piece in layer.get("chunks") or [layer]:
                x, y, columns, rows = _box(piece, layer)
                block = _decode(piece["data"], layer, columns, rows)
                tiles[y - top : y - top + rows, x - left : x - left + columns] = block
            result.layers.append(Layer(str(layer.get("name", "")), visible, tiles, _tags(layer)))
        for item in layer.get("objects", []) if visible else []:
            across, down = float(item.get("width", 0)), float(item.get("height", 0))
            middle_x = float(item["x"]) + across / 2
            middle_y = float(item["y"]) + (-down if "gid" in item else down) / 2  # a tile object hangs from its foot
            tile_width = float(document["tileheight" if orientation == "isometric" else "tilewidth"])
            tags = _tags(item) | {str(item.get("name", "")).lower()}
            result.objects.append((tags, middle_x / tile_width - left, middle_y / float(document["tileheight"]) - top))
    if any(layer.get("chunks") for layer, _ in layers):
        _crop(result)
    return result


def _crop(tiled: TiledMap) -> None:
    """An infinite map is stored in whole chunks, mostly empty."""
    used = np.any([layer.tiles > 0 for layer in tiled.layers], axis=0)
    rows, columns = np.flatnonzero(used.any(axis=1)), np.flatnonzero(used.any(axis=0))
    if len(rows):
        for layer in tiled.layers:
            layer.tiles = layer.tiles[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        tiled.objects = [(tags, x - columns[0], y - rows[0]) for tags, x, y in tiled.objects]


def _flattened(group: Node, visible: bool) -> Iterator[tuple[Node, bool]]:
    for layer in group.get("layers", []):
        shown = visible and layer.get("visible", True) not in (False, "0")
        yield layer, shown
        yield from _flattened(layer, shown)


def _box(piece: Node, layer: Node) -> tuple[int, int, int, int]:
    x, y = (0, 0) if piece is layer else (int(piece["x"]), int(piece["y"]))
    limits.check_tiles(int(piece["width"]), int(piece["height"]))
    return x, y, int(piece["width"]), int(piece["height"])


def _tags(node: Node) -> set[str]:
    properties = node.get("properties", [])
    pairs = (
        properties.items() if isinstance(properties, dict) else ((item["name"], item["value"]) for item in properties)
    )
    tags = {node.get("class"), node.get("type")}
    for name, value in pairs:
        said = str(value).lower()
        tags.add(name if said in ("true", "1", "") else f"not {name}" if said in ("false", "0") else said)
    return {str(tag).lower() for tag in tags if tag}


def _decode(data: str | list[int], layer: Node, columns: int, rows: int) -> Ints:
    name, size = layer.get("name", ""), 4 * columns * rows
    if isinstance(data, list):
        tiles = np.array(data, np.uint32)
    elif layer.get("encoding") == "base64":
        try:
            raw = _inflate(base64.b64decode(data), layer.get("compression") or "", size + 4)
        except (binascii.Error, zlib.error):
            raise MazeError(f"the data of layer {name!r} is damaged") from None
        tiles = np.frombuffer(raw[: len(raw) // 4 * 4], "<u4")
    else:
        tiles = np.concatenate([np.array(line.replace(",", " ").split(), np.uint32) for line in data.split("\n")])
    if len(tiles) != columns * rows:
        raise MazeError(
            f"layer {name!r} is {columns}x{rows}, but has {'more' if len(tiles) > columns * rows else 'fewer'} tiles"
        )
    return tiles.reshape(rows, columns)


def _inflate(data: bytes, compression: str, most: int) -> bytes:
    if compression != "zstd":
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, most) if compression else data
    extras.require("tiled", "a zstd layer")
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(data).read(most)
    except zstandard.ZstdError:
        raise zlib.error from None
