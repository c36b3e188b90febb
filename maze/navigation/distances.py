"""How far it is on foot from anywhere to the nearest goal."""

import math
from functools import lru_cache

import numpy as np
from scipy.sparse import csgraph

from maze.arrays import Floats, Ints, Point, length_of, points_along, unit
from maze.meshing.stairs import way_up
from maze.navigation.graph import WalkGraph
from maze.navigation.layered import DIRECTIONS, NO_SIDE, LayeredGraph

SPACING = 0.05  # of the points along a link with which a position is compared


class GoalDistances:
    """In metres, as if every door were open. Infinite where there is no way."""

    def __init__(self, graph: WalkGraph, goals: list[int]) -> None:
        links = graph.links
        if graph.weighted:  # true lengths, without the extra cost of keeping off the walls
            links = links.tocoo(copy=True)
            links.data = np.linalg.norm(graph.positions[links.row] - graph.positions[links.col], axis=1)
            links = links.T.tocsr()
        self._graph = graph
        self._metres = csgraph.dijkstra(links, indices=goals, min_only=True) * (1 if graph.weighted else graph.pitch)
        self._ways = [((math.inf, 0.0, 0.0), 0.0)]

    def at(self, position: Point) -> float:
        """By the best of the nearest place and its neighbours, so that it changes smoothly from cell to cell."""
        graph, (x, y, z) = self._graph, self._ways[0][0]
        if max(abs(position[0] - x), abs(position[2] - z), abs(position[1] - y)) > graph.pitch / 2:
            place = graph.nearest(position)
            beside = graph.beside(place).tolist()
            self._ways = [
                (tuple(graph.positions[other].tolist()), float(self._metres[other])) for other in (place, *beside)
            ]
        return min(math.dist(position, at) + onward for at, onward in self._ways)


class LayeredDistances:
    """The same, measured along the line that is walked from room to room, so that climbing stairs is progress."""

    def __init__(self, graph: LayeredGraph, goals: list[int]) -> None:
        links = graph.links.tocoo(copy=True)
        links.data = _lengths(graph, links.row, links.col)
        self._graph, self._lengths = graph, links.tocsr()
        self._metres = csgraph.dijkstra(self._lengths, indices=goals, min_only=True)
        self._ways_from = lru_cache(maxsize=8)(self._ways)

    def at(self, position: Point) -> float:
        points, onward = self._ways_from(self._graph.nearest(position))
        apart = np.linalg.norm(points - position, axis=1)
        # Only the nearest points count, since a railing may stand between the position and any other.
        return float((apart + onward)[apart <= apart.min() + SPACING].min())

    def _ways(self, place: int) -> tuple[Floats, Floats]:
        """Points along each link from a place, and the metres from each to a goal."""
        graph, own = self._graph, self._metres[place]
        points, onward = [graph.positions[[place]]], [np.array([own])]
        for other in graph.beside(place).tolist():
            line = graph.line(np.array([place, other]), np.zeros(2, bool))
            whole = length_of(line)
            shares = np.linspace(0, 1, round(whole / SPACING))
            points.append(points_along(line, shares * whole))
            length = self._lengths[place, other]
            onward.append(np.minimum(own + shares * length, self._metres[other] + (1 - shares) * length))
        return np.concatenate(points), np.concatenate(onward)


def _lengths(graph: LayeredGraph, starts: Ints, ends: Ints) -> Floats:
    """Near enough, and without laying out each line: round any staircase at either end, or up one."""
    rooms, ring = graph.rooms, graph.measures.ring
    spans = rooms.middles[ends] - rooms.middles[starts]
    lengths = np.linalg.norm(spans, axis=1)
    for places, outward in ((starts, unit(spans)), (ends, -unit(spans))):
        sides = rooms.stair_sides[places]
        quarter_turns = np.arccos(np.vecdot(DIRECTIONS[sides], outward).clip(-1, 1)) / (math.pi / 2)
        lengths += (sides != NO_SIDE) * (2 * ring * quarter_turns - ring)
    climb = length_of(way_up(graph.measures))
    return np.where(rooms.storeys[starts] == rooms.storeys[ends], lengths, climb)


def goal_distances(graph: WalkGraph, goals: list[int]) -> GoalDistances | LayeredDistances:
    return LayeredDistances(graph, goals) if isinstance(graph, LayeredGraph) else GoalDistances(graph, goals)
