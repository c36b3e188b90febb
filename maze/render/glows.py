"""Things that shine, as quads whose light is added to the picture."""

from collections.abc import Sequence

import moderngl
import numpy as np

from maze.arrays import Point
from maze.level.level import Level
from maze.render import atlas
from maze.render.gl import Context, Program
from maze.render.themes import Colour

HALO, FLAME, PANEL, RING, BEAM, SIGN = range(6)
START_COLOUR, GOAL_COLOUR = (0.1, 1.3, 0.45), (2.6, 1.6, 0.25)
Glow = tuple[float, ...]


def standing(shape: int, centre: Point, width: float, height: float, colour: Colour, variant: float = 0) -> Glow:
    """Upright, and turning to face the eye."""
    return (*centre, 0, width / 2, 0, 0, height / 2, 0, *colour, shape, variant)


def lying(shape: int, centre: Point, width: float, colour: Colour) -> Glow:
    return (*centre, width / 2, 0, 0, 0, 0, width / 2, *colour, shape, 0)


def at_ends(level: Level, open_sky: bool) -> list[tuple[Point, list[Glow]]]:
    """A green ring and sign for the start; for each goal a golden ring, sign and beam."""
    x, y, z = level.start
    ring = lying(RING, (x, y + 0.02, z), 1.5, START_COLOUR)
    ends = [(level.start, [ring, standing(SIGN, (x, y + 0.55, z), 0.9, 0.37, START_COLOUR, atlas.START_SIGN)])]
    beam = 14.0 if open_sky else 4.5
    for x, y, z in level.goals:
        glows = [
            lying(RING, (x, y + 0.02, z), 1.7, GOAL_COLOUR),
            standing(BEAM, (x, y + beam / 2, z), 1.5, beam, (1.1, 0.62, 0.1)),
            standing(SIGN, (x, y + 2.0, z), 1.1, 0.45, (3.0, 2.7, 1.8), atlas.EXIT_SIGN),
        ]
        ends.append(((x, y, z), glows))
    return ends


class GlowPainter:
    def __init__(self, context: Context, low: bool) -> None:
        self.program = Program(context, "glow.vert", "glow.frag", LOW=low)
        self.program.set(props_layer=atlas.PROPS)
        self._context = context
        self._buffer = context.buffer(reserve=56, dynamic=True)
        self._array = self.program.array(
            self._buffer, "3f 3f 3f 3f 2f/i", "in_centre in_across in_up in_colour in_shape"
        )
        self._shown: Sequence[Glow] = ()

    def draw(self, glows: Sequence[Glow], origin: np.ndarray) -> None:
        if not glows:
            return
        if glows != self._shown:
            values = np.array(glows)
            values[:, :3] -= origin
            self._buffer.orphan(values.size * 4)
            self._buffer.write(values.astype("f4"))
            self._shown = glows
        self._context.blend_func = moderngl.ONE, moderngl.ONE
        self._array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(glows))

    def forget(self) -> None:
        self._shown = ()

    def release(self) -> None:
        for part in (self._array, self._buffer, self.program):
            part.release()
