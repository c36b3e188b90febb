"""A level's chunks as the renderer needs them: in the world, with textures laid on and their walls picked out."""

from functools import cached_property, lru_cache

import numpy as np
from cachetools import LRUCache, cachedmethod

from maze.arrays import XZ, Floats, area_vectors, expand, transform, unit
from maze.level.level import Level
from maze.meshing.curves import TEXTURE_METRES
from maze.meshing.geometry import Surface, section
from maze.render.world import atlas

# The values at each corner of a triangle.
POSITION, NORMAL, UV, LAYER, TINT = slice(0, 3), slice(3, 6), slice(6, 8), 8, slice(9, 12)
WIDTH = 12
CUT_HEIGHT = 1.5  # above a storey's floor: walls here cast the lamps' shadows
OCCLUDER_METRES = 2.5
# For surfaces that say what they are. Masonry takes the floor's stone, since a garden's walls are hedges.
LAYERS = dict.fromkeys(("wall", "top"), atlas.WALL) | dict.fromkeys(("floor", "step", "parapet"), atlas.FLOOR)
ARROW_BRIGHTNESS = 3.0


class Terrain:
    def __init__(self, level: Level, roofed: bool) -> None:
        self.level = level
        top = float(level.bounds[1, 1])
        if roofed:
            top = max(top, self._highest_floor() + 2.4)
        self.top = top  # nothing is drawn above this, so a wall that reaches it hides all that is behind
        self._occluders: LRUCache[tuple[int, int, float], np.ndarray] = LRUCache(40)
        self.chunk = lru_cache(maxsize=120)(lambda index: Chunk(level, index, top, roofed))

    def _highest_floor(self) -> float:
        level, graph = self.level, self.level.graph
        if level.is_grid:
            return 0.0
        return float(graph.positions[graph.regions == graph.regions[level.ends.start], 1].max())

    def chunks(self, x: float, z: float, reach: float) -> list["Chunk"]:
        return [self.chunk(index) for index in self.level.chunks_near((x, 0, z), reach).tolist()]

    def triangles(self, x: float, z: float, reach: float) -> Floats:
        """The corners of those that touch a square about a point."""
        found = [chunk.corners[_touching(chunk.extents, x, z, reach)] for chunk in self.chunks(x, z, reach)]
        return np.concatenate([np.empty((0, 3, WIDTH)), *found])

    def walls(self, x: float, z: float, reach: float, storey: int) -> Floats:
        """The (x, z) segments of a storey's walls that touch a square about a point."""
        cuts = [chunk.cut(self.level.storeys[storey] + CUT_HEIGHT) for chunk in self.chunks(x, z, reach)]
        return np.concatenate(
            [np.empty((0, 2, 2)), *(walls[_touching(extents, x, z, reach)] for walls, extents in cuts)]
        )

    def occluders(self, x: float, z: float, reach: float) -> np.ndarray:
        """Two rows of ends, as x + iz: at least all those within reach of a point."""
        return self._occluders_about(4 * round(x / 4), 4 * round(z / 4), reach)

    @cachedmethod(lambda self: self._occluders)
    def _occluders_about(self, x: int, z: int, reach: float) -> np.ndarray:
        ends = np.concatenate([np.empty((0, 2, 2)), *(chunk.occluders for chunk in self.chunks(x, z, reach + 2))]) @ (
            1,
            1j,
        )
        return ends[np.abs(ends[:, 0] - complex(x, z)) <= reach + 3].T.copy()


def _extents(points: Floats) -> Floats:
    return np.concatenate([points.min(axis=1).T, -points.max(axis=1).T])


def _touching(extents: Floats, x: float, z: float, reach: float) -> np.ndarray:
    return np.logical_and.reduce(extents <= np.array([[x + reach], [z + reach], [reach - x], [reach - z]]))


