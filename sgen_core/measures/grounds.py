"""Whether the theory of one wave applies to a trial, and if not, why.

That is decided from the weights, the noise and the shape of the noise-free attractor. No measured
value is ever compared with its prediction here.
"""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..analysis.recurrence import Shape
from ..analysis.signals import concentration
from ..models.model import Model
from ..models.resonance import fold
from ..models.rest import is_symmetric, loop_gain, rest_of, steady_bias
from ..notation import format_number
from ..studies.exponents import Motion, exponents_from, lap_cost
from ..studies.observation import Observation
from ..studies.simulation import Simulation
from ..theory import driving
from ..theory.balance import balance, steady_field
from ..theory.crosstalk import crosstalk
from ..theory.locking import pinning_period, pull
from ..theory.mode import Mode
from ..theory.orbit import ENTANGLED, as_seen_by
from ..theory.reach import BISTABLE, DRIVEN, NO_SLOPE, OVERSHOOT, SEVERAL, is_bistable
from ..theory.response import Response, output_noise, response
from .shapes import changes_midway, has_stopped, share_in_step, share_of_line, share_of_state, swing

OVERTONES, LARGEST_NEGLECTED, LARGEST_DISTORTION = 8, 0.011, 0.12
EQUAL_ROWS = 1e-6  # their crosstalk is only rounding
NEAR_ONSET = 0.005
FAINTEST_PATTERN = 0.2
PUREST_MIXTURE = 0.97  # the share of a field's power in one line, below which it is no single wave
FOLDED_SHAKING = 8  # times as far as a plain wave, that noise moves one that folds
HOPPING_FROM = 0.06  # the noise in a field, over its amplitude: the barrier to a rival is then 10
EDGE = 3  # wave numbers from 0 or N/2, within which a line and its mirror image merge
CHAOS_BUDGET, CHAOS_LAPS = 1e8, (32, 1024)
LOCKING = 2e-3  # a harmonic of this relative size, falling on the line itself, pins the phase

UNSETTLED = "Not settled: this needs a longer run than is allowed here."
CHAOS = "The motion is chaotic, so the predictions, which are for an ordered orbit, do not apply."
BROAD = "The spectrum is broad, so the predictions, which are for an ordered orbit, do not apply."
MODULATED = "Without noise the wave is modulated, so the theory of a steady wave does not apply."
UNLISTED = "The run is on a pattern that f holds in place, and not on any mode's wave."
AT_ONSET = "At onset the orbit is tiny and forms very slowly, and any noise swamps it."
ECHO = "This unit is below its own onset, so it only echoes the others."
RESTLESS = "The network keeps moving, although no single wave could sustain itself here."
AT_REST_HERE = f"{BISTABLE} This start leads to rest."
CHANGING = "Within this record the motion changes from one kind to another."
FOLDED = "The loop folds over itself, and this prediction is for a plain one."
TIPPING = "The noise is strong enough to tip the wave into rest, which is stable too."
UNLOCKED = "The drive does not hold the neuron to one steady wave, which is all that theory gives."
ALTERNATING = "This drive only changes sign at each step, and the theory is for a wave."
NOISY = "The noise shakes the field too hard for the theory, which is for weak noise."
HOPPING = "The noise is strong enough to hand the lead from one wave to another within a run."
CROSSTALK = "Other modes, or rows that differ, disturb this unit's wave too much to predict it."
OVERTONE = "The weights feed the wave's harmonics back too strongly for the theory of one wave."


class Doubt(NamedTuple):
    """How far something that the theory leaves out may move the wave."""

    amplitude: float  # relative
    wave_number: float  # in periods per N
    reason: str


@dataclass(frozen=True)
class Grounds:
    mode: Mode | None = None  # the wave that the trial is on, as its own unit has it
    obstacle: str = ""  # why no wave is predicted at all
    rests: bool = False  # theory expects no motion but that of the noise
    doubts: tuple[Doubt, ...] = ()
    pinning: float = 0.0  # the relative size of the harmonic that locks the orbit
    response: Response | None = None
    agitation: float = 0.0  # the RMS that the noise adds to the field
    crosstalk: float = 0.0
    distortion: float = 0.0  # the RMS of the field's harmonics, relative to its first
    neglected: float = 0.0  # the size of those that the theory leaves out

    def against_amplitude(self, tolerance: float) -> str:
        """The reason not to predict an amplitude this closely, or ""."""
        return self.obstacle or _worst([(d.amplitude, d.reason) for d in self.doubts], tolerance)

    def against_wave_number(self, tolerance: float) -> str:
        """`tolerance` is in periods per N."""
        return self.obstacle or _worst([(d.wave_number, d.reason) for d in self.doubts], tolerance)


