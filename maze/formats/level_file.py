"""Our own level file: TOML that holds a map or names another maze file, with the flags for reading it."""

import difflib
import re
import tomllib
from dataclasses import replace
from typing import Any

import numpy as np

from maze.choices import THEMES
from maze.errors import MazeError
from maze.formats import registry
from maze.formats.grid.finishing import level_of_grid
from maze.formats.options import FLAGS, Options, between, text
from maze.formats.source import Source
from maze.level.level import Level, Look

VERSION = 1
KEYS = ("version", "name", "map", "source", "theme", "textures", "legend", "items", *FLAGS)
MOST_NESTED = 8


def read(source: Source, options: Options) -> Level:
    document = _parse(source)
    flags = {name: document.get(name) for name in FLAGS}
    options = replace(options, format=None).over(Options.checked(flags))
    entries = _entries(source, document)
    options = replace(options, reserved=frozenset(symbol for symbol, _ in entries if symbol))
    level = _read_map(source, document, options) if "map" in document else _read_source(source, document, options)
    if entries:
        from maze.formats.level_items import read_items

        level = replace(level, items=level.items + read_items(source, level, entries, level.reading.spots))
    _read_look(source, document, level.look)
    level.name = text("name", document["name"]) if "name" in document else source.path.stem
    return level


def _entries(source: Source, document: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    legend, items = document.get("legend", {}), document.get("items", [])
    if not isinstance(legend, dict) or not isinstance(items, list):
        raise MazeError("write the legend as a [legend] table, and each other item as an [[items]] table")
    entries = [*legend.items(), *(("", item) for item in items)]
    for symbol, table in entries:
        from maze.formats.level_items import KEYS as ITEM_KEYS

        if not isinstance(table, dict) or (symbol in legend and (len(symbol) != 1 or symbol.isspace())):
            raise MazeError(
                f'line {_line_of(source, symbol or "items")}: expected an item such as a = {{ key = "red" }}'
            )
        check_keys(source, table, ITEM_KEYS)
    return entries


def _read_look(source: Source, document: dict[str, Any], look: Look) -> None:
    look.theme = document.get("theme", look.theme)
    if look.theme not in (None, *THEMES):
        raise MazeError(f"line {_line_of(source, 'theme')}: theme must be one of {', '.join(THEMES)}")
    textures = document.get("textures", {})
    if not isinstance(textures, dict):
        raise MazeError('write textures as a [textures] table, as in wall = "bricks.png"')
    check_keys(source, textures, ("wall", "floor", "ceiling"))
    for part, given in textures.items():
        from maze.formats.picture.bitmap import decode

        maps = dict(given) if isinstance(given, dict) else {"colour": given}
        check_keys(source, maps, ("colour", "normal", "roughness", "metres"))
        look.texture_metres[part] = between("metres", maps.pop("metres", 2), 0.05, 100)
        for kind, name in maps.items():
            try:
                image = decode(source.companion(text(kind, name)).data).convert("RGB")
            except MazeError as error:
                raise MazeError(f"the {part} texture {name}: {error}") from None
            image.thumbnail((2048, 2048))
            look.textures[part, kind] = np.asarray(image)
        look.written[part] = {kind: source.companion(name).path for kind, name in maps.items()}


def _parse(source: Source) -> dict[str, Any]:
    try:
        document = tomllib.loads(source.markup)
    except tomllib.TOMLDecodeError as error:
        raise MazeError(f"the TOML is broken: {error}") from None
    except (RecursionError, ValueError):
        raise MazeError("its TOML is nested too deeply, or has too long a number") from None
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise MazeError(f"a level file starts with the line: version = {VERSION}")
    if version > VERSION:
        raise MazeError(
            f"it is a version {version} level file and this program reads up to {VERSION}; upgrade maze-explorer"
        )
    check_keys(source, document, KEYS)
    if ("map" in document) == ("source" in document):
        raise MazeError("a level file has either a map or a source")
    return document


def check_keys(source: Source, table: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            guess = difflib.get_close_matches(key, known, 1)
            advice = f"did you mean {guess[0]}?" if guess else f"the keys here are {', '.join(known)}"
            raise MazeError(f"line {_line_of(source, key)}: unknown key {key!r}; {advice}")


def _line_of(source: Source, key: str) -> int:
    match = re.search(rf"""(?<![\w-]){re.escape(key)}["']?[ \t]*[=\].]""", source.text)
    return source.text.count("\n", 0, match.start() if match else 0) + 1


def _read_map(source: Source, document: dict[str, Any], options: Options) -> Level:
    drawn = document["map"]
    if isinstance(drawn, list) and all(isinstance(row, str) for row in drawn):
        drawn = "\n".join(drawn)
    if not isinstance(drawn, str) or not drawn.strip():
        raise MazeError(f"line {_line_of(source, 'map')}: map must be the maze as text")
    # Blank lines in front keep the line numbers in messages true to the level file.
    inner = Source(source.path, ("\n" * _line_of(source, "map") + drawn).encode(), source.read)
    name = options.format or ("svg" if drawn.lstrip().startswith("<") else "level")
    format_ = registry.recognise(inner, name)
    grid = registry.read_text_grid(inner, options) if format_.name == "level" else format_.read(inner, options)
    return grid if isinstance(grid, Level) else level_of_grid(grid, "level", options)


def _read_source(source: Source, document: dict[str, Any], options: Options) -> Level:
    name = text("source", document["source"])
    before = {path.resolve() for path in source.read}
    inner = source.companion(name)
    if inner.path.resolve() in before or len(before) > MOST_NESTED:
        raise MazeError(f"its source, {name}, leads back to itself")
    try:
        return registry.read_level(inner, options)
    except MazeError as error:
        raise MazeError(f"in its source {name}: {error}") from None
