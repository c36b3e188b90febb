"""F3: the collision at work, seen from above."""

import numpy as np
from PIL import Image, ImageDraw

from maze import body
from maze.app.ui.drawing import ALARM, FAINT, GOLD, INK, box, font
from maze.arrays import XZ, Floats
from maze.collision import rays
from maze.game.snapshot import Snapshot
from maze.game.touching import meeting
from maze.layout.items import Decal, Item
from maze.level.plan import Sheet, storey_of
from maze.render import chart
from maze.render.world.terrain import Terrain

METRES = 2.6
CLEAR, HIT, SIDE = (110, 230, 130), (255, 70, 60), (110, 120, 140)


def ray_view(snapshot: Snapshot, terrain: Terrain, unit: float, frame_seconds: float) -> Image.Image:
    """The rays are those of the last tentative position: the one that the verdict was about."""
    side = round(150 * unit)
    (x, y, z), yaw, _ = snapshot.view
    sheet = Sheet(np.array([x, z]) - METRES / 2, METRES / side, (side, side))
    view = Image.new("RGBA", sheet.size, (26, 29, 38, 255))
    pen, thin = ImageDraw.Draw(view), max(1, round(unit))
    for index, item in enumerate(terrain.level.items):
        if item.is_near((x, y, z), METRES / 2) and not snapshot.progress.is_gone(index):
            _item(view, sheet, snapshot, item, thin)
    for wall in sheet.pixels(terrain.walls(x, z, METRES, int(storey_of(terrain.level, y)))):
        pen.line(wall.ravel().tolist(), INK, 2 * thin)

    contact = snapshot.tentative
    assert contact is not None
    bundle, count = contact.bundle, len(rays.HEIGHTS)
    starts = bundle.origins + contact.position
    for first, colour, width in ((rays.DIAGONAL.stop, SIDE, thin), (rays.DIAGONAL.start, CLEAR, 2 * thin)):
        for ray in range(first, first + 4):
            reach = min(contact.distances[ray : ray + 4 * count : 4].min(), bundle.reach[ray])
            start, tip, end = (
                sheet.pixels((starts[ray] + bundle.directions[ray] * far)[XZ]) for far in (0, bundle.reach[ray], reach)
            )
            hit = reach < bundle.reach[ray]
            pen.line([*start, *tip], HIT if hit else colour, width)
            if hit:
                pen.circle(tuple(end), 2.2 * unit, GOLD)
    gaze = sheet.pixels(np.array([x, z]) - np.multiply.outer([0.45, 0.7], [np.sin(yaw), np.cos(yaw)]))
    pen.line(gaze.ravel().tolist(), GOLD, thin)
    pen.text((4 * unit, 3 * unit), snapshot.guard and f"guard: {snapshot.guard}", GOLD, font(10 * unit))
    pen.text((side - 4 * unit, side / 2), "+X", FAINT, font(9 * unit), anchor="rm")
    pen.text((side / 2, side - 3 * unit), "+Z", FAINT, font(9 * unit), anchor="mb")

    image, pen = box(side + 8 * unit, side + 40 * unit, unit)
    view.putalpha(255)
    image.paste(view, (round(4 * unit), round(4 * unit)))
    verdict = f"{snapshot.collision.name}   ({sum(contact.diagonals)} of 4 rays hit)"
    pen.text((8 * unit, side + 8 * unit), verdict, ALARM if snapshot.collision.value else CLEAR, font(12 * unit))
    pen.text(
        (8 * unit, side + 24 * unit),
        f"{x:.2f}, {y:.2f}, {z:.2f}    {1 / max(frame_seconds, 1e-3):.0f} fps",
        FAINT,
        font(10 * unit),
    )
    return image


def _item(view: Image.Image, sheet: Sheet, snapshot: Snapshot, item: Item, thin: int) -> None:
    """The sprite's rectangle in blue, the footprint's in white, their overlap in yellow and shared pixels in pink."""
    if not isinstance(item, Decal):
        chart.draw_item(view, sheet, item)
        return
    chart.draw_sprite(view, sheet, item.sprite, item.pose(snapshot.time), item.size / sheet.pixel)
    sprite, foot, (dx, dy) = meeting(item, snapshot.view.position, snapshot.time)
    placing, pen = item.placing(snapshot.time), ImageDraw.Draw(view)
    middle = np.array([sprite.width, sprite.height]) / 2

    def on_sheet(pixels: list[tuple[int, int]]) -> Floats:
        local = (np.reshape(pixels, (-1, 2)) - middle) * item.pixel
        return sheet.pixels(local @ placing[XZ, XZ] + placing[3, XZ])

    shared = sprite.shared(foot, dx, dy)
    outlines = [
        ((0, 0, sprite.width, sprite.height), (90, 160, 255)),
        ((dx, dy, dx + foot.width, dy + foot.height), INK),
    ]
    for (left, top, right, bottom), colour in [*outlines, (shared, GOLD)]:
        if left < right and top < bottom:
            corners = on_sheet([(left, top), (right, top), (right, bottom), (left, bottom)])
            pen.polygon(corners.ravel().tolist(), None, colour, thin)
    pen.circle(tuple(sheet.pixels(np.array(snapshot.view.position[XZ]))), body.FOOT_RADIUS / sheet.pixel, None, INK)
    for point in on_sheet(sprite.touching(foot, dx, dy)):
        pen.circle(tuple(point), thin, (255, 60, 255))
