"""What weak noise does to a wave: eq 15 to 19, with the feedback kept.

Noise at one frequency shakes the field there and, through the wave's own harmonics, at every
frequency a whole number of them away. That is a small linear system for each frequency.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Complexes, Floats
from ..models.model import Model
from ..models.rest import loop_gain, rest_of, steady_bias
from ..models.wiring import EqualRows, ModeLine, ModeRing
from .balance import Wave
from .orbit import relaxation_rate

# Offsets from a line, in wave numbers. They crowd where the response is sharp.
AROUND_OWN = np.r_[np.geomspace(2e-4, 0.2, 20), np.arange(0.27, 4, 0.13)]
MOST_RIVALS, AROUND_RIVAL, ELSEWHERE = 8, 18, 30  # rivals, and offsets on each side
# Under the parallel rule: in cycles a sweep, and the patterns that are followed one by one.
AROUND_TURNING = np.r_[np.geomspace(1e-4, 0.06, 12), np.linspace(0.1, 0.47, 7)]
PATTERNS = 10
LINEAR = 0.04  # the share of the distance from onset that the bend of f may take
SLOW = 1e-5  # an offset at which only the phase still answers


@dataclass(frozen=True)
class Response:
    width: float  # the RMS distance of the output before noise from its loop
    diffusion: float  # D, in rad² a sample
    agitation: float  # the RMS of the field's changes, other than those of its phase


def field_noise(model: Model) -> float:
    """The standard deviation that the last N noise values give a field, β σ |J| (eq 17)."""
    wiring = model.wiring
    if isinstance(wiring, ModeLine | ModeRing):
        rows = len(wiring.readout) if isinstance(wiring, ModeLine) else model.N + 1
        squares = model.N / 2 * np.sum(abs(wiring.coefficient) ** 2) / rows
    else:
        J = wiring.row if isinstance(wiring, EqualRows) else wiring.J
        squares = np.mean(np.sum(J**2, axis=-1))
    return model.beta * model.sigma * math.sqrt(squares)


def output_noise(model: Model) -> float:
    """The rough size of the output's wandering: the field's noise, built up while it relaxes."""
    return field_noise(model) / math.sqrt(2 * relaxation_rate(model))


def response(wave: Wave, weight: float = 1.0) -> Response:
    """`weight` is the unit's in the output."""
    model, (_, slopes) = wave.model, wave.through_f()
    k_offsets, turning_offsets, shares = (_patterns if wave.is_parallel else _frequencies)(wave)
    fields, turns = _shaken(wave, slopes, k_offsets, turning_offsets)
    fields = fields[..., 0]
    both = np.hstack([fields, fields * np.exp(-2j * np.pi * turns)])
    across = np.sum((both @ _across_the_loop(wave)) * both.conj(), axis=1).real
    along = 1j * wave.orders * wave.field
    along /= np.linalg.norm(along)
    others = np.sum(abs(fields - np.outer(fields @ along.conj(), along)) ** 2, axis=1)
    size = model.sigma / abs(weight)
    return Response(
        model.sigma * math.sqrt(max(float(_despiked(across) @ shares), 0)),
        size**2 * _diffusion(wave, slopes),
        size * math.sqrt(_despiked(others) @ shares),
    )


def _despiked(powers: Floats) -> Floats:
    """Where an offset puts a high harmonic on the line itself, the system meets the free phase
    again. That is motion along the loop, and shows as a spike at a single offset."""
    return np.median(sliding_window_view(np.pad(powers, 1, "edge"), 3), axis=1)


def ringing(model: Model) -> float | None:
    """The RMS of the field below onset, where the weights only filter the noise.

    None where f is not nearly linear over that range, and for anything but one unit of modes.
    """
    if not model.sigma:
        return 0.0
    if not isinstance(model.wiring, ModeLine) or model.unit_count > 1 or model.f.jumps:
        return None
    strongest = max(model.exact_resonances, key=lambda resonance: resonance.response)
    still = Wave(model, 0, strongest.wave_number, 0.0, np.ones(1), np.zeros(1, complex))
    k_offsets, turning_offsets, shares = _frequencies(still)
    slope = np.full((1, 1), rest_of(model).slope, complex)
    fields, _ = _shaken(still, slope, k_offsets, turning_offsets)
    rms = model.sigma / abs(strongest.weight or 1) * math.sqrt(abs(fields[:, 0, 0]) ** 2 @ shares)
    return rms if rms**2 < LINEAR * (1 - loop_gain(model)) else None


