"""What the escape panel shows where direct trials are out of reach."""

import numpy as np

from sgen_core.charts import Axis, Chart, Colour, Curve, Mark, Points, Row, View
from sgen_core.notation import format_number, scientific
from sgen_core.service import rivalry as escape

LARGEST_DECADES = 99  # past this the exponent itself is too rough to print in full


def rare_view(plan: escape.Rivalry, running: str) -> View:
    progress = escape.rare_escapes(plan)
    found, decades = progress.result, plan.kramers_decades
    if (time := found.time) is None:
        note = f"The rare-event estimator found no escape for {running}."
        return View(note=note, progress=progress.fraction)
    repeats = len(found.rates)
    theory = "–" if decades is None else f"{_power_of_ten(decades)} (Kramers)"
    readings = [
        Row("Mean (steps)", str(time), theory),
        Row("Barrier, in units of the noise", "–", format_number(plan.barrier, 3)),
        Row("Steps simulated", f"{format_number(found.steps, 2)} in {repeats} repeats"),
    ]
    note = (
        f"An escape takes about {format_number(time.value, 2)} steps: too long for direct trials, "
        f"so this is a rare-event estimate for {running}. "
        "Its error is from independent repeats."
    )
    if progress.fraction == 1 and not found.is_reliable:
        note += " A few repeats carry the mean here, so the error may be too small."
    charts = [_implied(time.value), _convergence(found)]
    return View(charts, readings, note, None, progress.fraction, arrangement="row")


def theory_view(plan: escape.Rivalry, running: str) -> View:
    if (decades := plan.kramers_decades) is None:
        limit = format_number(escape.MAX_STEPS)
        return View(note=f"Out of reach: for {running}, a trial would outlast {limit} steps.")
    height = f"The barrier is {format_number(plan.barrier, 3)} times the noise"
    if plan.barrier > escape.HIGHEST_BARRIER:
        reason = f"{height}, and this panel simulates up to {escape.HIGHEST_BARRIER}."
    else:
        reason = f"{height}, but even a rare-event estimate is out of this panel's reach here."
    return View(
        note=f"Of the order of {_power_of_ten(decades)} steps, for {running}.\n"
        f"This is an extrapolation by Kramers' theory, not a measurement. {reason}"
    )


def _power_of_ten(decades: float) -> str:
    if decades <= LARGEST_DECADES:
        return scientific(10.0 ** round(decades))
    return f"10 to the power {format_number(decades, 2)}"


def _implied(mean: float) -> Chart:
    t = np.linspace(0, 4 * mean, 60)
    waiting = Curve(t, np.exp(-t / mean), "exponential with this mean", Colour.SECOND, width=2)
    return Chart(
        Axis("time (steps)"),
        Axis("share still waiting"),
        [waiting, Mark(mean, "mean", Colour.THIRD)],
    )


def _convergence(found: escape.RareEscape) -> Chart:
    counts = np.unique(np.linspace(0, len(found.rates), 13)[1:].round().clip(1).astype(int))
    times = {count: time for count in counts if (time := found.first(count).time)}
    values, errors = np.array([(time.value, time.error) for time in times.values()]).T
    points = Points(
        list(times), values, "estimate so far", error=np.nan_to_num(errors), joined=True
    )
    return Chart(Axis("repeats"), Axis("mean (steps)", (0, 2 * values[-1])), [points])
