"""The first paper's closing guess: that its three laws hold with a hidden layer too."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import fit_power_law, mean_of, scaled
from ...analysis.survival import WaitingTimes
from ...arrays import Integers
from ...charts import Axis, Chart, Colour, Trace
from ...dynamics.lanes import first_passages
from ...models.committee import TwoLayer
from ...models.links import to_link
from ...models.model import Model
from ...studies.passages import waiting_times
from ...studies.phase import phase_study
from ...studies.simulation import Simulation
from ...studies.study import Study, batches, together
from ...theory.escape_law import PAPER_A, PAPER_B
from ..drawing import measured, power_law, reported
from ..figure import Figure, Outcome, Plan, own_seed
from ..noisy.collapse import Cell, Median, free_exponent, median_study
from ..verdict import Claim, Measurement

# Wave numbers at N = 100. No two resonate, unless they are the same.
KINDS: dict[str, dict[str, Any]] = {
    "own modes": {"K": (13, 31, 22, 42), "R": (1, 1, 1.25, 1.25), "out": (1, 0.8)},
    "shared modes": {"K": (13, 31, 13, 31), "R": (1, 0.8, 0.8, 1), "out": (0.5, 0.5)},
}
SIZES, GAIN, SIGMA, PHI = (100, 200, 400, 800), 1.5, 0.05, (0.123, -0.171, 0.211, 0.087)
ESCAPE_SIZES, DEPTHS = (200, 400, 800), (0.15, 0.25, 0.35, 0.45)  # of τ√N
LAPS, LIVING = 24, 0.2  # a line is alive above this amplitude


def network(kind: str, N: int, **others: Any) -> TwoLayer:
    model = TwoLayer(N=100, per_unit=2, start=1, **KINDS[kind])
    return model.resized(N).replace(**others)


def rivals(kind: str, N: int, tau: float, sigma: float, noise: str, seed: int) -> TwoLayer:
    return network(kind, N, gain=1 + tau, sigma=sigma, noise=noise, seed=seed)


def settled(model: Model) -> Simulation:
    """Without noise. The kick lets a hidden unit that starts silent find a mode of its own."""
    simulation = Simulation(model.quiet)
    simulation.kick(0.01)
    simulation.settle()
    return simulation


def width(model: TwoLayer, trials: int) -> Estimate:
    """The RMS change that noise makes in the living lines' amplitudes: across the attractor."""

    def amplitudes(one: Model, trial: int) -> np.ndarray:
        laps = Simulation(one, initial=start, trial=trial).advance(LAPS * model.N).output
        return abs(np.fft.rfft(laps.reshape(LAPS, -1))[:, sorted(set(model.K))]) * 2 / model.N

    start = settled(model).state
    clean = amplitudes(model.quiet, 0)
    changes = [(amplitudes(model, k) - clean)[:, clean[0] > LIVING] for k in range(trials)]
    return mean_of([np.sqrt(np.mean(change**2)) for change in changes])


def passages(model: TwoLayer, trials: range, max_steps: int) -> Integers:
    return first_passages(model, model.line, settled(model).state, trials, max_steps)


def escapes(model: TwoLayer, trials: int, max_steps: int, batch: int) -> Study[WaitingTimes]:
    tasks = [partial(passages, model, part, max_steps) for part in batches(trials, batch)]
    return Study(tasks, partial(waiting_times, max_steps))


