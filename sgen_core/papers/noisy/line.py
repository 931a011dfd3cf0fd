"""Fig 9: phase diffusion broadens the spectral line."""

import math
from functools import partial
from typing import Any

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import ratio_of, scaled
from ...analysis.spectrum import power_spectrum
from ...arrays import Floats
from ...charts import Axis, Chart, Colour, Curve, Trace
from ...models.links import to_link
from ...models.perceptron import Perceptron
from ...studies.phase import phase_study
from ...studies.simulation import simulate
from ...theory.coherence import line_width
from ..drawing import measured, theory
from ..figure import Figure, Outcome, Plan, by_cell, own_seed
from ..verdict import Claim, Measurement
from .diffusion import predicted_diffusion

SEGMENT = 1 << 18
STEPS = 4 * SEGMENT
PHASE_TRIALS = 4096
KEEPING = 0.1  # a line is a Lorentzian only for slow diffusion, and is cut off at its band's edge


def state(N: int, seed: int = 1) -> Perceptron:
    return Perceptron(N=N, K=(7,), gain=1.5, sigma=0.5, seed=seed)


def line(model: Perceptron, trial: int) -> Floats:
    """The stored series' power within a quarter of a wave number of K."""
    power = power_spectrum(simulate(model, STEPS, trial=trial).series, SEGMENT).power
    centre, reach = SEGMENT * model.K[0] // model.N, SEGMENT // (4 * model.N)
    return power[centre - reach : centre + reach + 1].copy()


def quartile_width(power: Floats) -> float:
    """The band that holds the middle half of the power: a Lorentzian's width at half height."""
    share = np.cumsum(power) / power.sum()
    return float(np.ptp(np.interp([0.25, 0.75], share, np.arange(len(power))))) / SEGMENT


def _width(runs: list[Floats]) -> Estimate:
    """With the jackknife's error."""
    total = np.sum(runs, axis=0)
    if len(runs) < 2:
        return Estimate(quartile_width(total), math.nan)
    without = np.array([quartile_width(total - run) for run in runs])
    return Estimate(quartile_width(total), float(without.std()) * math.sqrt(len(runs) - 1))


def _plan(seed: int, full: bool) -> Plan:
    models, runs = [state(N, own_seed(seed, N)) for N in (32, 128)], 96 if full else 16
    phases = {model: phase_study(model, PHASE_TRIALS) for model in models}
    work = [(("line", m), partial(line, m, trial)) for trial in range(runs) for m in models]
    work += [(("phase", m), task) for m in models for task in phases[m].tasks]

    def reduce(results: list[Any]) -> Outcome:
        cells = by_cell([cell for cell, _ in work], results)
        lines = {m: cells["line", m] for m in models if ("line", m) in cells}
        D = {m: phases[m].reduce(cells["phase", m]).D for m in models if ("phase", m) in cells}
        return _outcome(models, lines, D)

    steps = 2 * runs * STEPS, PHASE_TRIALS * 50 * sum(model.N for model in models)
    return Plan(
        [task for _, task in work], reduce, sum(steps), 3.5e-8 * steps[0] + 1.5e-9 * steps[1]
    )


def _outcome(
    models: list[Perceptron], lines: dict[Perceptron, list[Floats]], D: dict[Perceptron, Estimate]
) -> Outcome:
    widths = {model: _width(runs) for model, runs in lines.items()}
    predicted = [line_width(predicted_diffusion(model)) for model in models]
    ratio = ratio_of(*widths.values()) if len(widths) == 2 else None
    measurements = [
        Measurement("Width at N = 32 ÷ at 128", ratio, Claim.above(1), predicted[0] / predicted[1])
    ]
    shapes: list[Trace] = []
    for index, (model, expected) in enumerate(zip(models, predicted, strict=True)):
        width = widths.get(model)
        share = ratio_of(width, scaled(D[model], line_width(1))) if width and model in D else None
        measurements.append(Measurement(f"Width at N = {model.N}", width, None, expected))
        measurements.append(
            Measurement(
                f"Width ÷ (D/2π), both at N = {model.N}", share, Claim(1, allowance=KEEPING), 1
            )
        )
        if model in lines:
            shapes += _shape(model, np.mean(lines[model], axis=0), expected, index)
    diffusion = [D[model].value if model in D else math.nan for model in widths]
    ends = np.array([5e-5, 4e-3])
    against_D: list[Trace] = [
        theory(ends, ends * line_width(1), "D/2π"),
        measured(diffusion, list(widths.values()), list(widths)),
    ]
    offset = Axis("frequency − K/N, in cycles a step", (-0.0018, 0.0018))
    return Outcome(
        [
            Chart(offset, Axis("power", log=True), shapes, size=1.5),
            Chart(Axis("measured D, in rad² a step", log=True), Axis("width", log=True), against_D),
        ],
        measurements,
    )


def _shape(model: Perceptron, power: Floats, width: float, index: int) -> list[Trace]:
    offset = (np.arange(len(power)) - len(power) // 2) / SEGMENT
    noise = 2 * model.sigma**2
    peak = 1 / (1 + (2 * offset / width) ** 2)
    lorentzian = noise + peak * np.sum(power - noise) / peak.sum()
    near = abs(offset) < 0.0018
    return [
        Curve(offset[near], power[near], f"N = {model.N}", Colour.nth(index), width=1),
        theory(offset[near], lorentzian[near], "" if index else "Lorentzian of width D/2π"),
    ]


FIG_9 = Figure(
    "noisy-9",
    "The spectral line",
    claim="The line is narrower in a larger network, in keeping with its smaller D.",
    paper="two spectra, at K = 7 and φ = 0, with no number",
    method=(
        "Welch spectra of the stored series, in segments of 2¹⁸ steps. The width, in cycles a "
        "step, is that of the band holding the middle half of the line's power, with a jackknife "
        "error over the runs. D is measured apart, as for Fig 6. The width is in keeping "
        "with D if it is "
        f"D/2π, within {KEEPING:.0%}."
    ),
    remarks=(
        "The paper gives neither β nor the noise. Here β = 1.5 β_c and the noise is Gaussian with "
        "σ = 0.5; much weaker noise leaves both lines narrower than a bin.",
        "The two lines lie at different frequencies, so each is drawn about its own.",
    ),
    link=to_link(state(32)),
    build=_plan,
)
