"""Throws random moves at a level's walls, and checks each against the geometry without using a ray."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from maze.arrays import Floats, Point, as_point
from maze.collision.verdict import Collision, Move
from maze.collision.walker import Walker
from maze.game.surroundings import Surroundings
from maze.level.geometry import section, sight
from maze.level.level import Level

LEAST_CLEARANCE = 0.2
MOVES_A_VISIT = 250


class _WatchedWalker(Walker):
    """Notes where each of a long move's steps ends, since a sliding move is no straight line."""

    steps: list[Point]

    def _step(self, move: Move) -> Collision:
        verdict = super()._step(move)
        self.steps.append(self.position)
        return verdict


def soak(level: Level, moves: int, advance: Callable[[float], None] = lambda share: None, seed: int = 0) -> list[str]:
    """The faults found. Moves are from 5 mm to 4 m, as at any frame time, and start from all over the level."""
    random = np.random.default_rng(seed)
    places, _ = level.graph.explore(level.start_place)
    surroundings = Surroundings(level)
    faults: list[str] = []

    @lru_cache(maxsize=8)
    def triangles(column: int, row: int) -> Floats:
        near = level.triangles_near((4 * column, 0, 4 * row), 7)
        plan = near[:, :, ::2] - (4 * column, 4 * row)
        return near[((plan.min(axis=1) < 7) & (plan.max(axis=1) > -7)).all(axis=1)]

    @lru_cache(maxsize=64)
    def walls(column: int, row: int, floor: float) -> Floats:
        return np.concatenate([section(triangles(column, row), floor + above) for above in (0.45, 1.7)])

    for done in range(0, moves, MOVES_A_VISIT):
        start = as_point(level.graph.positions[random.choice(places)])
        surroundings.follow(start, lambda door: False)
        walker = _WatchedWalker(surroundings.collider, start)
        move = (0.0, 0.0)
        for _ in range(min(MOVES_A_VISIT, moves - done)):
            if move == (0, 0) or random.random() < (0.12 if math.hypot(*move) < 0.3 else 0.8):
                angle = random.uniform(0, math.tau) if random.random() < 0.8 else random.integers(8) * math.pi / 4
                length = 0.005 * 800 ** (random.random() ** 1.2)
                move = length * math.cos(angle), length * math.sin(angle)
            surroundings.follow(walker.position, lambda door: False, margin=math.hypot(*move))
            walker.steps = [before := walker.position]
            walker.move(*move)
            for floor in {round(y, 2) for _, y, _ in walker.steps}:
                path = np.array(walker.steps)
                on_floor = np.abs(path[1:, 1] - floor) < 0.006
                near = walls(round(before[0] / 4), round(before[2] / 4), floor)
                if fault := _judge(near, path[:-1][on_floor, ::2], path[1:][on_floor, ::2]):
                    faults.append(f"{fault}, moving by {move[0]:.3f},{move[1]:.3f} from {before}")
        if not _can_leave(walker):
            faults.append(f"stuck at {walker.position}")
        advance(done / moves)
    return faults


def _judge(walls: Floats, starts: Floats, ends: Floats) -> str | None:
    if not len(walls) or not len(ends):
        return None
    if (sight(walls, starts, ends - starts) <= 1).any():
        return "through a wall"
    spans, offsets = walls[:, 1] - walls[:, 0], ends[:, None] - walls[:, 0]
    along = (np.vecdot(offsets, spans) / np.maximum(np.vecdot(spans, spans), 1e-12)).clip(0, 1)
    clearance = float(np.linalg.norm(offsets - along[..., None] * spans, axis=-1).min())
    return f"only {clearance:.3f} m from a wall" if clearance < LEAST_CLEARANCE else None


def _can_leave(walker: Walker) -> bool:
    start = walker.position
    for turn in range(16):
        walker.move(0.1 * math.cos(turn * math.pi / 8), 0.1 * math.sin(turn * math.pi / 8))
        if math.dist(start, walker.position) > 0.05:
            return True
    return False
