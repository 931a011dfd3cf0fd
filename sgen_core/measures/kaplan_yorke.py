"""The whole Lyapunov spectrum: Kaplan and Yorke's dimension, and the positive exponents."""

import math
from bisect import bisect_right

import numpy as np

from ..analysis.fits import unzip
from ..charts import Axis, Chart, Colour, Curve, Mark, Points, Row, Trace, View
from ..dynamics.tangent import lap_samples
from ..errors import RefusalError
from ..models.model import Model
from ..models.parameters import Parameter, table
from ..studies.exponents import BLOCKS, Lyapunov, Motion, exponents_from, lap_cost
from ..studies.observation import Observation
from .kinds import RunMeasure
from .reading import NO_VALUE, Reading

COUNT = Parameter(
    "count", "Exponents", "How many of the largest to measure.", "all", int, 1, 10_001, ("all",)
)
# Nominal nanoseconds: what a run takes if it can, and what its fewest laps may take at least.
BUDGET, LARGEST_BUDGET, LAPS = 4e8, 7e8, (3 * BLOCKS, 2048)
QUICK = 0.1  # the share of those for a quick look
MOST_POINTS = 64  # that are drawn one by one
FLAT = "This f has no slope: a small disturbance vanishes at once, so every exponent is −∞."
NOISY = (
    "Both copies get the same noise, which can take a loop's exponent below 0 and its dimension "
    "to 0."
)
NO_FORMULA = "The spectrum has no formula here."


def require_slope(model: Model) -> None:
    if model.f.jumps:
        raise RefusalError(FLAT)


def read(seen: Observation, count: int | str = "all") -> Reading:
    model, share = seen.model, QUICK if seen.effort.shortcut else 1

    def cost(count: int) -> float:
        return 1.25 * lap_cost(model, count)  # a quarter more aligns the disturbances

    wanted = model.state_size if isinstance(count, str) else min(count, model.state_size)
    largest = share * max(LARGEST_BUDGET, seen.effort.settling) / LAPS[0]
    count = max(1, bisect_right(range(1, wanted + 1), largest, key=cost))
    laps = int(np.clip(share * BUDGET / cost(count), *LAPS))
    if seen.steps:
        laps = max(BLOCKS, math.ceil(seen.steps / lap_samples(model)))
    found = exponents_from(seen.simulation(), laps, count, seen.start.settled)
    notes = []
    if count < wanted:
        notes.append(
            f"There is time here for the largest {count:,}; sg.lyapunov has no such limit."
        )
    if found.dimension is None:
        notes.append("The dimension needs more exponents than were resolved.")
    if model.sigma and found.reading is not Motion.CHAOTIC:
        notes.append(NOISY)
    more: dict[str, float | None] = {}
    if found.entropy is not None:
        more = {"entropy": found.entropy.value, "entropy_error": found.entropy.error}
        more["positive_exponents"] = found.positive
    return Reading(found.dimension, _error(found), None, " ".join(notes) or NO_FORMULA, more, found)


def _error(found: Lyapunov) -> float | None:
    """That of the sum of the exponents it spans, over the rate of the next."""
    if found.dimension is None or not found.dimension % 1 > 0:
        return None
    values, errors = unzip(found.exponents[: math.ceil(found.dimension)])
    return float(np.linalg.norm(errors) / abs(values[-1]))


def show(reading: Reading) -> View:
    found: Lyapunov = reading.details
    sample = found.model.sample_name
    counted = "more than were measured" if found.positive is None else f"{found.positive:,}"
    summed = NO_VALUE if found.entropy is None else str(found.entropy) if found.positive else "0"
    rows = [
        Row("Largest exponent", found.in_words(found.exponents[0]), found.reading),
        Row("Positive exponents", counted, ""),
        Row("Their sum", summed, ""),
        Row("Kaplan–Yorke dimension", reading.row("").measured, ""),
    ]
    note = (
        f"{len(found.exponents):,} of {found.model.state_size:,} exponents, over "
        f"{found.times[-1]:,.0f} {sample}s. One counts as positive if it is three errors above 0. "
        f"{reading.reason.replace(NO_FORMULA, '')}"
    ).strip()
    quantities = "", "positive_exponents", "entropy", "kaplan_yorke"
    columns = f"Per {sample}", "Motion"
    return View([spectrum_chart(found)], rows, note, columns=columns, quantities=quantities)


def spectrum_chart(found: Lyapunov) -> Chart:
    values, errors = unzip(found.exponents)
    rank = np.flatnonzero(np.isfinite(values)) + 1
    values, errors = values[rank - 1], errors[rank - 1]
    traces: list[Trace] = [Mark(0, colour=Colour.MUTED, horizontal=True)]
    if found.dimension:
        traces.append(Mark(found.dimension, "dimension", Colour.THIRD))
    few = len(rank) <= MOST_POINTS
    traces.append(Points(rank, values, error=errors, joined=True) if few else Curve(rank, values))
    # The last few can lie far deeper than the rest, and would flatten them.
    top, low = max(values.max(initial=0), 0), np.quantile(np.r_[values, 0], 0.1)
    margin = 0.1 * (top - low) or 1e-9
    up = Axis(f"exponent, per {found.model.sample_name}", (low - 3 * margin, top + margin))
    return Chart(Axis("rank", (0, len(found.exponents) + 1)), up, traces)


MEASURE = RunMeasure(
    "kaplan_yorke",
    "Kaplan–Yorke dimension",
    read,
    show=show,
    options=table(COUNT),
    more=("entropy", "entropy_error", "positive_exponents"),
    parts={"entropy": "Sum of the positive exponents", "positive_exponents": "Positive exponents"},
    require=require_slope,
    extra_cost=BUDGET,
)
