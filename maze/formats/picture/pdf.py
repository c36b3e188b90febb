"""PDF: a page is drawn to pixels by PDFium, then read as any other picture. Places are points from its top left."""

from dataclasses import replace

import numpy as np
import pypdfium2

from maze.errors import MazeError, located
from maze.formats.options import Options
from maze.formats.picture.doubts import NO_MAZE
from maze.formats.picture.ends.mark import Mark
from maze.formats.picture.ends.words import role_of_label
from maze.formats.picture.original import Original
from maze.formats.picture.own_prints import ASIDES, check_is_one_floor
from maze.formats.picture.reader import read_picture
from maze.formats.picture.vector import drawn_finely
from maze.formats.source import Source
from maze.layout.layout import Layout

MOST_SEARCHED = 12  # pages


def read(source: Source, options: Options) -> Layout:
    check_is_one_floor(source.data, options)
    try:
        with pypdfium2.PdfDocument(source.data) as document:
            is_ours = ASIDES.encode() in source.data
            if options.page is None:
                return _first_maze(document, options, is_ours)
            if options.page > len(document):
                raise MazeError(f"--page {options.page} is past its last, which is {len(document)}")
            with located(f"page {options.page}"):
                return _read_page(document[options.page - 1], options, is_ours)
    except pypdfium2.PdfiumError as error:
        is_locked = "password" in str(error).lower()
        raise MazeError(
            "the PDF needs a password; save a copy without one" if is_locked else "the PDF is damaged or cut off"
        ) from None


def _first_maze(document: pypdfium2.PdfDocument, options: Options, is_ours: bool) -> Layout:
    """Or else the first page that can be walked at all."""
    walkable, refusals = [], []
    for index in range(min(len(document), MOST_SEARCHED)):
        try:
            layout = _read_page(document[index], options, is_ours)
        except MazeError as error:
            refusals.append(error)
            continue
        notes = [f"page {index + 1} of {len(document)} is used (--page names another)"] * (len(document) > 1)
        walkable.append(replace(layout, warnings=notes + layout.warnings))
        if is_ours or not any(doubt.text.startswith(NO_MAZE) for doubt in layout.doubts):
            return walkable[-1]
    if walkable:
        return walkable[0]
    if len(refusals) == 1:
        raise refusals[0]
    raise MazeError(f"no maze was found on its first {len(refusals)} pages (--page names one)")


def _read_page(page: pypdfium2.PdfPage, options: Options, is_ours: bool) -> Layout:
    if is_ours:
        _remove_asides(page)
    image, zoom = drawn_finely(lambda zoom: page.render(zoom).to_pil().convert("RGB"), max(page.get_size()), 2000)
    return read_picture(Original.drawn(image, zoom, _labels(page)), options)


def _remove_asides(page: pypdfium2.PdfPage) -> None:
    """They are the only marked content that we write. A page of nothing else is somebody else's, or holds no maze."""
    drawn = list(page.get_objects(max_depth=1))
    asides = [one for one in drawn if pypdfium2.raw.FPDFPageObj_CountMarks(one) > 0]
    for one in asides if len(asides) < len(drawn) else ():
        page.remove_obj(one)


def _labels(page: pypdfium2.PdfPage) -> list[Mark]:
    text, (left, bottom, right, top) = page.get_textpage(), page.get_bbox()
    width, height = page.get_size()
    found = []
    for box in map(text.get_rect, range(min(text.count_rects(), 2000))):
        if role := role_of_label(text.get_text_bounded(*box)):
            corners = np.reshape(box, (2, 2))
            x, y = (corners.mean(axis=0) - (left, top)) / (right - left, bottom - top)
            for _ in range(page.get_rotation() // 90):
                x, y = 1 - y, x
            found.append(Mark(np.array([x * width, y * height]), float(np.ptp(corners, axis=0).max()), role))
    return found
