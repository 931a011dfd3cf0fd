"""What a simulation hands out: its state, and a recorded stretch of it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.embedding import scattered
from ..arrays import Floats
from ..charts import Drawn, Row, View
from ..charts.series import portrait_chart, strip_chart
from ..models.model import Model
from ..notation import format_number

DRAWN_POINTS, STRIP_SAMPLES = 10_000, 61


class State(np.ndarray):
    """N past values, oldest first, or the N + 1 units; with the `time` and the `trial` they are of.

    Noise is a function of those two, so whatever starts from a state goes on with fresh noise.
    """

    time: int
    trial: int

    def __new__(cls, values: ArrayLike, time: int = 0, trial: int = 0) -> Self:
        state = np.array(values, float).view(cls)
        state.time, state.trial = time, trial
        return state

    def __array_finalize__(self, source: Any) -> None:
        self.time, self.trial = getattr(source, "time", 0), getattr(source, "trial", 0)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """A sum or a maximum is a plain number."""
        return array[()] if return_scalar else super().__array_wrap__(array, context, False)

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (np.asarray(self), self.time, self.trial)


@dataclass(frozen=True, eq=False)
class Run(Drawn):
    """A recorded stretch of a model. Any analysis takes it as its series.

    Attributes
    ----------
    series : the stored values, of shape (steps,), or (sweeps, units) for a ring.
    output : the same before noise.
    transient : the samples that were run, and not recorded, just before the first.
    settled : whether the model had settled; None where it was not asked to.
    state : after the last sample. It carries the clock, so `initial=run.state` goes on from it.
    model : the model that made it.

    Examples
    --------
    >>> run = sg.simulate(sg.Perceptron(N=50, K=7, gain=1.5), 1000)
    >>> run.series.shape, run.settled
    ((1000,), True)
    >>> round(50 * sg.power_spectrum(run).peak(), 2)
    7.0
    """

    series: Floats
    output: Floats
    transient: int
    settled: bool | None
    state: State
    model: Model

    def one_series(self) -> Floats:
        """What an analysis looks at: the stored series; of a ring, its first recorded unit's."""
        return self.series if self.series.ndim == 1 else self.series[:, 0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.series, dtype, copy=copy)

    def view(self) -> View:
        x, samples = self.one_series(), f"{self.model.sample_name}s"
        recorded = f"{len(x):,}, from t = {self.state.time - len(x):,}"
        if len(x) < 2:
            return View(readings=[Row(samples.capitalize(), recorded)], columns=("Measured",))
        rows = [
            (samples.capitalize(), recorded),
            ("RMS of the stored series", format_number(float(np.sqrt(np.mean(x**2))), 3)),
            ("Largest output", format_number(float(abs(self.output).max()), 3)),
        ]
        charts = [
            portrait_chart(scattered(x, DRAWN_POINTS), (0, 1), None, name="stored series"),
            strip_chart(x[:STRIP_SAMPLES], None, f"the first {samples}"),
        ]
        notes = []
        if self.series.ndim > 1:
            notes.append(f"Units recorded: {self.series.shape[1]:,}. The first is shown.")
        if self.settled is False:
            notes.append("The model had not settled.")
        return View(charts, rows, " ".join(notes), columns=("Measured",))
