"""A rectangle of a sheet's cells."""

from typing import NamedTuple

from openpyxl.utils import get_column_letter, range_boundaries

LAST_ROW, LAST_COLUMN = 2**20, 2**14


class Area(NamedTuple):
    """Rows and columns count from 1, as on the screen. `bottom` and `right` are just beyond it."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def named(cls, name: str) -> "Area":
        """From B2, B2:K9, B:K or 2:9."""
        left, top, right, bottom = range_boundaries(name)
        return cls(top or 1, left or 1, (bottom or LAST_ROW) + 1, (right or LAST_COLUMN) + 1)

    @property
    def name(self) -> str:
        return f"{cell_name(self.top, self.left)}:{cell_name(self.bottom - 1, self.right - 1)}"

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def size(self) -> int:
        return self.height * self.width

    def edge(self, side: str) -> "Area":
        """Its outermost row or column on the side that has this field's name."""
        top, left, bottom, right = self
        return {
            "top": Area(top, left, top + 1, right),
            "left": Area(top, left, bottom, left + 1),
            "bottom": Area(bottom - 1, left, bottom, right),
            "right": Area(top, right - 1, bottom, right),
        }[side]

    def grown(self, side: str, cells: int) -> "Area":
        outward = -1 if side in ("top", "left") else 1
        return self._replace(**{side: getattr(self, side) + outward * cells})


SIDES = Area._fields


def cell_name(row: int, column: int) -> str:
    return f"{get_column_letter(max(column, 1))}{max(row, 1)}"
