"""A measured number, beside its prediction."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..analysis.estimate import Estimate
from ..charts import Drawn, Row, View
from ..charts.view import NO_PREDICTION
from ..notation import format_number, with_error

if TYPE_CHECKING:
    from .kinds import Measure

NO_VALUE = "none can be read"
STANDARD_ERRORS = 3


@dataclass(frozen=True)
class Reading(Drawn):
    """What `measure` returns, and what a function of your own may return to a scan or a sweep.

    Attributes
    ----------
    value, error : the measurement and one standard error; None where there are no grounds.
    predicted : what theory gives; None where it does not apply.
    reason : why either is missing, or what else should be known, in plain words.
    more : further numbers that came with it, by name, such as an escape's median.
    details : the whole result behind it, such as a Dimension; of several trials, their values.

    Examples
    --------
    >>> reading = sg.measure(sg.Perceptron(N=40, K=10, gain=3, sigma=0.01), "width")
    >>> reading.value, reading.reason[:31]
    (None, 'The orbit is locked to period 4')
    """

    value: float | None = None
    error: float | None = None
    predicted: float | None = None
    reason: str = ""
    more: Mapping[str, Any] = field(default_factory=dict)
    details: Any = field(default=None, compare=False)
    measure: "Measure | None" = field(default=None, compare=False)

    @property
    def estimate(self) -> Estimate | None:
        return None if self.value is None else Estimate(self.value, self.error or 0.0)

    @property
    def agrees(self) -> bool | None:
        """Within the measure's tolerance, or three errors; None if either number is withheld."""
        if self.value is None or self.predicted is None or self.measure is None:
            return None
        allowed = max(self.measure.tolerance * abs(self.predicted), self.measure.resolution)
        return abs(self.value - self.predicted) <= max(allowed, STANDARD_ERRORS * (self.error or 0))

    def part(self, name: str) -> "Reading":
        """One of the further numbers, as a reading of its own."""
        value, error, theory = (self.more.get(f"{name}{end}") for end in ("", "_error", "_theory"))
        return Reading(value, error, theory, measure=self.measure)

    def row(self, label: str, digits: int = 3) -> Row:
        """For the table under a chart. The value has no more digits than its error leaves."""
        predicted = (
            NO_PREDICTION if self.predicted is None else format_number(self.predicted, digits)
        )
        if self.value is None:
            return Row(label, NO_VALUE, predicted)
        if self.error and self.error > 10.0**-digits * abs(self.value):
            return Row(label, with_error(self.value, self.error), predicted)
        return Row(label, format_number(self.value, digits), predicted)

    def view(self) -> View:
        if self.measure is None:
            return View(readings=[self.row("Value", 5)], note=self.reason)
        return self.measure.view_of(self)
