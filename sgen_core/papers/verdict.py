"""What a paper claims of a number, and the one rule by which a measurement bears it out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from ..analysis.estimate import Estimate
from ..notation import format_number

STANDARD_ERRORS = 3
RESOLUTION = 0.25

RULE = (
    f"A measurement agrees with a claimed value if it lies within {STANDARD_ERRORS} combined "
    "standard errors of it, plus any allowance shown beside the value. It settles nothing if "
    f"{STANDARD_ERRORS} of its own errors exceed {RESOLUTION:.0%} of that value. It agrees with a "
    f"bound if it is on the right side by {STANDARD_ERRORS} errors, and disagrees if it is as far "
    "on the wrong side. A claim holds if all its measurements agree, holds in part if some agree "
    "and some disagree, does not hold if some disagree and none agrees, and is otherwise undecided."
)


class Verdict(StrEnum):
    HOLDS = "holds"
    PARTLY = "holds in part"
    FAILS = "does not hold"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Claim:
    """A value, or with `side` a bound: +1 for above it and −1 for below."""

    value: float
    error: float = 0.0  # the standard error that came with it
    allowance: float = 0.0  # for a value that was rounded, or is right only to leading order
    side: int = 0
    scale: float = 0.0  # what the resolution is a share of, where the value itself is zero

    @classmethod
    def above(cls, bound: float) -> Self:
        return cls(bound, side=1)

    @classmethod
    def below(cls, bound: float) -> Self:
        return cls(bound, side=-1)

    def agrees(self, measured: Estimate | None) -> bool | None:
        """None where the measurement is missing, or too rough to tell."""
        if measured is None or not math.isfinite(measured.value + measured.error):
            return None
        gap = measured.value - self.value
        margin = STANDARD_ERRORS * math.hypot(measured.error, self.error)
        if self.side:
            return bool(self.side * gap > 0) if abs(gap) > margin else None
        if abs(gap) > margin + self.allowance:
            return False
        sharp = STANDARD_ERRORS * measured.error <= RESOLUTION * (self.scale or abs(self.value))
        return True if sharp else None

    def __str__(self) -> str:
        # About as many digits as the allowance calls for.
        ratio = abs(self.value) / self.allowance if self.value and self.allowance else 1e3
        digits = max(2, math.ceil(math.log10(ratio)) + 2)
        text = {1: "above ", -1: "below ", 0: ""}[self.side] + format_number(self.value, digits)
        text += f" ± {format_number(self.error)}" if self.error else ""
        return text + (f" (within {format_number(self.allowance, 2)})" if self.allowance else "")


@dataclass(frozen=True)
class Measurement:
    """Only a measurement with a `claim` counts towards the verdict."""

    name: str
    estimate: Estimate | None  # None until there are enough data
    claim: Claim | None = None
    theory: float | None = None  # a prediction that is not the paper's, shown for comparison

    @property
    def agrees(self) -> bool | None:
        return self.claim.agrees(self.estimate) if self.claim else None


def judge(measurements: Sequence[Measurement]) -> Verdict:
    findings = {measurement.agrees for measurement in measurements if measurement.claim}
    if False in findings:
        return Verdict.PARTLY if True in findings else Verdict.FAILS
    return Verdict.HOLDS if findings == {True} else Verdict.UNDECIDED
