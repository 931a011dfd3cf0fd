"""No silent contradiction: every measure, at random positions of every slider.

A reading must agree with its prediction, or withhold one of the two and say why.
`SGEN_STATES` sets how many states are drawn, and `SGEN_SEED` which.
"""

import math
import os
from collections import Counter

import numpy as np

import sgen_core as sg
from sgen_core.measures import measures
from sgen_core.measures.kinds import RunMeasure
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.models.transfers import TRANSFERS
from sgen_core.service.budget import for_the_page, require_affordable
from sgen_core.service.looks import PAGE
from sgen_core.service.rivalry import Rivalry
from sgen_core.studies.observation import Observation
from sgen_core.workers import map_in_order

from . import Row

BY_NAME = True
PARTS = {"width": "stored_width", "escape": "median"}  # further numbers that have a prediction
UNPREDICTED = ("passage", "orbit", "kaplan_yorke")
COVERAGE = {"amplitude": 0.9, "frequency": 0.9, "width": 0.7}
DIFFUSION_BUDGET = 1e8  # nominal nanoseconds; the page spends fifteen times as much


def between(rng, low, high):
    return float(f"{math.exp(rng.uniform(math.log(low), math.log(high))):.3g}")


def one_mode(rng):
    """The perceptron in the range that is most used."""
    N = round(between(rng, 20, 500))
    K, phi = int(rng.integers(1, (N + 1) // 2)), round(rng.uniform(-0.9, 0.9), 2)
    sigma, seed = between(rng, 0.001, 0.2), int(rng.integers(1000))
    return sg.Perceptron(N=N, K=K, phi=phi, gain=between(rng, 1.1, 8), sigma=sigma, seed=seed)


def anywhere(rng, largest=10_000):
    """Any architecture, with each of its sliders anywhere between its ends."""
    while True:
        kind = rng.choice([one for one in ARCHITECTURES.values() if not hasattr(one, "J")])
        N, keys = round(between(rng, 4, largest)), kind.link_keys()
        listed = kind.arch in ("perceptron", "committee", "two-layer", "toeplitz", "network")
        modes = int(rng.choice([1, 1, 2, 2, 3])) if listed else 1
        values = {
            "N": N,
            "K": rng.integers(0, N // 2 + 1, modes).tolist(),
            "phi": (rng.uniform(-1, 1, modes).round(2) * (rng.random() > 0.15)).tolist(),
            "out": rng.uniform(0.3, 1.5, modes).round(2).tolist(),
            "alpha": round(between(rng, 1, 64)),
            "gamma": round(between(rng, 1, 128))
            if kind.arch != "network" or rng.random() < 0.5
            else 1,
            "phases": str(rng.choice(["by-row", "wide", "shared"])),
            "R_spread": round(rng.random(), 2) * (rng.random() > 0.3),
            "phi_spread": round(rng.random(), 2) * (rng.random() > 0.3),
            "sigma": between(rng, 0.001, 1) * (rng.random() > 0.25),
            "noise": str(rng.choice(["gaussian", "uniform"])),
            "rule": str(rng.choice(kind.rules, p=[0.7, 0.3] if len(kind.rules) > 1 else None)),
            "seed": int(rng.integers(1000)),
        }
        try:
            model = kind(beta=1, **{key: value for key, value in values.items() if key in keys})
            require_affordable(for_the_page(model), PAGE.fewest)
        except sg.RefusalError:
            continue  # the page refuses it too
        # The slider of β is in units of the onset at φ = 0.
        unit = (model.replace(phi=0) if "phi" in keys else model).beta_c
        return model.replace(beta=between(rng, 0.4, 12) * (unit if math.isfinite(unit) else 2 / N))


def with_any_neuron(rng, model):
    """With the sliders of f, the bias and the drive moved too; a drive is often nearly in tune."""
    while True:
        lines = [one.wave_number for one in model.resonances] or [0]
        near = abs(rng.choice(lines) + rng.choice([-1, 1]) * between(rng, 0.003, 0.5))
        drive_k = rng.choice([near, rng.uniform(0, model.N / 2), 0], p=[0.7, 0.2, 0.1])
        changed = model.replace(
            transfer=str(rng.choice(list(TRANSFERS))),
            bias=round(rng.uniform(-2, 2) * rng.choice([0, 0.4, 1]), 2),
            drive=between(rng, 0.01, 3) * (rng.random() < 0.35),
            drive_k=round(drive_k, 3),
        )
        if not changed.is_classic:
            return changed


def one_mode_of_any_neuron(rng):
    return with_any_neuron(rng, one_mode(rng))


def any_neuron_anywhere(rng, largest=10_000):
    return with_any_neuron(rng, anywhere(rng, largest))


def readings(model, tau=None, names=None):
    """By name, as the page takes them: all from one observation."""
    seen, found = Observation(model, effort=PAGE), {}
    for name in names or measures():
        measure = measures()[name]
        try:
            if name == "diffusion":
                trials = int(np.clip(DIFFUSION_BUDGET / measure.job(model).cost, 32, 512))
                found[name] = sg.measure(model, name, trials=trials)
            elif name == "escape" and tau and (rivalry := Rivalry.of(model, tau)).options:
                trials = int(np.clip(5e7 / rivalry.expected_steps, 32, 400))
                found[name] = sg.measure(rivalry.rivals, name, trials=trials, **rivalry.options)
            elif isinstance(measure, RunMeasure) and name not in UNPREDICTED:
                found[name] = measure.of(seen)
        except sg.RefusalError:
            continue  # the panel gives this as its reason
    for name in set(PARTS) & set(found):
        found[PARTS[name]] = found[name].part(PARTS[name])
    return found


def faults(found):
    """The readings that contradict their predictions, or withhold a number with no reason."""
    return {
        name: f"{one.value} ± {one.error} against {one.predicted}"
        for name, one in found.items()
        if one.agrees is False
        or (one.agrees is None and not one.reason and name not in PARTS.values())
    }


def audit(draw, count, seed, names=None, workers=1):
    """For each measure, the share of states with a prediction; and a line for each fault."""

    def one(number):
        rng = np.random.default_rng([seed, number])
        model = draw(rng)
        found = readings(model, between(rng, 1e-4, 0.5), names)
        lines = [f"{name}: {text} at {sg.to_link(model)}" for name, text in faults(found).items()]
        return [name for name, reading in found.items() if reading.agrees is not None], lines

    compared, problems = Counter(), []
    for names_compared, lines in map_in_order(one, range(count), workers):
        compared.update(names_compared)
        problems += lines
    return {name: times / count for name, times in compared.items()}, problems


def rows():
    count, seed = int(os.environ.get("SGEN_STATES", 2000)), int(os.environ.get("SGEN_SEED", 1))
    shares, problems = audit(one_mode, count // 4, seed, list(COVERAGE), None)
    for name, target in COVERAGE.items():
        work = f"One mode: {name}s with a prediction"
        yield Row(work, f"{shares[name]:.1%}", "all", shares[name], at_least=target)
    print(*problems, sep="\n")
    draws = {
        "tanh, anywhere": (anywhere, count),
        "any neuron, one mode": (one_mode_of_any_neuron, count // 4),
        "any neuron, anywhere": (any_neuron_anywhere, count // 2),
    }
    for name, (draw, states) in draws.items():
        shares, problems = audit(draw, states, seed, None, None)
        print(*problems, sep="\n")
        print("Compared:", ", ".join(f"{name} {share:.0%}" for name, share in shares.items()))
        work, faulty = f"Silent contradictions: {name}", len(problems)
        yield Row(work, str(faulty), f"{states:,} states", 1 - faulty / states, 1)
