"""Routes that respect keys, doors and the hazards that never move out of the way."""

import heapq
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from maze import body
from maze.arrays import Bools, Coordinates, Floats, Ints, length_of
from maze.level.graph import WalkGraph
from maze.level.items import Item

if TYPE_CHECKING:
    from maze.level.level import Level

MOST_REFINED = 250.0**2  # square metres of a grid that are surveyed finely enough to find a way between hazards
MOST_SEARCHES = 40
WARY = 0.55  # within this of a hazard, a route takes pains to keep to the middle of the safe ground


class Puzzle(NamedTuple):
    """Places in one graph."""

    graph: WalkGraph
    goals: Ints
    keys: list[tuple[str, int]]
    doors: list[tuple[str, Ints]]
    hazards: Ints

    def closed(self, held: Collection[str]) -> Ints:
        return np.concatenate([self.hazards, *(places for colour, places in self.doors if colour not in held)])

    def solve(self, start: int, held: frozenset[str]) -> tuple[Ints, frozenset[str]]:
        """The shortest path, fetching keys in the best order, and all the keys that can be had if there is none."""
        wanted = {colour for colour, _ in self.doors}
        queue: list[tuple[float, int, bool, frozenset[str], Ints]] = [(0.0, 0, False, held, np.array([start]))]
        done: set[tuple[int, frozenset[str]]] = set()
        most, count = held, 0
        while queue:
            if len(done) > MOST_SEARCHES:  # too many orders to try them all: go on from the most keys
                queue = [max(queue, key=lambda state: (state[2], len(state[3]), -state[0]))]
            length, _, arrived, held, path = heapq.heappop(queue)
            if arrived:
                return path, held
            if (int(path[-1]), held) in done:
                continue
            done.add((int(path[-1]), held))
            most = max(most, held, key=len)
            order, before = self.graph.explore(int(path[-1]), self.closed(held))
            targets = [("", self.goals)] + [
                (colour, np.array([place])) for colour, place in self.keys if colour in wanted - held
            ]
            for colour, places in targets:
                if len(leg := self.graph.trace(order, before, places)):
                    count += 1
                    metres = length_of(self.graph.positions[leg])
                    heapq.heappush(
                        queue, (length + metres, count, not colour, held | {colour} - {""}, np.append(path, leg[1:]))
                    )
        return np.empty(0, int), most


class Wayfinder:
    def __init__(self, level: "Level") -> None:
        self._level = level
        self._fixed = [item for item in level.items if item.kind == "hazard" and not item.patrol]
        self.ignores_hazards = False
        self.graph = level.graph
        if self._fixed and not level.graph.weighted:
            self.ignores_hazards = bool(np.ptp(level.bounds, axis=0)[::2].prod() > MOST_REFINED)
            self.graph = level.graph if self.ignores_hazards else self._refined()
        self._clearance = np.full(len(self.graph.positions) if self._fixed and not self.ignores_hazards else 0, np.inf)
        for item in self._fixed if len(self._clearance) else []:
            places = _near(self.graph, item, WARY + body.FOOT_RADIUS)
            self._clearance[places] = np.minimum(
                self._clearance[places], _clearance(item, self.graph.positions[places])
            )
        if len(self._clearance):
            costs = 1 + 80 * np.maximum(1 - self._clearance / WARY, 0) ** 4
            for item in (item for item in self._fixed if item.spin):  # the less time in its sweep, the better
                places = _near(self.graph, item, body.FOOT_RADIUS)
                apart = np.linalg.norm(self.graph.positions[places] - item.position, axis=1)
                costs[places[apart < item.size / 2 + body.FOOT_RADIUS + 0.1]] += 3
            self.graph = self.graph.with_costs(costs)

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
        return self.graph.line(path, keep | (self._clearance[path] < WARY) if len(self._clearance) else keep)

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
        if not len(self.graph.path(self._start, puzzle.goals)):
            return [problem]
        if not len(self.graph.path(self._start, puzzle.goals, puzzle.hazards)):
            return [f"{problem}: a hazard leaves no safe way past"]
        placed = {colour for colour, _ in puzzle.keys}
        reached, _ = self.graph.explore(self._start, puzzle.closed(held))
        beside = self.graph.links[reached].indices
        met = {colour for colour, places in puzzle.doors if colour not in held and np.isin(places, beside).any()}
        causes = [
            f"the {c} key is out of reach" if c in placed else f"there is no {c} key for the {c} door"
            for c in sorted(met)
        ]
        return [f"{problem}: {' and '.join(causes)}" if causes else problem]


def _cell_keys(positions: Floats, pitch: float) -> Ints:
    return np.floor(positions[:, ::2] / pitch).astype(np.int64) @ (1, 1 << 32)


def _near(graph: WalkGraph, item: Item, margin: float) -> Ints:
    places = graph.within(item.position, 0.71 * item.size + margin)
    return places[np.abs(graph.positions[places, 1] - item.position[1]) < body.TOUCH_HEIGHT]


def _under(graph: WalkGraph, door: Item, margin: float) -> Ints:
    places = _near(graph, door, margin + graph.pitch)
    right, down = door.local(graph.positions[places, 0], graph.positions[places, 2], 0)
    thick = max(door.depth / 2 + margin, 0.75 * graph.pitch if graph.weighted else 0.5 * graph.pitch + 1e-6)
    return places[(np.abs(right) <= door.size / 2 + margin) & (np.abs(down) <= thick)]


def _clearance(item: Item, positions: Floats) -> Floats:
    """Metres between a footprint at each position and the part of a hazard that is always there."""
    from scipy import ndimage

    assert item.sprite is not None
    solid = item.sprite.solid
    if item.spin:  # only the rings that are solid all the way round
        rows, columns = np.indices(solid.shape)
        rings = np.hypot(rows - (solid.shape[0] - 1) / 2, columns - (solid.shape[1] - 1) / 2).astype(int)
        solid = (np.bincount(rings.ravel(), ~solid.ravel()) == 0)[rings] & (rings < min(solid.shape) / 2)
    if not solid.any():
        return np.full(len(positions), np.inf)
    at = np.array(item.in_sprite(positions[:, 0], positions[:, 2], 0))[::-1] - 0.5
    nearest = ndimage.distance_transform_edt(~solid, return_distances=False, return_indices=True)
    rows, columns = (np.rint(along).astype(int).clip(0, size - 1) for along, size in zip(at, solid.shape, strict=True))
    return (np.linalg.norm(nearest[:, rows, columns] - at, axis=0) - 1) * item.pixel - body.FOOT_RADIUS
