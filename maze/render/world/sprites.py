"""Draws hazards and pickups: on the floor with the very pixels that collide, and pickups once more in the air."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import moderngl
import numpy as np

from maze.arrays import Floats
from maze.level.items import COLOURS, Item, Sprite
from maze.render.camera import Camera
from maze.render.gl import Context, Program, bind, release
from maze.render.moment import Moment
from maze.render.world import glows
from maze.render.world.glows import Glow
from maze.render.world.lamps import patch_at

ICON_METRES = 0.55
PLAIN, LIT, UNLIT = (1.0, 1.0, 1.0), (0.25, 1.5, 0.55), (0.5, 0.5, 0.5)


class Sprites:
    def __init__(self, context: Context, items: list[Item], constants: dict[str, Any]) -> None:
        self._context, self._items = context, items
        self._program = Program(context, "sprite.vert", "sprite.frag", **constants)
        self._array = context.vertex_array(self._program.gl, [])
        self._textures: dict[Sprite, moderngl.Texture] = {}
        self._by_patch: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, item in enumerate(items):
            x0, z0, x1, z1 = item.extent
            (left, top), (right, bottom) = patch_at(x0, z0), patch_at(x1, z1)
            for square in ((column, row) for column in range(left, right + 1) for row in range(top, bottom + 1)):
                self._by_patch[square] += [index] if item.sprite else []

    def draw(
        self,
        squares: Iterable[tuple[int, int]],
        camera: Camera,
        moment: Moment,
        origin: Floats,
        uniforms: dict[str, Any],
    ) -> list[Glow]:
        """Returns the glows that go with them."""
        self._context.enable_only(moderngl.DEPTH_TEST)
        self._program.set(**uniforms)
        shine = []
        for index in sorted({index for square in squares for index in self._by_patch.get(square, ())} - moment.taken):
            item = self._items[index]
            assert item.sprite is not None
            world = item.placing(moment.game_time)
            x, y, z = world[3, :3].tolist()
            world[3, :3] += (0, 0.012 + 0.002 * (index % 4) + 0.05 * item.moves, 0) - origin
            glow = PLAIN if item.kind != "checkpoint" else LIT if index == moment.checkpoint else UNLIT
            self._draw(item.sprite, item.size, world, glow)
            if item.icon:
                y += 0.95 + 0.06 * math.sin(2.2 * moment.time + index)
                turn = math.atan2(camera.eye[0] - x, camera.eye[2] - z) + 0.5 * math.sin(1.4 * moment.time + index)
                sin, cos = math.sin(turn), math.cos(turn)
                upright = np.array([(cos, 0, -sin, 0), (sin, 0, cos, 0), (0, -1, 0, 0), (*((x, y, z) - origin), 1)])
                self._draw(item.icon, ICON_METRES, upright, (1.2, 1.2, 1.2))
                red, green, blue = (0.5 * (part / 255) ** 2 for part in COLOURS.get(item.colour, (90, 215, 240)))
                shine.append(glows.standing(glows.HALO, (x, y, z), item.size, item.size, (red, green, blue)))
            elif item.written.get("hazard") == "ember":
                shine.append(
                    glows.standing(glows.FLAME, (x, y + 0.5, z), 0.7 * item.size, 1.0, (3.2, 0.9, 0.15), index)
                )
        return shine

    def _draw(self, sprite: Sprite, metres: float, world: Floats, glow: tuple[float, float, float]) -> None:
        height, width = sprite.solid.shape
        if sprite not in self._textures:
            texture = self._textures[sprite] = self._context.texture((width, height), 4, sprite.pixels.tobytes())
            texture.repeat_x = texture.repeat_y = False  # and no mipmaps, in which a thin hazard would fade away
        bind(picture=self._textures[sprite])
        scale = metres / max(width, height)
        self._program.set(world=world * np.array([[width * scale], [1], [height * scale], [1]]), glow=glow)
        self._array.render(moderngl.TRIANGLE_STRIP, vertices=4)

    def release(self) -> None:
        release(*self._textures.values(), self._array, self._program)
