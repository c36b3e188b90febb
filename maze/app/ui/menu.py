"""One screen of a menu: its entries, how keys and the pointer move among them, and its picture."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PIL import Image, ImageDraw

from maze.app.ui.drawing import FAINT, GOLD, INK, box, fitted, font, unit_of
from maze.render.overlay import Panel

Rectangle = tuple[float, float, float, float]
TITLE, ROW, PAD = 40, 23, 12
CARD = (140, 112)
CHOSEN = (52, 58, 76, 255)


@dataclass
class Entry:
    label: str
    act: Callable[[], object] | None = None
    value: Callable[[], str] | None = None
    adjust: Callable[[int], object] | None = None
    thumbnail: Image.Image | None = None


@dataclass(eq=False)
class Menu:
    """Entries with thumbnails are laid out as cards, four to a row, and any others in rows below them."""

    title: str
    entries: list[Entry]
    notes: list[str] = field(default_factory=list)
    picture: Callable[[tuple[int, int]], Image.Image] | None = None  # shown beside the entries
    width: int = 260
    chosen: int = 0
    _drawn: tuple[object, Panel] | None = None
    _picture: Image.Image | None = None

    @property
    def _cards(self) -> int:
        return sum(entry.thumbnail is not None for entry in self.entries)

    def _layout(self) -> tuple[list[Rectangle], float, float]:
        """Each entry's rectangle and the size of the whole, in units."""
        width = 4 * CARD[0] + 2 * PAD if self._cards else self.width
        top = TITLE + 16 * len(self.notes) + 6 * bool(self.notes)
        places = [divmod(index, 4) for index in range(self._cards)]
        boxes: list[Rectangle] = [(PAD + x * CARD[0], top + y * CARD[1], *CARD) for y, x in places]
        top += -(-self._cards // 4) * CARD[1]
        boxes += [(PAD, top + index * ROW, width - 2 * PAD, ROW) for index in range(len(self.entries) - self._cards)]
        height = boxes[-1][1] + boxes[-1][3] + PAD
        return (boxes, width + 330, max(height, 290)) if self.picture else (boxes, width, height)

    def press(self, what: str) -> None:
        entry, count, cards = self.entries[self.chosen], len(self.entries), self._cards
        step = -1 if what in ("up", "left") else 1
        if what == "accept" and entry.act:
            entry.act()
        elif what in ("accept", "left", "right") and entry.adjust:
            entry.adjust(step)
        elif what in ("up", "down") and self.chosen < cards:
            self.chosen = count - 1 if self.chosen + 4 * step < 0 else min(self.chosen + 4 * step, cards)
        elif what in ("up", "down") or (what != "accept" and self.chosen < cards):
            self.chosen = (self.chosen + step) % count

    def point(self, pixel: tuple[float, float], size: tuple[int, int], click: bool) -> None:
        unit, (boxes, width, height) = unit_of(size), self._layout()
        x, y = (pixel[0] - size[0] / 2) / unit + width / 2, (pixel[1] - size[1] / 2) / unit + height / 2
        for index, (left, top, across, down) in enumerate(boxes):
            if left <= x < left + across and top <= y < top + down:
                self.chosen = index
                if click:
                    on_left_arrow = self.entries[index].adjust and across - 112 < x - left < across - 60
                    self.press("left" if on_left_arrow else "accept")

    def panel(self, size: tuple[int, int]) -> Panel:
        values = [entry.value() if entry.value else "" for entry in self.entries]
        key = size, self.chosen, values
        if self._drawn is None or self._drawn[0] != key:
            image = self._draw(unit_of(size), values)
            self._drawn = key, Panel("menu", image, (size[0] - image.width) // 2, (size[1] - image.height) // 2)
        return self._drawn[1]

    def _draw(self, unit: float, values: list[str]) -> Image.Image:
        boxes, width, height = self._layout()
        image, pen = box(width * unit, height * unit, unit, (14, 16, 22, 236))
        column = (self.width if self.picture else width) - 2 * PAD - 8
        pen.text(
            ((PAD + 8) * unit, 22 * unit),
            fitted(self.title, font(19 * unit), column * unit),
            GOLD,
            font(19 * unit),
            anchor="lm",
        )
        for index, note in enumerate(self.notes):
            pen.text(
                ((PAD + 8) * unit, (TITLE + 16 * index) * unit),
                fitted(note, font(12 * unit), column * unit),
                INK,
                font(12 * unit),
            )
        for index, (entry, value, area) in enumerate(zip(self.entries, values, boxes, strict=True)):
            left, top, across, down = (length * unit for length in area)
            if index == self.chosen:
                pen.rounded_rectangle((left, top, left + across, top + down), 4 * unit, CHOSEN)
            draw = _draw_card if entry.thumbnail else _draw_row
            draw(image, entry, value, (left, top, across, down), unit, GOLD if index == self.chosen else INK)
        if self.picture:
            size = max(8, round((330 - PAD) * unit)), max(8, round((height - 2 * PAD) * unit))
            if self._picture is None or self._picture.size != size:
                self._picture = self.picture(size)
            image.paste(self._picture, (round(self.width * unit), round(PAD * unit)))
        return image


def _draw_row(
    image: Image.Image, entry: Entry, value: str, area: Rectangle, unit: float, colour: tuple[int, int, int]
) -> None:
    (left, top, across, down), face, pen = area, font(13 * unit), ImageDraw.Draw(image)
    right, middle = left + across - 8 * unit, top + down / 2
    pen.text((left + 8 * unit, middle), fitted(entry.label, face, across - 16 * unit), colour, face, anchor="lm")
    if entry.adjust:
        for text, x in (("<", right - 92 * unit), (value, right - 47 * unit), (">", right - 2 * unit)):
            pen.text((x, middle), text, colour if text is value else FAINT, face, anchor="mm")
    else:
        pen.text((right, middle), value, FAINT, face, anchor="rm")


def _draw_card(
    image: Image.Image, entry: Entry, value: str, area: Rectangle, unit: float, colour: tuple[int, int, int]
) -> None:
    assert entry.thumbnail is not None
    (left, top, across, _), pen = area, ImageDraw.Draw(image)
    thumbnail = entry.thumbnail.resize((max(1, round(130 * unit)), max(1, round(73 * unit))), Image.Resampling.BICUBIC)
    image.paste(thumbnail, (round(left + 5 * unit), round(top + 5 * unit)))
    pen.text(
        (left + 6 * unit, top + 81 * unit),
        fitted(entry.label, font(12 * unit), across - 12 * unit),
        colour,
        font(12 * unit),
    )
    pen.text((left + 6 * unit, top + 96 * unit), value, FAINT, font(10 * unit))
