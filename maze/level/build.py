"""The one way from a layout to a level."""

from maze.layout.drawing import Drawing, Polygons, Tower
from maze.layout.grid import Grid
from maze.layout.layout import Layout
from maze.layout.model import Model
from maze.level.areas import with_areas
from maze.level.building.grid import grid_level
from maze.level.level import Level
from maze.level.placing import furnished


def build(layout: Layout) -> Level:
    return with_areas(furnished(_walls(layout), layout.items))


def _walls(layout: Layout) -> Level:
    if isinstance(layout, Grid):
        return grid_level(layout)
    from maze.level.building import drawing, model, tower  # slow to import

    if isinstance(layout, Tower):
        return tower.tower_level(layout)
    if isinstance(layout, Model):
        return model.model_level(layout)
    assert isinstance(layout, Drawing | Polygons)
    return drawing.drawing_level(layout) if isinstance(layout, Drawing) else drawing.polygons_level(layout)
