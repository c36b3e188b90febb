"""From the keywords of `maze generate` to a level."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from maze import choices
from maze.arrays import Floats
from maze.errors import MazeError
from maze.generate.apparatus import APPARATUS
from maze.generate.recipe import Recipe
from maze.layout.regions import border
from maze.level.level import Level
from maze.values import number, pair, whole

SHAPE_NAMES = {"square": "square", "hexagonal": "hexagonal", "hex": "hexagonal", "round": "round", "circle": "round"}
SHAPE_NAMES |= {name: name for name in APPARATUS} | {"T": "t"}
USUAL_WEAVE = 0.25


def generate_level(
    *,
    cells: int | Sequence[int] = (10, 10),
    algorithm: str = "backtracker",
    shape: str | os.PathLike[str] = "square",
    seed: int | None = None,
    braid: float = 0.0,
    weave: float = 0.0,
    storeys: int = 1,
    keys: int = 0,
    hazards: int = 0,
    theme: str | None = None,
    ends: str = "fixed",
) -> Level:
    """The maze that `maze generate` makes with the same flags. `ends="random"` puts the start and goal anywhere.

    Raises MazeError if there is no such maze, and ValueError for a value of the wrong kind.
    """
    counts = {"seed": seed, "storeys": storeys, "keys": keys, "hazards": hazards}
    return recipe_of(cells, algorithm, shape, braid=braid, weave=weave, theme=theme, ends=ends, **counts).level()


def recipe_of(
    cells: Any,
    algorithm: str,
    shape: str | os.PathLike[str],
    *,
    braid: Any,
    weave: Any,
    ends: str = "fixed",
    theme: str | None = None,
    seed: Any = None,
    **counts: Any,
) -> Recipe:
    """A checked one. Without a seed, it gets a new one."""
    choices.check("theme", theme or choices.THEMES[0], choices.THEMES)
    if not isinstance(shape, str | os.PathLike):
        raise ValueError(f"shape must be a name or the path of a picture, not {shape!r}")
    recipe = Recipe(
        pair("cells", cells),
        algorithm,
        SHAPE_NAMES.get(str(shape), "square"),
        secrets.randbelow(10**6) if seed is None else whole("seed", seed),
        number("braid", braid),
        silhouette=None if shape in SHAPE_NAMES else _silhouette(Path(shape)),
        theme=theme,
        weave=USUAL_WEAVE if weave is True else number("weave", weave),
        ends=ends,
        **{name: whole(name, value) for name, value in counts.items()},  # type: ignore[arg-type]
    )
    recipe.check()
    return recipe


def _silhouette(path: Path) -> Floats:
    from maze.formats.picture import bitmap, svg  # slow to import
    from maze.formats.source import Source

    try:
        source = Source(path)
        image = svg.picture_of(source) if "<svg" in source.head else bitmap.decode(source.data)
    except MazeError as error:
        raise MazeError(
            f"{path}: {error} (--shape is square, hexagonal, round, arena, radial, t or a picture)"
        ) from None
    image.thumbnail((2500, 2500))
    if image.mode == "RGBA" and (alpha := np.asarray(image)[..., 3]).min() < 128:
        return alpha / 255
    grey = np.asarray(image.convert("L"))
    dark = grey <= bitmap.otsu(grey)
    on_dark = border(dark).mean() > 0.9 and not dark.all()
    return (dark ^ on_dark).astype(float)
