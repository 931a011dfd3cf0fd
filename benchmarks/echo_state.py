"""reservoirpy's echo-state network, tuned on held-out data as `sg.train` is.

The reservoir and its readout are reservoirpy's. Only the closed loop is written here, so that many
starts advance at once.
"""

from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

UNITS, WARM_UP, HELD_OUT = 300, 100, 0.2
RADII, INPUT_SCALES, JITTERS = (0.3, 0.8, 1.2), (0.1, 0.4, 1.2, 2.5), (0, 1e-3)
RIDGES = (1e-12, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2, 1)
TRIAL_STARTS, TRIAL_STEPS, OFF = 20, 400, 0.4


class EchoState:
    def __init__(self, reservoir, readout):
        self.reservoir, self.readout = reservoir, readout

    def forecasts(self, series, starts, steps):
        """From each start, having heard the series up to it."""
        return self.closed_loop(heard(self.reservoir, series)[starts - 1], steps)

    def closed_loop(self, states, steps):
        net, states, out = self.reservoir, states.T, np.empty((len(states), steps))
        for t in range(steps):
            out[:, t] = states.T @ self.readout.Wout[:, 0] + self.readout.bias
            states = np.tanh(net.W @ states + net.Win * out[:, t] + net.bias[:, None])
        return out


def heard(reservoir, series):
    if reservoir.initialized:
        reservoir.reset()
    return reservoir.run(series[:, None])


def tuned(series):
    """The best of 168 settings, for a standardised series."""
    from reservoirpy.nodes import Reservoir, Ridge

    split, random = round((1 - HELD_OUT) * len(series)), np.random.default_rng(1)
    starts = np.linspace(split, len(series) - TRIAL_STEPS, TRIAL_STARTS).astype(int)
    truth, tried = sliding_window_view(series, TRIAL_STEPS)[starts], []
    for radius, scale in product(RADII, INPUT_SCALES):
        Win, bias = random.uniform(-scale, scale, (UNITS, 1)), random.uniform(-1, 1, UNITS)
        reservoir = Reservoir(UNITS, sr=radius, Win=Win, bias=bias, rc_connectivity=0.05, seed=1)
        plain = heard(reservoir, series)
        for jitter in JITTERS:
            shaken = series[:split] + jitter * random.standard_normal(split)
            states = (heard(reservoir, shaken) if jitter else plain)[WARM_UP : split - 1]
            for ridge in RIDGES:
                try:
                    readout = Ridge(ridge).fit(states, series[WARM_UP + 1 : split, None])
                except np.linalg.LinAlgError:
                    continue
                one = EchoState(reservoir, readout)
                errors = abs(one.closed_loop(plain[starts - 1], TRIAL_STEPS) - truth)
                worst_yet = np.maximum.accumulate(errors, axis=1)
                tried.append((np.log(np.clip(worst_yet, 1e-16, OFF)).mean(), one))
    return min(tried, key=lambda pair: pair[0])[1]
