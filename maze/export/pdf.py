"""Vector PDF: the pages of each maze, and then those of each answer."""

import locale
import os
import re
from collections.abc import Sequence
from contextlib import suppress

from maze.export.options import PAPERS
from maze.export.page.booklet import booklet
from maze.export.page.plan import description
from maze.level.level import Level

# As in Unicode's CLDR. Windows gives a country's name in place of its code.
LETTER_COUNTRIES = {
    "BZ": "Belize",
    "CA": "Canada",
    "CL": "Chile",
    "CO": "Colombia",
    "CR": "Costa Rica",
    "GT": "Guatemala",
    "MX": "Mexico",
    "NI": "Nicaragua",
    "PA": "Panama",
    "PH": "Philippines",
    "PR": "Puerto Rico",
    "SV": "El Salvador",
    "US": "United States",
    "VE": "Venezuela",
}


def pdf(levels: Sequence[Level], paper: str = "a4", answers: bool = True) -> bytes:
    from maze.export.painters.pdf import document  # slow to import

    return document(booklet(levels, PAPERS[paper], answers), levels[0].name, description(levels[0]))


def usual_paper() -> str:
    """In the country that the system is set to."""
    country = re.search(r"_([A-Za-z ]+)", _locale_name())
    return "letter" if country and country[1] in (*LETTER_COUNTRIES, *LETTER_COUNTRIES.values()) else "a4"


def _locale_name() -> str:
    for variable in ("LC_ALL", "LC_PAPER", "LANG"):
        if name := os.environ.get(variable):
            return name
    with suppress(ValueError):
        return locale.getlocale()[0] or ""
    return ""
