"""What the largest Lyapunov exponent says of the motion."""

import math
from enum import StrEnum

import numpy as np

from ..arrays import Floats
from ..dynamics.tangent import carrier, lap_samples
from .growth import disturbances, growth_along, mean_growth
from .simulation import Simulation

NEUTRAL = 0.005  # an exponent within this of zero, per lap, is that of an ordered motion
CLEAR_GROWTH = 10  # e-folds: more than the stretching and shear along an orbit can give
CLEAR_DECAY = 12  # e-folds: the time that a state is given to come to rest
AT_REST = 1e-8
PROBING_LAPS = 128


class Motion(StrEnum):
    DECAYING = "decaying"
    REGULAR = "periodic or quasiperiodic"
    NOISE_ORDERED = "ordered by the noise"
    CHAOTIC = "chaotic"
    UNDECIDED = "not yet decided"


MEANINGS = {
    Motion.DECAYING: "Every disturbance shrinks, and without noise the network comes to rest.",
    Motion.REGULAR: "Nearby states do not part: λ is 0 on a loop or torus, and below 0 on a cycle.",
    Motion.NOISE_ORDERED: "The noise draws nearby states together; without it the motion goes on.",
    Motion.CHAOTIC: "Nearby states part exponentially.",
    Motion.UNDECIDED: "This run is too short to tell; sg.lyapunov can run for longer.",
}


def motion_of(simulation: Simulation, growth: Floats, settled: bool) -> Motion:
    """From the ln growth in each of the laps that led to the present state."""
    if np.isnan(growth).any():  # it overflowed within a lap
        return Motion.CHAOTIC
    rate = mean_growth(growth)
    low, high = rate.value - 3 * rate.error, rate.value + 3 * rate.error
    if high < 0 and (motion := _cause_of_shrinking(simulation, high, len(growth))):
        return motion
    # Chaos must last to the end of the run, or it was a transient.
    if low > 0 and growth.sum() > CLEAR_GROWTH and growth[-len(growth) // 4 :].sum() > 1:
        return Motion.CHAOTIC
    # Along an orbit the growth stays bounded, so there the blocks' scatter overstates the error.
    if high > 0:
        high = min(high, np.ptp(np.r_[0, growth.cumsum()]) / len(growth))
    # Close to onset, a decay that is too slow to see looks like an orbit.
    regular = high < NEUTRAL and (settled or simulation.model.gain > 1.01)
    return Motion.REGULAR if regular else Motion.UNDECIDED


def _cause_of_shrinking(simulation: Simulation, rate: float, laps: int) -> Motion | None:
    """Disturbances shrink at rest, under strong noise, and on a locked cycle, which gives None.

    Only the network without its noise can tell them apart.
    """
    model, lap = simulation.model, lap_samples(simulation.model)
    clean = model.replace(sigma=0) if model.sigma else model
    quiet = Simulation(clean, initial=simulation.state)
    quiet.skip(2 * lap)  # until the state holds none of the noise
    probing = min(laps, PROBING_LAPS)
    if not model.is_driven and (motion := _coming_to_rest(quiet, rate, laps)):
        return motion
    if not model.sigma or rate > -NEUTRAL:
        return None
    is_mostly_noise = rate < 2 * _rate_from(quiet, probing) or model.sigma > abs(quiet.state).max()
    return Motion.NOISE_ORDERED if is_mostly_noise else None


def _coming_to_rest(quiet: Simulation, rate: float, laps: int) -> Motion | None:
    """Goes on without noise, for as long as a decay would need; None if there is none."""
    model, unrest, probing = quiet.model, _unrest(quiet), min(laps, PROBING_LAPS)
    if unrest < AT_REST:
        return Motion.DECAYING
    if model.rests_at_zero:
        rate = _rate_from(Simulation(model, initial=np.zeros(model.state_size)), probing)
    if not rate < 0:  # or it is unresolved
        return None
    needed = math.ceil(CLEAR_DECAY / -rate)
    quiet.skip(max(probing, min(laps, needed)) * lap_samples(model))
    if _unrest(quiet) < unrest / 20:
        return Motion.DECAYING
    return Motion.UNDECIDED if model.rests_at_zero and needed > laps else None


def _unrest(quiet: Simulation) -> float:
    """The distance from rest; where that is not at zero, how much the next sample changes."""
    if quiet.model.rests_at_zero:
        return float(abs(quiet.state).max())
    return float(abs(quiet.copy().advance(1).state - quiet.state).max())


def _rate_from(simulation: Simulation, laps: int) -> float:
    carry = carrier(simulation.model, disturbances(simulation.model, 1))
    return float(growth_along(simulation, carry, laps).mean())
