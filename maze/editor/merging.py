"""Writes a changed document into the text that it was read from, keeping that text's comments and order.

tomlkit keeps the look of each key, but gathers tables of one name together and gives the comment above a table to the
one before it. So the text is cut at its headers, and each section goes through tomlkit alone.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

import tomlkit

from maze.export.text import on_its_own_lines
from maze.formats.level_items import Table

LISTS = ("edits", "items")  # of tables


class Section(NamedTuple):
    text: str
    closing: str  # the blank lines and comments after its last key
    keys: Table

    @property
    def list_name(self) -> str | None:
        return next(iter(self.keys)) if self.text.lstrip().startswith("[[") else None


def merged(original: str, document: Table) -> str:
    old = tomllib.loads(original)
    top, *sections = _sections(original.rstrip("\n") + "\n" * bool(original))
    lists = [name for name in LISTS if name not in top.keys]
    fates = {name: _fates(old.get(name, []), document.get(name, [])) for name in lists}
    own = {key: value for key, value in document.items() if key not in lists and not isinstance(old.get(key), dict)}
    parts, seen = [_rewritten(top, _within(top.keys, document) | own), top.closing], Counter[str]()
    for section in sections:
        if name := section.list_name:
            became, *added = fates[name][seen[name]]
            seen[name] += 1
            kept = [_rewritten(section, {name: [became]})] if became else _comments_in(section.text)
            parts += [*kept, *(_written(name, table) for table in added), section.closing]
        else:
            parts += [_rewritten(section, _within(section.keys, document)), section.closing]
    parts += [_written(name, table) for name in lists if not seen[name] for table in document.get(name, [])]
    return "".join(parts)


def _sections(text: str) -> Iterator[Section]:
    """A line that opens with a bracket is a header, unless what comes before it is unfinished."""
    first = 0
    for last in [*(header.start() for header in re.finditer(r"^[ \t]*\[", text, re.M)), len(text)]:
        with suppress(tomllib.TOMLDecodeError):
            yield _section(text[first:last])
            first = last


def _section(text: str) -> Section:
    keys, lines = tomllib.loads(text), text.splitlines(keepends=True)
    count = len(lines)
    while count and lines[count - 1].lstrip()[:1] in ("", "#") and not re.search("\"\"\"|'''", lines[count - 1]):
        count -= 1
    return Section("".join(lines[:count]), "".join(lines[count:]), keys)


def _comments_in(text: str) -> list[str]:
    return re.findall(r"^[ \t]*#.*\n", text, re.M)


def _within(shape: Table, document: Table) -> Table:
    """As much of the document as a section has keys for."""
    return {
        key: _within(value, document[key]) if isinstance(value, dict) else document[key]
        for key, value in shape.items()
        if key in document
    }


def _fates(old: list[Table], new: list[Table]) -> list[list[Table]]:
    """For each old table: what it has become, which is empty if it is gone, and then the new ones that follow it."""
    fates: list[list[Table]] = []
    steps = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], autojunk=False).get_opcodes()
    if steps and steps[0][0] == "insert":  # with no old table to follow
        steps = [("replace", 0, len(old), 0, len(new))]
    for _, first, last, new_first, new_last in steps if old else ():
        for before, after in zip_longest(old[first:last], new[new_first:new_last], fillvalue=Table()):
            if before:
                fates.append([after])
            else:
                fates[-1].append(after)
    return fates


def _rewritten(section: Section, keys: Table) -> str:
    if keys == section.keys:
        return section.text
    written = tomlkit.parse(section.text)
    _update(written, section.keys, keys)
    return written.as_string()


def _update(written: Any, old: Table, new: Table) -> None:
    for key in old.keys() - new.keys():
        del written[key]
    for key, value in new.items():
        if key in old and old[key] == value:
            continue
        if isinstance(old.get(key), dict):
            _update(written[key], old[key], value)
        elif key in LISTS and old.get(key):
            _update_list(written[key], old[key], value)
        else:
            written[key] = _item(key, value)


def _update_list(written: Any, old: list[Table], new: list[Table]) -> None:
    for index, (became, *added) in reversed(list(enumerate(_fates(old, new)))):
        for table in reversed(added):
            written.insert(index + 1, _inline(table))
        if became:
            _update(written[index], old[index], became)
        else:
            del written[index]


def _item(key: str, value: Any) -> Any:
    if key in LISTS:
        return [*map(_inline, value)]
    return on_its_own_lines(value) if key == "map" and isinstance(value, str) else value


def _inline(keys: Table) -> Any:
    table = tomlkit.inline_table()
    table.update(keys)
    return table


def _written(name: str, table: Table) -> str:
    return "\n" + tomlkit.dumps({name: [table]})
