"""The camera controller's move: try it, ask the rays, revert or slide, and follow the ground."""

import math

from maze.arrays import Coordinates, Point, as_point
from maze.collision import rays, sliding
from maze.collision.collider import Collider
from maze.collision.contact import Contact
from maze.collision.verdict import Collision, Move, judge

STAY = (0.0, 0.0)
MOST_WALLS = 8
STALLED = 0.35  # a slide that keeps less than this share of the move has all but stopped
ESCAPES = [
    (radius * math.cos(turn * math.pi / 8), radius * math.sin(turn * math.pi / 8))
    for radius in (0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.26, 0.32, 0.45)
    for turn in range(16)
]


class Walker:
    """A body that walks through a collider's world. Its position is the middle of its feet."""

    def __init__(self, collider: Collider, position: Coordinates) -> None:
        self._collider = collider
        self.position = as_point(position)

    @property
    def position(self) -> Point:
        return self._position

    @position.setter
    def position(self, position: Coordinates) -> None:
        if not all(map(math.isfinite, position)):
            raise ValueError("a position must be finite")
        self._position = as_point(position)
        (self._tentative,) = self._collider._probe([self._position])
        # Set down in a mesh of walls alone, the walker takes the height it was given for the floor.
        self._implied_floor = self._position[1] if self._tentative.over_void else None
        self._verdict = Collision.NONE
        self._last_wall: Move | None = None
        self._stride, self._lowest = 0.0, -math.inf

    def move(self, dx: float, dz: float, *, fall: float = math.inf) -> Collision:
        """Move by any distance, sliding along walls and dropping by at most `fall`. Returns what was in the way."""
        length = math.hypot(dx, dz)
        if not math.isfinite(length):
            raise ValueError("a move must be finite")
        steps = max(1, math.ceil(length / rays.LONGEST_STEP))
        step = (float(dx) / steps, float(dz) / steps)
        self._stride, self._lowest = length / steps, self._position[1] - fall
        met = Collision.NONE
        for _ in range(steps):
            before = self._position
            self._verdict = self._step(step)
            if self._verdict is not Collision.NONE:
                met = self._verdict
            if self._position == before:
                break
        return met

    def _step(self, move: Move) -> Collision:
        # Last step's wall is nearly always this step's, so its slide rides along in the same batch.
        tried = self._try([move] if self._last_wall is None else [move, sliding.slide(move, self._last_wall)])
        self._tentative = tried[move]
        if self._keep(self._tentative):
            self._last_wall = None
            return Collision.NONE

        hits = self._tentative.diagonals
        verdict = judge(hits, self._verdict)
        start = self._position
        wall = self._slide(move, verdict, tried)
        if wall is None and not self._keep(self._try([STAY])[STAY]):
            self._escape()
        elif sum(hits) <= 1 and math.dist(start, self._position) < STALLED * math.hypot(*move):
            self._round_corner(move, start)
        self._last_wall = wall
        return Collision.OTHER if wall is None else sliding.facing(wall)

    def _slide(self, move: Move, verdict: Collision, tried: dict[Move, Contact]) -> Move | None:
        """Take the first slide that tests clear, and return the wall that it follows."""

        def glancing(wall: Move) -> float:
            return abs(sliding.dot(move, wall))

        walls = sorted(tried[move].walls, key=glancing)
        if verdict in sliding.AXIS_WALLS and verdict in map(sliding.facing, walls):
            walls.insert(0, sliding.AXIS_WALLS[verdict])
        if self._last_wall is not None:  # out of the diagonals' sight while its end passes along the body's side
            walls.append(self._last_wall)
        # What pokes between two diagonals, and the world's edge, are met by a side of the square body.
        sides = sorted(sliding.AXIS_WALLS.values(), key=glancing)
        failed: list[Move] = []
        while (walls or sides) and len(failed) < MOST_WALLS:
            wall = (walls or sides).pop(0)
            if any(sliding.parallel(wall, other) for other in failed):
                continue
            options = sliding.slides(move, wall)
            for option in options:
                if option not in tried:
                    tried |= self._try(options)
                if self._keep(tried[option]):
                    return wall
            failed.append(wall)
            walls += tried[options[0]].walls  # such as the next facet of a round wall
        return None

    def _round_corner(self, move: Move, start: Point) -> None:
        stalled_at, self._position = self._position, start
        ways = sliding.sidesteps(move)
        beyond = self._try([look for look, _ in ways])
        sidestep = next((step for look, step in ways if self._is_open(beyond[look])), None)
        if sidestep is None or not self._keep(self._try([sidestep])[sidestep]):
            self._position = stalled_at

    def _escape(self) -> None:
        """Placed against a wall, or shut in by a door: go to the nearest free spot on this side of it."""
        for contact in self._try(ESCAPES).values():
            if contact.clear and self._collider._sees(self._position, contact.position) and self._keep(contact):
                return

    def _try(self, moves: list[Move]) -> dict[Move, Contact]:
        x, y, z = self._position
        contacts = self._collider._probe([(x + dx, y, z + dz) for dx, dz in moves], self._stride)
        return dict(zip(moves, contacts, strict=True))

    def _is_open(self, contact: Contact) -> bool:
        return contact.clear and (self._implied_floor is not None or not contact.over_void)

    def _keep(self, contact: Contact) -> bool:
        """Go there, onto its ground, if the body fits. No position is kept before it has tested clear."""
        if not self._is_open(contact):
            return False
        x, y, z = contact.position
        floor = self._implied_floor if self._implied_floor is not None and contact.over_void else -math.inf
        ground = max(contact.ground, floor, self._lowest)
        if abs(ground - y) > 1e-6:
            (landed,) = self._collider._probe([(x, ground, z)], self._stride)
            if landed.clear:
                y = ground
            elif ground > y:
                return False
            # Otherwise something between the plumb lines, such as a ledge's corner, still holds the body up.
        self._position = (x, y, z)
        return True
