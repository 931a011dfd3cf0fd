"""Many trials of one delay line side by side, so that each operation fills a vector register.

A value stays in slot t mod N of a circular window, whose Fourier sums F = Σ_s exp(−2πiKs/N) S_s
then change by one term a step. The field is Re(β c exp(2πiKt/N) F).
"""

from typing import NamedTuple, Self

import numpy as np

from ..arrays import Complexes, Floats, Integers, Keys
from ..jit import kernel, part
from ..models.model import Model
from ..models.transfer import Transfer
from ..models.wiring import ModeLine, waves
from ..simd import WIDTH, aligned_zeros, at_most, fma, load, store
from ..stopping import stop_point
from .neuron import Forcing, forcing_at, respond, respond_soon
from .noise import STRIDE, noise_pair, trial_keys

NEVER = np.iinfo(np.int64).max
CALL_BUDGET = 5e7  # nominal nanoseconds in a kernel, which cannot be interrupted


class Recipe(NamedTuple):
    """What all the trials share."""

    basis: Complexes  # (N, modes): exp(−2πiKs/N)
    coupling: Complexes  # (N, modes): β c exp(2πiKs/N)
    readout: Floats
    sigma: float
    gaussian: bool
    start: Floats
    start_sums: Complexes
    start_time: int
    forcing: Forcing

    @classmethod
    def of(cls, model: Model, line: ModeLine, start: Floats, time: int = 0) -> Self:
        wave = np.ascontiguousarray(waves(line.K, line.N, np.arange(line.N)).T)
        coupling = model.beta * line.coefficient * wave
        gaussian = model.noise == "gaussian"
        sums = (wave.conj() * start[:, None]).sum(axis=0)
        shared = wave.conj(), coupling, line.readout, model.sigma, gaussian
        return cls(*shared, start, sums, time, Forcing.of(model))


class Lanes(NamedTuple):
    """What each trial has for itself, with the lane as the last index."""

    window: Floats  # (N, lanes)
    real: Floats  # (modes, lanes): the sums F
    imag: Floats
    counter: Keys  # of the noise
    time: Integers
    passage: Integers  # the first step at which another mode was as strong as the first
    clocks: Floats  # the drive's time at the start of a round

    @classmethod
    def empty(cls, recipe: Recipe) -> Self:
        N, modes = recipe.basis.shape
        window, real, imag = (
            aligned_zeros(rows * WIDTH).reshape(rows, WIDTH) for rows in (N, modes, modes)
        )
        time, passage = np.zeros((2, WIDTH), np.int64)
        return cls(window, real, imag, np.zeros(WIDTH, np.uint64), time, passage, np.zeros(WIDTH))


def first_passages(
    model: Model, line: ModeLine, start: Floats, trials: range, max_steps: int, time: int = 0
) -> Integers:
    """For each trial, the first step at which another mode rivals the first, or NEVER.

    Only the first hidden unit's modes are rivals. `time` is the drive's clock at the start.
    """
    recipe = Recipe.of(model, line, start, time)
    lanes, keys = Lanes.empty(recipe), trial_keys(model.seed, trials)
    times = np.zeros(len(keys), np.int64)
    running, begun, rounds = np.full(WIDTH, -1), 0, _rounds_a_call(line)
    while begun < len(keys) or running.max() >= 0:
        stop_point()
        begun = _run_trials(recipe, model.f, lanes, keys, max_steps, rounds, running, begun, times)
    return times


def fourier_sums(
    model: Model, line: ModeLine, start: Floats, trials: range, readings: int, time: int = 0
) -> Complexes:
    """Each mode's F after every 2N steps, as (trials, readings, modes)."""
    recipe = Recipe.of(model, line, start, time)
    lanes, keys, rounds = Lanes.empty(recipe), trial_keys(model.seed, trials), _rounds_a_call(line)
    sums = np.empty((len(keys), readings, len(line.K)), complex)
    for first in range(0, len(keys), WIDTH):
        own = slice(first, first + WIDTH)
        for begin in range(0, readings, rounds):
            stop_point()
            end = min(begin + rounds, readings)
            _record_sums(recipe, model.f, lanes, keys[own], begin, end, sums[own])
    return sums


