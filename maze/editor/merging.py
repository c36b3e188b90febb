"""Writes a changed document into the text that it was read from, keeping that text's comments and order."""

import tomllib
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import AoT

from maze.export.text import on_its_own_lines
from maze.formats.level_items import Table

PLACES_A_LINE = 8


def merged(original: str, document: Table) -> str:
    written = tomlkit.parse(original)
    _update_table(written, tomllib.loads(original), document)
    return written.as_string()


def _update_table(written: Any, old: Table, new: Table) -> None:
    for key in [key for key in old if key not in new and not _are_tables(old[key])]:
        del written[key]
    emptied: Table = {key: [] for key in old if key not in new and _are_tables(old[key])}
    for key, value in (new | emptied).items():
        if key in old and old[key] == value:
            continue
        if _are_tables(old.get(key)) and isinstance(written[key], AoT | tomlkit.items.Array):
            _update_tables(written[key], old[key], value)
        elif isinstance(old.get(key), dict) and isinstance(value, dict):
            _update_table(written[key], old[key], value)
        else:
            written[key] = _item(key, value)


def _are_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _update_tables(written: Any, old: list[Table], new: list[Table]) -> None:
    steps = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], autojunk=False).get_opcodes()
    for _, first, last, new_first, new_last in reversed(steps):
        shared = min(last - first, new_last - new_first)
        for offset in range(shared):
            _update_table(written[first + offset], old[first + offset], new[new_first + offset])
        for table in reversed(new[new_first + shared : new_last]):
            written.insert(first + shared, _table(table, isinstance(written, AoT)))
        for index in reversed(range(first + shared, last)):
            del written[index]


def _table(keys: Table, has_header: bool = True) -> Any:
    table = tomlkit.table() if has_header else tomlkit.inline_table()
    table.update({key: _item(key, value) for key, value in keys.items()})
    return table


def _item(key: str, value: Any) -> Any:
    if key == "map" and isinstance(value, str):
        return on_its_own_lines(value)
    return AoT([_table(table) for table in value]) if _are_tables(value) else tomlkit.item(value)
