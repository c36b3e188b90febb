"""The level as it is drawn: squares of it, each built on the GPU when first needed and dropped when long unseen."""

import math
from typing import NamedTuple

import moderngl
import numpy as np
from cachetools import LRUCache

from maze.arrays import XZ, Floats, Point, apart_on_plan
from maze.layout.items import Door, Sign
from maze.level.plan import storey_of
from maze.meshing.curves import TEXTURE_METRES
from maze.meshing.geometry import flat
from maze.render.frame import Glow
from maze.render.gl import Context, Program, release
from maze.render.themes import Theme
from maze.render.world import atlas, materials, props
from maze.render.world.clipping import clipped
from maze.render.world.lamps import PATCH, Key, Lamp, Lamps, crossing, filed_by_patch, patch_at, seed_of
from maze.render.world.light_field import SLOTS, LightField, field_coordinates, slot_corner
from maze.render.world.terrain import LAYER, NORMAL, POSITION, TINT, UV, WIDTH, Terrain, lay_theme

OVERLAP = 0.002  # of neighbouring patches, so that no crack shows between them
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


class Patch(NamedTuple):
    slot: int
    body: Body
    doors: list[tuple[int, float, Body]]  # each one's number among the items, its height, and its part in this patch
    signs: list[tuple[Sign, Body]]
    lamps: list[Lamp | None]
    glows: list[Glow]

    def release(self) -> None:
        release(self.body, *(body for _, _, body in self.doors), *(body for _, body in self.signs))


class Patches:
    def __init__(self, context: Context, terrain: Terrain, theme: Theme, field: LightField) -> None:
        self.space = Space(terrain)
        self._context, self._terrain, self._theme, self._field = context, terrain, theme, field
        self._lamps = Lamps(terrain, theme)
        self._fixtures = filed_by_patch(terrain.level.items, Door | Sign)
        self._built: LRUCache[Key, Patch] = LRUCache(SLOTS)

    def __contains__(self, key: Key) -> bool:
        return key in self._built

    def __getitem__(self, key: Key) -> Patch:
        if key not in self._built:
            slot = len(self._built)
            if slot == SLOTS:
                _, oldest = self._built.popitem()
                oldest.release()
                slot = oldest.slot
            self._built[key] = self._build(key, slot)
        return self._built[key]

    def _build(self, key: Key, slot: int) -> Patch:
        corners = self._cut_out(key)
        lamps = self._lamps.around(key) if len(corners) else []
        solids, glows = self._furnish(key, lamps) if len(corners) else ([], [])
        if len(corners):
            self._field.bake(key, slot, self._terrain, lamps)

        def uploaded(corners: Floats) -> Body:
            field = field_coordinates(corners, slot_corner(key, self._terrain), slot)
            return Body(self._context, self.space.vertices(corners, field), corners)

        level, doors, signs = self._terrain.level, [], []
        for index in self._fixtures.get(key[:2], ()):
            item = level.items[index]
            if storey_of(level, item.position[1]) != key[2]:
                continue
            if isinstance(item, Door):
                height = level.headroom(item.position[1])
                doors.append((index, height, uploaded(_within(props.door(item, height), key))))
            elif isinstance(item, Sign) and len(part := _within(props.plaque(item), key)):
                signs.append((item, uploaded(part)))
        return Patch(slot, uploaded(np.concatenate([corners, *solids])), doors, signs, lamps, glows)

    def _cut_out(self, key: Key) -> Floats:
        terrain, level, storey = self._terrain, self._terrain.level, key[2]
        x, z = crossing(key[0] + 0.5, key[1] + 0.5)
        half = PATCH / 2 + OVERLAP
        corners = _within(terrain.triangles(x, z, half), key)
        if storey > 0:
            corners = clipped(corners, 1, level.storeys[storey] - 0.05 - OVERLAP, 1)
        if storey + 1 < len(level.storeys):
            corners = clipped(corners, 1, level.storeys[storey + 1] - 0.05, -1)
        elif self._theme.sky is None and len(corners):
            ceiling = np.ones((2, 3, WIDTH))
            middle = np.array([[x, z]])
            ceiling[:, :, POSITION] = flat(middle - half, middle + half, terrain.top)[:, ::-1]
            ceiling[:, :, NORMAL] = 0, -1, 0
            lay_theme(ceiling, ceiling[:, 0, NORMAL], level, layer=atlas.CEILING)
            corners = np.concatenate([corners, ceiling])
        if storey > 0:  # each storey's walls start their texture at its own floor
            metres = level.look.texture_metres.get("wall", TEXTURE_METRES)
            corners[corners[:, 0, LAYER] == atlas.WALL, :, UV] += 0, (level.storeys[storey] - level.storeys[0]) / metres
        corners[:, :, UV] -= np.floor(corners[:, :1, UV])  # small numbers keep their precision in float32
        if self._theme.variety:
            walls = corners[:, 0, LAYER] == atlas.WALL
            corners[walls, :, TINT] *= 1 + self._theme.variety * _district_tint(corners[walls])
        return corners

    def _furnish(self, key: Key, lamps: list[Lamp | None]) -> tuple[list[Floats], list[Glow]]:
        solids: list[Floats] = []
        glows: list[Glow] = []
        storeys = self._terrain.level.storeys
        ceiling = None if self._theme.sky or key[2] + 1 < len(storeys) else self._terrain.top
        for lamp in lamps:
            if lamp and lamp.fitted and patch_at(lamp.position[0], lamp.position[2]) == key[:2]:
                parts, shine = props.fitting(lamp, self._theme, ceiling)
                solids, glows = solids + parts, glows + shine
        x, z = crossing(key[0] + 0.5, key[1] + 0.5)
        places = self._lamps.places(x, z, 2.0, key[2])
        mount = self._lamps.mount(places, x, z, key[2], props.BANNER_HALF_WIDTH + 0.1) if len(places) else None
        if mount and all(apart_on_plan(mount.at, lamp.position) > 0.9 for lamp in lamps if lamp):
            solids.append(props.banner(mount, seed_of(key, 1), self._theme))
        return solids, glows

    def release(self) -> None:
        for patch in self._built.values():
            patch.release()
        self._built.clear()


def _within(corners: Floats, key: Key) -> Floats:
    half = PATCH / 2 + OVERLAP
    for axis, middle in zip((0, 2), crossing(key[0] + 0.5, key[1] + 0.5), strict=True):
        corners = clipped(clipped(corners, axis, middle - half, 1), axis, middle + half, -1)
    return corners


def _texel_metres(corners: Floats) -> Floats:
    """At each corner, the size of a texel along whichever edge of the triangle squeezes the texture most."""
    edges = corners - corners[:, (1, 2, 0)]
    metres, texels = (np.linalg.norm(edges[..., part], axis=2, keepdims=True) for part in (POSITION, UV))
    return ((metres + 1e-6) / (materials.SIZE * texels + 1e-6)).min(axis=1, keepdims=True).repeat(3, axis=1)


def _district_tint(corners: Floats) -> Floats:
    """A colour cast that drifts over tens of metres, so that one part of a maze can be told from another."""
    points = corners[:, :, XZ]
    return np.sin(points @ np.array([[0.11, -0.05, 0.07], [0.06, 0.04, -0.12]]) + (0, 2, 4)) * (1, 0.35, 1)
