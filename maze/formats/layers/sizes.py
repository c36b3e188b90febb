"""Size lines, such as a contest's `L R C`, which say how many of a text's blocks make one maze."""

from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from maze.errors import MazeError
from maze.formats.layers.blocks import Block, cells_of

# Where the storeys, rows and columns stand on the line, with the commonest orders first.
ORDERS = tuple(dict.fromkeys([(0, 1, 2), (2, 0, 1), (2, 1, 0), *permutations(range(3))]))


class Group(NamedTuple):
    blocks: list[Block]
    is_sized: bool  # whether a size line says that these are its storeys


def grouped(blocks: list[Block], mark: str | None) -> list[Group]:
    """A group for each size line; or else one of all the blocks."""
    firsts = [index for index, block in enumerate(blocks) if len(block.numbers) == 3]
    if firsts[:1] == [0]:
        runs = [blocks[first:stop] for first, stop in zip(firsts, [*firsts[1:], len(blocks)], strict=True)]
        sized = [_as_sized(run, mark) for run in runs]
        if all(sized):
            return [Group(own, is_sized=True) for own in sized]
    blocks = _without_scraps(blocks)
    if len(blocks) == 1 and len(blocks[0].numbers) == 2:
        return [Group(_as_plans_of_one_size(blocks[0], mark), is_sized=False)]
    is_counted = len(blocks) > 1 and blocks[0].numbers == [len(blocks)] and not blocks[1].numbers
    has_one_size = len({len(block.rows) for block in blocks}) == 1
    return [Group(blocks, is_counted and has_one_size)]


def _without_scraps(blocks: list[Block]) -> list[Block]:
    """Such as a legend, or a line of moves."""
    tall = [block for block in blocks if len(block.rows) > 1]
    sizes = [sum(len(row.strip()) for row in block.rows) for block in tall]
    least = 0.2 * max(sizes, default=0)
    return [block for block, size in zip(tall, sizes, strict=True) if size >= least]


def _as_sized(blocks: list[Block], mark: str | None) -> list[Block]:
    """Cut into storeys if no lines part them. Empty if the numbers are no size."""
    first, numbers = blocks[0], blocks[0].numbers
    row, widths = first.rows[0], _widths(first, mark)
    sizes = [[numbers[at] for at in order] for order in ORDERS]
    if not mark and row.strip()[:1] in "+┌":  # line art counts rooms
        return blocks if any(storeys == len(blocks) > 1 for storeys, _, _ in sizes) else []
    fitting = [(storeys, rows) for storeys, rows, columns in sizes if columns in widths and storeys and rows]
    for storeys, rows in fitting:
        are_as_tall = [len(block.rows) for block in blocks[:storeys]] == [rows] * storeys
        if are_as_tall and not _without_scraps(blocks)[storeys:]:
            return blocks[:storeys]
    for storeys, rows in fitting:
        if len(first.rows) == storeys * rows and len(blocks) == 1:
            return _cut(first, rows)
    for storeys, rows in fitting:
        if len(blocks) > 1 and len(first.rows) == rows:
            odd = next((block for block in blocks if len(block.rows) != rows), None)
            found = f"the one at line {odd.first + 1} has {len(odd.rows)}" if odd else f"{len(blocks)} follow"
            raise MazeError(f"its size line gives {storeys} storeys of {rows} rows, but {found}; is the file cut off?")
    return []


def _as_plans_of_one_size(block: Block, mark: str | None) -> list[Block]:
    """Cut if its two numbers are its width and a whole part of its height."""
    for rows, columns in permutations(block.numbers):
        if columns in _widths(block, mark) and rows > 2 and len(block.rows) % rows == 0:
            return _cut(block, rows)
    return [block]


def _widths(block: Block, mark: str | None) -> set[int]:
    """In cells, and in characters."""
    return {len(cells_of(block.rows[0], mark))} | (set() if mark else {max(len(row.strip()) for row in block.rows)})


def _cut(block: Block, rows: int) -> list[Block]:
    tops = range(0, len(block.rows), rows)
    return [replace(block, first=block.first + top, rows=block.rows[top : top + rows]) for top in tops]
