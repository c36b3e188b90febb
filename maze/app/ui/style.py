"""The interface's colours and shapes. Lengths are in units, of which any window has at least 640 by 360."""

from functools import lru_cache

from slimgui import imgui

Colour = tuple[int, ...]  # RGB or RGBA, from 0 to 255
INK, FAINT, GOLD, ALARM = (240, 238, 232), (165, 168, 176), (255, 200, 80), (255, 130, 115)
BACKING, MENU, CHOSEN = (14, 16, 22, 205), (14, 16, 22, 236), (52, 58, 76, 255)
DESK, PANEL, BUTTON, HOVERED, GOOD = (104, 110, 126), (17, 19, 26), (38, 43, 57), (58, 65, 86), (110, 220, 140)
FIELD = (4, 5, 8)


def unit_of(size: tuple[int, int]) -> float:
    return min(size[0] / 640, size[1] / 360)


def hud_unit(size: tuple[int, int]) -> float:
    """What stays on screen grows more slowly than the window, to keep out of the way."""
    unit = unit_of(size)
    return min(unit, unit**0.72)


def panel_unit(size: tuple[int, int]) -> float:
    """For the editor and dialogs, which have at least 800 by 450 of these."""
    return 0.8 * unit_of(size)


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def apply(style: imgui.Style, unit: float) -> None:
    """Dark rounded panels without borders, and buttons that show only when chosen."""
    style.window_rounding, style.frame_rounding = 5 * unit, 4 * unit
    style.scrollbar_size = 10 * unit
    style.window_border_size, style.window_padding, style.window_min_size = 0, (0, 0), (1, 1)
    roles = {imgui.Col.WINDOW_BG: MENU, imgui.Col.BUTTON: (0, 0, 0, 0), imgui.Col.TEXT: INK}
    roles |= {imgui.Col.FRAME_BG: FIELD, imgui.Col.TEXT_SELECTED_BG: (70, 95, 160), imgui.Col.SCROLLBAR_BG: MENU}
    for role, colour in (roles | {imgui.Col.BUTTON_HOVERED: (0, 0, 0, 0), imgui.Col.BUTTON_ACTIVE: CHOSEN}).items():
        style.colors[role] = imgui.color_convert_u32_to_float4(packed(colour))


@lru_cache(maxsize=256)
def packed(colour: Colour) -> int:
    return int.from_bytes(bytes((*colour, 255)[:4]), "little")
