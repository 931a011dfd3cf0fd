"""How far `correlation_dimension` can be trusted: `python -m benchmarks.accuracy [SEEDS]`.

The estimator's constants were set on other seeds of noise, of the hard cases and of the systems
marked "tuned", and on states like the page's. The other deterministic systems took no part.
"""

import math
import sys
import warnings
from functools import partial

import numpy as np
from scipy.integrate import odeint
from scipy.signal import lfilter

import sgen_core as sg
from sgen_core.studies.motion import NEUTRAL
from sgen_core.studies.specimens import TRANSIENT, coloured_noise, henon, iterate, logistic, lorenz

LENGTHS = (10_000, 30_000)
SHORT = 3000
LN2 = math.log(2)


def rng(seed):
    return np.random.default_rng(seed)


def doubling(n, seed):
    """The orbit of x → 2x mod 1, from random digits, since floats would run out of them."""
    digits = rng(seed).integers(0, 2, n + TRANSIENT + 60)
    return lfilter([0.5], [1, -0.5], digits[::-1])[::-1][:-60]


def contracted(drive, rate):
    return lfilter([1], [1, -rate], drive)[TRANSIENT:]


def kaplan_yorke(n, seed):
    return contracted(np.cos(2 * np.pi * doubling(n, seed)), 0.2)


def baker(n, seed):
    x = doubling(n, seed)
    return x[TRANSIENT:] + contracted(np.r_[0, x[:-1] > 0.5], 0.25)


def solenoid(n, seed):
    angle = np.exp(2j * np.pi * doubling(n, seed))
    return (angle[TRANSIENT:] * (2 + contracted(np.r_[0, angle[:-1]], 0.1).real)).real


def circle_map(n, seed):
    turn = rng(seed).uniform(0.1, 0.4)
    return np.sin(iterate(lambda a: (a + 2 * math.pi * turn - 0.1 * math.sin(a),), (0.0,), n))


def cantor(n, seed):
    return contracted(rng(seed).integers(0, 2, n + TRANSIENT), 1 / 3)


def flow(field, start, interval, n, seed):
    start = start + rng(seed).uniform(0, 0.5, len(start))
    return odeint(field, start, interval * np.arange(n + TRANSIENT), rtol=1e-7)[TRANSIENT:, 0]


def van_der_pol(n, seed):
    interval = rng(seed).uniform(0.1, 0.4)
    return flow(lambda s, _: (s[1], 2 * (1 - s[0] ** 2) * s[1] - s[0]), [1, 0], interval, n, seed)


def rossler(n, seed):
    def field(s, _):
        return -s[1] - s[2], s[0] + 0.2 * s[1], 0.2 + s[2] * (s[0] - 5.7)

    return flow(field, [1, 1, 0], 0.3, n, seed)


def sines(count, n, seed):
    phases = 2 * np.pi * rng(seed).uniform(0.02, 0.48, (count, 1)) * np.arange(n)
    return np.linspace(1, 0.7, count) @ np.sin(phases)


