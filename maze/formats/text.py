"""Undoes the ways in which text gets saved, so that readers see one plain form."""

import json
import re

from maze.errors import MazeError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp437", "cp1252")
_NEWLINES = re.compile("\r+\n?|[\x85\u2028\u2029]")
_SPACES = re.compile("[\xa0\u2000-\u200a\u202f]")
_INVISIBLE = re.compile("[\ufeff\ufe0e\ufe0f\u200b-\u200f\u2060\x1a\x0c]")
_INVISIBLE_IN_PROSE = re.compile(f"(?!(?<=[^\\0-\x7f])[\u200c\u200d]){_INVISIBLE.pattern}")
_FENCE = re.compile(r"^[ \t]*(```+|~~~+)[ \t]*[\w+-]*[ \t]*\n(.*?)^[ \t]*\1[ \t]*$", re.M | re.S)
_ESCAPE = re.compile(r"\x1b\[([\d;:?]*)([A-Za-z])")
_SWATCHES = "⬛🟥🟩🟨🟦🟪🟧⬜"  # for the eight terminal colours


def decode(data: bytes, has_prose: bool = False) -> str:
    """Prose keeps the joiners that Persian, Indic scripts and emoji are spelt with."""
    if data.isascii() and not any(control in data for control in b"\0\r\x1a\x0c"):  # there is nothing to undo
        return data.decode()
    import chardet  # slow to import

    encoding = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]  # None for what looks binary
    text = data.decode(encoding or json.detect_encoding(data), errors="replace")
    return (_INVISIBLE_IN_PROSE if has_prose else _INVISIBLE).sub("", _SPACES.sub(" ", _NEWLINES.sub("\n", text)))


def unwrap(text: str) -> str:
    """The largest fenced block if this is Markdown, on the lines where it stood."""
    if not 2 <= text.count("```") + text.count("~~~") <= 400:
        return text
    if re.search(r"^\s*version\s*=", re.split("```|~~~", text)[0], re.M):  # a level file, whose map may hold tildes
        return text
    block = max(_FENCE.finditer(text), key=lambda match: len(match[2]), default=None)
    return text if block is None else "\n" * text.count("\n", 0, block.start(2)) + block[2]


def from_rtf(text: str) -> str:
    from striprtf.striprtf import rtf_to_text

    try:
        return rtf_to_text(text, errors="replace")
    except (LookupError, ValueError, TypeError, OverflowError):
        raise MazeError("its RTF is damaged; save it as plain text") from None


def is_binary(head: str) -> bool:
    return len(re.findall(r"[\x00-\x08\x0e-\x19\x1c-\x1f]", head)) > len(head) / 200


def without_escapes(text: str) -> str:
    """Drop terminal escapes. Blanks with a coloured or reversed background show a tile, so they become symbols."""
    if "\x1b" not in text:
        return text
    pieces = _ESCAPE.split(text)
    reverse, background = False, " "
    shown = [pieces[0]]
    for arguments, command, run in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        codes = [int(code[:4] or 0) for code in re.split("[;:]", arguments.replace("?", ""))] if command == "m" else []
        while codes:
            code = codes.pop(0)
            if code in (38, 48) and codes:
                count = 2 if codes[0] == 5 else 4
                colour, codes = codes[1:count], codes[count:]
                background = _swatch(colour) if code == 48 else background
            elif code in (0, 7, 27, 49):
                reverse = code == 7 or (reverse and code == 49)
                background = " " if code in (0, 49) else background
            elif 40 <= code <= 47 or 100 <= code <= 107:
                background = _SWATCHES[code % 10]
        shown.append(run.replace(" ", "█" if reverse else background))
    return "".join(shown)


def _swatch(colour: list[int]) -> str:
    match colour:
        case [red, green, blue]:
            return _SWATCHES[(red > 110) + 2 * (green > 110) + 4 * (blue > 110)]
        case [index] if index < 16:
            return _SWATCHES[index % 8]
        case [index] if index < 232:
            return _swatch([(index - 16) // place % 6 * 56 for place in (36, 6, 1)])
        case [index]:
            return _swatch([(index - 232) * 10] * 3)
    return " "
