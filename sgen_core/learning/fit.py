"""A generator that was trained on a series."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..analysis.dimension import Dimension, correlation_dimension
from ..analysis.embedding import as_series
from ..arrays import Floats
from ..charts import Drawn, View
from ..models.links import to_link
from ..models.parameters import ParameterError, whole_number
from ..models.trained import TrainedGenerator
from ..reading.clock import Sampling
from ..reading.recording import Recording
from . import judging
from .exponent import SeriesExponent, read_exponent
from .fit_views import fit_view, verdict
from .judging import Forecasts, Loop
from .samples import Samples
from .tracking import track

LONGEST_FORECAST = 5_000_000
MEMORY = 1000  # steps of the past, from which a state is read
FARTHEST = 1000  # standard deviations


@dataclass(frozen=True, eq=False)
class Fit(Drawn):
    """The series ≈ offset + scale × that of `model`, one step of which is `stride` samples."""

    samples: Samples
    sampling: Sampling | None
    linear: Forecasts
    loops: tuple[Loop, ...] = ()  # the best of each window and size, the best of all first

    @classmethod
    def untrained(cls, recording: Recording) -> Self:
        samples = Samples.of(recording.values)
        return cls(samples, recording.sampling, judging.linear(samples))

    def having_tried(self, loops: Iterable[Loop]) -> Self:
        ranked = sorted([*self.loops, *loops], key=lambda loop: loop.merit, reverse=True)
        best: dict[tuple[int, ...], Loop] = {}
        for loop in ranked:
            best.setdefault(loop.net.layer.shape, loop)
        return replace(self, loops=tuple(best.values()))

    @property
    def loop(self) -> Loop:
        return self.loops[0]

    @property
    def offset(self) -> float:
        return self.samples.mean

    @property
    def scale(self) -> float:
        return self.samples.scale * self.samples.reach

    @property
    def stride(self) -> int:
        return self.samples.stride

    @property
    def horizon(self) -> int:
        """The samples for which the median held-out forecast is within 0.4 standard deviations.

        The bound is tighter for a spiky series, so that no constant guess has a horizon.
        """
        return self.stride * self.loop.forecasts.horizon

    @property
    def is_faithful(self) -> bool:
        """Whether the closed loop, left to itself, keeps the series' portrait."""
        return self.loop.is_faithful

    @property
    def beats_linear(self) -> bool:
        return self.loop.forecasts.beats(self.linear)

    @property
    def verdict(self) -> str:
        return verdict(self)

    @cached_property
    def free_run(self) -> Floats:
        """A standardised run of the closed loop: one that is not lost, if there is one."""
        runs = judging.free_runs(self.samples, self.loop.net, self.loop.doubt, judging.RUNS)[1]
        return runs[np.argmax(judging.stays(self.samples, runs)), judging.TRANSIENT :]

    @cached_property
    def model(self) -> TrainedGenerator:
        """Its start is a state of its own free run, so that its link holds none of the series."""
        net, reach = self.loop.net, self.samples.reach
        return TrainedGenerator(
            J=tuple(net.layer[:-2].T.ravel() * reach),
            biases=tuple(net.layer[-2]),
            readout=tuple(np.r_[net.offset, net.layer[-1]] / reach),
            state=tuple(self.free_run[-net.window :] / reach),
        )

    @cached_property
    def dimensions(self) -> tuple[Dimension, Dimension]:
        """Of the samples that were used; and of as many from the loop, under as much noise."""
        x = self.samples.x
        imitation = judging.as_recorded(self.samples, self.free_run[-len(x) :], self.loop.noise)
        return correlation_dimension(x), correlation_dimension(imitation)

    def forecast(self, past: Any, steps: int) -> Floats:
        """The next `steps` values after `past`, which is oldest first, both in the series' units.

        `past` needs the model's N × `stride` values. More of them average its noise away.
        """
        net, stride = self.loop.net, self.stride
        past, steps = as_series(past, "past"), whole_number("steps", steps, 0, LONGEST_FORECAST)
        if len(past) < (needed := net.window * stride):
            raise ParameterError("past", f"must have at least {needed} values, not {len(past)}")
        with np.errstate(over="ignore"):
            x = (past[-stride * MEMORY :] - self.samples.mean) / self.samples.scale
        if abs(x).max() > FARTHEST:
            raise ParameterError(
                "past", "lies far outside the range of the series that was learned"
            )
        # Every stride-th sample makes a series of its own, and each of these is continued.
        strands = (x[(len(x) + first) % stride :: stride] for first in range(stride))
        states = np.array([track(net, one.copy(), self.loop.doubt).states[-1] for one in strands])
        ahead = net.continued(states, math.ceil(steps / stride)).T.ravel()[:steps]
        return self.samples.mean + self.samples.scale * ahead

    def to_dict(self) -> dict[str, Any]:
        """The findings as plain values, ready for JSON."""
        keys = "verdict", "is_faithful", "beats_linear", "horizon", "offset", "scale", "stride"
        return {
            "window": self.model.N,
            "hidden_units": self.model.unit_count,
            **{key: getattr(self, key) for key in keys},
            "linear_horizon": self.stride * self.linear.horizon,
            "lyapunov": self.exponent.to_dict(),
            "link": to_link(self.model),
        }

    @cached_property
    def exponent(self) -> SeriesExponent:
        return read_exponent(self.samples, self.loops, self.linear, self.sampling)

    def view(self) -> View:
        return fit_view(self)
