"""What GLSL leaves undefined works on one driver and not on the next."""

import re

from maze.resources import SHADERS

SOURCES = "\n".join(path.read_text("utf-8") for path in SHADERS.rglob("*.*"))


def test_every_smoothstep_has_its_edges_in_order():
    edges = re.findall(r"smoothstep\(([\d.]+), ([\d.]+),", SOURCES)
    assert len(edges) == SOURCES.count("smoothstep(")
    assert all(float(low) < float(high) for low, high in edges)


def test_the_flame_takes_no_root_of_a_negative_number():
    flame = re.search(r"float flame\(\) \{.*?\n\}", SOURCES, re.S)[0]
    assert all(re.search(rf"float {name} = clamp\(.*, 0.0, ", flame) for name in re.findall(r"sqrt\((.*?)\)", flame))
