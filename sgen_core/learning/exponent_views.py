"""What is shown of a series' exponent: the loops' votes, and the evidence of the series itself."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..charts import Axis, Band, Chart, Colour, Curve, Mark, Points, Trace, View
from ..charts.view import NOTHING
from ..notation import format_number
from ..reading.clock import in_samples

if TYPE_CHECKING:
    from .exponent import SeriesExponent


def exponent_view(found: "SeriesExponent") -> View:
    verdict, embedding = verdict_view(found), embedding_view(found)
    rows = [*verdict.readings, *((*row, "") for row in embedding.readings)]
    return replace(verdict, charts=[*verdict.charts, *embedding.charts], readings=rows)


def verdict_view(found: "SeriesExponent") -> View:
    charts = []
    if found.parting:
        leads = found.stride * np.arange(len(found.parting.series))
        curves: list[Trace] = [
            Curve(leads, found.parting.series, "series"),
            Curve(leads, found.parting.loop, "trained loop", Colour.THEORY),
        ]
        charts.append(Chart(Axis("samples later"), Axis("ln neighbours' distance"), curves))
    if found.votes:
        _, hidden, values, _ = np.transpose(found.votes)
        band = [Band(*found.interval, "interval")] if found.interval else []
        votes: list[Trace] = [*band, Points(values, hidden, "a loop's exponent", Colour.SECOND)]
        reach = np.r_[0, values, found.interval or 0]
        margin = 0.1 * np.ptp(reach) or 1
        across = Axis("λ a sample", (reach.min() - margin, reach.max() + margin))
        charts.append(Chart(across, Axis("hidden units", (0, 1.15 * hidden.max())), votes))
    if found.value is None or found.interval is None:
        return View(charts, note=f"No exponent can be read. {found.reason}", arrangement="row")

    def row(label: str, per_sample: float) -> tuple[str, str, str]:
        assert found.value is not None
        assert found.interval is not None
        numbers = (found.value, *found.interval)
        value, low, high = (format_number(number * per_sample, 3) for number in numbers)
        return label, value, f"{low} to {high}"

    rows = [row("λ a sample", 1)]
    if clock := found.sampling:
        rows.append(row(f"λ per {clock.unit or 'unit of time'}", 1 / clock.interval))
    return View(charts, rows, found.reason, arrangement="row", columns=("Value", "Interval"))


def embedding_view(found: "SeriesExponent") -> View:
    if not (unfolding := found.unfolding) or not found.window:
        return View(note=found.reason)
    lags = found.stride * np.arange(len(unfolding.information))
    span = Mark(found.stride * found.window, "the network's window")
    information = Chart(
        Axis("lag"), Axis("mutual information (bits)"), [span, Curve(lags, unfolding.information)]
    )
    dims = np.arange(1, len(unfolding.false_shares) + 1)
    shares = Points(dims, 100 * unfolding.false_shares, joined=True)
    false = Chart(Axis("embedding m"), Axis("false neighbours (%)", (-3, 103)), [shares])

    def lag(steps: int | None) -> str:
        return NOTHING if steps is None else in_samples(found.stride * steps, found.sampling)

    left = unfolding.false_shares[unfolding.dims - 1]
    rows = [
        ("The network's window", lag(found.window)),
        ("First minimum of the information", lag(unfolding.first_minimum)),
        ("False neighbours stop falling at", f"m = {unfolding.dims} ({left:.0%} are left)"),
    ]
    note = (
        "The window was chosen by its forecasts. Neighbours are sought at a delay of "
        f"{found.stride * unfolding.delay}."
    )
    return View([information, false], rows, note, arrangement="row", columns=("Value",))
