"""The laws that can be fitted to a scan or a sweep. Each is a straight line on the right axes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.estimate import Estimate
from ..analysis.fits import LineFit, exp_of, line_through
from ..arrays import Floats
from ..charts import Colour, Curve, Drawn, View
from ..notation import format_number

PLAUSIBLE = 0.01  # the chance of a misfit this large, below which a law does not fit
NEARLY = 0.1  # of the points' own spread: a law that misses by less is a fair approximation
FITS = "fits within the errors"


@dataclass(frozen=True)
class Law:
    """A straight line, once x has been bent and y perhaps made its logarithm."""

    title: str
    slope: str  # what the slope is called
    bend: Callable[[Floats], Floats]
    log_y: bool
    # The further numbers that it is a law of, where a measure has them: x, its title, and y.
    variables: tuple[str, str, str] | None = None

    @property
    def level(self) -> str:
        return "Factor a" if self.log_y else "Intercept a"

    @property
    def log_x(self) -> bool:
        return self.bend is np.log

    def fit(
        self, x: Floats, y: Floats, errors: Floats, titles: tuple[str, str] = ("x", "y")
    ) -> "Fit | None":
        """None below three values of x. Unless every point has an error, all weigh the same."""
        with np.errstate(all="ignore"):
            u, v = self.bend(x), np.log(y) if self.log_y else y
            spread = errors / y if self.log_y else errors
        used = np.isfinite(u + v)
        if len(np.unique(u[used])) < 3:
            return None
        u, v, spread = u[used], v[used], spread[used]
        weighted = bool((np.isfinite(spread) & (spread > 0)).all())
        misfit = _line(u, v, spread).misfit if weighted else None
        spread = _widened(u, v, spread if weighted else np.zeros(len(u)))
        points = x[used], y[used], errors[used]
        return Fit(self, _line(u, v, spread), *points, spread, misfit, int(np.sum(~used)), titles)


def _line(u: Floats, v: Floats, spread: Floats) -> LineFit:
    line = line_through(u, v, spread)
    assert line
    return line


def _widened(u: Floats, v: Floats, errors: Floats) -> Floats:
    """With the one further scatter that makes the line fit (Paule and Mandel's method).

    Where a law is only approximate, the most precise points would otherwise decide it alone.
    """
    from scipy.optimize import brentq

    def excess(ln_scatter: float) -> float:
        return _line(u, v, np.hypot(errors, np.exp(ln_scatter))).misfit - 1

    most = np.log(max(2 * np.ptp(v), 1e-12 * abs(v).max(), 1e-100))
    least = most - 25
    return np.hypot(errors, np.exp(brentq(excess, least, most) if excess(least) > 0 else least))


LAWS = {
    "power": Law("Power law, a xᵇ", "Exponent b", np.log, True),
    "exponential": Law("Exponential, a exp(b x)", "Rate b", np.positive, True),
    "kramers": Law(
        "Kramers, a exp(b x²)",
        "Coefficient b",
        np.square,
        True,
        ("depth", "depth τ√N/σ", "reduced"),
    ),
    "line": Law("Line, a + b x", "Slope b", np.positive, False),
}


@dataclass(frozen=True)
class Fit(Drawn):
    """A law through some points. Its constants' errors allow for any misfit."""

    law: Law
    line: LineFit
    x: Floats  # of the points that were used
    y: Floats
    errors: Floats
    spread: Floats  # of each point about the line: its own error, and the law's
    misfit: float | None  # χ² for each degree of freedom; None where the points have no errors
    left_out: int  # points with no value, or none that the law can take
    titles: tuple[str, str]

    @property
    def a(self) -> Estimate:
        return exp_of(self.line.intercept) if self.law.log_y else self.line.intercept

    @property
    def b(self) -> Estimate:
        return self.line.slope

    prefactor, exponent, rate, slope = a, b, b, b

    @property
    def weighted(self) -> bool:
        """By the points' own errors; if not, all weigh the same."""
        return self.misfit is not None

    @property
    def residuals(self) -> Floats:
        """How far each point lies above the law: in y, or in per cent where y is logarithmic."""
        return 100 * (self.y / self(self.x) - 1) if self.law.log_y else self.y - self(self.x)

    def through(self, y: Floats) -> "Fit | None":
        """The same fit of other values at these points, such as theory's.

        Some may be missing, as long as this fit would be the same without those points.
        """
        other, own = (
            self.law.fit(self.x, values, self.spread * values if self.law.log_y else self.spread)
            for values in (y, np.where(np.isnan(y), np.nan, self.y))
        )
        is_same = own and abs(own.b.value - self.b.value) <= 1.5 * self.b.error
        return other if other and is_same and other.left_out <= len(y) / 3 else None

    @property
    def miss(self) -> float:
        """The RMS of the residuals, on the axis on which the law is straight."""
        return float(np.sqrt(np.mean((self._heights - self.line(self.law.bend(self.x))) ** 2)))

    @property
    def word(self) -> str:
        """Whether the law fits."""
        from scipy.special import chdtrc

        freedom = len(self.x) - 2
        if self.misfit is None:
            return "is not judged"
        if chdtrc(freedom, self.misfit * freedom) > PLAUSIBLE:
            return FITS
        is_close = self.miss < NEARLY * np.std(self._heights)
        return "is close, but does not fit exactly" if is_close else "does not fit"

    @property
    def verdict(self) -> str:
        if self.word == FITS:
            return f"The law {FITS}."
        by = f"{format_number(100 * np.expm1(self.miss), 2)}%" if self.law.log_y else ""
        missed = (
            f"The law {self.word}: the points miss it by about {by or format_number(self.miss, 2)}"
        )
        if self.misfit is None:
            return f"{missed}. Not every point has an error, so all weigh the same."
        times = format_number(self.misfit**0.5, 2)
        allowance = "The constants' errors allow for that."
        return f"{missed}, or {times} times their errors. {allowance}{self._drift()}"

    @property
    def _heights(self) -> Floats:
        return np.log(self.y) if self.law.log_y else self.y

    def _drift(self) -> str:
        """An asymptotic law holds better at one end."""
        halves = np.array_split(np.argsort(self.x), 2)
        low, high = (self.law.fit(self.x[i], self.y[i], self.errors[i]) for i in halves)
        if not (low and high):
            return ""
        if abs(low.b.value - high.b.value) < 2 * np.hypot(low.b.error, high.b.error):
            return ""
        return f" From the lower half to the upper, b drifts from {low.b} to {high.b}."

    def __call__(self, x: Floats) -> Floats:
        y = self.line(self.law.bend(np.asarray(x, float)))
        return np.exp(np.minimum(y, 700)) if self.law.log_y else y

    def curve(self, colour: Colour = Colour.MEASURED, dashed: bool = False) -> Curve:
        along = (np.geomspace if self.law.log_x else np.linspace)(self.x.min(), self.x.max(), 50)
        return Curve(along, self(along), "", colour, dashed=dashed, width=1)

    def view(self) -> View:
        from .drawing import Measurements, fitted_view  # which fits laws

        view = fitted_view([Measurements(self.x, self.y, self.errors)], *self.titles, self.law)
        left_out = f" Points left out: {self.left_out}." if self.left_out else ""
        return replace(view, note=f"{self.law.title}. {view.note}{left_out}")
