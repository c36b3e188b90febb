"""Adds the light of whatever glows, with one draw call for each shape, however many shots there are."""

from collections.abc import Sequence
from typing import Any

import moderngl
import numpy as np

from maze.arrays import Floats
from maze.render.gl import Context, Program
from maze.render.world import glows
from maze.render.world.scene import Shot

GL_CLIP_DISTANCES = range(0x3000, 0x3004)
# A glow's quad, and then the camera and the tile of its shot.
QUAD = "3f 3f 3f 3f 1f x4", "in_centre in_across in_up in_colour in_variant"
SHOT = "16f 3f 1f 4f", "in_view in_eye in_time in_tile"


class GlowPainter:
    """Each shape has a program of its own, compiled when first needed: software renderers run every branch."""

    def __init__(self, context: Context, constants: dict[str, Any], as_labels: bool = False) -> None:
        self._context, self._constants, self._as_labels = context, constants, as_labels
        self._painters: dict[str, tuple[Program, moderngl.Buffer, moderngl.VertexArray]] = {}

    def draw(self, target: moderngl.Framebuffer, shots: Sequence[Shot], tables: Sequence[Floats]) -> None:
        """`tables` has the glows of each shot. The shots must share a projection."""
        width = max(shot.viewport[0] + shot.viewport[2] for shot in shots)
        height = max(shot.viewport[1] + shot.viewport[3] for shot in shots)
        target.viewport = 0, 0, width, height
        cameras = np.frombuffer(b"".join(shot.uniforms["view"] for shot in shots), "f4").reshape(-1, 16)
        others = [(*shot.uniforms["eye"], shot.uniforms["time"], *shot.viewport) for shot in shots]
        per_shot = np.concatenate([cameras, others], axis=1, dtype="f4")
        rows = np.concatenate([np.concatenate(tables), per_shot.repeat([*map(len, tables)], axis=0)], axis=1)

        self._context.enable_only(moderngl.DEPTH_TEST | (0 if self._as_labels else moderngl.BLEND))
        self._context.blend_func = moderngl.ONE, moderngl.ONE
        for plane in GL_CLIP_DISTANCES:
            self._context.enable_direct(plane)
        rows = rows[_is_ahead(rows)]
        shapes = rows[:, glows.SHAPE]
        for shape in sorted(set(shapes.tolist())):
            program, buffer, array = self._painter(glows.SHAPES[int(shape)])
            quads = rows[shapes == shape]
            buffer.orphan(quads.nbytes)
            buffer.write(quads)
            program.set(projection=shots[0].uniforms["projection"], target_size=(width, height))
            array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(quads))
        for plane in GL_CLIP_DISTANCES:
            self._context.disable_direct(plane)

    def _painter(self, shape: str) -> tuple[Program, moderngl.Buffer, moderngl.VertexArray]:
        if shape not in self._painters:
            program = Program(
                self._context, "glow.vert", "glow.frag", SHAPE=shape, AS_LABEL=self._as_labels, **self._constants
            )
            buffer = self._context.buffer(reserve=256, dynamic=True)
            array = program.array(buffer, f"{QUAD[0]} {SHOT[0]}/i", f"{QUAD[1]} {SHOT[1]}")
            self._painters[shape] = program, buffer, array
        return self._painters[shape]

    def release(self) -> None:
        for parts in self._painters.values():
            for part in reversed(parts):
                part.release()


def _is_ahead(rows: Floats) -> np.ndarray:
    """False for those that lie wholly behind the eye, each kind of which might cost a draw call."""
    view = rows[:, glows.COLUMNS : glows.COLUMNS + 16]
    behind = np.vecdot(rows[:, :3], view[:, 2:12:4]) + view[:, 14]
    half_width, turning_half_width, half_height = rows[:, 3], rows[:, 4], rows[:, 7]
    return behind < 1.5 * (half_width + turning_half_width) + half_height * np.abs(view[:, 6])
