"""Escapes for the page: direct trials, a rare-event estimate, or theory alone."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

from ..charts import View
from ..measures import measure_study
from ..models.model import Model
from ..models.perceptron import Perceptron
from ..notation import format_number, scientific
from ..simd import WIDTH
from ..studies import passages, rare
from ..theory.escape_law import depth
from .budget import advance

MAX_STEPS = 8_000_000  # a trial; WIDTH such trials fill one request
HIGHEST_BARRIER = 40  # for the rare-event estimator; beyond it there is only theory
LONGEST_REPEAT = WIDTH * MAX_STEPS
LARGEST_DECADES = 99  # past this the exponent itself is too rough to print in full
OPENING_DEPTH = 3.5  # τ√N/σ, at which escapes are quick and the wells are still clear
OUT_OF_REACH = "The wait is too long to measure here."


def opening_tau(N: int, sigma: float) -> float:
    return float(f"{OPENING_DEPTH * sigma / math.sqrt(N):.3g}")


@dataclass(frozen=True)
class Rivalry:
    """The two-mode perceptron that stands in for a model, and what to expect of it."""

    rivals: Perceptron
    barrier: float
    expected_steps: float

    @classmethod
    def of(cls, model: Model, tau: float) -> Self:
        rivals = passages.rival_modes(model.N, tau, model.sigma, model.noise, model.seed)
        return cls(rivals, passages.barrier(rivals), passages.expected_steps(rivals))

    @property
    def is_quick(self) -> bool:
        return self.expected_steps < MAX_STEPS / 8

    @property
    def options(self) -> dict[str, Any] | None:
        """Those of the measure, with which it answers in a page's time; None if it cannot."""
        rivals = self.rivals
        if self.expected_steps < MAX_STEPS:
            return {"method": "direct", "max_steps": MAX_STEPS}
        is_estimable = (
            rare.BARRIERS[0] <= self.barrier <= HIGHEST_BARRIER
            and rare.repeat_steps(rivals) <= LONGEST_REPEAT
            and not passages.are_harmonics(rivals.K[0], rivals.K[1], rivals.N)
        )
        return {"method": "rare"} if is_estimable else None

    def __str__(self) -> str:
        rivals = self.rivals
        deep = depth(rivals.N, rivals.gain - 1, rivals.sigma)
        return (
            f"a perceptron with modes K = {rivals.K[0]} and {rivals.K[1]}, at N = {rivals.N:,}, "
            f"σ = {format_number(rivals.sigma)} and τ√N/σ = {format_number(deep, 3)}"
        )

    def view(self) -> View:
        if self.options is None:
            return View(note=self._theory_alone(), plain_note=OUT_OF_REACH)
        progress = advance(measure_study(self.rivals, "escape", None, self.options, brief=True))
        view, opening = progress.result.view(), f"Running {self}."
        if self.options["method"] == "rare":
            opening = (
                f"Direct trials would take too long, so this is a rare-event estimate for {self}. "
                "Its error is from independent repeats."
            )
        K = self.rivals.K
        plain = f"A perceptron with modes K = {K[0]} and {K[1]}, at this N and σ. {view.plain_note}"
        note = f"{opening} {view.note}".strip()
        return replace(view, note=note, plain_note=plain.strip(), progress=progress.fraction)

    def _theory_alone(self) -> str:
        if self.barrier <= passages.KRAMERS_FROM:
            limit = format_number(MAX_STEPS)
            return f"Out of reach: for {self}, a trial would outlast {limit} steps."
        decades = passages.log_expected_steps(self.rivals) / math.log(10)
        steps = f"10 to the power {format_number(decades, 2)}"
        if decades <= LARGEST_DECADES:
            steps = scientific(10.0 ** round(decades))
        reason = "but even a rare-event estimate is out of this panel's reach here"
        if self.barrier > HIGHEST_BARRIER:
            reason = f"and this panel simulates up to {HIGHEST_BARRIER}"
        return (
            f"Of the order of {steps} steps, for {self}.\n"
            "This is an extrapolation by Kramers' theory, not a measurement. "
            f"The barrier is {format_number(self.barrier, 3)} times the noise, {reason}."
        )
