"""Escape trials for the page."""

import math
from dataclasses import dataclass

from ..analysis.survival import WaitingTimes
from ..models.model import Model
from ..models.perceptron import Perceptron
from ..simd import WIDTH
from ..studies import rare
from ..studies.passages import (
    KRAMERS_FROM,
    SMALLEST_RIVALRY,
    are_harmonics,
    barrier,
    escape_study,
    expected_steps,
    log_expected_steps,
    rival_modes,
)
from ..studies.rare import RareEscape
from ..theory.escape_law import depth, paper_median
from .budget import Progress, advance

__all__ = ["SMALLEST_RIVALRY", "RareEscape", "WaitingTimes"]

TRIALS = (3 * WIDTH, 400)  # the fewest and the most
TOTAL_STEPS = 3e8  # between those, as many as this pays for
MAX_STEPS = 8_000_000  # a trial; WIDTH such trials fill one request
PAPER_DEPTHS = (1.5, 5.5)  # where eq 42 fits
HIGHEST_BARRIER = 40  # for the rare-event estimator; beyond it there is only theory
REPEATS = (12, 128)
RARE_STEPS = 1e9
LONGEST_REPEAT = WIDTH * MAX_STEPS


@dataclass(frozen=True)
class Rivalry:
    """The two-mode perceptron that stands in for a model, and what to expect of it."""

    rivals: Perceptron
    depth: float
    barrier: float
    expected_steps: float
    paper_median: float

    @property
    def within_reach(self) -> bool:
        return self.expected_steps < MAX_STEPS

    @property
    def is_estimable(self) -> bool:
        """Whether the rare-event estimator can answer, in a page's time."""
        return (
            rare.BARRIERS[0] <= self.barrier <= HIGHEST_BARRIER
            and rare.repeat_steps(self.rivals) <= LONGEST_REPEAT
            and not are_harmonics(self.rivals.K[0], self.rivals.K[1], self.rivals.N)
        )

    @property
    def kramers_decades(self) -> float | None:
        """log₁₀ of the mean steps in theory, where the barrier is high enough for it."""
        applies = self.barrier > KRAMERS_FROM
        return log_expected_steps(self.rivals) / math.log(10) if applies else None

    @property
    def is_quick(self) -> bool:
        return self.expected_steps < MAX_STEPS / 8

    @property
    def paper_applies(self) -> bool:
        return PAPER_DEPTHS[0] <= self.depth <= PAPER_DEPTHS[1]


def plan(model: Model, tau: float) -> Rivalry:
    rivals = rival_modes(model.N, tau, model.sigma, model.noise, model.seed)
    setting = model.N, tau, model.sigma
    return Rivalry(
        rivals, depth(*setting), barrier(rivals), expected_steps(rivals), paper_median(*setting)
    )


def escapes(plan: Rivalry) -> Progress[WaitingTimes]:
    trials = int(min(max(TOTAL_STEPS / plan.expected_steps, TRIALS[0]), TRIALS[1]))
    batch = 100 if plan.is_quick else WIDTH
    return advance(escape_study(plan.rivals, trials, MAX_STEPS, batch))


def rare_escapes(plan: Rivalry) -> Progress[RareEscape]:
    repeats = int(min(max(RARE_STEPS / rare.repeat_steps(plan.rivals), REPEATS[0]), REPEATS[1]))
    return advance(rare.rare_study(plan.rivals, repeats))