def _rounds_a_call(line: ModeLine) -> int:
    """A round is two laps."""
    return 1 + int(CALL_BUDGET / (2 * line.N * WIDTH * line.lane_cost))


@kernel
def _run_trials(
    recipe: Recipe,
    f: Transfer,
    lanes: Lanes,
    keys: Keys,
    max_steps: int,
    rounds: int,
    running: Integers,
    begun: int,
    times: Integers,
) -> int:
    """A lane whose trial ends takes the next, and every trial runs to its own end: no bias."""
    for _ in range(rounds):
        busy = False
        for lane in range(WIDTH):
            passage = lanes.passage[lane]
            if running[lane] >= 0 and (passage < NEVER or lanes.time[lane] >= max_steps):
                times[running[lane]] = passage if passage <= max_steps else NEVER
                running[lane] = -1
            if running[lane] < 0 and begun < len(keys):
                _load(recipe, lanes, lane, keys[begun])
                running[lane] = begun
                begun += 1
            busy |= running[lane] >= 0
        if not busy:
            break
        _two_laps(recipe, f, lanes, True)
    return begun


@kernel
def _record_sums(
    recipe: Recipe, f: Transfer, lanes: Lanes, keys: Keys, begin: int, end: int, sums: Complexes
) -> None:
    """The readings from `begin` to `end`, of a trial in each lane."""
    for lane in range(0 if begin else len(keys)):
        _load(recipe, lanes, lane, keys[lane])
    for reading in range(begin, end):
        _two_laps(recipe, f, lanes, False)
        for lane in range(len(keys)):
            for m in range(sums.shape[2]):
                sums[lane, reading, m] = complex(lanes.real[m, lane], lanes.imag[m, lane])


@part
def _load(recipe: Recipe, lanes: Lanes, lane: int, key: np.uint64) -> None:
    for slot, value in enumerate(recipe.start):
        lanes.window[slot, lane] = value
    for m, total in enumerate(recipe.start_sums):
        lanes.real[m, lane], lanes.imag[m, lane] = total.real, total.imag
    lanes.counter[lane], lanes.time[lane], lanes.passage[lane] = key, 0, NEVER


@part
def _two_laps(recipe: Recipe, f: Transfer, lanes: Lanes, soon: bool) -> None:
    """2N steps, after which the window is back at slot 0 and no noise pair is half used.

    With `soon` a lane's last bits depend on its neighbours, which a count of steps does not show.
    """
    basis, coupling, readout, sigma, gaussian, _, _, start_time, forcing = recipe
    window, real, imag, counters, time, passage, clocks = lanes
    N, modes = basis.shape
    modes_per_unit = modes // len(readout)
    counter, done = load(counters, 0), 0
    zero = spare = 0 * load(real, 0)
    for lane in range(WIDTH):
        clocks[lane] = start_time + time[lane]
    for step in range(2 * N):
        slot = step if step < N else step - N
        if step % 2:
            new = spare
        else:
            new, spare = noise_pair(counter, sigma, gaussian)
            counter += STRIDE + STRIDE
        forced = zero + forcing.bias
        if forcing.drive:
            forced = forcing_at(forcing, load(clocks, 0) + step)
        for h in range(len(readout)):
            field = forced
            for m in range(h * modes_per_unit, (h + 1) * modes_per_unit):
                c = coupling[slot, m]
                field = fma(c.real, load(real, m), fma(-c.imag, load(imag, m), field))
            output = respond_soon(f, field, step) if soon else respond(f, field, step)
            new = fma(readout[h], output, new)
        change = new - load(window, slot)
        store(window, slot, new)
        first_power, rivalled = zero, 0
        for m in range(modes):
            x = fma(basis[slot, m].real, change, load(real, m))
            y = fma(basis[slot, m].imag, change, load(imag, m))
            store(real, m, x)
            store(imag, m, y)
            if m == 0:
                first_power = fma(x, x, y * y)
            elif m < modes_per_unit:
                rivalled |= at_most(first_power, fma(x, x, y * y))
        rivalled &= ~done
        if rivalled:
            done |= rivalled
            for lane in range(WIDTH):
                if rivalled >> lane & 1:
                    passage[lane] = min(passage[lane], time[lane] + step + 1)
    store(counters, 0, counter)
    for lane in range(WIDTH):
        time[lane] += 2 * N
