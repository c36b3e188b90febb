"""Conditional formats that fill a cell according to its own value."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from maze.formats.grid.matrix import value_name
from maze.formats.grid.symbols import Symbols
from maze.formats.sheet.area import Area, cell_name

_TESTS: dict[str, Callable[..., bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "between": lambda value, least, most: least <= value <= most,
    "contains": lambda value, part: part.text in value.text,
}
_COMPARISON = re.compile(r"([A-Z]+\d+)\s*(<>|<=|>=|=|<|>)\s*(.+)")


class _Value(NamedTuple):
    """Sorts as in a spreadsheet: numbers by size, then text whatever its case."""

    is_text: bool
    number: float
    text: str


class Rule(NamedTuple):
    areas: list[Area]
    test: str
    operands: list[str]  # as in a formula: 1, "x" or $K$1
    fill: int

    @classmethod
    def of_formula(cls, areas: list[Area], formula: str, fill: int) -> "Rule":
        """A formula such as B2=1 is written for the first cell, and moves along with each of the others."""
        match = _COMPARISON.fullmatch(formula.strip())
        if match and match[1] == cell_name(areas[0].top, areas[0].left):
            return cls(areas, match[2], [match[3]], fill)
        return cls(areas, "", [], fill)

    def names_filled(self, values: Symbols) -> set[str]:
        """No names, if the rule is beyond what is understood here."""
        operands: list[Any] = [_operand(operand, values) for operand in self.operands]
        if self.test not in _TESTS or None in operands:
            return set()
        return {name for name in values.names if _TESTS[self.test](_value(name), *operands)}


def _operand(written: str, values: Symbols) -> _Value | None:
    if re.fullmatch(r"\$[A-Z]{1,3}\$\d+", written):
        cell = values.codes[Area.named(written).slices]
        return _value(values.names[cell.item()] if cell.size else "")
    if re.fullmatch(r'"[^"]*"|-?[\d.]+|TRUE|FALSE', written):
        return _value(value_name(written.strip('"')))
    return None


def _value(name: str) -> _Value:
    try:
        return _Value(False, float(name), name)
    except ValueError:
        return _Value(True, 0, name.upper())
