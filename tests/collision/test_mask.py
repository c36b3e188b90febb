import numpy as np
import pytest
from PIL import Image

from maze import Mask


def brute_force(a, b, dx, dy):
    return bool({(x, y) for y, x in np.argwhere(a)} & {(x + dx, y + dy) for y, x in np.argwhere(b)})


def test_agrees_with_brute_force():
    random, answers = np.random.default_rng(0), []
    for _ in range(1500):
        a, b = (random.random(random.integers(0, 80, 2)) < random.choice([0.003, 0.03, 0.2]) for _ in range(2))
        dx, dy = random.integers(-50, 50, 2)
        answers.append(brute_force(a, b, dx, dy))
        assert Mask(a).overlaps(Mask(b), (dx, dy)) is answers[-1]
        assert Mask(b).overlaps(Mask(a), (-dx, -dy)) is answers[-1]
    assert 0.1 < np.mean(answers) < 0.9


def test_from_alpha_and_from_a_colour_key():
    image = Image.new("RGBA", (3, 1), (255, 0, 255, 0))
    image.putpixel((1, 0), (9, 9, 9, 255))
    dot = Mask([[True]])
    for mask in (
        Mask.from_alpha(image),
        Mask.from_colour_key(image, (255, 0, 255)),
        Mask.from_alpha(np.asarray(image)),
    ):
        assert [mask.overlaps(dot, (x, 0)) for x in range(3)] == [False, True, False]


def test_a_picture_is_not_taken_for_a_mask():
    with pytest.raises(ValueError, match="2D"):
        Mask(np.ones((4, 4, 3)))


@pytest.mark.parametrize("offset", [(8, 0), (-8, 3), (0, 8), (2, -8), (40, 40)])
def test_rectangles_that_lie_apart_settle_it_without_a_look_at_the_pixels(offset):
    one, other = Mask(np.ones((8, 8))), Mask(np.ones((8, 8)))
    one.rows = other.rows = None
    assert not one.overlaps(other, offset)
