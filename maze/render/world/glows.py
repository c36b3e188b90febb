"""Things that shine, as quads whose light is added to the picture."""

from collections.abc import Sequence
from typing import Any

import moderngl
import numpy as np

from maze.arrays import Floats, Point
from maze.decor import atlas
from maze.level.level import Level
from maze.level.plan import storey_of
from maze.render.frame import Glow
from maze.render.gl import Context, Program
from maze.render.themes import Colour

HALO, FLAME, PANEL, RING, BEAM, SIGN = "halo", "flame", "panel", "ring", "beam", "lettering"
START_COLOUR, GOAL_COLOUR = (0.1, 1.3, 0.45), (2.6, 1.6, 0.25)


def standing(shape: str, centre: Point, width: float, height: float, colour: Colour, variant: float = 0) -> Glow:
    """Upright, and turning to face the eye."""
    return shape, (*centre, 0, width / 2, 0, 0, height / 2, 0, *colour, variant)


def lying(shape: str, centre: Point, width: float, colour: Colour) -> Glow:
    return shape, (*centre, width / 2, 0, 0, 0, 0, width / 2, *colour, 0)


def at_ends(level: Level, ceilings: Sequence[float], open_sky: bool) -> list[tuple[Point, list[Glow]]]:
    """A green ring and sign for the start; for each goal a golden ring, sign and beam."""
    if not level.rules.goal_visible:  # a marked start would be a landmark to find the goal by
        return []
    x, y, z = level.start
    ring = lying(RING, (x, y + 0.02, z), 1.5, START_COLOUR)
    ends = [(level.start, [ring, standing(SIGN, (x, y + 0.55, z), 0.9, 0.37, START_COLOUR, atlas.START_SIGN)])]
    for x, y, z in level.goals:
        storey, beam = int(storey_of(level, y)), 14.0 if open_sky else 4.5
        if storey + 1 < len(level.storeys):  # or it would stand in the storey above as well
            beam = ceilings[storey] - y
        glows = [
            lying(RING, (x, y + 0.02, z), 1.7, GOAL_COLOUR),
            standing(BEAM, (x, y + beam / 2, z), 1.5, beam, (1.1, 0.62, 0.1)),
            standing(SIGN, (x, y + 2.0, z), 1.1, 0.45, (3.0, 2.7, 1.8), atlas.EXIT_SIGN),
        ]
        ends.append(((x, y, z), glows))
    return ends


def in_front(glows: list[Glow], eye: Point, backward: list[float]) -> list[Glow]:
    """Without those that lie wholly behind the eye, each kind of which would cost a draw call."""

    def is_ahead(quad: tuple[float, ...]) -> bool:
        x, y, z, half_width, turning_half_width, _, _, half_height, *_ = quad
        behind = (x - eye[0]) * backward[0] + (y - eye[1]) * backward[1] + (z - eye[2]) * backward[2]
        return behind < 1.5 * (half_width + turning_half_width) + half_height * abs(backward[1])

    return [glow for glow in glows if is_ahead(glow[1])]


class GlowPainter:
    """Each shape has a program of its own, compiled when first needed: software renderers run every branch."""

    def __init__(self, context: Context, constants: dict[str, Any]) -> None:
        self._context, self._constants = context, constants
        self._uploaded: dict[str, object] = {}
        self._painters: dict[str, tuple[Program, moderngl.Buffer, moderngl.VertexArray]] = {}

    def draw(self, glows: Sequence[Glow], world_origin: Floats, uniforms: dict[str, Any]) -> None:
        origin = tuple(world_origin.tolist())
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        self._context.blend_func = moderngl.ONE, moderngl.ONE
        by_shape: dict[str, list[tuple[float, ...]]] = {}
        for shape, values in glows:
            by_shape.setdefault(shape, []).append(values)
        for shape in sorted(by_shape):
            program, buffer, array = self._painter(shape)
            if self._uploaded.get(shape) != (by_shape[shape], origin):
                quads = np.array(by_shape[shape])
                quads[:, :3] -= origin
                buffer.orphan(quads.size * 4)
                buffer.write(quads.astype("f4"))
                self._uploaded[shape] = (by_shape[shape], origin)
            program.set(**uniforms)
            array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(by_shape[shape]))

    def _painter(self, shape: str) -> tuple[Program, moderngl.Buffer, moderngl.VertexArray]:
        if shape not in self._painters:
            program = Program(self._context, "glow.vert", "glow.frag", SHAPE=shape, **self._constants)
            buffer = self._context.buffer(reserve=52, dynamic=True)
            array = program.array(buffer, "3f 3f 3f 3f 1f/i", "in_centre in_across in_up in_colour in_variant")
            self._painters[shape] = program, buffer, array
        return self._painters[shape]

    def release(self) -> None:
        for parts in self._painters.values():
            for part in reversed(parts):
                part.release()
