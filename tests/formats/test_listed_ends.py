"""Ends given by numbers beside the grid, or by symbols of the author's own choosing."""

import json

import numpy as np
import pytest

from tests.support.mazes import block, cells, check, corner_route, perfect, written

SOLID = perfect(7, 5, seed=3)
BITS, BARE = SOLID.astype(int), block(SOLID, start=None)
TABLE = ["|" + "|".join(row) + "|\n" for row in cells(SOLID)]
TEXTS = {
    "size, then row and column": "11 15\n1 1\n9 13\n" + BARE,
    "size, then x and y": "15 11\n1 1\n13 9\n" + written(BITS, " "),
    "below": written(BITS) + "1 1\n9 13\n",
    "named": "End: (9, 13)\nStart: (1, 1)\n" + written(BITS, ","),
    "digits": block(SOLID, start="1", goal="2"),
    "own symbols": block(SOLID, floor=".", start="o", goal="*"),
    "a known start": block(SOLID, wall="%", start="P", goal="."),
    "keys for each axis": json.dumps({"maze": BITS.tolist(), "startX": 1, "startY": 1, "end_col": 13, "end_row": 9}),
    "a list of walls": json.dumps(
        {"width": 15, "height": 11, "walls": np.argwhere(SOLID.T).tolist(), "start": [1, 1], "goal": [13, 9]}
    ),
    "a Markdown table": "".join([TABLE[0], "|---" * 15 + "|\n", *TABLE[1:]]),
}


@pytest.mark.parametrize("name", TEXTS)
def test_they_are_marks(name, file):
    report = check(file(TEXTS[name]))
    assert (report["ends"], report["route"]) == ("marked", corner_route(SOLID))


def test_numbers_that_are_no_places_are_ignored(file):
    report = check(file("40 2\n0 0\n" + BARE))
    assert (report["ends"], "ignored" in report["warnings"][0]) == ("chosen", True)


def test_gaps_in_the_outer_wall_outrank_unknown_symbols(file):
    assert check(file(block(perfect(7, 5, gaps=True), start="?", goal="!")))["ends"] == "openings"


def test_as_numpy_and_old_basic_programs_print_them(file):
    assert check(file(repr(perfect(7, 5, gaps=True).astype(int))))["warnings"] == []
    assert check(file(".  .--.\nI     I\n:--:  :\nI     I\n:  :--.\n"))["route"] == [[0, 0], [1, 0], [1, 1], [0, 1]]


def test_rows_of_ones_and_spaces_are_not_pairs(file):
    assert check(file("1 111\n1 111\n1   1\n111 1\n111 1\n"), "--format", "block")["cells"] == [5, 5]
