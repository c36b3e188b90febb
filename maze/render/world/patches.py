"""The level as it is drawn: squares of it, each built on the GPU when first needed and dropped when long unseen."""

from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from maze.arrays import XZ, Floats, apart_on_plan
from maze.decor import atlas
from maze.decor.clipping import clipped
from maze.decor.dressing import LAYER, NORMAL, POSITION, TINT, UV, WIDTH, lay_theme
from maze.layout.items import Door, Sign
from maze.meshing.curves import TEXTURE_METRES
from maze.meshing.geometry import flat
from maze.render.frame import Glow
from maze.render.gl import Context, release
from maze.render.themes import Theme
from maze.render.world import props
from maze.render.world.bodies import Body, SinkingBody, Space
from maze.render.world.lamps import PATCH, Key, Lamp, Lamps, crossing, filed_by_patch, patch_at, seed_of
from maze.render.world.light_field import LightField, slot_corner
from maze.render.world.terrain import Terrain

OVERLAP = 0.002  # of neighbouring patches, so that no crack shows between them


class Patch(NamedTuple):
    slot: int
    body: Body
    doors: list[tuple[int, SinkingBody]]  # with each one's number among the items
    signs: list[tuple[Sign, Body]]
    lamps: list[Lamp | None]
    glows: list[Glow]

    def release(self) -> None:
        release(self.body, *(body for _, body in self.doors), *(body for _, body in self.signs))


class Patches:
    def __init__(self, context: Context, terrain: Terrain, theme: Theme, field: LightField) -> None:
        self.space = Space(terrain)
        self._context, self._terrain, self._theme, self._field = context, terrain, theme, field
        self._lamps = Lamps(terrain, theme)
        self._fixtures = filed_by_patch(terrain.level, Door | Sign)
        self._built: LRUCache[Key, Patch] = LRUCache(field.slots)

    def __contains__(self, key: Key) -> bool:
        return key in self._built

    def __getitem__(self, key: Key) -> Patch:
        if key not in self._built:
            slot = len(self._built)
            if slot == self._field.slots:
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
            field = self._field.coordinates(corners, slot_corner(key, self._terrain), slot)
            return Body(self._context, self.space.vertices(corners, field), corners)

        level, doors, signs = self._terrain.level, [], []
        for index in self._fixtures.get(key, ()):
            item = level.items[index]
            if isinstance(item, Door):
                height = level.headroom(item.position[1])
                part = _within(props.door(item, height), key)
                doors.append((index, SinkingBody(part, item.position[1], height, uploaded)))
            elif isinstance(item, Sign) and len(part := _within(props.plaque(item), key)):
                signs.append((item, uploaded(part)))
        return Patch(slot, uploaded(np.concatenate([corners, *solids])), doors, signs, lamps, glows)

    def _cut_out(self, key: Key) -> Floats:
        terrain, level, storey = self._terrain, self._terrain.level, key[2]
        x, z = crossing(key[0] + 0.5, key[1] + 0.5)
        half = PATCH / 2 + OVERLAP
        corners = _within(terrain.storey_triangles(x, z, half, storey), key)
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
        walls, metres = corners[:, 0, LAYER] == atlas.WALL, level.look.texture_metres.get("wall", TEXTURE_METRES)
        if storey > 0:  # each storey's walls start their texture at its own floor
            corners[walls, :, UV] += 0, (level.storeys[storey] - level.storeys[0]) / metres
        if level.is_layered:  # and beside a bridge they are stretched a little, or it would start again at eye level
            corners[walls, :, UV] *= 1, min(1, TEXTURE_METRES / (terrain.ceilings[storey] - level.storeys[storey]))
        corners[:, :, UV] -= np.floor(corners[:, :1, UV])  # small numbers keep their precision in float32
        if self._theme.variety:
            corners[walls, :, TINT] *= 1 + self._theme.variety * _district_tint(corners[walls])
        return corners

    def _furnish(self, key: Key, lamps: list[Lamp | None]) -> tuple[list[Floats], list[Glow]]:
        solids: list[Floats] = []
        glows: list[Glow] = []
        ceiling = self._ceiling(key[2])
        for lamp in [*lamps, *(lamp.twin for lamp in lamps if lamp)]:
            if lamp and lamp.fitted and patch_at(lamp.position[0], lamp.position[2]) == key[:2]:
                parts, shine = props.fitting(lamp, self._theme, ceiling)
                solids, glows = solids + parts, glows + shine
        x, z = crossing(key[0] + 0.5, key[1] + 0.5)
        mount = self._lamps.mounts.near(x, z, 2.0, key[2], props.BANNER_HALF_WIDTH + 0.1)
        if mount and all(apart_on_plan(mount.at, lamp.position) > 0.9 for lamp in lamps if lamp):
            solids.append(props.banner(mount, seed_of(key, 1), self._theme))
        return solids, glows

    def _ceiling(self, storey: int) -> float | None:
        """Its height, if there is sure to be one. A model may have none between its storeys."""
        terrain = self._terrain
        if storey + 1 < len(terrain.level.storeys):
            return terrain.ceilings[storey] if terrain.level.is_layered else None
        return None if self._theme.sky else terrain.top

    def release(self) -> None:
        for patch in self._built.values():
            patch.release()
        self._built.clear()


def _within(corners: Floats, key: Key) -> Floats:
    half = PATCH / 2 + OVERLAP
    for axis, middle in zip((0, 2), crossing(key[0] + 0.5, key[1] + 0.5), strict=True):
        corners = clipped(clipped(corners, axis, middle - half, 1), axis, middle + half, -1)
    return corners


def _district_tint(corners: Floats) -> Floats:
    """A colour cast that drifts over tens of metres, so that one part of a maze can be told from another."""
    points = corners[:, :, XZ]
    return np.sin(points @ np.array([[0.11, -0.05, 0.07], [0.06, 0.04, -0.12]]) + (0, 2, 4)) * (1, 0.35, 1)
