"""Tiled's maps, tilesets and templates, each as its JSON would have it even if it is XML."""

from typing import Any
from xml.etree.ElementTree import Element

from maze.formats.markup import parse_json, parse_xml
from maze.formats.source import Source

Node = dict[str, Any]
NUMBER_BITS = 0x0FFFFFFF  # the top four say how the tile is flipped
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}
_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}


def read_document(source: Source) -> Node:
    return _from_xml(parse_xml(source.markup)) if source.markup.lstrip().startswith("<") else parse_json(source.markup)


def _from_xml(element: Element) -> Node:
    node: Node = dict(element.attrib)
    for child in element:
        if child.tag == "properties":
            node["properties"] = {item.get("name"): _xml_value(item) for item in child}
        elif child.tag == "data":
            node |= child.attrib
            node["chunks"] = [{**chunk.attrib, "data": _xml_data(chunk)} for chunk in child.iter("chunk")]
            node["data"] = _xml_data(child)
        elif child.tag in ("polygon", "polyline"):
            node[child.tag] = [dict(zip("xy", pair.split(","), strict=True)) for pair in child.attrib["points"].split()]
        elif child.tag in _LAYERS and element.tag != "tile":
            node.setdefault("layers", []).append({**_from_xml(child), "type": _LAYERS[child.tag]})
        elif child.tag in _LISTS and element.tag != "template":
            node.setdefault(_LISTS[child.tag], []).append(_from_xml(child))
        else:
            node.setdefault(child.tag, _from_xml(child))
    return node


def _xml_value(item: Element) -> Any:
    return _from_xml(item).get("properties") or item.get("value", item.text or "")


def _xml_data(element: Element) -> str | list[int]:
    return [int(tile.get("gid", 0)) for tile in element.findall("tile")] or element.text or ""


def is_visible(node: Node) -> bool:
    return node.get("visible", True) not in (False, "0")


def inheriting(node: Node, parent: Node) -> Node:
    """The node, with whatever it does not say for itself taken from its parent."""
    own_class = node.get("class") or node.get("type")
    kind = {"type": own_class or parent.get("class") or parent.get("type"), "class": None}
    return parent | node | kind | {"properties": _properties(parent) | _properties(node)}


def tags_of(node: Node) -> set[str]:
    """Its class and what its properties say, in lower case."""
    tags = {node.get("class"), node.get("type")}
    for name, value in _properties(node).items():
        said = str(value).lower()
        if isinstance(value, dict):  # a property of a class of its own, with members
            tags |= tags_of({"properties": value})
        else:
            tags.add(name if said in ("true", "1", "") else f"not {name}" if said in ("false", "0") else said)
    return {str(tag).lower() for tag in tags if tag}


def _properties(node: Node) -> Node:
    properties = node.get("properties", {})
    return properties if isinstance(properties, dict) else {item["name"]: item["value"] for item in properties}


def tiles_of(tileset: Node) -> dict[int, Node]:
    """By their numbers within it. Before version 1.2, JSON kept them and their properties in two tables."""
    tiles = tileset.get("tiles", [])
    if isinstance(tiles, list) and "tileproperties" not in tileset:
        return {int(tile["id"]): tile for tile in tiles}
    found = {int(number): tile for number, tile in dict(tiles).items()}
    for number, properties in tileset.get("tileproperties", {}).items():
        found[int(number)] = found.get(int(number), {}) | {"properties": properties}
    return found
