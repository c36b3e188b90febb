"""Paper: walls shaded in with the pen's colour, and outlined with the pen itself."""

import numpy as np

from maze.arrays import Floats
from maze.decor import atlas, mouldings
from maze.decor.bays import Bays
from maze.decor.dressing import LAYER, TINT, UV
from maze.decor.style import District, Dressing, Style

BALLPOINT = np.array([0.02, 0.06, 0.42])  # for a maze that nobody drew
LINE = 0.055
OUT = 0.03
LIGHTEST_PEN = 0.75  # or an outline would not show against its wall


def shading(ink: Floats) -> Floats:
    """A whole wall in black would be gloomy, so the pen's hue is kept and its darkness is not."""
    hue = (ink + 0.03) / (ink + 0.03).max(axis=-1, keepdims=True)
    return hue**1.3 * (0.62 - 0.2 * hue.min(axis=-1, keepdims=True) + 0.35 * ink.max(axis=-1, keepdims=True))


def outlining(ink: Floats) -> Floats:
    return np.minimum(ink, LIGHTEST_PEN) * 0.4


def _dress(bays: Bays, district: District) -> Dressing:
    outline, top = bays.outline, bays.site.height
    sharp = outline.along[np.abs(outline.turns) > np.radians(40)]
    lines = np.concatenate(
        [
            mouldings.moulding(outline, outline.whole, ((2 * OUT, 0), (-OUT, 2 * LINE)), atlas.PLINTH),
            mouldings.moulding(outline, outline.whole, ((-OUT, top - 2 * LINE), (OUT, top)), atlas.PLINTH),
            mouldings.moulding(
                outline, outline.around(sharp, sharp, LINE / 2), ((0.006, 0), (0.006, top)), atlas.PLINTH
            ),
        ]
    )
    lines[:, :, UV], lines[:, :, LAYER], lines[:, :, TINT] = (
        atlas.cell_uvs(atlas.PLAIN, np.full(2, 0.5)),
        atlas.PROPS,
        1,
    )
    return Dressing([lines], [])


STYLE = Style([District((1.0, 1.0, 1.0))], _dress, has_textures=False)
