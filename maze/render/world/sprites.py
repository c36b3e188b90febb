"""Draws hazards and pickups: on the floor with the very pixels that collide, and pickups once more in the air."""

import math
from collections.abc import Iterable

import moderngl
import numpy as np

from maze.arrays import Floats
from maze.layout.items import COLOURS, Checkpoint, Decal, Hazard, Key, Pickup, Sprite
from maze.level.level import Level
from maze.render.frame import Frame, Glow
from maze.render.gl import Context, Program, bind, release
from maze.render.labels import label_of, shade
from maze.render.world import glows, lamps

ICON_METRES = 0.55
GEM = (90, 215, 240)
PLAIN, LIT, UNLIT = (1.0, 1.0, 1.0), (0.25, 1.5, 0.55), (0.5, 0.5, 0.5)


class Sprites:
    def __init__(self, context: Context, level: Level) -> None:
        self._context = context
        self._items = {index: item for index, item in enumerate(level.items) if isinstance(item, Decal)}
        self._textures: dict[Sprite, moderngl.Texture] = {}
        self._by_patch = lamps.filed_by_patch(level, Decal)

    def draw(self, program: Program, patches: Iterable[lamps.Key], frame: Frame, origin: Floats) -> list[Glow]:
        """Returns the glows that go with them."""
        self._context.enable_only(moderngl.DEPTH_TEST)
        shine, eye, time, progress = [], frame.camera.eye, frame.snapshot.time, frame.snapshot.progress
        for index in sorted({index for patch in patches for index in self._by_patch.get(patch, ())} - progress.taken):
            item = self._items[index]
            program.set(label=shade(label_of(item)))
            world = item.placing(time)
            x, y, z = world[3, :3].tolist()
            world[3, :3] += (0, 0.012 + 0.002 * (index % 4) + 0.05 * item.moves, 0) - origin
            glow = PLAIN if not isinstance(item, Checkpoint) else LIT if index == progress.checkpoint else UNLIT
            self._draw(program, item.sprite, item.size, world, glow)
            if isinstance(item, Pickup):
                y += 0.95 + 0.06 * math.sin(2.2 * time + index)
                turn = math.atan2(eye[0] - x, eye[2] - z) + 0.5 * math.sin(1.4 * time + index)
                sin, cos = math.sin(turn), math.cos(turn)
                upright = np.array([(cos, 0, -sin, 0), (sin, 0, cos, 0), (0, -1, 0, 0), (*((x, y, z) - origin), 1)])
                self._draw(program, item.icon, ICON_METRES, upright, (1.2, 1.2, 1.2))
                red, green, blue = (
                    0.5 * (part / 255) ** 2 for part in (COLOURS[item.colour] if isinstance(item, Key) else GEM)
                )
                shine.append(glows.standing(glows.HALO, (x, y, z), item.size, item.size, (red, green, blue)))
            elif isinstance(item, Hazard) and item.name == "ember":
                shine.append(
                    glows.standing(glows.FLAME, (x, y + 0.5, z), 0.7 * item.size, 1.0, (3.2, 0.9, 0.15), index)
                )
        return shine

    def _draw(
        self, program: Program, sprite: Sprite, metres: float, world: Floats, glow: tuple[float, float, float]
    ) -> None:
        height, width = sprite.solid.shape
        if sprite not in self._textures:
            texture = self._textures[sprite] = self._context.texture((width, height), 4, sprite.pixels.tobytes())
            texture.repeat_x = texture.repeat_y = False  # and no mipmaps, in which a thin hazard would fade away
        bind(picture=self._textures[sprite])
        scale = metres / max(width, height)
        program.set(world=world * np.array([[width * scale], [1], [height * scale], [1]]), glow=glow)
        program.square()

    def release(self) -> None:
        release(*self._textures.values())
