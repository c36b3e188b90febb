"""What our TOML files share: a version, and no key that we do not know."""

import difflib
import re
import tomllib

from maze.errors import MazeError
from maze.formats.level_items import Table
from maze.formats.source import Source

_SLIPS = {  # of those who are new to TOML, by what the broken line looks like
    r"=[\s\[]*[“”„‘’«]|[“”’][\s,\]}]*$": 'quotes must be straight ones, as in "text"',
    r'"[^"]*\\[^"n]': "write / in a path, not a backslash",
    r"\{[^}]*$": "all that is between { and } must stand on one line",
}


def parse_versioned(source: Source, kind: str, newest: int) -> Table:
    try:
        document = tomllib.loads(source.prose)
    except tomllib.TOMLDecodeError as error:
        raise MazeError(f"the TOML is broken: {error}{_likely_cause(source.prose, error)}") from None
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


def _likely_cause(text: str, error: tomllib.TOMLDecodeError) -> str:
    number = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(number[1]) - 1 if number else -1]
    return next((f"; {cause}" for slip, cause in _SLIPS.items() if re.search(slip, line)), "")


def check_keys(source: Source, table: Table, known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            guess = difflib.get_close_matches(key, known, 1)
            advice = f"did you mean {guess[0]}?" if guess else f"the keys here are {', '.join(known)}"
            raise MazeError(f"line {line_of(source, key)}: unknown key {key!r}; {advice}")


def line_of(source: Source, key: str) -> int:
    match = re.search(rf"""(?<![\w-]){re.escape(key)}["']?[ \t]*[=\].]""", source.text)
    return source.text.count("\n", 0, match.start() if match else 0) + 1
