import base64
import gzip
import json
import zlib

import numpy as np
import pytest
import zstandard

from tests.support.mazes import check, corner_route, perfect, refusal, room_route

SOLID = perfect(5, 4)
OBJECTS = '<objectgroup><object name="Start" x="24" y="24"/><object type="exit" x="144" y="112" width="16" height="16"/></objectgroup>'
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def layer(name, tiles, compression=None, extra=""):
    tiles = np.asarray(tiles, "<u4")
    data = '<data encoding="csv">' + ",\n".join(",".join(map(str, row)) for row in tiles)
    if compression is not None:
        data = (
            f'<data encoding="base64" compression="{compression}">'
            + base64.b64encode(PACKERS[compression](tiles.tobytes())).decode()
        )
    return f'<layer name="{name}" width="{tiles.shape[1]}" height="{tiles.shape[0]}" {extra}>{data}</data></layer>'


def tmx(*parts):
    return f'<?xml version="1.0"?>\n<map orientation="orthogonal" tilewidth="16" tileheight="16">{"".join(parts)}</map>'


@pytest.mark.parametrize("compression", [None, *PACKERS])
def test_a_layer_named_for_walls(compression, file):
    hidden = layer("Draft", ~SOLID, extra='visible="0"')
    text = tmx(
        layer("Ground", SOLID * 0 + 1, compression),
        layer("Walls", SOLID * (0x80000000 + 7), compression),
        hidden,
        OBJECTS,
    )
    assert check(file(text))["route"] == corner_route(SOLID)


def test_tile_properties_in_an_external_tileset(file):
    file(
        '<tileset><tile id="4"><properties><property name="Collidable" value="true"/></properties></tile></tileset>',
        "t.tsx",
    )
    text = tmx(
        '<tileset firstgid="3" source="t.tsx"/>',
        layer("Map", np.where(SOLID, 7, np.indices(SOLID.shape).sum(axis=0) % 4 + 1)),
        OBJECTS,
    )
    assert check(file(text))["route"] == corner_route(SOLID)


def test_json_in_chunks(file):
    padded = np.pad(SOLID, ((0, 7), (0, 5))).astype(int)
    chunks = [
        {"x": x - 8, "y": 0, "width": 8, "height": 16, "data": padded[:, x : x + 8].ravel().tolist()} for x in (0, 8)
    ]
    path = file(
        json.dumps(
            {
                "tilewidth": 16,
                "tileheight": 16,
                "layers": [{"type": "tilelayer", "name": "collision", "chunks": chunks}],
            }
        )
    )
    assert check(path, "--start", "1,1", "--goal", "9,7")["route"] == corner_route(SOLID)


def test_walls_on_the_edges_of_tiles(file):
    names = ("wallTop", "wallRight", "wallBottom", "wallLeft")
    tiles = "".join(
        f'<tile id="{n}"><properties>'
        + "".join(f'<property name="{name}" value="{bool(n >> i & 1)}"/>' for i, name in enumerate(names))
        + "</properties></tile>"
        for n in range(16)
    )
    bits = SOLID[:-1:2, 1::2] + 2 * SOLID[1::2, 2::2] + 4 * SOLID[2::2, 1::2] + 8 * SOLID[1::2, :-1:2]
    path = file(tmx(f'<tileset firstgid="1">{tiles}</tileset>', layer("Map", bits + 1)))
    assert check(path, "--start", "0,0", "--goal", "4,3")["route"] == room_route(SOLID)


def test_when_nothing_says_what_is_wall_the_flag_does(file):
    variety = np.random.default_rng(0).integers(0, 3, SOLID.shape)
    path = file(tmx(layer("Level", np.where(SOLID, 10, 1) + variety), OBJECTS), "m.tmx")
    assert "--wall" in refusal(path)
    assert check(path, "--wall", "10,11,12")["route"] == corner_route(SOLID)
    assert "'Level'" in refusal(path, "--wall", "Bricks")