def build(seed: int, full: bool) -> Plan:
    effort, parts, models = 4 if full else 1, list[Study[Any]](), []
    cells = [Cell.at(N, x) for N in ESCAPE_SIZES for x in DEPTHS]
    for index, kind in enumerate(KINDS):
        noisy = {"gain": GAIN, "sigma": SIGMA, "phi": PHI}
        own = [
            network(kind, N, seed=own_seed(seed, 50 * index + k), **noisy)
            for k, N in enumerate(SIZES)
        ]
        models.append(own)
        parts += [
            Study([partial(width, model, 48 * effort) for model in own], list),
            together([phase_study(model, 1536 * effort) for model in own]),
            median_study(
                cells, own_seed(seed, index), 192 * effort, partial(rivals, kind), escapes
            ),
        ]
    study = together(parts)

    def reduce(results: list[Any]) -> Outcome:
        found = study.reduce(results)
        return _outcome(models, found + [[]] * (len(parts) - len(found)))

    steps = len(KINDS) * effort * (1536 * 50 * sum(SIZES) + 192 * sum(c.expected for c in cells))
    return Plan(study.tasks, reduce, steps, 5e-9 * steps)


def _falling(
    models: Sequence[Model], values: Sequence[Estimate], kind: str, traces: list[Trace]
) -> Estimate | None:
    """The exponent with which the values fall with N. Their points are added to the traces."""
    done, colour = models[: len(values)], Colour.nth(list(KINDS).index(kind))
    fit = fit_power_law([model.N for model in done], values)
    traces += [
        *power_law(fit, SIZES, colour),
        measured([m.N for m in done], values, done, kind, colour),
    ]
    return fit and scaled(fit.slope, -1)


def _outcome(models: list[list[TwoLayer]], found: list[Any]) -> Outcome:
    ends = np.array([DEPTHS[0], DEPTHS[-1]])
    widths, spreads = list[Trace](), list[Trace]()
    waits: list[Trace] = [reported(ends, np.log(PAPER_A) + PAPER_B * ends, "one neuron, eq 42")]
    measurements = []
    for index, kind in enumerate(KINDS):
        across, phases, medians = found[3 * index : 3 * index + 3]
        D = [one.D for one in phases]
        waits.append(_collapsed(medians, kind, Colour.nth(index)))
        measurements += [
            Measurement(
                f"Width's exponent, {kind}",
                _falling(models[index], across, kind, widths),
                Claim(0.5, allowance=0.03),
            ),
            Measurement(
                f"D's exponent, {kind}",
                _falling(models[index], D, kind, spreads),
                Claim(2, allowance=0.03),
            ),
            Measurement(f"Escape's exponent α, {kind}", free_exponent(medians), Claim(0.5)),
        ]
    size = Axis("size N", (80, 1000), log=True)
    return Outcome(
        [
            Chart(size, Axis("width", log=True), widths),
            Chart(size, Axis("D, in rad² a step", log=True), spreads),
            Chart(Axis("τ√N"), Axis("ln(median × τ/N)"), waits),
        ],
        measurements,
    )


def _collapsed(medians: Sequence[Median], kind: str, colour: Colour) -> Trace:
    x, y = [one.cell.x for one in medians], [one.y for one in medians]
    return measured(x, y, [one.model for one in medians], kind, colour)


TWO_LAYER = Figure(
    "sequels-6",
    "The laws with a hidden layer",
    claim=(
        "In a two-layer network too, the width falls as 1/√N, D as 1/N², and escapes collapse on "
        "τ√N (Priel, Kanter and Kessler's closing guess, which they did not test)."
    ),
    method=(
        "Two hidden units have two rival modes each: their own, which makes a torus, or the same "
        "two, which couples them on one loop. A torus has no width in a plane, so the width is the "
        "RMS change that noise makes in the living lines' amplitudes. D is that of the strongest "
        f"line, at gain {GAIN} and σ = {SIGMA}. An escape is the first unit's change of mode, "
        "at σ = 0.1 and φ = 0; α is fitted as in the paper's Fig 16."
    ),
    remarks=(
        "Two kinds of network with two hidden units are tried, not all. Units with their own modes "
        "hardly hear each other, so the shared modes are the harder test.",
        "The exponents are for large N, for which 0.03 is allowed.",
    ),
    link=to_link(network("own modes", 200, gain=GAIN, sigma=SIGMA, phi=PHI)),
    looking="panels=weights,portrait,spectrum,coherence",
    build=build,
)
