"""Excel workbooks. openpyxl reads their parts, text and styles.

The cells are streamed here, because its worksheets make an object for every cell of a merged or used range.
"""

import io
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from openpyxl.formatting.formatting import ConditionalFormatting
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.borders import Border, Side
from openpyxl.styles.colors import COLOR_INDEX, Color
from openpyxl.styles.fills import Fill, GradientFill, PatternFill
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils import coordinate_to_tuple

from maze.errors import MazeError
from maze.formats import limits
from maze.formats.markup import local_name, parse_xml
from maze.formats.sheet import colours
from maze.formats.sheet.archive import open_archive
from maze.formats.sheet.area import LAST_COLUMN, LAST_ROW, SIDES, Area, cell_name
from maze.formats.sheet.conditions import Rule
from maze.formats.sheet.sheet import PLAIN, Contents, Patch, Style, border_weight

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_POINTS = {"hair": 0.25, "dotted": 0.25, "dashed": 0.5, "thin": 0.75, "thick": 2.5}  # the other lines are medium
_TESTS = {
    "equal": "=",
    "notEqual": "<>",
    "lessThan": "<",
    "lessThanOrEqual": "<=",
    "greaterThan": ">",
    "greaterThanOrEqual": ">=",
    "between": "between",
}


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._archive = open_archive(data)
        reader = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_strings()
        reader.read_workbook()
        self._strings = reader.shared_strings
        sheets = sorted(reader.parser.find_sheets(), key=lambda pair: pair[0].state != "visible")
        self._parts = {str(sheet.name): link.target for sheet, link in sheets}
        self.names = list(self._parts)
        self._styles = _Styles(self._part("xl/styles.xml"), self._part("xl/theme/theme1.xml"))

    def contents(self, name: str) -> Contents:
        contents, row = Contents(), 0
        ranked: list[tuple[int, Rule]] = []
        for _, element in iterparse(self._archive.open(self._parts[name])):
            match local_name(element):
                case "col":
                    area = Area(1, int(element.attrib["min"]), LAST_ROW + 1, int(element.attrib["max"]) + 1)
                    contents.patches.append(Patch(area, "", self._styles.of_cell(element.get("style"))))
                case "row":
                    row = int(element.get("r", row + 1))
                    contents.patches += self._row(element, row)
                    element.clear()
                case "mergeCell":
                    contents.merged.append(Area.named(element.attrib["ref"]))
                case "conditionalFormatting" if "sqref" in element.attrib:
                    ranked += self._rules(element)
            if len(contents.patches) > limits.SHEET_CELLS:
                raise MazeError(f"it lists more than the limit of {limits.SHEET_CELLS:,} cells")
        contents.rules = [rule for _, rule in sorted(ranked)]
        return contents

    def _part(self, name: str) -> Element:
        return parse_xml(self._archive.read(name).decode("utf-8-sig") if name in self._archive.namelist() else "<a/>")

    def _row(self, element: Element, row: int) -> Iterator[Patch]:
        if element.get("customFormat") in ("1", "true"):
            yield Patch(Area(row, 1, row + 1, LAST_COLUMN + 1), "", self._styles.of_cell(element.get("s")))
        column = 0
        for cell in element.iterfind("{*}c"):
            column = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
            text = self._text(cell)
            if text is None:
                where = cell_name(row, column)
                raise MazeError(f"the formula in {where} has no saved result; open the workbook and save it again")
            yield Patch(Area(row, column, row + 1, column + 1), text, self._styles.of_cell(cell.get("s")))

    def _text(self, cell: Element) -> str | None:
        parts = {local_name(part): "".join(part.itertext()) for part in cell}
        value, kind = parts.get("v") or parts.get("is", ""), cell.get("t")
        if not value:
            return None if "f" in parts and kind != "str" else ""
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        return str(self._strings[int(value)]) if kind == "s" else value

    def _rules(self, element: Any) -> Iterator[tuple[int, Rule]]:
        """Each with its priority."""
        areas = [Area.named(name) for name in element.attrib["sqref"].split()]
        formatting: Any = ConditionalFormatting.from_tree(element)
        for rule in formatting.rules:
            fill = None if rule.dxfId is None else self._styles.conditional_fill(rule.dxfId)
            if fill is None:
                continue
            if rule.type == "cellIs":
                yield rule.priority, Rule(areas, _TESTS.get(rule.operator, ""), list(rule.formula), fill)
            elif rule.type == "containsText":
                yield rule.priority, Rule(areas, "contains", [f'"{rule.text}"'], fill)
            elif rule.type == "expression":
                yield rule.priority, Rule.of_formula(areas, rule.formula[0], fill)


class _Styles:
    def __init__(self, stylesheet: Any, theme: Element) -> None:
        self._sheet = Stylesheet.from_tree(stylesheet)
        self._palette = (self._sheet.colors and self._sheet.colors.index) or COLOR_INDEX
        scheme = {local_name(entry): entry[0].attrib for entry in theme.iterfind(".//{*}clrScheme/*")}
        named = {"lt1": "FFFFFF"} | {name: colour.get("lastClr", colour["val"]) for name, colour in scheme.items()}
        self._theme = [named.get(name, "000000") for name in _THEME_ORDER]
        self._cells = [
            Style(self._fill(self._sheet.fills[style.fillId]), *self._weights(self._sheet.borders[style.borderId]))
            for style in self._sheet.cell_styles
        ]

    def of_cell(self, number: str | None) -> Style:
        return self._cells[int(number or 0)] if self._cells else PLAIN

    def conditional_fill(self, number: int) -> int | None:
        """Unlike a cell's own solid fill, this one is kept as the background colour."""
        fill = self._sheet.dxfs[number].fill
        if fill is None or getattr(fill, "patternType", "") not in (None, "solid"):
            return fill and self._fill(fill)
        return self._colour(fill.bgColor)

    def _fill(self, fill: Fill | None) -> int:
        if isinstance(fill, GradientFill) and fill.stop:
            return min((self._colour(stop.color) for stop in fill.stop), key=colours.lightness)
        if not isinstance(fill, PatternFill) or fill.patternType is None:
            return colours.WHITE
        colour = self._colour(fill.fgColor)
        return colour if fill.patternType == "solid" else colours.tinted(colour, 0.5)

    def _weights(self, border: Border) -> list[int]:
        sides: list[Side | None] = [getattr(border, side) for side in SIDES]
        return [
            border_weight(_POINTS.get(side.style, 1.75), self._colour(side.color)) if side and side.style else 0
            for side in sides
        ]

    def _colour(self, colour: Color | None) -> int:
        if colour is None or colour.type == "auto":
            return 0
        if colour.type == "theme":
            digits = self._theme[colour.theme]
        elif colour.type == "indexed":
            digits = [*self._palette[:64], "000000", "FFFFFF"][min(colour.indexed, 65)]  # then the system's two
        else:
            digits = colour.rgb
        return colours.tinted(int(digits[-6:], 16), colour.tint)
