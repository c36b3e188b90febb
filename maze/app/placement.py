"""Where on the screens a window goes."""

from collections.abc import Sequence

Rectangle = tuple[int, int, int, int]  # left, top, width, height
SHARE = 0.9  # of the work area, for a window that had to shrink


def centred(size: tuple[int, int], frame: Rectangle, work_area: Rectangle) -> Rectangle:
    """Shrunk, if need be, in its own proportions. `frame` is the left, top, right and bottom edges of its border."""
    left, top, width, height = work_area
    room = width - frame[0] - frame[2], height - frame[1] - frame[3]
    fit = min(room[0] / size[0], room[1] / size[1])
    across, down = size if fit >= 1 else (max(1, round(side * fit * SHARE)) for side in size)
    return left + frame[0] + (room[0] - across) // 2, top + frame[1] + (room[1] - down) // 2, across, down


def screen_under(window: Rectangle, screens: Sequence[Rectangle]) -> int:
    """The one that shows most of it, or else the first."""

    def overlap(screen: Rectangle, axis: int) -> int:
        end = min(window[axis] + window[axis + 2], screen[axis] + screen[axis + 2])
        return max(0, end - max(window[axis], screen[axis]))

    return max(range(len(screens)), key=lambda index: overlap(screens[index], 0) * overlap(screens[index], 1))
