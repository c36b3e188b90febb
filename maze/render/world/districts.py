"""Hands a level to maze.decor a district at a time, and each patch its share of what comes back."""

from types import UnionType
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cachedmethod

from maze.arrays import XZ, Floats, Point, unit
from maze.decor import atlas, paper
from maze.decor.arrival import LONGEST_STRING, arrival
from maze.decor.bays import LONGEST_SPAN, Bays
from maze.decor.clipping import clipped
from maze.decor.drawing import Drawing
from maze.decor.dressing import LAYER, TINT, WIDTH
from maze.decor.site import Site, cut_to, kind_of_district
from maze.decor.style import District
from maze.decor.styles import style_for
from maze.layout.items import Decal, Door, Item, Sign
from maze.layout.model import Model
from maze.level.plan import storey_of
from maze.meshing.geometry import lifted, sight
from maze.render.themes import Theme
from maze.render.world.chunk import extents_of, touching
from maze.render.world.lamps import PATCH, Key, Lamps, crossing
from maze.render.world.terrain import STEPS, Terrain

PATCHES = 2  # along a district's side
MOST_WALLS = 2500  # beyond this it is a sculpture, not a maze's walls
LOWEST_WALLS = 0.8
MOST_ARRIVALS = 8
NOTHING = np.empty((0, 3, WIDTH))


class Dressed(NamedTuple):
    solids: Floats = NOTHING
    cutouts: Floats = NOTHING


