"""A model's series, and what Explore's first panels measure on it."""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis.dimension import Dimension
from ..analysis.estimate import Estimate
from ..analysis.signals import concentration
from ..analysis.spectrum import Spectrum, power_spectrum
from ..arrays import Floats
from ..models.model import Model
from ..models.network import is_network
from ..studies import observation
from ..studies.observation import Broadening, Oscillation
from ..studies.simulation import Run
from ..theory.orbit import Prediction, predict
from .budget import affordable
from .cache import cached, cached_locally

__all__ = ["Dimension", "Spectrum"]

STRIP_SAMPLES = 61
LONGEST_SPECTRUM = 1 << 16


@dataclass(frozen=True)
class Look:
    """Which series of a model a panel shows, and how thoroughly."""

    model: Model
    unit: int = 0
    before_noise: bool = False
    preview: bool = False  # for a frame of a drag: short, and started on the predicted orbit

    @property
    def points(self) -> int:
        return 2000 if self.preview else 10_000


@cached_locally
def settled(model: Model, preview: bool) -> Run:
    """Where every series of this model begins."""
    return observation.settle_within(model, 1e6 if preview else 5e8, shortcut=preview)


@cached_locally
def _run(model: Model, unit: int, preview: bool) -> Run:
    # The orbit wanders over times of order N, so averages need a few hundred N steps.
    samples = affordable(model, 2e8, 512, min(max(400 * model.N, 1 << 17), 1 << 19))
    if preview:  # only of a series that can then be had in full
        # A sweep gives one sample for N + 1 updates, so a ring's frame is allowed more.
        samples = affordable(model, 6e6 if model.is_ring else 2e6, 256, 4096)
    return observation.observe(model, settled(model, preview), 1 << samples.bit_length() - 1, unit)


def run(look: Look) -> Run:
    return _run(look.model, look.unit, look.preview)


def shown(look: Look) -> Floats:
    return run(look).output if look.before_noise else run(look).series


@dataclass(frozen=True)
class Condition:
    """What a panel must know to say whether its picture means what it usually does."""

    oscillation: Oscillation
    exact: Prediction  # with finite-size onsets
    settled: bool
    at_rest: bool
    peak: float  # the largest size of the output
    broad: bool  # a network's unit has less than half its power in one line


@cached_locally
def condition(look: Look) -> Condition:
    whole = run(look)
    head = replace(whole, output=whole.output[:LONGEST_SPECTRUM])
    peak = float(abs(head.output).max())
    oscillation = observation.oscillation(look.model, head, look.unit)
    exact = predict(look.model, finite_size=True)
    broad = is_network(look.model) and concentration(head.output[:1024, None]) < 0.5
    is_settled = bool(whole.settled) or look.preview
    return Condition(oscillation, exact, is_settled, peak < observation.AT_REST, peak, broad)


@cached_locally
def portrait(look: Look, lags: tuple[int, ...]) -> tuple[Floats, Floats]:
    """Points of the delay embedding, a row for each lag; and the first few samples."""
    x = shown(look)
    return observation.scattered(x, look.points, lags), x[:STRIP_SAMPLES]


@cached_locally
def spectrum(look: Look) -> Spectrum:
    x = shown(look)[:LONGEST_SPECTRUM]
    # Short segments smooth the floor; long ones are needed to resolve a wave number.
    segment = max(len(x) // 16, 1 << (16 * look.model.N).bit_length())
    return power_spectrum(x, min(segment, len(x) // (1 if len(x) <= 1024 else 4)))


@dataclass(frozen=True)
class Profile:
    """The distribution of distances from the loop."""

    edges: Floats
    percent: Floats
    width: Estimate


@dataclass(frozen=True)
class Band:
    broadening: Broadening
    stored: Floats  # points of the two embeddings
    output: Floats
    profiles: tuple[Profile, Profile] | None  # of the output, then of the stored series


@cached_locally
def band(look: Look) -> Band:
    noisy, clean = run(look), run(replace(look, model=look.model.replace(sigma=0)))
    found = observation.broadening(look.model, noisy, clean, look.points, look.unit)
    stored, output = (
        observation.scattered(x, look.points // 3) for x in (noisy.series, noisy.output)
    )
    profiles = None
    if look.model.sigma and found.output is not None and found.stored is not None:
        profiles = _profile(found.output), _profile(found.stored)
    return Band(replace(found, output=None, stored=None), stored, output, profiles)


def _profile(offsets: Floats) -> Profile:
    width = observation.width(offsets)
    counts, edges = np.histogram(offsets, 33, (-4 * width.value, 4 * width.value))
    return Profile(edges, 100 * counts / len(offsets), width)


@cached
def dimension(look: Look) -> tuple[Dimension, float]:
    """The estimate, and the radius below which noise rules."""
    found = observation.dimension(look.model, run(look), look.before_noise)
    return found, observation.noise_scale(look.model, look.before_noise)
