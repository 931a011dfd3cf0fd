"""A stretch of a running system, cut into the frames of a moving picture."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats
from .simulation import Simulation

MOST_RECENT = 16  # new samples that a frame shows; at speed there are many more
ENVELOPE = 64  # the fewest samples whose extremes outline the series


@dataclass(frozen=True)
class Frames:
    """A row for each frame. The first is where the stretch began."""

    states: Floats
    recent: Floats  # the shown series' new samples, oldest first, after one that is not new
    extremes: Floats  # the lowest and the highest of late
    noise: Floats  # in the newest sample; NaN where it is not known


def record(
    simulation: Simulation, count: int, stride: int, unit: int = 0, before_noise: bool = False
) -> Frames:
    """Advance by `count` frames of `stride` samples each."""
    state = np.asarray(simulation.state)
    run = simulation.advance(count * stride)
    if simulation.model.is_ring:
        states = np.vstack([state, run.series[stride - 1 :: stride]])
        past, stored, output = state[[unit]], run.series[:, unit], run.output[:, unit]
    else:
        states = sliding_window_view(np.concatenate([state, run.series]), len(state))[::stride]
        past, stored, output = state, run.series, run.output
    reach = max(stride, ENVELOPE)
    unknown = np.full(reach, np.nan)
    shown = np.concatenate([unknown, past, output if before_noise else stored])
    windows = sliding_window_view(shown[len(past) :], reach)[::stride]
    return Frames(
        states,
        windows[:, -1 - min(stride, MOST_RECENT) :],
        np.column_stack([np.fmin.reduce(windows, axis=1), np.fmax.reduce(windows, axis=1)]),
        np.concatenate([[np.nan], stored[stride - 1 :: stride] - output[stride - 1 :: stride]]),
    )
