"""The range in which a drive captures the loop, and how it stops the phase from diffusing."""

import math
from functools import cache, partial
from typing import Any

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import mean_of, scaled
from ...charts import Axis, Chart, Colour, Points, Trace
from ...measures.locking import turns_ahead
from ...models.links import to_link
from ...models.model import Model
from ...models.perceptron import Perceptron
from ...studies.phase import Diffusion, phase_study
from ...studies.simulation import simulate
from ...studies.study import Study, together
from ...theory.coherence import phase_diffusion
from ...theory.driving import locking_range, weak_range
from ...theory.orbit import predict
from ..drawing import reported, theory
from ..figure import Figure, Outcome, Plan, own_seed
from ..verdict import Claim, Measurement

FREE = Perceptron(N=200, K=(61,), gain=1.5)
K = FREE.K[0]
DRIVES, WEAK = (0.05, 0.1, 0.2, 0.3, 0.4), 3  # the first so many count as weak
HALVINGS, PATIENCE, DRIFT = 7, 8, 0.05  # PATIENCE is in turns at the edge's detuning
SIGMA, HOLDING, READINGS = 0.1, (0.0, 0.01, 0.05), 100


def edge(drive: float, way: int, seed: int) -> float:
    """The largest detuning at which the phase stays put against the drive's, by halving."""
    scale = weak_range(predict(FREE).modes[0], drive)
    inside, outside, steps = 0.5 * scale, 2 * scale, round(PATIENCE / scale) * FREE.N
    for _ in range(HALVINGS):
        middle = (inside + outside) / 2
        model = FREE.replace(drive=drive, drive_k=K + way * middle, seed=seed)
        turns = turns_ahead(model, simulate(model, steps, transient=steps // 2).series)
        early, _, late = map(np.mean, np.array_split(turns, 3))
        inside, outside = (middle, outside) if abs(late - early) < DRIFT else (inside, middle)
    return (inside + outside) / 2


def build(seed: int, full: bool) -> Plan:
    edges = Study([partial(edge, drive, way, seed) for drive in DRIVES for way in (-1, 1)], list)
    trials = 8192 if full else 1024
    models = [
        FREE.replace(sigma=SIGMA, drive=drive, drive_k=K * bool(drive), seed=own_seed(seed, index))
        for index, drive in enumerate(HOLDING)
    ]
    parts: list[Study[Any]] = [edges, *(phase_study(model, trials, READINGS) for model in models)]
    study = together(parts)

    def reduce(results: list[Any]) -> Outcome:
        found, *spreads = study.reduce(results)
        return _outcome(found, dict(zip(models, spreads, strict=False)))

    steps = len(models) * trials * READINGS * 2 * FREE.N
    return Plan(study.tasks, reduce, steps + 8e6, 1 + 4e-9 * steps)


def predicted_variance(model: Model, time: np.ndarray) -> np.ndarray:
    """The drive draws a phase back at the rate γ, so its variance is D (1 − exp(−2γt))/2γ."""
    from scipy.special import exprel

    mode = predict(FREE).modes[0]
    rate = 2 * math.pi * weak_range(mode, model.drive) / model.N
    return phase_diffusion(model, mode) * time * exprel(-2 * rate * time)


@cache
def _predicted_edges(drive: float) -> tuple[float, float]:
    return locking_range(FREE, predict(FREE).modes[0], drive)


def _tongue(detunings: list[float]) -> Chart:
    mode, drives = predict(FREE).modes[0], np.linspace(0, 1.05 * DRIVES[-1], 22)
    low, high = np.array([_predicted_edges(drive) for drive in drives[1:]]).T
    both = np.r_[drives[:0:-1], drives]
    sides = [(drive, way) for drive in DRIVES for way in (-1, 1)]
    places = [(K + way * one, drive) for one, (drive, way) in zip(detunings, sides, strict=False)]
    links = [to_link(FREE.replace(drive_k=round(k, 4), drive=drive)) for k, drive in places]
    adler = K + np.sign(np.arange(len(both)) - len(drives) + 1) * weak_range(mode, 1) * both
    traces: list[Trace] = [
        reported(adler, both, "drive/(πA)"),
        theory(np.r_[low[::-1], K, high], both, "edge of a steady wave"),
        Points([k for k, _ in places], [drive for _, drive in places], "measured", links=links),
    ]
    return Chart(Axis("the drive's wave number"), Axis("drive", (0, drives[-1])), traces)


def _spreading(spreads: dict[Model, Diffusion]) -> Chart:
    traces: list[Trace] = []
    for index, (model, found) in enumerate(spreads.items()):
        shown = np.unique(np.geomspace(2, READINGS, 14).astype(int)) - 1
        x, y, error = found.time[shown], found.variance[shown], found.variance_error[shown]
        links, name = [to_link(model)] * len(shown), f"drive {model.drive:g}"
        traces.append(
            theory(found.time, predicted_variance(model, found.time), "" if index else "theory")
        )
        traces.append(Points(x, y, name, Colour.nth(index), error=error, links=links))
    return Chart(Axis("time (steps)", log=True), Axis("phase variance (rad²)", log=True), traces)


def _outcome(detunings: list[float], spreads: dict[Model, Diffusion]) -> Outcome:
    mode, measurements = predict(FREE).modes[0], []
    for index, drive in enumerate(DRIVES):
        own, weak = detunings[2 * index : 2 * index + 2], weak_range(mode, drive)
        # The last halving's width, and as much again for a drift too slow to see.
        width = Estimate(sum(own) / 2, 1.5 * weak / 2**HALVINGS) if len(own) == 2 else None
        claim = Claim(weak, allowance=0.03 * weak) if index < WEAK else None
        low, high = _predicted_edges(drive)
        measurements.append(
            Measurement(f"Half-width at drive {drive}", width, claim, (high - low) / 2)
        )
    free, held = ({m.drive: one for m, one in spreads.items()}.get(d) for d in HOLDING[::2])
    plateau = mean_of(held.squares[:, READINGS // 2 :].mean(axis=1)) if held else None
    limit = predicted_variance(FREE.replace(sigma=SIGMA, drive=HOLDING[-1]), np.array(1e9))
    measurements += [
        Measurement(
            "Exponent of time, undriven", free.growth_exponent if free else None, Claim(1), 1
        ),
        Measurement(
            f"The same at drive {HOLDING[-1]}",
            held.growth_exponent if held else None,
            Claim(0, scale=1),
            0,
        ),
        Measurement("Its variance ÷ D/2γ", plateau and scaled(plateau, 1 / float(limit)), None, 1),
    ]
    return Outcome([_tongue(detunings), _spreading(spreads)], measurements)


LOCKING = Figure(
    "sequels-3",
    "Locking to a drive",
    claim=(
        "A weak drive captures the loop while |drive_k − K| < drive/(πA), and then stops its phase "
        "from diffusing (Adler's law for any oscillator, Proc. IRE 34, 351, 1946)."
    ),
    method=(
        f"N = {FREE.N}, K = {K} and gain {FREE.gain}. Edges are found by halving, without noise. "
        f"The phases are those of runs with σ = {SIGMA}, driven at K itself; the drive draws each "
        "back at the rate γ = 2 drive/(NA)."
    ),
    remarks=(
        "Adler's law is for a drive that moves only the phase, for which 3% is allowed. A stronger "
        "one also quenches the free wave, and the range widens. The theory for that solves for "
        "the wave in step, and tests its stability. At the strongest drive the phase stays bounded "
        "a little beyond that edge, although the wave is no longer steady.",
    ),
    link=to_link(FREE.replace(drive=0.2, drive_k=61.03)),
    looking="panels=portrait,locking,coherence",
    build=build,
)