def generator(units, n, seed, locked=False):
    draw = rng(seed)
    K, phi = (
        draw.choice(np.arange(10, 240, 7), units, replace=False),
        draw.uniform(-0.4, 0.4, units),
    )
    if locked:  # frequencies within a part in 10,000 of the ratio 2:3
        K, phi = np.array([2, 3]) * (K[0] // 4 + 5), np.array([2, 3]) * phi[0] / 3 + [0, 0.003]
    model = sg.Committee(N=500, K=K, phi=phi, gain=draw.uniform(1.4, 2), seed=seed)
    return sg.simulate(model, n).series


def with_noise(make, n, seed):
    x = make(n, seed)
    return x + 0.01 * x.std() * rng(seed + 1).normal(size=n)


def narrow_band(width, n, seed):
    poles = [1, -2 * (1 - width) * math.cos(rng(seed).uniform(0.3, 2.5)), (1 - width) ** 2]
    return lfilter([1], poles, rng(seed + 1).normal(size=n + 50_000))[50_000:]


def skewed(make, n, seed):
    x = make(n, seed)
    return np.exp(rng(seed).uniform(0.5, 2) * (x - x.mean()) / x.std())


DETERMINISTIC = {
    "Hénon (tuned)": (1.22, henon),
    "Lorenz (tuned)": (2.055, partial(lorenz, interval=0.05)),
    "Logistic map at accumulation (tuned)": (0.5, logistic),
    "Generator's loop (tuned)": (1, partial(generator, 1)),
    "The same, 1% noise (tuned)": (1, partial(with_noise, partial(generator, 1))),
    "Generator's torus (tuned)": (2, partial(generator, 2)),
    "The same torus, 1% noise (tuned)": (2, partial(with_noise, partial(generator, 2))),
    "Kaplan–Yorke map": (1 + LN2 / math.log(5), kaplan_yorke),
    "Baker's map (tuned)": (1.5, baker),
    "Solenoid": (1 + LN2 / math.log(10), solenoid),
    "Circle map": (1, circle_map),
    "Cantor set": (LN2 / math.log(3), cantor),
    "Doubling map": (1, lambda n, seed: doubling(n, seed)[TRANSIENT:]),
    "Van der Pol cycle": (1, van_der_pol),
    "Two sines": (2, partial(sines, 2)),
}
BROAD = {
    "White noise": partial(coloured_noise, exponent=0),
    "Red noise": partial(coloured_noise, exponent=2, corner=0.004),
    "1/f noise": coloured_noise,
    "Random walk": lambda n, seed: rng(seed).normal(size=n).cumsum(),
}
NOISES = BROAD | {f"{name}, skewed": partial(skewed, make) for name, make in BROAD.items()}
HARD = {
    "Rössler": (1.991, rossler),
    "Three sines": (3, partial(sines, 3)),
    "Resonant torus": (2, partial(generator, 2, locked=True)),
    "Narrow-band noise, 1,000 samples' memory": (None, partial(narrow_band, 1e-3)),
    "Narrow-band noise, 10,000 samples' memory": (None, partial(narrow_band, 1e-4)),
}
PAGE = {
    "One mode, gain 1.1 to 2.3": (1, (1.1, 2.3)),
    "One mode, gain 2.3 to 8": (1, (2.3, 8)),
    "Committee of two, gain 1.3 to 4": (2, (1.3, 4)),
    "Committee of two, gain 4 to 50": (2, (4, 50)),
}


def measure(make, lengths, seeds):
    """The number of runs, and (value, low, high) of each that gave a number."""
    runs = [(n, 2000 + 2 * k + 10 * n) for n in lengths for k in range(seeds)]
    found = (sg.correlation_dimension(make(n, seed)) for n, seed in runs)
    return len(runs), np.array([(d.value, *d.interval) for d in found if d.value]).reshape(-1, 3)


def report(name, accepted, make, seeds, is_hard=False):
    """Print a row, and say whether it meets the targets. A hard case may go without a number."""
    runs, read = measure(make, LENGTHS, seeds)
    short_runs, short = measure(make, [SHORT], seeds)
    cells = [name, f"{accepted:.3g}" if accepted else "none", f"{len(read)}/{runs}", "", "", ""]
    cells += [f"{len(short)}/{short_runs}", ""]
    held, short_held = (
        np.sum((r[:, 1] <= (accepted or 0)) & (r[:, 2] >= (accepted or 0))) for r in (read, short)
    )
    wrong = len(read) + len(short) - held - short_held
    is_met = (is_hard or not accepted) and wrong <= (0.05 if is_hard else 0.02) * (
        runs + short_runs
    )
    if accepted and len(short):
        cells[7] = f"{short_held}/{len(short)}"
    if accepted and len(read):
        width = np.median((read[:, 2] - read[:, 1]) / 2 / read[:, 0])
        cells[3:6] = f"{np.median(read[:, 0]):.2f}", f"{held}/{len(read)}", f"{width:.1%}"
        is_met |= len(read) >= 0.9 * runs and held >= 0.9 * len(read) and width <= 0.08
    print("|", " | ".join(cells), "|", flush=True)
    return is_met


def slider_state(units, gains, seed):
    draw = rng(seed)
    ranges = np.log([(20 if units == 1 else 100, 500), gains, (0.001, 0.2)])
    N, gain, sigma = np.exp(draw.uniform(*ranges.T))
    K = draw.choice(np.arange(1, int(N) // 2), units, replace=False)
    phi = draw.uniform(-0.9, 0.9, units) / units
    return sg.Committee(N=int(N), K=K, phi=phi, gain=gain, sigma=sigma, seed=seed)


def report_page(name, units, gains, states):
    """As the page reads it. The true dimension is the number of zero exponents without noise."""
    given = held = bunched = 0
    for seed in range(5000, 5000 + states):
        model = slider_state(units, gains, seed)
        run = sg.simulate(model, 1 << 17)
        noise_scale = math.sqrt(8) * model.sigma
        found = sg.correlation_dimension(run.series, (2, 3, 4), noise_scale=noise_scale, seed=seed)
        bunched += not found.value and "corners" in found.reason
        if found.value:
            clean = sg.lyapunov(model.replace(sigma=0), 1024 * model.N, count=2, initial=run.state)
            zeros = sum(abs(one.value) * model.N < NEUTRAL for one in clean.exponents)
            given, held = given + 1, held + (found.interval[0] <= zeros <= found.interval[1])
    print(f"| {name} | {given}/{states} | {held}/{given} | {bunched} |", flush=True)
    return held >= 0.98 * given


def main(seeds=20):
    warnings.simplefilter("ignore", sg.NotSettledWarning)
    print(
        "| System | Accepted | Gets a number | Median | Interval holds it | Median half-width "
        f"| At {SHORT:,} points: a number | holds |\n{'|---' * 8}|"
    )
    systems = DETERMINISTIC | {name: (None, make) for name, make in NOISES.items()}
    missed = [name for name, system in systems.items() if not report(name, *system, seeds)]
    print("| **Hard cases** |" + " |" * 7)
    missed += [name for name, system in HARD.items() if not report(name, *system, seeds, True)]
    print(f"\n| States | Gets a number | Interval holds it | Said to bunch |\n{'|---' * 4}|")
    missed += [name for name, kind in PAGE.items() if not report_page(name, *kind, 5 * seeds)]
    sys.exit(f"Targets missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
