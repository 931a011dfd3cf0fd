"""Escape trials for the page."""

from dataclasses import dataclass

from ..analysis.survival import WaitingTimes
from ..models.model import Model
from ..models.perceptron import Perceptron
from ..simd import WIDTH
from ..studies.escape import SMALLEST_RIVALRY, escape_study, expected_steps, rival_modes
from ..theory.escape import depth, paper_median
from .budget import Progress, advance

__all__ = ["SMALLEST_RIVALRY", "WaitingTimes"]

TRIALS = (3 * WIDTH, 400)  # the fewest and the most
TOTAL_STEPS = 3e8  # between those, as many as this pays for
MAX_STEPS = 8_000_000  # a trial; WIDTH such trials fill one request
PAPER_DEPTHS = (1.5, 5.5)  # where eq 42 fits


@dataclass(frozen=True)
class Plan:
    """The two-mode perceptron that stands in for a model, and what to expect of it."""

    rivals: Perceptron
    depth: float
    expected_steps: float
    paper_median: float

    @property
    def within_reach(self) -> bool:
        return self.expected_steps < MAX_STEPS

    @property
    def is_quick(self) -> bool:
        return self.expected_steps < MAX_STEPS / 8

    @property
    def paper_applies(self) -> bool:
        return PAPER_DEPTHS[0] <= self.depth <= PAPER_DEPTHS[1]


def plan(model: Model, tau: float) -> Plan:
    rivals = rival_modes(model.N, tau, model.sigma, model.noise, model.seed)
    setting = model.N, tau, model.sigma
    return Plan(rivals, depth(*setting), expected_steps(rivals), paper_median(*setting))


def escapes(plan: Plan) -> Progress[WaitingTimes]:
    trials = int(min(max(TOTAL_STEPS / plan.expected_steps, TRIALS[0]), TRIALS[1]))
    batch = 100 if plan.is_quick else WIDTH
    return advance(escape_study(plan.rivals, trials, MAX_STEPS, batch))
