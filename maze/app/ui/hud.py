"""What is on screen during play: timer, keys, compass, maps, messages, and the F3 view."""

import math
import time
from functools import lru_cache

from PIL import Image

from maze.app.session import Session
from maze.app.ui.drawing import ALARM, FAINT, GOLD, INK, box, clock, font, hud_unit, label
from maze.app.ui.explored import Explored
from maze.app.ui.rays import ray_view
from maze.level.items import bundled_sprite
from maze.render.camera import Camera
from maze.render.overlay import Panel
from maze.render.world.terrain import Terrain

MAP_SECONDS = 1 / 20
FREEZE_SECONDS = 1.5
LOADING = "Loading..."


class Hud:
    def __init__(self, session: Session) -> None:
        self.show_map = self.show_rays = False
        self.extra: list[Panel] = []  # along the bottom edge
        self._messages: list[tuple[str, bool, float]] = []
        self._map: tuple[object, float, Image.Image] | None = None
        self._frozen_rays: tuple[float, Image.Image] | None = None
        self._hurt_at = -math.inf
        self.follow(session)

    def follow(self, session: Session) -> None:
        self._session = session
        self._gems = sum(item.kind == "gem" for item in session.game.level.items)
        self._explored = Explored(session.game.level)
        self._map = None

    def say(self, text: str, seconds: float = 3.5, alarm: bool = False) -> None:
        others = [message for message in self._messages if message[0] != text]
        self._messages = [*others[-2:], (text, alarm, time.monotonic() + seconds)]

    def clear_messages(self) -> None:
        self._messages = []

    def hurt(self, terrain: Terrain, size: tuple[int, int]) -> None:
        self._hurt_at = time.monotonic()
        game = self._session.game
        if self.show_rays and game._last_touch:  # the player is already back at the checkpoint, so hold the picture
            self._frozen_rays = (
                self._hurt_at + FREEZE_SECONDS,
                ray_view(game._last_touch, terrain, hud_unit(size), 1 / 60),
            )

    def panels(
        self, size: tuple[int, int], camera: Camera, terrain: Terrain, frame_seconds: float, minimap: bool, steady: bool
    ) -> list[Panel]:
        unit, game, now = hud_unit(size), self._session.game, time.monotonic()
        margin = round(8 * unit)
        self._explored.look(camera, camera.half_angle(size[0] / size[1]), terrain, game._progress.opened_at)
        status = _status(
            clock(game.time), tuple(sorted(game.keys)), f"{game.gems}/{self._gems}" if self._gems else "", unit
        )
        compass = _compass(round(math.degrees(camera.yaw)) % 360, unit)
        panels = [
            Panel("status", status, margin, margin),
            Panel("compass", compass, (size[0] - compass.width) // 2, margin),
        ]
        if (fade := 1 - (now - self._hurt_at) / 0.5) > 0 and not steady:
            panels.insert(0, Panel("hurt", Image.new("RGBA", (1, 1), (200, 30, 10, int(130 * fade))), 0, 0, size))

        if self.show_map or minimap:
            image = self._map_image(size, camera, unit, now)
            centred = (size[0] - image.width) // 2, (size[1] - image.height + 3 * margin) // 2
            panels.append(
                Panel("map", image, *(centred if self.show_map else (size[0] - image.width - margin, margin)))
            )
        if self.show_rays:
            frozen = self._frozen_rays and self._frozen_rays[0] > now and self._frozen_rays[1]
            panels.append(
                Panel(
                    "rays", frozen or ray_view(game, terrain, unit, frame_seconds), margin, 2 * margin + status.height
                )
            )
        return panels + self.extra

    def message_panels(self, size: tuple[int, int], over_menu: bool) -> list[Panel]:
        unit, bottom, panels = hud_unit(size), min([size[1], *(panel.top for panel in self.extra)]), []
        self._messages = [message for message in self._messages if message[2] > time.monotonic()]
        for index, (text, alarm, _) in enumerate(reversed(self._messages)):
            if over_menu and not alarm and text != LOADING:
                continue
            image = label(text, unit, min(size[0] * 0.94, 620 * unit), ALARM if alarm else INK)
            bottom -= image.height + round(6 * unit)
            panels.append(Panel(f"message {index}", image, (size[0] - image.width) // 2, bottom))
        return panels

    def _map_image(self, size: tuple[int, int], camera: Camera, unit: float, now: float) -> Image.Image:
        key = size, self.show_map
        if self._map is None or self._map[0] != key or now > self._map[1]:
            if self.show_map:
                side = max(8, round(size[1] - 46 * unit))
                image = self._explored.full_map(self._session, camera, (min(size[0], side * 4 // 3), side), unit)
            else:
                image = self._explored.minimap(self._session, camera, unit)
            self._map = key, now + MAP_SECONDS * (3 if self.show_map else 1), image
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
