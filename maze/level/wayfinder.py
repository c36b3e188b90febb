"""Routes that respect keys, doors and the hazards that never move out of the way."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from maze import body
from maze.arrays import Bools, Coordinates, Floats, Ints
from maze.level import hazards
from maze.level.graph import WalkGraph
from maze.level.items import Item
from maze.level.puzzle import Puzzle

if TYPE_CHECKING:
    from maze.level.level import Level

MOST_REFINED = 250.0**2  # square metres of a grid that are surveyed finely enough to find a way between hazards
MOST_COMPARED = 200_000  # places, in looking for where two parts of a maze come nearest


class Wayfinder:
    def __init__(self, level: "Level") -> None:
        self._level = level
        fixed = [item for item in level.items if item.kind == "hazard" and not item.patrol]
        too_coarse = bool(fixed) and not level.graph.weighted
        self.ignores_hazards = too_coarse and bool(np.ptp(level.bounds, axis=0)[::2].prod() > MOST_REFINED)
        self._hazards = [] if self.ignores_hazards else fixed
        self.graph = self._refined() if too_coarse and self._hazards else level.graph
        self._clearance = hazards.clearances(self.graph, self._hazards)
        if self._hazards:
            self.graph = self.graph.with_costs(hazards.costs(self.graph, self._hazards, self._clearance))

    def _refined(self) -> WalkGraph:
        from maze.level.building.survey import survey

        level = self._level
        cells = _cell_keys(level.graph.positions, level.graph.pitch)

        def in_open_cell(positions: Floats) -> Bools:
            return (positions[:, 1] < 0.2) & np.isin(_cell_keys(positions, level.graph.pitch), cells)

        return survey(level.triangles_near(level.start, np.inf), in_open_cell)

    @cached_property
    def _puzzle(self) -> Puzzle:
        level, graph = self._level, self.graph
        margin = body.HALF_WIDTH if graph.weighted else 0.0
        return Puzzle(
            graph,
            np.array(level.goal_places if graph is level.graph else [graph.nearest(goal) for goal in level.goals]),
            [(item.colour, graph.nearest(item.position)) for item in level.items if item.kind == "key"],
            [(item.colour, _under(graph, item, margin)) for item in level.items if item.kind == "door"],
            np.flatnonzero(self._clearance < max(0.02, 0.75 * graph.pitch - body.FOOT_RADIUS)),
        )

    @cached_property
    def _start(self) -> int:
        return self._level.start_place if self.graph is self._level.graph else self.graph.nearest(self._level.start)

    @cached_property
    def _solution(self) -> tuple[Ints, frozenset[str]]:
        return self._puzzle.solve(self._start, frozenset())

    def route(self) -> Floats:
        """Points to walk by, from the start to a goal."""
        return self._line(self._solution[0])

    def next_leg(self, start: Coordinates, held: frozenset[str]) -> Floats:
        """From anywhere, as far as the next key to fetch, or else the goal."""
        path, _ = self._puzzle.solve(self.graph.nearest(start), held)
        keys = np.flatnonzero(np.isin(path, [place for colour, place in self._puzzle.keys if colour not in held]))
        return self._line(path[: keys[0] + 1] if len(keys) else path)

    def _line(self, path: Ints) -> Floats:
        keep = np.isin(path, [place for _, place in self._puzzle.keys])
        return self.graph.line(path, keep | (self._clearance[path] < hazards.WARY))

    def reachable(self) -> Ints:
        """The places that can be reached without a key, nearest first."""
        return self.graph.explore(self._start, self._puzzle.closed(()))[0]

    def cell_route(self) -> Floats:
        """The middles of the fewest cells that a route can pass through."""
        level, fine = self._level, self._puzzle
        if self.graph.weighted == level.graph.weighted or not len(self._solution[0]):
            return self.route()
        # A pool can split a cell, so each connected piece of a cell's safe floor becomes one place.
        pitch, links = level.graph.pitch, fine.graph.links.tocoo()
        cells = np.floor(fine.graph.positions[:, ::2] / pitch)
        safe = ~np.isin(np.arange(len(cells)), fine.hazards)
        apart, usable = np.abs(cells[links.row] - cells[links.col]).sum(axis=1), safe[links.row] & safe[links.col]

        def joined(pairs: Bools, numbers: Ints) -> sparse.csr_array:
            ends = numbers[links.row[pairs]], numbers[links.col[pairs]]
            return sparse.csr_array((np.ones(len(ends[0])), ends), shape=(numbers.max() + 1,) * 2)

        _, pieces = csgraph.connected_components(joined(usable & (apart == 0), np.arange(len(cells), dtype=np.int32)))
        middles = np.zeros((pieces.max() + 1, 3))
        middles[pieces, ::2] = (cells + 0.5) * pitch
        graph = WalkGraph(middles, joined(usable & (apart == 1), pieces), pitch)
        doors = [item for item in level.items if item.kind == "door"]
        coarse = Puzzle(
            graph,
            pieces[fine.goals],
            [(colour, int(pieces[place])) for colour, place in fine.keys],
            [(item.colour, np.flatnonzero(np.abs(middles - item.position).max(axis=1) < pitch / 2)) for item in doors],
            np.empty(0, int),
        )
        return middles[coarse.solve(int(pieces[self._start]), frozenset())[0]]

    def obstacles(self) -> list[str]:
        """Why there is no route, if there is none."""
        puzzle, (path, held) = self._puzzle, self._solution
        if len(path):
            return []
        problem = "there is no route from the start to a goal"
        if not len(way := self.graph.path(self._start, puzzle.goals)):
            return [problem + self._nearest_approach()]
        if not len(self.graph.path(self._start, puzzle.goals, puzzle.hazards)):
            safe, _ = self.graph.explore(self._start, puzzle.hazards)
            stop = self.graph.positions[way[np.isin(way, safe)][-1]]
            hazard = min(self._hazards, key=lambda item: np.linalg.norm(stop - item.position) - item.size / 2)
            at = self._level.reading.label(hazard.position)
            return [f"{problem}: a hazard leaves no safe way past {at} (give it a smaller size)"]
        placed = {colour for colour, _ in puzzle.keys}
        reached, _ = self.graph.explore(self._start, puzzle.closed(held))
        beside = self.graph.links[reached].indices
        met = {colour for colour, places in puzzle.doors if colour not in held and np.isin(places, beside).any()}
        causes = [
            f"the {c} key is out of reach" if c in placed else f"there is no {c} key for the {c} door"
            for c in sorted(met)
        ]
        return [f"{problem}: {' and '.join(causes)}" if causes else problem]

    def _nearest_approach(self) -> str:
        from scipy.spatial import KDTree

        graph = self._level.graph
        if len(graph.positions) > MOST_COMPARED:
            return ""
        ours = graph.positions[graph.explore(self._level.start_place)[0]]
        theirs = graph.positions[np.isin(graph.regions, graph.regions[self._level.goal_places])]
        distances, nearest = KDTree(theirs).query(ours)
        best = int(distances.argmin())
        label = self._level.reading.label
        return f"; the two sides come nearest between {label(ours[best])} and {label(theirs[nearest[best]])}"


def _cell_keys(positions: Floats, pitch: float) -> Ints:
    return np.floor(positions[:, ::2] / pitch).astype(np.int64) @ (1, 1 << 32)


def _under(graph: WalkGraph, door: Item, margin: float) -> Ints:
    places = hazards.places_near(graph, door, margin + graph.pitch)
    right, down = door.local(graph.positions[places, 0], graph.positions[places, 2], 0)
    thick = max(door.depth / 2 + margin, 0.75 * graph.pitch if graph.weighted else 0.5 * graph.pitch + 1e-6)
    return places[(np.abs(right) <= door.size / 2 + margin) & (np.abs(down) <= thick)]
