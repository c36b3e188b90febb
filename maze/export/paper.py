"""Printable PNG and SVG: black walls, a green S and a red E, and perhaps the solution in blue."""

import io
from xml.sax.saxutils import escape

import numpy as np
import shapely
from PIL import Image, ImageDraw

from maze.arrays import XZ, Floats
from maze.export.outline import wall_outline
from maze.level.level import Level
from maze.level.plan import Sheet, tile_plan
from maze.render import chart

UNITS_A_METRE = 10
MARGIN = 2.0
SPOT = 0.55
FINE_CELL = 20  # pixels


def svg_frame(walls: shapely.Geometry) -> tuple[Floats, Floats]:
    """The world (x, z) of the page's corner, and the page's size in its own units."""
    low, high = np.reshape(walls.bounds, (2, 2))
    return low - MARGIN, (high - low + 2 * MARGIN) * UNITS_A_METRE


def svg(level: Level, solution: bool = False) -> bytes:
    walls = wall_outline(level)
    corner, (width, height) = svg_frame(walls)

    def line(points: Floats) -> str:
        return "M" + " ".join(f"{x:g},{y:g}" for x, y in ((points - corner) * UNITS_A_METRE).round(2).tolist())

    rings = shapely.get_rings(shapely.get_parts(walls))
    title = "".join(letter for letter in level.name if letter.isprintable())
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}"',
        f' viewBox="0 0 {width:.0f} {height:.0f}">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        '<path fill-rule="evenodd" d="'
        + "\n".join(line(shapely.get_coordinates(ring)[:-1]) + "Z" for ring in rings)
        + '"/>',
    ]
    if solution and len(level.route_line):
        parts.append(
            f'<path fill="none" stroke="rgb{chart.ROUTE}" stroke-width="3" stroke-linejoin="round"'
            f' d="{line(level.route_line[:, XZ])}"/>'
        )
    for letter, colour, places in (("S", chart.START, [level.start]), ("E", chart.GOAL, level.goals)):
        for x, y in ((np.array(places)[:, XZ] - corner) * UNITS_A_METRE).round(2).tolist():
            parts.append(f'<circle cx="{x:g}" cy="{y:g}" r="{SPOT * UNITS_A_METRE:g}" fill="rgb{colour}"/>')
            parts.append(
                f'<text x="{x:g}" y="{y + 2.8:g}" font-size="8" font-family="sans-serif"'
                f' text-anchor="middle" fill="white">{letter}</text>'
            )
    return "\n".join([*parts, "</svg>\n"]).encode()


def png(level: Level, solution: bool = False) -> bytes:
    low, high = level.bounds[:, XZ] if level.is_grid else np.reshape(wall_outline(level).bounds, (2, 2))
    span = high - low + 2 * MARGIN
    # Whole pixels a tile, and as many as a reader's limit allows.
    per_metre = float(
        np.clip(np.floor(2 * 2400 / span.max()) / 2, min(12.5, max(0.5, np.floor(2 * 7900 / span.max()) / 2)), 50)
    )
    corner = np.full(2, -MARGIN)
    if level.is_grid and (pitch := level.graph.pitch) * per_metre < FINE_CELL:
        # Walls are now under two pixels thick. Each must lie on the middle of a pixel, or it would vanish.
        per_metre = max(2, np.floor(pitch * per_metre)) / pitch
        corner[:] = -(np.ceil(MARGIN * per_metre) + 0.499) / per_metre
    width, height = np.ceil(span * per_metre).astype(int).tolist()
    if level.is_grid:
        sheet = Sheet(corner, 1 / per_metre, (width, height))
        image = Image.fromarray(~tile_plan(level, sheet, rim=False).walls).convert("RGB")
    else:
        import resvg_py

        sheet = Sheet(low - MARGIN, 1 / per_metre, (width, height))
        drawn = resvg_py.svg_to_bytes(
            svg_string=svg(level).decode(), zoom=per_metre / UNITS_A_METRE, skip_system_fonts=True
        )
        image = Image.open(io.BytesIO(bytes(drawn))).convert("RGB")
    pen = ImageDraw.Draw(image)
    if solution:
        chart.draw_path(pen, level, 0, sheet, chart.Trail(level.route_line, chart.ROUTE, 0.3))
    for letter, colour, places in (("S", chart.START, [level.start]), ("E", chart.GOAL, level.goals)):
        for place in places:
            chart.draw_badge(pen, sheet.pixels(np.array(place[XZ])), SPOT * per_metre, colour, letter)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
