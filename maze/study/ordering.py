"""The order in which a participant meets a study's blocks. It depends on the ID alone."""

import hashlib
import re

from maze.generate.random import SeededRandom
from maze.study.steps import Order, Schedule, Study, Text, Turn


def schedule(study: Study, participant: str) -> Schedule:
    movable = [block for block in study.blocks if not block.fixed]
    moved = (movable[index] for index in permutation(study.order, len(movable), participant))
    blocks = [block if block.fixed else next(moved) for block in study.blocks]
    turns: list[Turn] = []
    texts: list[str] = []
    for block in blocks:
        reminder: list[str] = []
        for step in block.steps:
            if isinstance(step, Text):
                texts.append(step.text)
            else:
                reminder = texts or reminder
                turns.append(Turn(len(turns) + 1, block.name, step, texts, reminder))
                texts = []
    return Schedule([block.name for block in blocks], turns, texts)


def permutation(order: Order, count: int, participant: str) -> list[int]:
    if order == "given" or count < 2:
        return list(range(count))
    if order == "random":
        return SeededRandom(_hashed(participant)).shuffled(count).tolist()
    rows, number = balanced_latin_square(count), number_in(participant)
    return rows[(_hashed(participant) if number is None else number - 1) % len(rows)]


def balanced_latin_square(count: int) -> list[list[int]]:
    """Williams's design: each block stands in each place, and follows each other block, equally often."""
    first = [(place + 1) // 2 if place % 2 else -place // 2 for place in range(count)]  # 0, 1, -1, 2, -2, ...
    rows = [[(block + shift) % count for block in first] for shift in range(count)]
    return rows + [row[::-1] for row in rows] if count % 2 else rows


def number_in(participant: str) -> int | None:
    """The last, as the 7 of site2-P07."""
    numbers = re.findall(r"\d+", participant)
    return int(numbers[-1]) if numbers else None


def _hashed(participant: str) -> int:
    return int.from_bytes(hashlib.sha256(participant.encode()).digest())
