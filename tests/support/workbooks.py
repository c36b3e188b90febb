"""Workbooks for tests, written without any of the product's code."""

import io
import zipfile

import numpy as np
import openpyxl
from openpyxl.styles import Border, PatternFill, Side

THIN, THICK = Side("thin"), Side("thick")
_SPACES = {
    **{name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in ("office", "style", "table", "text")},
    "fo": "urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0",
    "calcext": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
}


def xlsx(*drawings):
    """Each function draws one sheet, which takes its name."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for draw in drawings:
        draw(book.create_sheet(draw.__name__[:31]))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def write(sheet, table, top=3, left=3):
    for y, row in enumerate(table):
        for x, value in enumerate(row):
            sheet.cell(top + y, left + x, value)


def fill(colour):
    return PatternFill("solid", fgColor=colour, bgColor=colour)


def paint(sheet, mask, colour, top=3, left=3):
    for y, x in np.argwhere(mask).tolist():
        sheet.cell(top + y, left + x).fill = fill(colour)


def rule(sheet, solid, wall=THIN, other=None, top=3, left=3):
    """A cell for each room. An inner wall is set on only one of its two cells."""
    rows, columns = solid.shape[0] // 2, solid.shape[1] // 2
    for y, x in np.ndindex(rows, columns):
        sides = {"bottom": solid[2 * y + 2, 2 * x + 1], "right": solid[2 * y + 1, 2 * x + 2]}
        sides |= {"top": y == 0 and solid[0, 2 * x + 1], "left": x == 0 and solid[2 * y + 1, 0]}
        sheet.cell(top + y, left + x).border = Border(**{side: wall if has else other for side, has in sides.items()})


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()


def edited(data, old, new, part="xl/worksheets/sheet1.xml"):
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new, 1)})


def ods(table, styles=""):
    spaces = " ".join(f'xmlns:{name}="{address}"' for name, address in _SPACES.items())
    body = f'<office:spreadsheet><table:table table:name="Plan">{table}</table:table></office:spreadsheet>'
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>{body}</office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{content}</office:document-content>",
        }
    )


def ods_style(name, properties, parent="Default"):
    names = f'style:name="{name}" style:family="table-cell" style:parent-style-name="{parent}"'
    return f"<style:style {names}><style:table-cell-properties {properties}/></style:style>"


def ods_cell(text="", style=None, repeat=1):
    named = f'table:style-name="{style}"' if style else ""
    return (
        f'<table:table-cell {named} table:number-columns-repeated="{repeat}"><text:p>{text}</text:p></table:table-cell>'
    )


def ods_row(cells, repeat=1):
    return f'<table:table-row table:number-rows-repeated="{repeat}">{"".join(cells)}</table:table-row>'
