"""What is on screen during a run: timer, keys, compass, maps, and the F3 view."""

import math
import time
from functools import lru_cache

from PIL import Image

from maze.app.session import Session
from maze.app.ui.drawing import FAINT, GOLD, INK, box, clock, font, hud_unit
from maze.app.ui.explored import Explored
from maze.app.ui.rays import ray_view
from maze.layout.items import Gem, bundled_sprite
from maze.render.frame import Frame
from maze.render.overlay import Panel
from maze.render.world.terrain import Terrain

MAP_SECONDS = 1 / 20
FREEZE_SECONDS = 1.5


class Hud:
    def __init__(self) -> None:
        self.shown = {"map": False, "rays": False}

    def follow(self, session: Session) -> None:
        self._session = session
        self._gems = sum(isinstance(item, Gem) for item in session.game.level.items)
        self._explored = Explored(session.game.level)
        self._map: tuple[object, float, Image.Image] | None = None

    def panels(
        self, size: tuple[int, int], frame: Frame, terrain: Terrain, frame_seconds: float, minimap: bool
    ) -> list[Panel]:
        unit, camera, (_, seconds, progress, *_) = hud_unit(size), frame.camera, frame.snapshot
        margin = round(8 * unit)
        self._explored.look(camera, camera.half_angle(size[0] / size[1]), terrain, progress.opened_at)
        gems = f"{progress.gems}/{self._gems}" if self._gems else ""
        status = _status(clock(seconds), tuple(sorted(progress.keys)), gems, unit)
        compass = _compass(round(math.degrees(camera.yaw)) % 360, unit)
        panels = [
            Panel("status", status, margin, margin),
            Panel("compass", compass, (size[0] - compass.width) // 2, margin),
        ]
        touch = self._session.game.last_touch
        since_hurt = max(seconds - touch.time, 0) if touch else math.inf
        if (fade := 1 - since_hurt / 0.5) > 0 and not frame.steady:
            panels.insert(0, Panel("hurt", Image.new("RGBA", (1, 1), (200, 30, 10, int(130 * fade))), 0, 0, size))

        if self.shown["map"] or minimap:
            image = self._map_image(size, frame, unit)
            centred = (size[0] - image.width) // 2, (size[1] - image.height + 3 * margin) // 2
            in_corner = size[0] - image.width - margin, margin
            panels.append(Panel("map", image, *(centred if self.shown["map"] else in_corner)))
        if self.shown["rays"]:  # after a touch the player is already back at the checkpoint, so hold the picture
            snapshot = touch if touch and since_hurt < FREEZE_SECONDS else self._session.latest
            panels.append(
                Panel("rays", ray_view(snapshot, terrain, unit, frame_seconds), margin, 2 * margin + status.height)
            )
        return panels

    def _map_image(self, size: tuple[int, int], frame: Frame, unit: float) -> Image.Image:
        key, now = (size, is_full := self.shown["map"]), time.monotonic()
        if self._map is None or self._map[0] != key or now > self._map[1]:
            if is_full:
                side = max(8, round(size[1] - 46 * unit))
                image = self._explored.full_map(frame, self._session.trails, (min(size[0], side * 4 // 3), side), unit)
            else:
                image = self._explored.minimap(frame, unit)
            self._map = key, now + MAP_SECONDS * (3 if is_full else 1), image
        return self._map[2]


@lru_cache(maxsize=2)
def _status(timer: str, keys: tuple[str, ...], gems: str, unit: float) -> Image.Image:
    face = font(14 * unit)
    left = face.getlength("0" * len(timer)) + 10 * unit
    image, pen = box(
        left + (18 * len(keys) + 20 * bool(gems)) * unit + face.getlength(gems) + 5 * unit * bool(gems or keys),
        24 * unit,
        unit,
    )
    pen.text((7 * unit, 12 * unit), timer, INK, face, anchor="lm")
    for name in [f"key_{colour}" for colour in keys] + ["gem"] * bool(gems):
        image.alpha_composite(_icon(name, max(1, round(20 * unit))), (round(left), round(2 * unit)))
        left += 18 * unit
    pen.text((left + 2 * unit, 12 * unit), gems, INK, face, anchor="lm")
    return image


@lru_cache(maxsize=16)
def _icon(name: str, side: int) -> Image.Image:
    return Image.fromarray(bundled_sprite(name).pixels).resize((side, side), Image.Resampling.LANCZOS)


@lru_cache(maxsize=360)
def _compass(yaw: int, unit: float) -> Image.Image:
    image, pen = box(150 * unit, 18 * unit, unit)
    for bearing in range(0, 360, 15):
        if abs(offset := math.remainder(bearing + yaw, 360)) < 76:
            x = image.width / 2 + offset * 0.9 * unit
            if bearing % 90:
                pen.line((x, 7 * unit, x, 11 * unit), FAINT, max(1, round(unit * 0.6)))
            else:
                pen.text((x, 9 * unit), "NESW"[bearing // 90], INK if bearing else GOLD, font(11 * unit), anchor="mm")
    pen.polygon([(image.width / 2 + x * unit, y * unit) for x, y in ((-3, 0), (3, 0), (0, 3.5))], GOLD)
    return image