class Chunk:
    def __init__(self, level: Level, index: int, top: float, roofed: bool) -> None:
        self._level, self._top, self._roofed = level, top, roofed
        self._surfaces = [surface for surface in level.geometry.chunk(index) if surface.visible]
        self._placed = [transform(surface.triangles, level.world) for surface in self._surfaces]
        self._triangles = np.concatenate([np.empty((0, 3, 3)), *self._placed])
        self._cuts: dict[float, tuple[Floats, Floats]] = {}

    @cached_property
    def corners(self) -> Floats:
        parts = [self._dressed(surface, placed) for surface, placed in zip(self._surfaces, self._placed, strict=True)]
        return np.concatenate([np.empty((0, 3, WIDTH)), *parts])

    def _dressed(self, surface: Surface, placed: Floats) -> Floats:
        corners = dressed(surface, placed, self._level)
        if surface.material == "arrow":
            corners[:, :, TINT] *= ARROW_BRIGHTNESS
        elif surface.material == "ceiling" and self._roofed:  # a theme with a sky keeps its clouds in that layer
            lay_theme(corners, corners[:, 0, NORMAL], self._level, layer=atlas.CEILING)
        return corners

    @cached_property
    def extents(self) -> Floats:
        return _extents(self.corners[:, :, XZ])

    def cut(self, height: float) -> tuple[Floats, Floats]:
        if height not in self._cuts:
            walls, partial = self._full_walls(self._level.storeys[0], min(height + 0.01, self._top))
            walls = np.concatenate([walls, section(partial, height)]) if height < self._top else walls[:0]
            walls = walls[np.abs(walls[:, 0] - walls[:, 1]).max(axis=1) > 1e-5]
            self._cuts[height] = walls, _extents(walls)
        return self._cuts[height]

    @cached_property
    def occluders(self) -> Floats:
        """Walls that run from the floor to the top of the level, in pieces short enough to count as near or far."""
        walls, _ = self._full_walls(self._level.storeys[0], self._top)
        spans = walls[:, 1] - walls[:, 0]
        counts = np.ceil(np.hypot(*spans.T) / OCCLUDER_METRES).astype(int)
        owners, places = expand(counts)
        shares = (places[:, None] + (0, 1)) / counts[owners, None]
        return walls[owners, :1] + spans[owners, None] * shares[..., None]

    def _full_walls(self, bottom: float, top: float) -> tuple[Floats, Floats]:
        """The segments under pairs of triangles that fill a rectangle over these heights, and the other triangles."""
        triangles = self._triangles
        low, high = triangles[:, :, 1] <= bottom + 0.02, triangles[:, :, 1] >= top - 1e-4
        lows = low.sum(axis=1)
        faces = np.flatnonzero((low | high).all(axis=1) & (lows % 3 > 0))
        # In an upright half of a rectangle, the lone corner stands over or under one of the other two.
        lone = np.argmax(low[faces] == (lows[faces, None] == 1), axis=1)
        plan = triangles[faces[:, None], (lone[:, None] + np.arange(3)) % 3][:, :, XZ]
        keys = np.rint((plan - self._level.bounds[0, XZ]) * 2000).astype(np.int64) @ (1, 1 << 32)
        halves: dict[tuple[int, int], list[int]] = {}
        for index, ((lone_key, a, b), count) in enumerate(zip(keys.tolist(), lows[faces].tolist(), strict=True)):
            if lone_key in (a, b):
                halves.setdefault((a, b) if a < b else (b, a), [-1, -1])[count - 1] = index
        pairs = np.array([pair for pair in halves.values() if min(pair) >= 0], int).reshape(-1, 2)
        return plan[pairs[:, 0], 1:], np.delete(triangles, faces[pairs.ravel()], axis=0)


def dressed(surface: Surface, triangles: Floats, level: Level, backs: bool = True) -> Floats:
    corners = np.ones((len(triangles), 3, WIDTH))
    corners[:, :, POSITION] = triangles
    faces = unit(area_vectors(triangles))
    corners[:, :, NORMAL] = faces[:, None]
    if surface.normals is not None:
        corners[:, :, NORMAL] = unit(surface.normals @ np.linalg.inv(level.world[:3, :3]).T)
    if surface.colours is not None:
        corners[:, :, TINT] = (surface.colours / 255) ** 2
    sides = [(corners, faces, surface.along, surface.uvs)]
    if surface.two_sided and backs:
        back = corners[:, ::-1].copy()
        back[:, :, NORMAL] *= -1
        along, uvs = (None if values is None else values[:, ::-1] for values in (surface.along, surface.uvs))
        sides.append((back, -faces, along, uvs))

    for side, normals, along, uvs in sides:
        if surface.texture is not None and uvs is not None:
            _own_texture(side, uvs, surface, level)
        elif surface.material and surface.colours is not None:
            _plain(side)
        else:
            lay_theme(side, normals, level, along, LAYERS.get(surface.material or ""))
            if surface.colours is not None:  # the theme lends its relief, and the model's colour replaces its own
                side[:, :, LAYER] += atlas.GREY
    return np.concatenate([side for side, *_ in sides])


def _plain(corners: Floats) -> None:
    """Without a texture, so that the tint alone shows."""
    corners[:, :, UV], corners[:, :, LAYER] = atlas.cell_uvs(atlas.PLAIN, np.full(2, 0.5)), atlas.PROPS


def _own_texture(corners: Floats, uvs: Floats, surface: Surface, level: Level) -> None:
    assert surface.texture is not None
    number = next(index for index, texture in enumerate(level.geometry.textures) if texture is surface.texture)
    if number < atlas.MOST_OWN:
        corners[:, :, UV], corners[:, :, LAYER] = uvs * (1, -1), atlas.FIRST_OWN + number
    else:
        _plain(corners)
        corners[:, :, TINT] *= (surface.texture[::16, ::16].mean(axis=(0, 1)) / 255) ** 2


def lay_theme(
    corners: Floats, normals: Floats, level: Level, along: Floats | None = None, layer: int | None = None
) -> None:
    """Lay textures in each face's own plane, in metres, so that nothing stretches whatever the slope or the scale."""
    x, y, z = normals.T
    upright = (np.abs(y) < 0.9)[:, None]
    tangents = unit(np.where(upright, np.stack([z, 0 * y, -x], axis=1), (1, 0, 0) - normals * x[:, None]))
    points = corners[:, :, POSITION] - (0, level.storeys[0], 0)
    u, v = np.vecdot(points, tangents[:, None]), np.vecdot(points, np.cross(normals, tangents)[:, None])
    if along is not None:
        same_way = np.sign(np.vecdot(u - u[:, :1], along - along[:, :1]))[:, None]
        u = np.where(np.isnan(along), u, along * same_way)
    layers = np.where(np.abs(y) > 0.6, atlas.FLOOR, atlas.WALL) if layer is None else np.full(len(y), layer)
    metres = np.array([level.look.texture_metres.get(part, TEXTURE_METRES) for part in atlas.PARTS])[layers, None]
    corners[:, :, 6], corners[:, :, 7], corners[:, :, LAYER] = u / metres, -v / metres, layers[:, None]
