import numpy as np
import pytest
from pyrr import matrix44

from maze import Collider, Collision, Walker
from tests.support.solids import block, floor, join

pytestmark = pytest.mark.usefixtures("engine")
CORNER = join(block(1, -5, 2, 2), block(-5, 1, 2, 2))


@pytest.mark.parametrize(
    ("position", "verdict"),
    [
        ((0, 0, 0), Collision.NONE),
        ((0.69, 0, 0), Collision.NONE),
        ((0.71, 0, 0), Collision.X),
        ((2.29, 0, 0), Collision.X),
        ((0, 0, 0.71), Collision.Z),
        ((0, 0, 2.29), Collision.Z),
        ((0.75, 0, 0.75), Collision.OTHER),
        ((0.75, 2.6, 0.75), Collision.NONE),
    ],
)
def test_verdicts(position, verdict):
    assert Collider(CORNER).test(position) is verdict


@pytest.mark.parametrize(
    ("before", "verdict"), [((0.75, 0, 2), Collision.X), ((2, 0, 0.75), Collision.Z), ((0, 0, 0), Collision.NONE)]
)
def test_with_one_hit_the_previous_verdict_stands(before, verdict):
    collider = Collider(block(1, 1, 3, 3))
    assert collider.test(before) is verdict
    assert collider.test((0.8, 0, 0.8)) is verdict


def test_reach_and_axes_are_the_worlds_whatever_the_matrix():
    world = (
        matrix44.create_from_scale([10, 1, 0.1])
        @ matrix44.create_from_axis_rotation([0.0, 1, 0], np.pi / 2)
        @ matrix44.create_from_translation([100.0, 0, 50])
    )
    collider = Collider(block(1, -50, 2, 50), world)  # its near face lands on z = 40
    assert collider.test((100, 0, 40.31)) is Collision.NONE
    assert collider.test((100, 0, 40.29)) is Collision.Z


def test_parts_come_and_go():
    collider = Collider(floor())
    walker = Walker(collider, (0, 0, 0))
    collider.add("door", block(0, -1, 0.1, 1), matrix44.create_from_translation([2.0, 0, 0]))
    assert walker.move(4, 0) is Collision.X
    assert 1.5 < walker.position[0] <= 1.7
    collider.remove("door")
    assert walker.move(4, 0) is Collision.NONE
    assert walker.position[0] > 5.5


def test_a_column_vector_matrix_is_refused_not_misread():
    with pytest.raises(ValueError, match="row vectors"):
        Collider(floor(), matrix44.create_from_translation([1.0, 0, 0]).T)


def test_a_move_that_is_not_a_number_is_refused():
    with pytest.raises(ValueError, match="finite"):
        Walker(Collider(floor()), (0, 0, 0)).move(np.nan, 0)
