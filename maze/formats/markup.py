"""XML, parsed without fetching anything."""

import re
from xml.etree import ElementTree
from xml.parsers import expat

from maze.errors import MazeError
from maze.formats import limits


def parse_xml(text: str) -> ElementTree.Element:
    if re.search(r"""<!ENTITY[^>"']*(?:SYSTEM|PUBLIC|"[^"]*&|'[^']*&)""", text):
        raise MazeError("its XML entities refer to other entities or files, which is not allowed")
    blank_lines = len(text) - len(text.lstrip("\n"))
    try:
        root = ElementTree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", text.lstrip("\n")))
    except ElementTree.ParseError as error:
        line, column = error.position
        reason = expat.ErrorString(error.code)
        raise MazeError(
            f"line {line + blank_lines}, column {column + 1}: the XML is broken or cut off ({reason})"
        ) from None
    generation = [root]
    for _ in range(limits.DEPTH):
        if not (generation := [child for element in generation for child in element]):
            return root
    raise MazeError("its XML is nested too deeply")


def local_name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]
