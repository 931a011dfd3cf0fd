"""`python -m benchmarks.learning`: exponents and forecasts from data, against the truth and peers.

It takes about a quarter of an hour, and needs
`pip install reservoirpy==0.4.3 nolds==0.6.2 "setuptools<81"`.
"""

import sys
import time
import warnings
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import lfilter

from sgen_core.learning.training import lyapunov, train
from sgen_core.studies.specimens import coloured_noise

from . import echo_state
from .chaotic_systems import TUNED_ON, UNSEEN

TAUGHT, LATER, STARTS = 4000, 10_000, 60
NOISE, OFF = 0.02, 0.4  # standard deviations
LONGEST = 25  # Lyapunov times


def narrow_band(n, seed):
    """A resonance at a random frequency, with a memory of 20 to 500 samples."""
    random = np.random.default_rng(seed)
    turn, kept = random.uniform(0.2, 1.5), np.exp(-1 / (20 * 25 ** random.random()))
    return lfilter([1], [1, -2 * kept * np.cos(turn), kept**2], random.normal(size=2 * n))[n:]


NOISES = {
    "white": partial(coloured_noise, exponent=0),
    "red": partial(coloured_noise, exponent=2, corner=0.005),
    "1/f": partial(coloured_noise, exponent=1),
    "narrow-band": narrow_band,
}


class Case(NamedTuple):
    clean: np.ndarray
    seen: np.ndarray
    exponent: float

    @staticmethod
    def of(series, exponent, noise):
        clean = (series - series[:TAUGHT].mean()) / series[:TAUGHT].std()
        seen = clean + noise * np.random.default_rng(1).standard_normal(len(clean))
        return Case(clean, seen, exponent)

    def horizon(self, forecasts_from):
        """The median time until a forecast is off the clean series, in Lyapunov times."""
        steps = round(LONGEST / self.exponent)
        starts = np.linspace(TAUGHT + 100, len(self.seen) - steps, STARTS).astype(int)
        truth = sliding_window_view(self.clean, steps)[starts]
        is_off = np.c_[abs(forecasts_from(starts, steps) - truth) > OFF, np.ones(STARTS, bool)]
        return max(0.5, np.median(is_off.argmax(axis=1))) * self.exponent


def ours(case):
    """The exponent's relative error (NaN for none), whether it is held, horizon, and seconds."""
    begin = time.process_time()
    fit = train(case.seen[:TAUGHT])
    found, seconds = fit.exponent, time.process_time() - begin
    horizon = case.horizon(lambda starts, n: [fit.forecast(case.seen[:t], n) for t in starts])
    if found.value is None:
        return np.nan, False, horizon, seconds
    low, high = found.interval
    return found.value / case.exponent - 1, low <= case.exponent <= high, horizon, seconds


def peers(case):
    """The relative error of nolds' exponent, at its defaults; and the echo-state horizon."""
    import nolds

    with warnings.catch_warnings(action="ignore"):
        error = nolds.lyap_r(case.seen[:TAUGHT], fit="poly") / case.exponent - 1
        network = echo_state.tuned(case.seen[:TAUGHT])
    return error, case.horizon(partial(network.forecasts, case.seen))


def summary(title, results, error_target, horizon_target):
    """Prints a row, and returns whether its targets are met."""
    error, held, horizon, seconds, their_error, their_horizon = np.transpose(results)
    given = np.isfinite(error)
    median, theirs = np.median(abs(error[given])), np.median(abs(their_error))
    mean, their_mean = (np.exp(np.log(one).mean()) for one in (horizon, their_horizon))
    print(
        f"| {title} | {given.sum()}/{len(given)} | {median:.1%} | {held.sum():.0f}/{given.sum()} "
        f"| {theirs:.0%} | {mean:.1f} | {their_mean:.1f} | {mean / their_mean:.2f} "
        f"| {seconds.max():.0f} s |"
    )
    is_right = median <= error_target and given.mean() >= 0.85 and held.sum() >= 0.9 * given.sum()
    return is_right and mean >= horizon_target * their_mean


def main(noise_seeds=13):
    print(
        f"| System | λ a sample | Noise | Error | Held | nolds' | Horizon | Peer's |\n{'|---' * 8}|"
    )
    results = {}
    for name, system in (TUNED_ON | UNSEEN).items():
        series, exponent = system.series(TAUGHT + LATER), system.exponent()
        for noise in (0, NOISE):
            case = Case.of(series, exponent, noise)
            results[name, noise] = *ours(case), *peers(case)
            error, held, horizon, _, their_error, their_horizon = results[name, noise]
            ours_said = f"{error:+.1%} | {'yes' if held else 'no'}" if error == error else "none | "
            print(
                f"| {name} | {exponent:.4f} | {noise:.0%} | {ours_said} | {their_error:+.0%} "
                f"| {horizon:.1f} | {their_horizon:.1f} |",
                flush=True,
            )
    print(
        "\n| Systems | A number | Median error | Interval holds | nolds' error | Horizon | Peer's "
        f"| Ratio | Longest |\n{'|---' * 9}|"
    )
    missed = []
    for group, names in {"Unseen": UNSEEN, "All": TUNED_ON | UNSEEN}.items():
        for noise, *targets in [(0, 0.03, 1.5), (NOISE, 0.05, 1)]:
            title = f"{group}, {'noisy' if noise else 'clean'}"
            if not summary(title, [results[name, noise] for name in names], *targets):
                missed.append(title)
    given = sum(
        lyapunov(make(TAUGHT, seed)).value is not None
        for make in NOISES.values()
        for seed in range(noise_seeds)
    )
    print(f"\nA number for {given} of {noise_seeds * len(NOISES)} noises: {', '.join(NOISES)}.")
    missed += ["noise"] * (given > 0.02 * noise_seeds * len(NOISES))
    sys.exit(f"Targets missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