def _worst(doubts: list[tuple[float, str]], tolerance: float) -> str:
    return max(doubts)[1] if sum(size for size, _ in doubts) > tolerance else ""


def grounds(seen: Observation) -> Grounds:
    return seen.once(_grounds)


def against_response(seen: Observation) -> str:
    """The reason not to predict what noise does to the wave, or ""."""
    found = grounds(seen)
    if found.obstacle or found.mode is None:
        return found.obstacle
    if seen.model.f.jumps:
        return NO_SLOPE
    if seen.model.is_driven:
        return "A drive holds the wave's phase, which the theory of noise leaves free."
    if found.response is None:
        return "This mode is steady, so it has no loop and no phase."
    if found.mode.folds:
        return FOLDED
    if seen.model.is_ring and found.crosstalk > EQUAL_ROWS:
        return "The effect of noise is predicted only for a ring of equal rows."
    # Where f saturates, its slope changes by a tenth with a twentieth of the field.
    if found.neglected > LARGEST_NEGLECTED or found.distortion > LARGEST_DISTORTION:
        return OVERTONE
    return CROSSTALK if found.crosstalk * max(1, found.mode.amplitude / 2) > 0.1 else ""


def nearly_locked(seen: Observation, weakest: float) -> str:
    """Says so, if harmonics that pull at least this hard can bring the wave into step."""
    mode = None if seen.model.is_driven or seen.model.f.jumps else grounds(seen).mode
    period = mode and mode.oscillates and pinning_period(seen.model, mode, weakest)
    if not period:
        return ""
    return f"The wave is locked to period {period}, or nearly, which pins its phase."


def locked_to(period: int) -> str:
    return f"The orbit is locked to period {period}: it visits separate points, not a loop."


def _grounds(seen: Observation) -> Grounds:
    model, prediction = seen.model, seen.prediction
    if not (model.is_classic or model.is_driven) and changes_midway(seen):
        return Grounds(obstacle=CHANGING)
    if not prediction.winners and not prediction.reason:
        return _at_rest(seen)
    if obstacle := disorder(seen):
        return Grounds(obstacle=obstacle)
    if model.is_driven:
        return _under_a_drive(seen)
    if is_bistable(model, prediction.winners) and (seen.effort.glance or has_stopped(seen)):
        return Grounds(obstacle=BISTABLE if seen.effort.glance else AT_REST_HERE)
    mode = wave_in(seen, unit_of(seen))
    if mode is None:
        return Grounds(obstacle=ECHO if prediction.winners else prediction.reason)
    own = as_seen_by(model, mode, seen.watched) if model.is_ring else mode
    if mode.margin < NEAR_ONSET:
        return Grounds(own, AT_ONSET)
    if not (seen.record.settled and seen.clean.settled):
        return Grounds(own, UNSETTLED)
    if prediction.reason in (ENTANGLED, SEVERAL, OVERSHOOT):
        return Grounds(own, prediction.reason)
    if len(prediction.winners) == 1 and seen.recurrence.shape is Shape.TANGLE:
        return Grounds(own, "" if seen.effort.glance else MODULATED)
    is_alone = len(prediction.winners) == 1 and not seen.is_sum
    if is_alone and share_of_state(seen, mode) < FAINTEST_PATTERN * share_of_line(mode):
        return Grounds(own, "" if seen.effort.glance else UNLISTED)
    found = _doubted(seen, mode, own)
    if not (model.is_classic or found.obstacle or seen.effort.glance or _is_one_wave(seen, found)):
        return Grounds(own, MODULATED)
    return found