def _shaken(
    wave: Wave, slopes: Complexes, k_offsets: Floats, turning_offsets: Floats, inputs: int = 1
) -> tuple[Complexes, Floats]:
    """The field at each order, (offsets, orders, inputs), for unit noise at the first orders."""
    k = wave.orders * wave.wave_number + k_offsets[:, None]
    turnings = wave.orders * wave.turning + turning_offsets[:, None]
    gains, identity = wave.loop_gain(k, turnings)[..., None], np.eye(len(wave.orders))
    fields = np.linalg.solve(identity - gains * slopes, gains * identity[:, :inputs])
    return np.asarray(fields, complex), wave.turns(k, turnings)


def _diffusion(wave: Wave, slopes: Complexes) -> float:
    """A diffusing phase has the spectrum D/ω²."""
    slow, none, N = np.array([SLOW]), np.zeros(1), wave.model.N
    offsets = (none, slow) if wave.is_parallel else (slow, none)
    fields = _shaken(wave, slopes, offsets[0], offsets[1], len(wave.orders))[0][0]
    power = float(np.sum(abs((fields[0] - fields[1]) / (2 * wave.field[0])) ** 2))
    if wave.is_parallel:
        return power * (2 * math.pi * SLOW) ** 2 / (N + 1)
    return power * (2 * math.pi * SLOW / N) ** 2 * (N + 1 if wave.model.is_ring else 1)


def _across_the_loop(wave: Wave) -> Complexes:
    """The quadratic form that turns the changes of two successive fields into a mean square."""
    one_sample = wave.turns(wave.orders * wave.wave_number, wave.orders * wave.turning)
    pair = np.array([wave.field, wave.field * np.exp(-2j * np.pi * one_sample)])
    waves = np.exp(1j * np.outer(wave.orders, wave.angles))
    slope = wave.model.f.slope(steady_bias(wave.model) + (pair @ waves).real)
    speed = slope * ((1j * wave.orders * pair) @ waves).real
    normal = np.array([speed[1], -speed[0]]) / np.maximum(np.hypot(*speed), 1e-300)
    levers = np.vstack([waves * lever for lever in normal * slope])
    return levers @ levers.conj().T / waves.shape[1]


def _frequencies(wave: Wave) -> tuple[Floats, Floats, Floats]:
    """Offsets that cover the band, and the share of the noise's variance that each stands for."""
    N, own = wave.model.N, wave.wave_number
    resonances = sorted(wave.model.exact_resonances, key=lambda one: -one.response)
    rivals = [one.wave_number for one in resonances if abs(one.wave_number - own) > 4]
    places = [own + AROUND_OWN, own - AROUND_OWN]
    # The side lobes fall off with the distance from a line, so the offsets thin out likewise.
    around = np.geomspace(0.004, max(N / 8, 1.5), AROUND_RIVAL)
    places += [k + way * around for k in rivals[:MOST_RIVALS] for way in (1, -1)]
    distant = np.geomspace(4.1, max(N / 2, 5), ELSEWHERE)
    k = np.sort(np.concatenate([*places, own + distant, own - distant]))
    k = k[(k > 0) & (k < N / 2)]
    shares = np.diff(np.r_[0, (k[1:] + k[:-1]) / 2, N / 2]) * 2 / N
    return k - own, np.zeros(len(k)), shares


def _patterns(wave: Wave) -> tuple[Floats, Floats, Floats]:
    """The same under the parallel rule: the ring's strongest patterns, each at all frequencies."""
    N = wave.model.N
    k = np.arange(1, N // 2 + 1) * N / (N + 1)
    gains = wave.loop_gain(k, np.zeros(len(k)))
    strongest = np.argsort(-abs(gains))[:PATTERNS]
    around = np.r_[-AROUND_TURNING[::-1], AROUND_TURNING]
    shares = np.diff(np.r_[-0.5, (around[1:] + around[:-1]) / 2, 0.5]) * 2 / (N + 1)
    # The weakest of them stands in for all the rest, in proportion to their power.
    power, counts = abs(gains) ** 2, np.ones(len(strongest))
    counts[-1] += (power.sum() - power[strongest].sum()) / max(power[strongest[-1]], 1e-300)
    peaks = np.angle(gains[strongest]) / (2 * np.pi) - wave.turning
    is_own = abs(k[strongest] - wave.wave_number) < 0.25
    turnings = np.where(is_own, 0, peaks)[:, None] + around
    offsets = np.repeat(k[strongest] - wave.wave_number, len(around))
    return offsets, turnings.ravel(), np.outer(counts, shares).ravel()
