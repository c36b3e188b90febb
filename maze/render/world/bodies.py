"""Triangles on the GPU, and the space that they are stored in."""

import math
from collections.abc import Callable

import moderngl
import numpy as np

from maze.arrays import Floats, Point
from maze.render.gl import Context, Program, release
from maze.render.world import materials
from maze.render.world.clipping import clipped
from maze.render.world.dressing import NORMAL, POSITION, UV
from maze.render.world.terrain import Terrain

VERTEX = "3f 3f 3f 3f 1f 3f", "in_position in_normal in_texel in_tint in_texel_metres in_field"


class Space:
    """The model space that vertices are stored in, and the world as the shaders see it: about the level's middle."""

    def __init__(self, terrain: Terrain) -> None:
        self.origin = terrain.level.bounds.mean(axis=0).round()
        self._linear = terrain.level.world[:3, :3]
        self._inverse = np.linalg.inv(self._linear)
        self.world = np.eye(4)
        self.world[:3, :3] = self._linear
        self.normal_matrix = self._inverse.T

    def vertices(self, corners: Floats, field: Floats) -> Floats:
        vertices = np.concatenate([corners, _texel_metres(corners), field], axis=-1)
        vertices[..., POSITION] = (corners[..., POSITION] - self.origin) @ self._inverse
        vertices[..., NORMAL] = corners[..., NORMAL] @ self._linear.T
        return vertices.astype("f4")


class Body:
    """Triangles on the GPU."""

    def __init__(self, context: Context, vertices: Floats, corners: Floats) -> None:
        self._middles = corners[:, :, POSITION].mean(axis=1).astype("f4")
        self._behind = np.abs(corners[:, 0, 4]).astype("f4") * 1e4  # floors and ceilings hide nothing
        self._buffers = (
            [context.buffer(vertices), context.buffer(reserve=12 * len(vertices), dynamic=True)]
            if len(vertices)
            else []
        )
        self._arrays: dict[Program, moderngl.VertexArray] = {}
        self._sorted_from: tuple[float, ...] = (math.inf,)

    def draw(self, program: Program, viewpoint: Point) -> None:
        """Near to far, so that the depth test spares the shader what is hidden."""
        if not self._buffers:
            return
        if viewpoint != self._sorted_from and (len(self._middles) < 4000 or self._sorted_from[0] == math.inf):
            offsets = self._middles - np.array(viewpoint, "f4")
            order = np.argsort(np.vecdot(offsets, offsets) + self._behind).astype("i4")
            self._buffers[1].write(order[:, None] * 3 + np.arange(3, dtype="i4"))
            self._sorted_from = viewpoint
        if program not in self._arrays:
            self._arrays[program] = program.array(self._buffers[0], *VERTEX, self._buffers[1])
        self._arrays[program].render()

    def release(self) -> None:
        release(*self._arrays.values(), *self._buffers)


class SinkingBody:
    """A door, or the part of one that lies in a patch. What sinks is cut off, or it would hang in the storey below."""

    def __init__(self, corners: Floats, floor: float, height: float, upload: Callable[[Floats], Body]) -> None:
        self._corners, self._floor, self._height, self._upload = corners, floor, height, upload
        self._body, self._drop = upload(corners), 0.0

    def draw(self, program: Program, viewpoint: Point, drop: float) -> None:
        if drop != self._drop:
            lowered = self._corners.copy()
            lowered[:, :, 1] -= self._height * drop**2
            self._body.release()
            self._body, self._drop = self._upload(clipped(lowered, 1, self._floor - 0.01, 1)), drop
        self._body.draw(program, viewpoint)

    def release(self) -> None:
        self._body.release()


def _texel_metres(corners: Floats) -> Floats:
    """At each corner, the size of a texel along whichever edge of the triangle squeezes the texture most."""
    edges = corners - corners[:, (1, 2, 0)]
    metres, texels = (np.linalg.norm(edges[..., part], axis=2, keepdims=True) for part in (POSITION, UV))
    return ((metres + 1e-6) / (materials.SIZE * texels + 1e-6)).min(axis=1, keepdims=True).repeat(3, axis=1)