def _at_rest(seen: Observation) -> Grounds:
    model = seen.model
    if abs(loop_gain(model) - 1) < NEAR_ONSET:
        return Grounds(obstacle=AT_ONSET)
    # Where f steepens away from rest, a large motion can last that no small one would start.
    is_doubtful = not is_symmetric(model) and not seen.effort.shortcut and seen.clean.settled
    if (model.f.jumps or is_doubtful) and not has_stopped(seen):
        return Grounds(obstacle=disorder(seen) or RESTLESS)
    return Grounds(obstacle=_below_onset(model), rests=seen.record.settled)


def _under_a_drive(seen: Observation) -> Grounds:
    model = seen.model
    if not driving.is_covered(model) or not rest_of(model).is_known:
        return Grounds(obstacle=DRIVEN)
    waves = driving.locked_waves(model, model.drive, model.drive_k)
    if len(waves) != 1:
        return Grounds(obstacle=SEVERAL if waves else UNLOCKED)
    (wave,), distortion = waves, driving.distortion(model, waves[0])
    if not (seen.record.settled and seen.clean.settled):
        return Grounds(obstacle=UNSETTLED)
    if not 0 < wave.frequency < 0.5:
        return Grounds(obstacle=ALTERNATING)
    if distortion > LARGEST_DISTORTION:
        return Grounds(obstacle=OVERTONE)
    if not seen.effort.glance and share_in_step(seen) < PUREST_MIXTURE:
        return Grounds(obstacle=UNLOCKED)
    pinning = pull(wave, seen.recurrence.lag) if seen.recurrence.shape is Shape.CYCLE else 0.0
    agitation, leverage = output_noise(model), max(1, wave.gain)
    doubts = [Doubt(distortion * leverage, 0, OVERTONE)]
    doubts.append(Doubt(pinning * leverage, 0, locked_to(seen.recurrence.lag)))
    doubts.append(Doubt(1.2 * (agitation / wave.amplitude) ** 2, agitation / wave.amplitude, NOISY))
    return Grounds(wave, "", False, tuple(doubts), pinning, None, agitation, distortion=distortion)


def _is_one_wave(seen: Observation, found: Grounds) -> bool:
    """An f that folds can keep up several lines in one field, even on a closed curve."""
    stray = found.distortion**2 + found.crosstalk**2 + found.neglected**2
    field = swing(seen.model, seen.clean.field[:4096, None])
    return concentration(field) > PUREST_MIXTURE - stray


def _below_onset(model: Model) -> str:
    ending = "decays to zero" if is_symmetric(model) else "comes to rest"
    rest = "Only noise keeps it moving." if model.sigma else f"The series {ending}."
    if math.isinf(model.onset) and steady_bias(model):
        return f"With this bias no gain makes rest give way, so β_c is infinite. {rest}"
    if math.isinf(model.onset):
        return f"These weights feed nothing back in phase, so β_c is infinite. {rest}"
    if model.true_gain > 1:
        return f"At this gain the bias has moved rest to where f is too flat for an orbit. {rest}"
    return f"Below onset (β = {format_number(model.true_gain, 3)} β_c) there is no orbit. {rest}"


def disorder(seen: Observation) -> str:
    """CHAOS if the noise-free motion is chaotic, or ""; at a glance, by its spectrum alone."""
    return seen.once(_disorder)


def _disorder(seen: Observation) -> str:
    if seen.recurrence.shape is not Shape.TANGLE:
        return ""
    if seen.effort.shortcut:
        field = swing(seen.model, seen.clean.field[:1024, None])
        return BROAD if concentration(field) < 0.5 else ""
    model = seen.model.quiet
    laps = int(np.clip(CHAOS_BUDGET / lap_cost(model), *CHAOS_LAPS))
    found = exponents_from(Simulation(model, initial=seen.clean.state), laps)
    return CHAOS if found.reading is Motion.CHAOTIC else ""


def unit_of(seen: Observation) -> int:
    """The hidden unit or the prototype that is watched."""
    return (seen.model.prototype(seen.watched) or 0) if seen.model.is_ring else seen.watched


def wave_in(seen: Observation, unit: int) -> Mode | None:
    """Of a unit's attractors, the one whose pattern the noise-free state holds most of."""
    own = [mode for mode in seen.prediction.survivors if mode.unit == unit]
    return max(own, key=partial(share_of_state, seen)) if len(own) > 1 else next(iter(own), None)


