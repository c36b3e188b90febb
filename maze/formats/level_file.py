"""Our own level file: TOML that holds a map or names another maze file, with the flags for reading it."""

import difflib
import re
import tomllib
from dataclasses import replace
from typing import Any

from maze.errors import MazeError
from maze.formats import registry
from maze.formats.options import FLAGS, Options, text
from maze.formats.source import Source
from maze.level.level import Level

VERSION = 1
KEYS = ("version", "name", "map", "source", "goals", *FLAGS)
MOST_NESTED = 8


def read(source: Source, options: Options) -> Level:
    document = _parse(source)
    flags = {name: document.get(name) for name in FLAGS} | {"goal": document.get("goal", document.get("goals"))}
    options = replace(options, format=None).over(Options.checked(flags))
    level = _read_map(source, document, options) if "map" in document else _read_source(source, document, options)
    level.name = text("name", document["name"]) if "name" in document else source.path.stem
    return level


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
    inner = Source(source.path, ("\n" * _line_of(source, "map") + drawn).encode(), source)
    format_ = registry.recognise(inner, options.format) if options.format else None
    grid = (
        format_.read(inner, options) if format_ and format_.name != "level" else registry.read_text_grid(inner, options)
    )
    return grid if isinstance(grid, Level) else registry.level_of_grid(grid, "level", options)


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
