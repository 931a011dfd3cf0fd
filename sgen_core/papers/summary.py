"""An outcome in words and numbers, the same for the page, the terminal and the report."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from ..charts import Chart
from ..notation import format_number
from .figure import Figure, Outcome
from .verdict import Measurement

COLUMNS = ("Measured", "Theory", "Claimed", "Finding")
FINDINGS = {True: "agrees", False: "disagrees", None: "too rough"}
NOTHING = "–"


def rows(outcome: Outcome) -> list[tuple[str, ...]]:
    """Each measurement's name, and then its `COLUMNS`."""
    return [
        (
            measurement.name,
            str(measurement.estimate) if _is_known(measurement) else NOTHING,
            NOTHING if measurement.theory is None else format_number(measurement.theory),
            str(measurement.claim or NOTHING),
            FINDINGS[measurement.agrees] if measurement.claim and _is_known(measurement) else "",
        )
        for measurement in outcome.measurements
    ]


def as_json(figure: Figure, outcome: Outcome) -> dict[str, Any]:
    """The headline's numbers are at the top level. `paper` is null if the paper gives no value."""
    measurements = [_numbers(measurement) for measurement in outcome.measurements]
    claim = outcome.headline.claim
    return {
        "id": figure.id,
        "title": figure.title,
        "claim": figure.claim,
        "quantity": outcome.headline.name,
        "paper": claim.value if figure.paper and claim and not claim.side else None,
        "paper_reports": figure.paper,
        "measured": measurements[0]["measured"],
        "error": measurements[0]["error"],
        "verdict": str(outcome.verdict),
        "measurements": measurements,
        "findings": list(outcome.findings),
        "remarks": list(figure.remarks),
    }


def exploring(figure: Figure, link: str) -> str:
    """A link of this figure, with the panels that show what the figure is about."""
    return f"{link}&{figure.looking}" if link and figure.looking else link


def linked_charts(figure: Figure, outcome: Outcome) -> Sequence[Chart]:
    """The charts, with every link as `exploring` gives it."""
    return [chart.relinked(partial(exploring, figure)) for chart in outcome.charts]


def _is_known(measurement: Measurement) -> bool:
    return measurement.estimate is not None and math.isfinite(measurement.estimate.value)


def _numbers(measurement: Measurement) -> dict[str, Any]:
    estimate, claim = measurement.estimate, measurement.claim
    return {
        "name": measurement.name,
        "measured": estimate and float(estimate.value),
        "error": estimate and float(estimate.error),
        "theory": None if measurement.theory is None else float(measurement.theory),
        "claimed": claim and {key: float(value) for key, value in vars(claim).items()},
        "agrees": measurement.agrees,
    }