class Districts:
    def __init__(self, terrain: Terrain, theme: Theme, lamps: Lamps) -> None:
        self._terrain, self._lamps, level = terrain, lamps, terrain.level
        self._style, self._is_paper = style_for(level, theme.name), theme.name == "paper"
        backdrop = level.layout.backdrop
        self.drawing = Drawing(level, backdrop) if self._is_paper and backdrop and len(level.storeys) == 1 else None
        self._seed = level.graph.fingerprint()
        self._goals: dict[int, list[Point]] = {}
        for goal in level.shown_goals[:MOST_ARRIVALS] if self._style else ():
            self._goals.setdefault(int(storey_of(level, goal[1])), []).append(goal)
        self._dressed: LRUCache[Key, Dressed] = LRUCache(40)

    def share_of(self, patch: Key) -> Dressed:
        """Trim may overhang the edge of its district, so only the lines within the district cut it."""
        if self._style is None:
            return Dressed()
        parts = list(self.dressed(district_of(patch)))
        for axis, place in zip((0, 2), patch, strict=False):
            line = crossing(place // PATCHES * PATCHES + 1, 0)[0]
            parts = [clipped(corners, axis, line, 1 if place % PATCHES else -1) for corners in parts]
        return Dressed(*parts)

    def arrivals_near(self, patch: Key) -> list[Floats]:
        terrain, (x, z) = self._terrain, crossing(patch[0] + 0.5, patch[1] + 0.5)
        goals = [
            goal
            for goal in self._goals.get(patch[2], ())
            if max(abs(goal[0] - x), abs(goal[2] - z)) < PATCH / 2 + LONGEST_STRING
        ]
        return [
            arrival(
                goal,
                terrain.full_walls(goal[0], goal[2], LONGEST_STRING, patch[2]),
                terrain.ceilings[patch[2]] - goal[1],
            )
            for goal in goals
        ]

    def repaint(self, corners: Floats, patch: Key) -> None:
        """Gives the walls among these triangles their district's colour and material."""
        walls = (corners[:, 0, LAYER] == atlas.WALL) & (corners[:, 0, TINT] == 1).all(axis=1)
        if self._style:
            district = self._look_of(district_of(patch))
            corners[walls, :, TINT], corners[walls, :, LAYER] = district.wall_tint, district.wall_layer
        if self._is_paper and ("wall", "colour") not in self._terrain.level.look.textures:
            corners[walls, :, TINT] = paper.shading(self._ink(corners[walls], district_of(patch)))

    def _ink(self, corners: Floats, key: Key) -> Floats:
        """A drawing's is taken at the middle of each triangle's extent, which both halves of a rectangle share."""
        if not self.drawing:
            return np.array(self._look_of(key).wall_tint if self._style else paper.INKS[0])
        middles = (corners[:, :, XZ].min(axis=1) + corners[:, :, XZ].max(axis=1)) / 2
        return self.drawing.ink_at(middles)[:, None]

    def _look_of(self, key: Key) -> District:
        assert self._style is not None
        return self._style.districts[kind_of_district(*key, self._seed) % len(self._style.districts)]

    @cachedmethod(lambda self: self._dressed)
    def dressed(self, key: Key) -> Dressed:
        if self._style is None or (site := self._site(key)) is None:
            return Dressed()
        dressed = Dressed(
            *(np.concatenate([NOTHING, *parts]) for parts in self._style.dress(Bays(site), self._look_of(key)))
        )
        for corners in dressed:
            corners[:, :, 1] += self._terrain.level.storeys[key[2]]
        if self._is_paper:
            dressed.solids[:, :, TINT] = paper.outlining(self._ink(dressed.solids, key))
        return dressed

    def _site(self, key: Key) -> Site | None:
        terrain, (column, row, storey) = self._terrain, key
        floor, ceiling = terrain.level.storeys[storey], terrain.roof_over(storey)
        square = np.array([crossing(PATCHES * (column + step), PATCHES * (row + step)) for step in (0, 1)])
        x, z = square.mean(axis=0).tolist()
        surroundings = self._walls(x, z, storey)
        walls, height = cut_to(surroundings, square), terrain.ceilings[storey] - floor
        walls = walls[np.abs(walls[:, 0] - walls[:, 1]).max(axis=1) > 0.002]
        if not 0 < len(walls) < MOST_WALLS or height < LOWEST_WALLS:
            return None
        patches = [(PATCHES * column + right, PATCHES * row + down, storey) for right in (0, 1) for down in (0, 1)]
        lamps = [lamp.position[XZ] for patch in patches for lamp in self._lamps.around(patch) if lamp and lamp.mount]
        return Site(
            walls=walls,
            surroundings=surroundings,
            square=square,
            height=height,
            ceiling=None if ceiling is None else ceiling - floor,
            is_open=ceiling is None and storey + 1 == len(terrain.level.storeys),
            reserved=self._reserved(x, z, storey),
            marked=self._marked(storey),
            lamps=np.reshape(lamps, (-1, 2)),
            seed=(self._seed, column % 2**16, row % 2**16, storey),
            kind=kind_of_district(*key, self._seed),
        )

    def _walls(self, x: float, z: float, storey: int) -> Floats:
        reach = PATCHES * PATCH / 2 + LONGEST_SPAN
        walls = self._terrain.full_walls(x, z, reach, storey)[:, ::-1]
        walls = walls[touching(extents_of(walls), x, z, reach)]
        return self._walked_sides(walls, x, z, storey) if isinstance(self._terrain.level.layout, Model) else walls

    def _walked_sides(self, walls: Floats, x: float, z: float, storey: int) -> Floats:
        """A model's faces may point either way. A front has room before it, and floor there that can be walked on."""
        from scipy.spatial import KDTree  # which surveying the model has loaded already

        level = self._terrain.level
        if len(walls) > MOST_WALLS:
            return walls[:0]
        near = level.graph.within((x, 0, z), 2 * PATCH)
        near = near[level.graph.regions[near] == level.graph.regions[level.ends.start]]
        both = np.concatenate([walls, walls[:, ::-1]])
        middles, fronts = both.mean(axis=1), unit(both[:, 1] - both[:, 0])[:, ::-1] * (-1, 1)
        apart, _ = KDTree(level.graph.positions[near]).query(lifted(middles + 0.6 * fronts, level.storeys[storey]))
        return both[(apart < 0.45) & (sight(walls, middles + 0.01 * fronts, fronts) > 0.6)]

    def _reserved(self, x: float, z: float, storey: int) -> Floats:
        marks = self._terrain.landmarks(x, z, PATCH + LONGEST_SPAN, storey)
        discs = [(*mark.at[::2], 1.42 * mark.half + (STEPS if mark.kind == "bridge" else 0.2)) for mark in marks]
        return np.concatenate([np.reshape(discs, (-1, 3)), self._discs(Sign | Door, storey)])

    def _marked(self, storey: int) -> Floats:
        level = self._terrain.level
        places = level.own_start or level.start, *level.shown_goals
        ends = [(*end[::2], 1.0) for end in places if storey_of(level, end[1]) == storey]
        return np.concatenate([np.reshape(ends, (-1, 3)), self._discs(Decal, storey)])

    def _discs(self, kind: type[Item] | UnionType, storey: int) -> Floats:
        level = self._terrain.level
        items = [
            item for item in level.items if isinstance(item, kind) and storey_of(level, item.position[1]) == storey
        ]
        return np.reshape([(*item.position[::2], item.size / 2 + 0.05) for item in items], (-1, 3))


def district_of(patch: Key) -> Key:
    return patch[0] // PATCHES, patch[1] // PATCHES, patch[2]
