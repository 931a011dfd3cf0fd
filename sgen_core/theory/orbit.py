"""The attractor that a network settles on, and how quickly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..charts import Drawn, View
from ..models.generator import SequenceGenerator
from ..models.model import Model, require_model
from ..models.parameters import whole_number
from ..models.rest import loop_gain, rest_of
from ..models.wiring import folded
from ..notation import format_number
from .crosstalk import crosstalk
from .locking import pinning_period
from .mode import Mode, row_amplitudes, sustained
from .reach import DRIVEN, beyond_rest, beyond_wave, caveat
from .saturation import Saturation

# Rates per sweep. Rows that differ disturb each other, which no formula here follows.
DISORDERED_RATES = (0.02, 0.05)
MOST_SLUGGISH = 200
LARGEST_CROSSTALK = 0.25  # beyond it the waves are not distinct, and chaos is near
LONGEST_SHARED_PERIOD = 20  # laps of N steps
LISTED_MODES = 8
SMALL_RING = 40  # N
SLOWEST_CAPTURE = 2e-3  # the rate, per `memory`, that is waited for under a weak drive
ENTANGLED = "The modes disturb each other too much for the theory of separate waves."


@dataclass(frozen=True)
class Prediction(Drawn):
    """What theory expects of a model. Where it has no grounds, `reason` says why."""

    beta_c: float
    modes: tuple[Mode, ...]  # one for each of the model's, in order
    # The waves that no rival can displace: the attractors. Those of one unit exclude each other,
    # and the start decides among them; the likeliest comes first.
    survivors: tuple[Mode, ...]
    reason: str = ""

    @property
    def active(self) -> list[Mode]:
        """Every mode above its onset, winner or not."""
        return [mode for mode in self.modes if mode.amplitude]

    @property
    def winners(self) -> list[Mode]:
        """The likeliest survivor of each hidden unit or prototype."""
        return list({mode.unit: mode for mode in reversed(self.survivors)}.values())[::-1]

    @property
    def dimension(self) -> int | None:
        """Of the attractor; None where `reason` is given."""
        frequencies = {mode.frequency for mode in self.winners if mode.oscillates}
        return None if self.reason else len(frequencies)

    def nearest(self, frequency: float) -> Mode | None:
        """The active mode that a measured frequency belongs to."""
        return min(self.active, key=lambda mode: abs(mode.frequency - frequency), default=None)

    def view(self) -> View:
        rows = []
        for mode in (self.survivors or self.modes)[:LISTED_MODES]:
            numbers = mode.frequency, mode.amplitude, mode.gain
            rows.append((f"k = {mode.wave_number:.3f}", *map(format_number, numbers)))
        facts = f"β_c = {format_number(self.beta_c)}. "
        facts += self.reason or f"The attractor has dimension {self.dimension}."
        return View([], rows, facts, columns=("Frequency", "Amplitude", "Gain"))


def predict(model: Model, finite_size: bool = True, unit: int | None = None) -> Prediction:
    """The onset, and each mode's frequency and amplitude, with no simulation.

    Parameters
    ----------
    model : any model.
    finite_size : take onsets and frequencies from the exact linear response. False gives the
        papers' formulas, which are of leading order in N and poor for φ near ±1 or K near 0 or N/2.
    unit : of a network, counted from 0: that unit's own modes and amplitudes. Without it, the
        amplitudes are those of equal rows.

    Returns
    -------
    A Prediction, with `beta_c`, `modes`, `survivors`, `dimension` and `reason`. `sg.measure` sets
    these and the other predictions beside a measurement, where they apply.

    Examples
    --------
    >>> mode = sg.predict(sg.Perceptron(N=50, K=17, phi=0.123, beta=1 / 17)).modes[0]
    >>> print(f"{mode.wave_number:.3f} {mode.amplitude:.3f}")
    16.882 1.411
    """
    resonances = require_model(model).exact_resonances if finite_size else model.resonances
    every = sustained(model, resonances)
    if resonances and beyond_rest(model):
        every = [replace(mode, amplitude=0.0) for mode in every]
    survivors = _survivors(model, every)
    whole = Prediction(
        model.onset if finite_size else model.beta_c,
        tuple(mode for mode in every if not mode.is_side),
        tuple(survivors),
    )
    whole = replace(whole, reason=_obstacle(model, whole))
    if unit is None or not model.is_ring:
        return whole
    return _of_unit(model, whole, whole_number("unit", unit, 0, model.N))


def _survivors(model: Model, modes: Sequence[Mode]) -> list[Mode]:
    started = model.start - 1 if isinstance(model.start, int) else None
    active: dict[int, list[Mode]] = {}
    for mode in sorted(modes, key=lambda mode: -mode.gain):
        if mode.amplitude and mode.sluggishness > 0:
            active.setdefault(mode.unit, []).append(mode)
    found: list[Mode] = []
    for _, (strongest, *others) in sorted(active.items()):
        stable = [strongest, *(mode for mode in others if strongest.gain * mode.slope < 1)]
        waves: dict[float, Mode] = {}  # modes that alias onto each other are one wave
        for mode in sorted(stable, key=lambda mode: mode.index != started or mode.is_side):
            waves.setdefault(round(folded(mode.wave_number, model.N), 6), mode)
        found += waves.values()
    return found


def _obstacle(model: Model, found: Prediction) -> str:
    """Why the attractor is not the rest, loop or torus that the modes alone would give."""
    winners = found.winners
    if model.is_driven:
        return DRIVEN
    if not winners:
        return _obstacle_to_rest(model)
    if reason := beyond_wave(model, winners[:LISTED_MODES]):
        return reason
    if max(crosstalk(model, mode, winners) for mode in winners[:LISTED_MODES]) > LARGEST_CROSSTALK:
        return ENTANGLED
    if not model.is_ring and _are_commensurate(model, winners):
        return "The modes' frequencies are commensurate, so the orbit does not fill a torus."
    first = winners[0]
    if first.is_side and not model.is_ring:
        return "Only side lobes of the weights are fed back in phase, and those are about equal."
    if reason := caveat(model, winners):
        return reason
    if len(winners) == 1 and first.oscillates and (period := pinning_period(model, first, 0.1)):
        return f"The wave is locked to period {period}, or nearly, so it does not trace a loop."
    return ""


def _obstacle_to_rest(model: Model) -> str:
    if not (model.exact_resonances or model.incoherent_gain):
        return "These weights are not made of modes, so there is no theory for them."
    if reason := beyond_rest(model):
        return reason
    slope = rest_of(model).slope
    if not model.exact_resonances and (loop_gain(model) > 1 or model.f.jumps):
        above = "" if model.f.jumps else " above onset"
        return f"These weights are not made of modes, so{above} there is no theory of a wave."
    if model.beta * slope * model.incoherent_gain > 1 or _is_rest_unstable(model, slope):
        return "No mode is above its own onset, but together the weights keep the network moving."
    # The largest eigenvalue of a random matrix strays from its limit by about 1/√N.
    if model.incoherent_gain and loop_gain(model) * (1 + 3 / math.sqrt(model.N)) > 1:
        return "So near onset, the draw of the weights decides between rest and motion."
    return ""


def _is_rest_unstable(model: Model, slope: float) -> bool:
    """Of a small ring, whose modes overlap too much for their onsets to tell."""
    if not model.is_ring or model.N > SMALL_RING:
        return False
    J = model.beta * slope * model.wiring.dense()
    updated = np.triu(J, 1) * (model.rule != "parallel")
    sweep = np.linalg.solve(np.eye(len(J)) - updated, J - updated)
    return bool(abs(np.linalg.eigvals(sweep)).max() > 1)


def _are_commensurate(model: Model, winners: Sequence[Mode]) -> bool:
    """Whether two lines, at K − φ, both come back to their phases within a few laps."""
    laps = np.arange(1, LONGEST_SHARED_PERIOD + 1)
    turns = [laps * model.resonances[m.index].wave_number for m in winners if m.oscillates]
    whole = [abs(count - count.round()) < 1e-9 for count in turns]
    return any((first & second).any() for first, second in combinations(whole, 2))


def _of_unit(model: Model, whole: Prediction, unit: int) -> Prediction:
    prototype = model.prototype(unit)
    if prototype is None:
        return whole

    def own(modes: Sequence[Mode]) -> tuple[Mode, ...]:
        return tuple(as_seen_by(model, mode, unit) for mode in modes if mode.unit == prototype)

    return replace(whole, modes=own(whole.modes), survivors=own(whole.survivors))


def as_seen_by(model: Model, mode: Mode, unit: int) -> Mode:
    """With the amplitude that one unit of a network has, where rows differ."""
    return replace(mode, amplitude=float(row_amplitudes(model, mode)[unit]))


def memory(model: Model) -> float:
    """Samples in which amplitudes are multiplied by their gain once: a sweep, or the mean delay."""
    return 1 if model.is_ring else model.N / 2


def relaxation_rate(model: Model) -> float:
    """How fast the slowest disturbance of the orbit shrinks, per `memory`."""
    by_unit: dict[int, list[tuple[float, float]]] = {}
    for one in model.exact_resonances:
        by_unit.setdefault(one.unit, []).append((model.beta * one.response, abs(one.sluggishness)))
    rate, saturation = 0.5, Saturation.of(model)
    # Rest gives way at one gain and a wave can live from another, unless f is steepest at rest.
    steepest, at_rest = saturation.steepest, float(saturation.slope(0.0))
    for *rivals, (gain, sluggishness) in map(sorted, by_unit.values()):
        contested = bool(rivals) and rivals[-1][0] * steepest > 1
        distance = min(abs(gain * steepest - 1), abs(gain * at_rest - 1))
        own = min(0.5, distance / (3 if contested else 1))  # rivals part at a third of the rate
        rate = min(rate, own / min(max(sluggishness, 1), MOST_SLUGGISH))
    if not isinstance(model, SequenceGenerator) and len(model.resonances) != 1:
        slowest, fastest = DISORDERED_RATES
        rate = min(max(rate, slowest), fastest, max(abs(model.gain - 1), slowest / 10))
    if model.is_driven:  # it draws the phase in at the rate drive/A
        rate = min(rate, max(model.drive / max(model.gain, 1), SLOWEST_CAPTURE))
    # At onset itself only noise, through the cubic term, sets a rate.
    floor = min(0.5, model.sigma / math.sqrt(model.N)) if abs(model.true_gain - 1) < 0.1 else 0
    return max(rate, floor, 1e-9)