def _doubted(seen: Observation, mode: Mode, own: Mode) -> Grounds:
    model, A = seen.model, mode.amplitude
    # Close to onset, a small change of gain is a large change of amplitude.
    leverage = max(1, 1 / (2 * mode.margin))
    leak = crosstalk(model, mode, seen.prediction.winners)
    doubts = [_of_crosstalk(model, mode, leak, leverage)]
    answer, pinning, distortion, neglected = None, 0.0, 0.0, 0.0
    if mode.is_steady:
        period = seen.recurrence.lag if seen.recurrence.shape is Shape.CYCLE else math.inf
        if len(seen.prediction.winners) == 1 and period > 2 and not seen.effort.glance:
            return Grounds(own, MODULATED)
        own = replace(own, amplitude=own.amplitude * steady_field(model, mode) / A)
    else:
        wave = balance(model, mode, 0 if seen.effort.glance else OVERTONES)
        if wave is None:
            return Grounds(own, OVERTONE)
        distortion = wave.distortion
        reach = _reach_of_harmonics(model, mode, leverage)
        moved = reach * wave.neglected + distortion**2 / 2
        doubts.append(Doubt(moved, wave.neglected / 2, OVERTONE))
        size, neglected = own.amplitude * wave.amplitude / A, A * wave.neglected
        own = replace(own, amplitude=size, frequency=wave.frequency, wave_number=wave.wave_number)
        own = replace(own, saturation=replace(own.saturation, offset=wave.offset))
        if seen.recurrence.shape is Shape.CYCLE:
            period = seen.recurrence.lag
            pinning = pull(mode, period)
            moved = pinning * (reach if model.f.jumps else leverage)
            doubts.append(Doubt(moved, pinning / math.pi, locked_to(period)))
        answer = response(wave, mode.weight) if model.sigma and not model.f.jumps else None
    agitation = answer.agitation if answer else output_noise(model)
    rivals = [other for other in seen.prediction.survivors if other.unit == mode.unit]
    if len(rivals) > 1 and agitation > HOPPING_FROM * A:
        return Grounds(own, HOPPING)
    is_tipped = agitation > HOPPING_FROM * A * min(1, math.sqrt(mode.margin))
    if is_tipped and is_bistable(model, [mode]):
        return Grounds(own, TIPPING)
    shaken = (agitation / A) ** 2 * (FOLDED_SHAKING if mode.folds else 1)
    doubts.append(Doubt(1.2 * shaken, shaken / 2, NOISY))
    return Grounds(
        own, "", False, tuple(doubts), pinning, answer, agitation, leak, distortion, neglected
    )


def _reach_of_harmonics(model: Model, mode: Mode, leverage: float) -> float:
    """How far one that is left out moves the amplitude, for its size: bounds on what was seen."""
    if not is_symmetric(model):
        return 1.3 * leverage
    # A step ignores the field's size, so only the shift in frequency that they cause counts.
    return 0.4 * max(1, mode.sluggishness) if model.f.jumps and not model.is_ring else 1.0


def _of_crosstalk(model: Model, mode: Mode, leak: float, leverage: float) -> Doubt:
    """The factors bound what was seen in random networks; the audit checks them on others."""
    if not model.is_ring:
        return Doubt(leak * (leverage + 0.3), leak / math.pi, CROSSTALK)
    # One mode alone picks the roughness up only through its mirror image, if that is near.
    to_mirror = max(min(mode.wave_number, model.N / 2 - mode.wave_number), 0.1)
    share = 1.5 if len(model.resonances) > 1 else 0.5 + 2 / to_mirror
    leak *= math.sqrt(max(mode.sluggishness, 1))
    # Rough rows make a wave linger at some phases, the more so the slower it turns past them.
    lingering = 0 if mode.is_steady else leak / (2 * math.pi * max(fold(2 * mode.frequency), 1e-3))
    amplitude = math.hypot(share * leak * math.sqrt(leverage), lingering)
    return Doubt(amplitude, leak * (0.04 + 0.5 * leak), CROSSTALK)
