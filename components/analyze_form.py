"""The Analyze page's boxes, and from their text to what is analysed."""

import re
from collections.abc import Mapping
from typing import Any

from sgen_core.errors import RefusalError
from sgen_core.models.parameters import Parameter, table
from sgen_core.reading.options import Options
from sgen_core.service import uploads
from sgen_core.studies.specimens import SPECIMENS

from .findings import Subject

COLUMN = Parameter("column", "Column", "", number=int)
FORM = table(
    Parameter("separator", "Separator", "The mark between cells; or tab, or space."),
    Parameter("decimal", "Decimal mark", "A point or a comma."),
    Parameter("header", "Line of the names", "Counted from 1; or none."),
    Parameter("missing", "Codes for missing", "Numbers, as in -999, 9999; or none."),
)
OVERRIDES = table(
    Parameter("delay", "Delay", "Samples between a vector's coordinates.", number=int, low=1),
    Parameter("theiler", "Theiler window", "Pairs this close in time are left out.", number=int),
    Parameter("embedding", "Embedding m", "Read at this m and the next.", number=int, low=1),
    Parameter("region", "Scaling region", "Two radii, as in 0.01 to 0.1.", number=float, many=True),
    Parameter("N", "Generator's size N", "It cannot be read from a series.", number=int),
)
BOXES = FORM | OVERRIDES
SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def subject_of(query: Mapping[str, str]) -> Subject:
    given = overrides_of(query)
    if "upload" in query:
        options = Options.of(*map(query.get, FORM))
        column = COLUMN.parse(query["column"]) if "column" in query else None
        file = query.get("file", "series.csv")
        return Subject(uploads.upload(query["upload"], options, column), file, given)
    if query.get("example") not in SPECIMENS:
        raise RefusalError("There is no such example.")
    return Subject(query["example"], "", given)


def overrides_of(query: Mapping[str, str]) -> dict[str, Any]:
    return {key: one.parse(_plain(query[key])) for key, one in OVERRIDES.items() if key in query}


def _plain(text: str) -> str:
    """A range as the page prints it, such as 2×10⁻⁴ to 1,200, as a plain list."""
    if " to " in text:
        text = re.sub(r"(?<!\b0),(?=\d{3}\b)", "", text)  # thousands; any other is a decimal mark
        text = text.replace(",", ".").replace(" to ", ",")
    text = re.sub("(?<![×\\d])10(?=[⁻⁰¹²³⁴-⁹])", "1×10", text)
    return text.replace("×10", "e").translate(SUPERSCRIPTS)
