"""A net is judged with its loop closed: by its forecasts of held-out samples, and by its orbit."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..analysis.embedding import first_lag_below
from ..analysis.signals import autocorrelation
from ..arrays import Floats, Integers
from .net import Net
from .samples import MOST, Samples, windows
from .tracking import track

STARTS, LONGEST_LEAD = 160, 400
OFF = 0.4  # standard deviations: a forecast that misses by this is over
LINEAR_ORDERS = (2, 8, 24, 64)
BETTER, LEAST_GAIN = 1.3, 0.5  # so many times another's skill, and this much, is more than luck
RUNS, RUN_STEPS, TRANSIENT = 16, MOST, 300
MARGIN = 0.25  # of the series' range: a run that goes this far beyond it has escaped
AT_REST = 0.1  # standard deviations
BINS = 12
ALLOWED_MISFIT, LARGEST_MISFIT = 0.08, 0.3
MOST_LOST = 0.5  # so a faithful loop usually outlasts the record that it learned from


@dataclass(frozen=True, eq=False)
class Forecasts:
    """How far forecasts of the held-out samples miss, at each lead, in standard deviations."""

    median: Floats
    wide: Floats  # what nine in ten stay within
    skill: float  # the area between the median's logarithm and that of a useless forecast
    off: float  # the miss that ends the horizon

    @staticmethod
    def of(samples: Samples, forecasts: Floats) -> "Forecasts":
        """From a row for each of `starts`. Those that run past the series' end count up to it."""
        leads = forecasts.shape[1]
        truth = sliding_window_view(np.r_[samples.x, np.full(leads, np.inf)], leads)
        misses = np.sort(abs(forecasts - truth[starts(samples)]), axis=0)
        known = np.isfinite(misses).sum(axis=0)
        median, wide = (misses[(q * known).astype(int), np.arange(leads)] for q in (0.5, 0.9))
        ahead = _useless(samples.x) / np.maximum(np.maximum.accumulate(median), 1e-12)
        skill = float(np.log(np.maximum(ahead, 1)).sum())
        return Forecasts(median, wide, skill, _useless(samples.x[samples.split :]))

    @property
    def horizon(self) -> int:
        """The steps before the median miss passes `off`; all that were tried, if it never does."""
        return int(np.argmax(np.r_[self.median, np.inf] > self.off))

    @property
    def lasts(self) -> bool:
        return self.horizon == len(self.median)

    def beats(self, other: "Forecasts") -> bool:
        return self.skill > BETTER * other.skill + LEAST_GAIN


def _useless(x: Floats) -> float:
    """`OFF`; or less for a spiky or quiet series, where a constant guess stays within that."""
    return float(np.clip(0.6 * np.median(abs(x - np.median(x))), 1e-3, OFF))


def starts(samples: Samples) -> Integers:
    """The first samples of the trial forecasts: scattered, so as to be in step with no period."""
    held = np.arange(samples.split, len(samples.x))
    return np.sort(np.random.default_rng(0).permutation(held)[:STARTS])


