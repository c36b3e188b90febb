"""What the player has seen, kept as small pictures of the floor, and the maps drawn from it."""

import math
from collections import defaultdict
from collections.abc import Collection

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from maze.app.ui.drawing import FAINT, GOLD, INK, box, font
from maze.arrays import XZ, Floats, Point, transform
from maze.layout.items import Door
from maze.level.level import Level
from maze.level.plan import Sheet, storey_of
from maze.meshing.geometry import sight
from maze.render import chart
from maze.render.camera import Camera
from maze.render.frame import Frame
from maze.render.world.terrain import Terrain

TILE_METRES, TILE_PIXELS = 16.0, 160
PIXEL = TILE_METRES / TILE_PIXELS
SIGHT, ALL_ROUND = 14.0, 2.2  # metres seen ahead, and noticed in every direction
FLOOR, WALL = 110, 255
MINIMAP_METRES = 26.0
_TURNS = np.linspace(-math.pi, math.pi, 200, endpoint=False)
_COLOURS = np.stack(
    [
        np.interp(np.arange(256), (0, FLOOR, WALL), part)
        for part in ((14, 66, 236), (16, 76, 232), (22, 96, 220), (215, 235, 255))
    ],
    axis=1,
)


class Explored:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._tiles: dict[tuple[int, int, int], Image.Image] = defaultdict(lambda: Image.new("L", (TILE_PIXELS,) * 2))
        self._last = Camera((math.inf, 0, 0), 0)
        self._doors = {
            index: (
                int(storey_of(level, item.position[1])),
                transform(np.array([[(-0.5, 0, 0), (0.5, 0, 0)]]) * item.size, item.placing(0))[..., XZ],
            )
            for index, item in enumerate(level.items)
            if isinstance(item, Door)
        }
        self._items = np.array([item.position for item in level.items]).reshape(-1, 3)

    def look(self, camera: Camera, half_angle: float, terrain: Terrain, opened: Collection[int]) -> None:
        if (
            math.dist(camera.feet, self._last.feet) < 0.45
            and abs(math.remainder(camera.yaw - self._last.yaw, math.tau)) < 0.25
        ):
            return
        self._last = camera
        x, y, z = camera.feet
        storey, here = int(storey_of(self._level, y)), np.array([x, z])
        yaws = camera.yaw + _TURNS
        directions = np.stack([-np.sin(yaws), -np.cos(yaws)], axis=1)
        walls = terrain.walls(x, z, SIGHT, storey)
        walls = walls[np.argsort(np.abs(walls - here).sum(axis=2).min(axis=1))[:600]]
        doors = [ends for index, (own, ends) in self._doors.items() if own == storey and index not in opened]
        walls = np.concatenate([walls, *doors])
        limits, reaches = np.where(np.abs(_TURNS) < half_angle, SIGHT, ALL_ROUND), sight(walls, here, directions)
        points = here + directions * np.minimum(reaches, limits)[:, None]
        hit, onward = reaches <= limits, np.roll(points, -1, axis=0)
        joined = hit & np.roll(hit, -1) & (np.linalg.norm(onward - points, axis=1) < 0.75)

        (left, top), (right, bottom) = (
            (bound // TILE_METRES).astype(int) for bound in (points.min(axis=0) - 0.2, points.max(axis=0) + 0.2)
        )
        for column in range(left, right + 1):
            for row in range(top, bottom + 1):
                corner = np.array([column, row]) * TILE_METRES
                seen = Image.new("L", (TILE_PIXELS,) * 2)
                pen = ImageDraw.Draw(seen)
                pen.polygon(((points - corner) / PIXEL).ravel().tolist(), FLOOR)
                for line in ((np.hstack([points, onward])[joined] - np.tile(corner, 2)) / PIXEL).tolist():
                    pen.line(line, WALL, 2)
                self._tiles[column, row, storey] = ImageChops.lighter(self._tiles[column, row, storey], seen)

    def has_seen(self, point: Point) -> bool:
        (column, x), (row, z) = divmod(point[0], TILE_METRES), divmod(point[2], TILE_METRES)
        tile = self._tiles.get((int(column), int(row), int(storey_of(self._level, point[1]))))
        return tile is not None and bool(
            tile.getpixel((min(int(x / PIXEL), TILE_PIXELS - 1), min(int(z / PIXEL), TILE_PIXELS - 1)))
        )

    def minimap(self, frame: Frame, unit: float) -> Image.Image:
        side, here = round(96 * unit), np.array(frame.camera.feet[XZ])
        image = self._draw(Sheet(here - MINIMAP_METRES / 2, MINIMAP_METRES / side, (side, side)), frame, unit, [])
        ImageDraw.Draw(image).text((side / 2, 7 * unit), "N", FAINT, font(9 * unit), anchor="mm")
        return _rounded(image, unit)

    def full_map(self, frame: Frame, trails: list[Floats], size: tuple[int, int], unit: float) -> Image.Image:
        camera = frame.camera
        corners = [np.array(camera.feet[XZ]) + offset for offset in (-9, 9)]
        for (column, row, _), tile in self._tiles.items():
            if seen := tile.getbbox():
                corners += list(np.array([column, row]) * TILE_METRES + np.reshape(seen, (2, 2)) * PIXEL)
        sheet = Sheet.fitting(np.min(corners, axis=0), np.max(corners, axis=0), size, 0.06)
        image = self._draw(sheet, frame, unit, trails)
        storey = f", floor {storey_of(self._level, camera.feet[1]) + 1}" if len(self._level.storeys) > 1 else ""
        ImageDraw.Draw(image).text((10 * unit, 8 * unit), f"North is up{storey}", INK, font(11 * unit))
        return _rounded(image, unit)

    def _draw(self, sheet: Sheet, frame: Frame, unit: float, trails: list[Floats]) -> Image.Image:
        level, camera = self._level, frame.camera
        storey = int(storey_of(level, camera.feet[1]))
        shades = Image.new("L", sheet.size)
        far_corner = sheet.corner + np.array(sheet.size) * sheet.pixel
        (left, top), (right, bottom) = (sheet.corner // TILE_METRES).tolist(), (far_corner // TILE_METRES).tolist()
        for (column, row, own), tile in self._tiles.items():
            if own == storey and left <= column <= right and top <= row <= bottom:
                corners = sheet.pixels(np.array([(column, row), (column + 1, row + 1)]) * TILE_METRES)
                x0, y0, x1, y1 = np.rint(corners).astype(int).ravel().tolist()
                shades.paste(tile.resize((max(1, x1 - x0), max(1, y1 - y0)), Image.Resampling.BILINEAR), (x0, y0))
        shades.putpalette(_COLOURS.astype(np.uint8).tobytes(), "RGBA")
        image = shades.convert("RGBA")

        pen = ImageDraw.Draw(image)
        for trail in trails:
            chart.draw_path(
                pen, level, storey, sheet, chart.Trail(trail, (235, 170, 60), min(0.2, 2 * unit * sheet.pixel))
            )
        on_sheet = ((self._items[:, XZ] > sheet.corner) & (self._items[:, XZ] < far_corner)).all(axis=1)
        for index in np.flatnonzero(on_sheet).tolist():
            item, gone = level.items[index], frame.snapshot.progress.is_gone(index)
            if not gone and storey_of(level, item.position[1]) == storey and self.has_seen(item.position):
                chart.draw_item(image, sheet, item, frame.snapshot.time)
        for letter, colour, places in (("S", chart.START, [level.start]), ("E", chart.GOAL, level.goals)):
            for place in places:
                if storey_of(level, place[1]) == storey and self.has_seen(place):
                    chart.draw_badge(pen, sheet.pixels(np.array(place[XZ])), 4.5 * unit, colour, letter)
        sin, cos = math.sin(camera.yaw), math.cos(camera.yaw)
        arrow = np.array([(0, -5.5), (4, 4.5), (0, 2), (-4, 4.5)]) @ np.array([(cos, -sin), (sin, cos)]) * unit
        pen.polygon((arrow + sheet.pixels(np.array(camera.feet[XZ]))).ravel().tolist(), GOLD, "black")
        return image


def _rounded(image: Image.Image, unit: float) -> Image.Image:
    image.putalpha(ImageChops.darker(image.getchannel("A"), box(*image.size, unit, (0, 0, 0, 255))[0].getchannel("A")))
    return image
