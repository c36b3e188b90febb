"""Walks a level's route with the same commands that a player gives."""

import math
from collections.abc import Iterator

import numpy as np

from maze.arrays import Floats
from maze.game.command import TICK, Command
from maze.game.game import Game, wrapped

TURN_SPEED = 4.5
ARRIVED = 0.3
PATIENCE = 180  # ticks without coming any nearer


def autopilot(game: Game, run: bool = True) -> Iterator[Command]:
    """Commands to step the game with, one by one, until it is finished or the autopilot is stuck."""
    line = _corners(game.level.route_line)
    for index in range(1, len(line)):
        yield from _approach(game, line[index], line[min(index + 1, len(line) - 1)], run)
        if game.finished or _distance(game, line[index]) > 2 * ARRIVED:
            return
    if len(line) and not game.finished:
        yield Command()


def _corners(line: Floats) -> list[list[float]]:
    if len(line) < 3:
        return line.tolist()
    bends = np.abs(np.diff(line, 2, axis=0)).max(axis=1) > 1e-6
    return line[np.concatenate([[True], bends, [True]])].tolist()


def _distance(game: Game, point: list[float]) -> float:
    return math.hypot(point[0] - game.position[0], point[2] - game.position[2])


def _approach(game: Game, target: list[float], after: list[float], run: bool) -> Iterator[Command]:
    nearest, waited = math.inf, 0
    while not game.finished and waited < PATIENCE:
        x, y, z = game.position
        distance = _distance(game, target)
        if distance < ARRIVED and y - target[1] < 0.7:
            return
        nearest, waited = (distance, 0) if distance < nearest - 0.01 else (nearest, waited + 1)
        heading = math.atan2(x - target[0], z - target[2])
        # The eyes lead into the next turn while the feet, strafing, keep to the line.
        gaze = heading if distance > 1.2 or after is target else math.atan2(x - after[0], z - after[2])
        turn = min(max(wrapped(gaze - game.yaw) * 0.14, -TURN_SPEED * TICK), TURN_SPEED * TICK)
        off = heading - (game.yaw + turn)
        pace = min(1.0, 0.35 + distance)
        yield Command(pace * math.cos(off), -pace * math.sin(off), turn, -0.1 * game.pitch, run)
