"""Shared colours, text and boxes. Lengths are in units, of which any window has at least 640 by 360."""

from functools import lru_cache
from typing import Any

from PIL import Image, ImageDraw, ImageFont

INK, FAINT, GOLD, ALARM = (240, 238, 232), (165, 168, 176), (255, 200, 80), (255, 130, 115)
BACKING = (14, 16, 22, 205)


def unit_of(size: tuple[int, int]) -> float:
    return min(size[0] / 640, size[1] / 360)


def hud_unit(size: tuple[int, int]) -> float:
    """What stays on screen grows more slowly than the window, to keep out of the way."""
    unit = unit_of(size)
    return min(unit, unit**0.72)


@lru_cache(maxsize=32)
def font(pixels: float) -> Any:
    return ImageFont.load_default(max(4, round(pixels)))


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def fitted(text: str, face: Any, width: float) -> str:
    """Shortened in the middle, where a path matters least."""
    text = " ".join(text.encode(errors="replace").decode().split())
    keep = min(len(text), 200) // 2
    shown = text
    while keep > 1 and (len(shown) > 200 or face.getlength(shown) > width):
        keep -= 1
        shown = f"{text[:keep]}...{text[-keep:]}"
    return shown


def in_lines(text: str, face: Any, width: float) -> list[str]:
    lines = [""]
    for word in (fitted(word, face, width) for word in text.split()):
        if lines[-1] and face.getlength(f"{lines[-1]} {word}") > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines


def box(
    width: float, height: float, unit: float, fill: tuple[int, ...] = BACKING
) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (max(2, round(width)), max(2, round(height))), (*fill[:3], 0))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, image.width - 1, image.height - 1), 5 * unit, fill)
    return image, pen


@lru_cache(maxsize=16)
def label(text: str, unit: float, width: float, colour: tuple[int, int, int] = INK, size: float = 12) -> Image.Image:
    """Text on a backing, wrapped to a width. A newline starts a paragraph."""
    face = font(size * unit)
    lines = [line for paragraph in text.split("\n") for line in in_lines(paragraph, face, width - 16 * unit)][:9]
    image, pen = box(max(map(face.getlength, lines)) + 16 * unit, (len(lines) * 1.35 * size + 8) * unit, unit)
    for index, line in enumerate(lines):
        pen.text((image.width / 2, (4 + (index + 0.5) * 1.35 * size) * unit), line, colour, face, anchor="mm")
    return image
