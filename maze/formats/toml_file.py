"""What our TOML files share: a version, and no key that we do not know."""

import difflib
import re
import tomllib

from maze.errors import MazeError
from maze.formats.level_items import Table
from maze.formats.source import Source


def parse_versioned(source: Source, kind: str, newest: int) -> Table:
    try:
        document = tomllib.loads(source.prose)
    except tomllib.TOMLDecodeError as error:
        raise MazeError(f"the TOML is broken: {error}") from None
    except (RecursionError, ValueError):
        raise MazeError("its TOML is nested too deeply, or has too long a number") from None
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise MazeError(f"a {kind} starts with the line: version = {newest}")
    if version > newest:
        raise MazeError(
            f"it is a version {version} {kind} and this program reads up to {newest}; upgrade maze-explorer"
        )
    return document


def check_keys(source: Source, table: Table, known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            guess = difflib.get_close_matches(key, known, 1)
            advice = f"did you mean {guess[0]}?" if guess else f"the keys here are {', '.join(known)}"
            raise MazeError(f"line {line_of(source, key)}: unknown key {key!r}; {advice}")


def line_of(source: Source, key: str) -> int:
    match = re.search(rf"""(?<![\w-]){re.escape(key)}["']?[ \t]*[=\].]""", source.text)
    return source.text.count("\n", 0, match.start() if match else 0) + 1
