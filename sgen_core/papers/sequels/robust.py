"""Chaos under sin, which no change of gain undoes, against that under tanh, full of windows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise, product
from typing import Any

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import fit_line, share_of
from ...charts import Axis, Chart, Colour, Mark, Points, Trace
from ...measures.orbit import diagram
from ...models.links import to_link
from ...models.perceptron import Perceptron
from ...scans import Point, scan_study
from ...scans.points import Found
from ..figure import Figure, Outcome, Plan, by_cell
from ..verdict import Claim, Measurement

WEIGHTS = Perceptron(N=14, K=(2, 4), phi=(0.7, 0.6), gain=10)
FUNCTIONS, MEASURES = ("sin", "tanh"), ("lyapunov", "kaplan_yorke", "orbit")
LOWEST, HIGHEST = 4, 24  # gains
SPECTRUM_EVERY, BATCH = 8, 49  # gains
ENLARGED = 10  # tanh's exponent, in the chart
FEW = 0.05  # of the gains


@dataclass(frozen=True)
class Chaos:
    """Whether each gain is chaotic, from the first that is to the last."""

    found: Sequence[bool]

    @classmethod
    def among(cls, exponents: Sequence[Found]) -> "Chaos":
        chaotic = [bool(one.reading.more["chaotic_share"]) for one in exponents]
        at = np.flatnonzero(chaotic)
        return cls(chaotic[at[0] : at[-1] + 1] if len(at) else [])

    @property
    def ordered_share(self) -> Estimate | None:
        return share_of(np.logical_not(self.found)) if self.found else None

    @property
    def windows(self) -> int:
        return sum(before and not after for before, after in pairwise(self.found))


def read_at(f: str, measure: str, gains: tuple[float, ...], seed: int) -> list[Found]:
    points = [Point(WEIGHTS.replace(transfer=f, seed=seed), {"gain": gain}) for gain in gains]
    # Under tanh the later exponents lie so deep that they are slow to resolve.
    few = {"count": 3} if (measure, f) == ("kaplan_yorke", "tanh") else {}
    return scan_study(points, measure, options={"effort": "quick", **few}).run()


def build(seed: int, full: bool) -> Plan:
    gains = np.geomspace(LOWEST, HIGHEST, 481 if full else 97).round(3).tolist()
    work = []
    for measure, f in product(MEASURES, FUNCTIONS):
        every, batch = (SPECTRUM_EVERY, 4) if measure == "kaplan_yorke" else (1, BATCH)
        own = gains[::every]
        work += [(f, measure, tuple(own[at : at + batch])) for at in range(0, len(own), batch)]

    def reduce(results: list[list[Found]]) -> Outcome:
        cells = by_cell([(measure, f) for f, measure, _ in work], results)
        parts = product(MEASURES, FUNCTIONS)
        return _outcome({part: list(chain(*cells.get(part, []))) for part in parts})

    points = sum(len(own) for _, _, own in work)
    return Plan([partial(read_at, *one, seed) for one in work], reduce, 4e4 * points, points / 100)


def _gains(found: Sequence[Found]) -> np.ndarray:
    return np.array([one.place["gain"] for one in found], float)


def _points(found: Sequence[Found], key: str, f: str, times: int = 1) -> Points:
    values = np.array([one.reading.more.get(key) for one in found], float)
    colour, links = Colour.nth(FUNCTIONS.index(f)), [one.link for one in found]
    values[~np.isfinite(values)] = np.nan
    return Points(_gains(found), times * values, f, colour, joined=True, links=links)


def _outcome(found: dict[tuple[str, str], list[Found]]) -> Outcome:
    across = Axis("gain", (LOWEST / 1.05, HIGHEST * 1.05), log=True)
    exponents: list[Trace] = [Mark(0, colour=Colour.MUTED, horizontal=True)]
    for f, times in zip(FUNCTIONS, (1, ENLARGED), strict=True):
        exponents.append(_points(found["lyapunov", f], "lyapunov_per_lap", f, times))
    counts = [_points(found["kaplan_yorke", f], "positive_exponents", f) for f in FUNCTIONS]
    charts = [
        Chart(across, Axis(f"λ per N + 1 steps; under tanh × {ENLARGED}", (-12, 22)), exponents),
        Chart(across, Axis("positive exponents"), counts),
    ]
    for f in FUNCTIONS:
        own = found["orbit", f]
        dots: Any = diagram(_gains(own), [one.reading for one in own], [one.link for one in own])
        charts.append(Chart(across, Axis(f"values visited under {f}", (-1.1, 1.1)), dots))
    sin, tanh = (Chaos.among(found["lyapunov", f]) for f in FUNCTIONS)
    # A count is off by up to a half.
    rise = fit_line(np.log2(counts[0].x), [Estimate(n, 12**-0.5) for n in np.ravel(counts[0].y)])
    findings = []
    if found["orbit", "sin"]:
        most = [int(np.nan_to_num(one.y).max()) for one in counts]
        findings.append(
            f"Windows of order inside the chaos: {sin.windows} under sin, and {tanh.windows} under "
            f"tanh. Positive exponents, of {WEIGHTS.N}: up to {most[0]} and {most[1]}."
        )
    return Outcome(
        charts,
        [
            Measurement(
                "Ordered share of the chaotic range, sin", sin.ordered_share, Claim.below(FEW)
            ),
            Measurement("The same, tanh", tanh.ordered_share, Claim.above(FEW)),
            Measurement(
                "Positive exponents added as the gain doubles, sin",
                rise and rise.slope,
                Claim.above(0),
            ),
        ],
        findings,
    )


ROBUST = Figure(
    "sequels-1",
    "Robust and fragile chaos",
    claim=(
        "An f that is not monotonic gives robust chaos, with ever more positive exponents, and a "
        "monotonic one only fragile chaos (Priel and Kanter, Phys. Rev. E 59, 3368, 1999)."
    ),
    method=(
        f"One neuron with N = {WEIGHTS.N} and two modes, under sin and under tanh, from a random "
        "start at each gain. The chaotic range runs from the first chaotic gain to the last, and "
        f"the chaos counts as robust if under {FEW:.0%} of the gains in it are ordered."
    ),
    remarks=(
        "Under tanh most weights are never chaotic. These were picked because they are.",
        "A window narrower than the step between two gains can be missed.",
    ),
    link=to_link(WEIGHTS.replace(transfer="sin")),
    looking="panels=portrait,spectrum,lyapunov&exponents=all",
    build=build,
)
