"""Keeps track of what an eye can see as it moves, and judges how much it pays to find out.

That takes as long as drawing several small pictures. So it is done less for an eye that hurries on, and more for one
that lingers. The picture is the same either way.
"""

from maze.arrays import Point
from maze.render.world.seen import Seen
from maze.render.world.visibility import SLACK, Sight

SMALL_PICTURE = 20_000  # pixels; in one, hidden triangles are most of the cost
SMALL_LEVEL = 20  # patches
LINGERING = 5  # frames within the slack


class Lookout:
    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self.seen: Seen | None = None
        self._frames = 0  # for which that has held
        self._usual_frames = 4.0 * LINGERING

    def look(self, eye: Point, pixels: int) -> Seen:
        if self.seen is None:  # no slack, since in a first frame each patch that is left out need not be built
            self.seen = self._sight.seen_from(eye, slack=0)
        elif not self.seen.holds_for(eye):
            self._usual_frames, self._frames = (self._usual_frames + self._frames) / 2, 0
            is_small = pixels <= SMALL_PICTURE and self._sight.patch_count <= SMALL_LEVEL
            hurries = is_small and self._usual_frames < 2 * LINGERING
            self.seen = self._sight.in_range(eye, SLACK) if hurries else self._sight.seen_from(eye)
        self._frames += 1
        return self.seen

    def for_triangles(self, pixels: int) -> Seen | None:
        """What is seen, if it pays to judge each triangle by that."""
        is_worth_it = pixels <= SMALL_PICTURE and self._frames >= LINGERING
        return self.seen if is_worth_it and self.seen and self.seen.knows_walls else None
