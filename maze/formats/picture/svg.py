"""SVG: drawn to pixels by resvg, which settles styles, transforms and curves, then read as any other picture."""

import base64
import math
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
import resvg_py
from PIL import Image

from maze.arrays import XZ
from maze.errors import MazeError
from maze.formats.limits import check_tree
from maze.formats.marks import role_of_name
from maze.formats.markup import local_name, parse_xml
from maze.formats.options import Options
from maze.formats.picture import bitmap
from maze.formats.picture.cleaning import LETTERS
from maze.formats.picture.reader import read_image
from maze.formats.source import Source
from maze.layout.layout import Layout

NAMESPACE = "http://www.w3.org/2000/svg"
PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
FIRST_SIDE, LARGEST_SIDE = 1400, 6000
_PICTURE_DATA = re.compile(r"\s*data:image/(?:png|jpe?g|gif|webp);base64,", re.I)


def read(source: Source, options: Options) -> Layout:
    root = parse_xml(source.markup)
    if local_name(root) != "svg":
        raise MazeError("its outermost element is not <svg>")
    _make_safe(root, source)
    width, height = _frame(root)
    zoom = FIRST_SIDE / max(width, height)
    image = _draw(root, width, height, zoom)
    grey = np.asarray(image.convert("L"))
    dark = grey <= bitmap.otsu(grey)
    thinner, wider = sorted((bitmap.stroke(dark), bitmap.stroke(~dark)))
    if (finer := min(max(14 / wider, 2 / thinner), LARGEST_SIDE / FIRST_SIDE)) > 1.1:
        zoom *= finer
        image = _draw(root, width, height, zoom)
    to_file = np.diag([1 / zoom, 1, 1 / zoom, 1])
    to_file[3, XZ] = 0.5 / zoom
    return read_image(image, options, to_file)


def _make_safe(root: Element, source: Source) -> None:
    """resvg would open any file that an image names and unfold any chain of uses, so it gets neither unchecked."""
    by_id = {f"#{element.get('id')}": element for element in root.iter() if element.get("id")}
    children = {}
    for element in list(root.iter()):
        if not element.tag.startswith("{"):
            element.tag = f"{{{NAMESPACE}}}{element.tag}"
        element[:] = [child for child in element if local_name(child) not in ("filter", "script")]
        children[element] = list(element)
        for key in [key for key in element.attrib if key.endswith("href")]:
            target = element.attrib.pop(key)
            if local_name(element) == "image":
                element.set("href", _embedded(target, source))
            elif target in by_id:
                element.set("href", target)
                children[element] += [by_id[target]] if local_name(element) == "use" else []
        if local_name(element) == "text":
            _spot_for_label(element)
    check_tree([root], children, {}, most_nodes=3_000_000)


def _embedded(target: str, source: Source) -> str:
    try:
        inline = _PICTURE_DATA.match(target)
        data = base64.b64decode(target[inline.end() :]) if inline else source.companion(target).data
        bitmap.decode(data)
    except (MazeError, ValueError):
        return ""
    return "data:;base64," + base64.b64encode(data).decode()


def _spot_for_label(element: Element) -> None:
    """No fonts are loaded, so captions vanish. A label that marks an end becomes the coloured spot for that end."""
    label = "".join(element.itertext()).strip()
    role = LETTERS.get(label.upper()) or role_of_name(label)
    if role is None:
        return
    style = " ".join(f"{key}:{value}" for key, value in element.attrib.items())
    size = float(match[1]) if (match := re.search(r"font-size:\s*(\d+\.?\d*)", style)) else 12.0
    x, y = (_length(element.get(key) or next((span.get(key, "0") for span in element), "0")) or 0 for key in "xy")
    x += 0 if "anchor:middle" in style.replace(" ", "") else 0.3 * size * len(label)
    y -= 0 if re.search(r"baseline:\s*(middle|central)", style) else 0.35 * size
    paint = f"fill:{'#00c000' if role == 'start' else '#f00000'};stroke:none"
    element.attrib = {
        "cx": str(x),
        "cy": str(y),
        "r": str(size / 4),
        "style": paint,
        "transform": element.get("transform", ""),
    }
    element.tag, element.text, element[:] = f"{{{NAMESPACE}}}circle", None, []


def _length(text: str | None) -> float | None:
    match = re.fullmatch(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*([a-z]*)\s*", text or "")
    return float(match[1]) * PIXELS_PER_UNIT[match[2]] if match and match[2] in PIXELS_PER_UNIT else None


def _frame(root: Element) -> tuple[float, float]:
    """The size at which a browser shows it. Makes sure of a viewBox, so that it can be drawn at any other."""
    box = [_length(number) for number in re.split(r"[\s,]+", root.get("viewBox", "").strip())]
    width, height = _length(root.get("width")), _length(root.get("height"))
    if len(box) == 4 and box[2] and box[3]:
        width, height = width or (height or box[3]) * box[2] / box[3], height or (width or box[2]) * box[3] / box[2]
    else:
        if not (width and height):
            numbers = [_length(value) or 0 for item in root.iter() for key, value in item.items() if key[0] in "xy"]
            width = height = 1.1 * max([*numbers, 0]) or 1000
        root.set("viewBox", f"0 0 {width} {height}")
    if not (math.isfinite(width * height) and min(width, height) > 1e-9 and 1 / 400 < width / height < 400):
        raise MazeError(f"its size of {width:g} by {height:g} cannot be drawn")
    return width, height


def _draw(root: Element, width: float, height: float, zoom: float) -> Image.Image:
    root.set("width", str(width * zoom))
    root.set("height", str(height * zoom))
    try:
        png = resvg_py.svg_to_bytes(svg_string=ElementTree.tostring(root, "unicode"), dpi=96, skip_system_fonts=True)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in resvg is no Exception
        raise MazeError(f"the SVG cannot be drawn ({str(error)[:100]})") from None
    return bitmap.opaque(bitmap.decode(bytes(png)))