def leads(samples: Samples) -> int:
    return min(LONGEST_LEAD, (len(samples.x) - samples.split) // 2)


def persistence(samples: Samples) -> Forecasts:
    last = samples.x[starts(samples) - 1, None]
    return Forecasts.of(samples, np.repeat(last, leads(samples), axis=1))


def linear(samples: Samples) -> Forecasts:
    """The best autoregression, chosen as the net is. Persistence is one, of the first order."""
    orders = {min(order, samples.split // 10) for order in LINEAR_ORDERS}
    tried = [persistence(samples), *(_autoregression(samples, order) for order in sorted(orders))]
    return max(tried, key=lambda one: (one.skill, -one.median.mean()))


def _autoregression(samples: Samples, order: int) -> Forecasts:
    past = np.c_[windows(samples.x[:-1], order), np.ones(len(samples.x) - order)]
    weights = np.linalg.lstsq(past[: samples.split - order], samples.taught[order:], 1e-10)[0]
    states, forecasts = past[starts(samples) - order], []
    for _ in range(leads(samples)):
        forecasts.append(np.clip(states @ weights, -1e6, 1e6))
        states[:, :-1] = np.c_[forecasts[-1], states[:, :-2]]
    return Forecasts.of(samples, np.transpose(forecasts))


@dataclass(frozen=True, eq=False)
class Loop:
    """A net with its loop closed, and how it did."""

    net: Net
    doubt: float  # with which its state is best read from a series
    noise: float  # on the series, in standard deviations, as the filter sees it
    forecasts: Forecasts
    lost: float  # the share of its free runs that left the series' range, or came to rest
    misfit: float  # the share of its portrait that lies elsewhere than the series'
    allowed: float  # the misfit that chance, and a little more, accounts for

    @property
    def is_faithful(self) -> bool:
        return self.lost <= MOST_LOST and self.misfit <= self.allowed

    @property
    def merit(self) -> tuple[bool, float]:
        """Faithful loops come first. One that was ever lost must forecast a good deal better."""
        doubted = self.is_faithful and self.lost
        return self.is_faithful, self.forecasts.skill * (0.7 * (1 - self.lost) if doubted else 1)


def judged(samples: Samples, net: Net, doubts: tuple[float, ...]) -> Loop:
    tried = []
    for doubt in doubts:
        along = track(net, samples.x, doubt)
        forecasts = net.continued(along.states[starts(samples) - net.window], leads(samples))
        tried.append((Forecasts.of(samples, forecasts), doubt, along))
    best, doubt, along = max(tried, key=lambda one: one[0].skill)
    surprises = (samples.x[net.window :] - along.predicted) / along.spread
    noise = float(np.median(abs(surprises)) / 0.6745)
    runs = free_runs(samples, net, doubt, RUNS)[1][:, TRANSIENT:]
    kept = stays(samples, runs)
    x, delay = samples.x, portrait_delay(samples)
    seen = with_noise(runs[kept] if kept.any() else runs, noise)
    chance = _misfit(x, x[None, : len(x) // 2], x[None, len(x) // 2 :], delay)
    allowed = min(ALLOWED_MISFIT + chance, LARGEST_MISFIT)
    return Loop(
        net, doubt, noise, best, float(1 - kept.mean()), _misfit(x, x[None], seen, delay), allowed
    )


def free_runs(samples: Samples, net: Net, doubt: float, count: int) -> tuple[Floats, Floats]:
    """States from all along the series, and the closed loop from each."""
    states = track(net, samples.x, doubt).states
    states = states[np.linspace(len(states) // 10, len(states) - 1, count).astype(int)]
    return states, net.continued(states, TRANSIENT + RUN_STEPS)


def stays(samples: Samples, runs: Floats) -> np.ndarray:
    """For each run, whether it keeps near the series' range and is still moving at its end."""
    low, high = samples.x.min(), samples.x.max()
    is_near = abs(runs - (low + high) / 2).max(axis=1) < (0.5 + MARGIN) * (high - low)
    return is_near & (runs[:, -TRANSIENT:].std(axis=1) > AT_REST)


def with_noise(runs: Floats, noise: float) -> Floats:
    return runs + noise * np.random.default_rng(0).standard_normal(runs.shape)


def as_recorded(samples: Samples, runs: Floats, noise: float) -> Floats:
    """The runs under the series' noise, part of which may be its rounding, as to whole numbers."""
    levels = np.unique(samples.x)
    step = np.diff(levels).min()
    seen = with_noise(runs, max(noise**2 - step**2 / 12, 0) ** 0.5)
    return levels[0] + step * np.round((seen - levels[0]) / step)


def portrait_delay(samples: Samples) -> int:
    """Where the autocorrelation is first down to 0.7, but within the fastest period."""
    correlation = autocorrelation(samples.x, min(round(samples.period), len(samples.x) // 20))
    return max(1, first_lag_below(correlation[:-1], 0.7))


def _misfit(x: Floats, ours: Floats, theirs: Floats, delay: int) -> float:
    """The total variation between two sets of runs' portraits, on a grid over the range of x."""

    def shares(runs: Floats) -> Floats:
        cell = np.clip((runs - x.min()) / np.ptp(x) * (BINS - 1) + 0.5, 0, BINS - 1).astype(int)
        pairs = (BINS * cell[:, delay:] + cell[:, :-delay]).ravel()
        return np.bincount(pairs, minlength=BINS**2) / len(pairs)

    return float(abs(shares(ours) - shares(theirs)).sum() / 2)
