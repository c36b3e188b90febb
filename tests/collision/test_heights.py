import math

import pytest
from pyrr import matrix44

from maze import Collider, Walker
from tests.support.solids import block, floor, join, ramp, stairs


def walk_east(*solids, distance=6.0, step=0.1, start=(0, 0, 0)):
    walker = Walker(Collider(join(floor(), *solids)), start)
    for _ in range(round(distance / step)):
        walker.move(step, 0)
    return walker.position


@pytest.mark.parametrize(
    ("bottom", "top", "depth"), [(0, 0.37, 0.02), (0, 0.9, 1), (1.7, 2.5, 0.02), (1.2, 3, 2), (0.9, 0.95, 1)]
)
def test_low_walls_lintels_and_table_tops_block(bottom, top, depth, engine):
    x, y, _ = walk_east(block(1, -9, 1 + depth, 9, bottom, top), distance=2)
    assert 0.55 < x < 0.8
    assert y == 0


def test_a_full_step_and_a_full_height_door_do_not(engine):
    assert walk_east(block(1, -9, 9, 9, 0, 0.35), distance=2) == pytest.approx((2, 0.35, 0))
    assert walk_east(block(1, -9, 9, 9, 1.8, 3), distance=2) == pytest.approx((2, 0, 0))


@pytest.mark.parametrize("step", [0.01, 0.1, 3.0])
@pytest.mark.parametrize("turn", [0, 0.4, math.pi / 4])
def test_stairs_are_climbed_and_descended_at_full_speed(step, turn):
    world = matrix44.create_from_axis_rotation([0.0, 1, 0], turn)
    east = world[0, ::2][:2]
    walker = Walker(Collider(join(floor(), stairs(1, -1, 1, 10), block(3.5, -1, 9, 1, 0, 2)), world), (0, 0, 0))
    for sign, end in ((1, (6 * east[0], 2, 6 * east[1])), (-1, (0, 0, 0))):
        for _ in range(round(6 / step)):
            walker.move(*(sign * step * east))
        assert walker.position == pytest.approx(end, abs=1e-6)


def test_stairs_on_either_engine(engine):
    assert walk_east(stairs(1, -1, 1, 10), distance=3) == pytest.approx((3, 2, 0))


@pytest.mark.parametrize("degrees", [10, 30, 45])
def test_ramps_are_climbed(degrees):
    slope = math.tan(math.radians(degrees))
    assert walk_east(ramp(1, 9, -2, 2, 8 * slope)) == pytest.approx((6, 5.3 * slope, 0))


def test_a_leaning_wall_is_not_climbed_by_tiny_steps():
    x, y, _ = walk_east(ramp(1, 2, -9, 9, 3), step=0.01, distance=3)
    assert x < 1
    assert y == 0


def test_stairs_under_a_low_ceiling_block():
    assert walk_east(stairs(1, -1, 1, 10), block(-9, -9, 9, 9, 2.3, 2.5))[1] == pytest.approx(0.4)


def test_falls_off_a_ledge(engine):
    assert walk_east(block(-1, -1, 1, 1, 0, 3), distance=2, start=(0, 3, 0)) == pytest.approx((2, 0, 0))


def test_falls_off_the_tip_of_a_narrow_beam():
    assert walk_east(block(-1, -0.1, 1, 0.1, 0, 3), distance=2, start=(0, 3, 0)) == pytest.approx((2, 0, 0))


def test_a_fall_can_be_rationed():
    walker = Walker(Collider(floor()), (0, 3, 0))
    walker.move(1, 0, fall=0.5)
    assert walker.position == pytest.approx((1, 2.5, 0))


def test_the_edge_of_the_world_holds_and_slides(engine):
    walker = Walker(Collider(floor(2)), (0, 0, 0))
    walker.move(4, 1)
    assert walker.position == pytest.approx((1.93, 0, 1), abs=0.08)


def test_walls_without_a_floor_are_walked_at_the_starting_height():
    walker = Walker(Collider(block(3, -9, 4, 9, 4, 9)), (0, 5, 0))
    walker.move(4, 1)
    assert walker.position == pytest.approx((2.63, 5, 1), abs=0.08)
