"""How far it is on foot from anywhere to the nearest goal."""

import math

import numpy as np
from scipy.sparse import csgraph

from maze.arrays import Point
from maze.navigation.graph import WalkGraph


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
            beside = graph.links.indices[graph.links.indptr[place] : graph.links.indptr[place + 1]].tolist()
            self._ways = [
                (tuple(graph.positions[other].tolist()), float(self._metres[other])) for other in (place, *beside)
            ]
        return min(math.dist(position, at) + onward for at, onward in self._ways)
