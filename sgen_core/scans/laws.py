"""The laws that can be fitted to a scan or a sweep. Each is a straight line on the right axes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..analysis.estimate import Estimate
from ..analysis.fits import LineFit, exp_of, fit_line
from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, Drawn, Mark, Points, View
from ..notation import format_number

PLAUSIBLE = 0.01  # the chance of a misfit this large, below which a law does not fit


@dataclass(frozen=True)
class Law:
    """A straight line, once x has been bent and y perhaps made its logarithm."""

    title: str
    slope: str  # what the slope is called
    bend: Callable[[Floats], Floats]
    log_y: bool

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
        if len(set(u[used])) < 3:
            return None
        u, v, spread = u[used], v[used], spread[used]
        if not (weighted := bool((np.isfinite(spread) & (spread > 0)).all())):
            scatter = float(np.std(v - np.polyval(np.polyfit(u, v, 1), u), ddof=2))
            spread = np.full(len(u), max(scatter, 1e-15))
        line = fit_line(u, list(map(Estimate, v, spread)))
        assert line
        residuals = (v - line(u)) / spread
        left_out = int(np.sum(~used))
        return Fit(
            self, line, x[used], y[used], errors[used], residuals, weighted, left_out, titles
        )


LAWS = {
    "power": Law("Power law, a xᵇ", "Exponent b", np.log, True),
    "exponential": Law("Exponential, a exp(b x)", "Rate b", np.positive, True),
    "kramers": Law("Kramers, a exp(b x²)", "Coefficient b", np.square, True),
    "line": Law("Line, a + b x", "Slope b", np.positive, False),
}


@dataclass(frozen=True)
class Fit(Drawn):
    """A law through some points. Its errors grow by √misfit where that exceeds 1."""

    law: Law
    line: LineFit
    x: Floats  # of the points that were used
    y: Floats
    errors: Floats
    residuals: Floats  # in units of each point's error
    weighted: bool  # by the points' own errors; if not, by their common scatter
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
    def misfit(self) -> float | None:
        """χ² for each degree of freedom; None where the points have no errors to judge by."""
        return self.line.misfit if self.weighted else None

    @property
    def verdict(self) -> str:
        from scipy.special import chdtrc

        if self.misfit is None:
            return "Not every point has an error, so all weigh the same and the fit is not judged."
        freedom = len(self.x) - 2
        if chdtrc(freedom, self.misfit * freedom) > PLAUSIBLE:
            return "The law fits within the errors."
        times = format_number(self.misfit**0.5, 2)
        return f"The law does not fit exactly: the points miss it by {times} times their errors."

    def __call__(self, x: Floats) -> Floats:
        y = self.line(self.law.bend(np.asarray(x, float)))
        return np.exp(np.minimum(y, 700)) if self.law.log_y else y

    def curve(self, colour: Colour = Colour.MEASURED, dashed: bool = False) -> Curve:
        along = (np.geomspace if self.law.log_x else np.linspace)(self.x.min(), self.x.max(), 50)
        return Curve(along, self(along), "", colour, dashed=dashed, width=1)

    def view(self) -> View:
        across = Axis(self.titles[0], log=self.law.log_x)
        points = Points(self.x, self.y, "measured", error=np.nan_to_num(self.errors))
        zero = Mark(0, colour=Colour.MUTED, horizontal=True)
        charts = [
            Chart(across, Axis(self.titles[1], log=self.law.log_y), [self.curve(), points]),
            Chart(
                across, Axis("misses, in errors"), [zero, Points(self.x, self.residuals)], size=0.4
            ),
        ]
        note = f"{self.law.title}. {self.verdict}"
        if self.left_out:
            note += f" Left out, with no value that it can take: {self.left_out} of the points."
        return View(
            charts, [(self.law.slope, str(self.b)), ("a", str(self.a))], note, columns=("Fitted",)
        )
