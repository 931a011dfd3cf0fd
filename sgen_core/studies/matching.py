"""A generator that reproduces a series made of a few lines, up to an offset and a scale.

Such a generator gives Σ w tanh(A cos 2πft) + noise, with a hidden unit for each f. A line's place
gives f, its third harmonic A, its height w, and the floor the noise.
"""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from ..analysis.embedding import scattered
from ..analysis.lines import Lines
from ..analysis.screening import FEWEST_SAMPLES
from ..analysis.spectrum import power_spectrum
from ..arrays import Floats
from ..charts import Drawn, View
from ..models.committee import TwoLayer
from ..models.generator import ModeGenerator
from ..models.parameters import whole_number
from ..models.perceptron import Perceptron
from ..models.resonance import fold, transfer
from ..models.streams import Stream, random_stream
from ..models.wiring import ModeLine
from ..reading.clock import Sampling
from ..reading.recording import as_recording
from ..theory.saturation import first_harmonic
from .likeness import PORTRAIT_POINTS, Likeness
from .match_view import match_view
from .simulation import Simulation

MOST_UNITS = 8
SIZES = (100, 200, 500, 1000, 2000, 5000, 10_000)
LONGEST_RECORD = 1 << 16
SEGMENTS = (16_384, 4096, 1024, 256)
LARGEST_BROAD_SHARE = 0.03
REFINEMENTS = 3
SETTLING_BUDGET = 2e8  # nominal nanoseconds
GOOD_MISFIT = 0.05
# The fields that can be told apart: a weaker one is a pure sine, and a stronger one a square wave.
FIELDS = np.geomspace(0.3, 12, 200)


@dataclass(frozen=True)
class Tone:
    """One hidden unit's part in a series."""

    frequency: float  # cycles a sample
    amplitude: float  # of its line, in the series' units
    field: float  # A


@dataclass(frozen=True)
class Match(Drawn):
    """The series ≈ offset + scale × the model's. `model` is None where this family does not fit."""

    model: ModeGenerator | None
    reason: str
    offset: float = math.nan
    scale: float = math.nan
    tones: tuple[Tone, ...] = ()  # as measured in the series
    reached: tuple[Tone, ...] = ()  # the same, measured in a run of the model
    noise: float = math.nan  # the series' white noise, in its units
    series: Floats | None = None  # that run, in the series' units
    spectrum_misfit: float = math.nan  # the share of the power that is in another place
    portrait_misfit: float = math.nan  # RMS distance between the portraits, in standard deviations
    likenesses: tuple[Likeness, ...] = ()  # of the series, and of that run
    sampling: Sampling | None = None

    def view(self) -> View:
        return match_view(self)


def match_generator(data: Any, N: int | None = None, delay: int = 1) -> Match:
    """A generator that reproduces a series made of a few lines, up to an offset and a scale.

    Parameters
    ----------
    data : an array, a pandas Series, a Run, or what `read_series` returns.
    N : the generator's size. It cannot be read from a series; by default it is the smallest that
        keeps the lines apart.
    delay : that of the portraits that are compared.

    Returns
    -------
    A Match: the series is near `offset` + `scale` × the series of `model`, and `tones` are its
    lines. Where no such generator fits, `model` is None and `reason` says why.

    Examples
    --------
    >>> match = sg.match_generator(5 + np.tanh(2 * np.cos(0.7 * np.arange(5000))))
    >>> print(match.reason)
    A perceptron reproduces this series, up to an offset and a scale.
    >>> print(f"{match.offset:.1f} {match.scale:.1f} {2 * np.pi * match.tones[0].frequency:.3f}")
    5.0 1.0 0.700
    """
    recording = as_recording(data)
    x = recording.values[:LONGEST_RECORD].astype(float)
    N = None if N is None else whole_number("N", N, 8, SIZES[-1])
    if len(x) < FEWEST_SAMPLES or np.ptp(x) < np.finfo(float).tiny:
        return Match(None, "The series is too short, or too still, to have lines.")
    delay = whole_number("delay", delay, 1, len(x) // 2)
    span = float(np.ptp(x))
    offset, unit = float(x.mean()), span * float((x / span).std())
    x = (x - offset) / unit
    lines = _resolved(x)
    peaks = lines.peaks()
    frequencies = lines.fundamentals(peaks, MOST_UNITS)
    if objection := _objection(lines, peaks, frequencies):
        return Match(None, f"This family of generators does not fit: {objection}.")
    tones = _tones(lines, frequencies)
    found = _refined(x, lines, tones, N or _size(frequencies), delay)
    assert found.series is not None
    own, series = recording.values[: len(x)].astype(float), offset + unit * found.series
    return replace(
        found,
        reason=_verdict(found),
        offset=offset,
        scale=found.scale * unit,
        tones=tuple(replace(tone, amplitude=tone.amplitude * unit) for tone in tones),
        reached=tuple(replace(tone, amplitude=tone.amplitude * unit) for tone in found.reached),
        noise=lines.noise * unit,
        series=series,
        likenesses=(
            Likeness.of(own, delay, PORTRAIT_POINTS // 2),
            Likeness.of(series, delay, PORTRAIT_POINTS // 4),
        ),
        sampling=recording.sampling,
    )


def _resolved(x: Floats) -> Lines:
    """Noise in the loop broadens a generator's lines, so look coarsely enough to hold them."""
    finest = Lines.of(x, SEGMENTS[0])
    if finest.broad_share(finest.peaks()) < 4 * finest.white_share:
        for segment in SEGMENTS:
            lines = Lines.of(x, segment)
            if lines.broad_share(lines.peaks()) < 0.005 + 0.1 * lines.white_share:
                return lines
    return finest


def _objection(lines: Lines, peaks: list[float], frequencies: list[float]) -> str | None:
    if not frequencies:
        return "the spectrum has no sharp line, as with chaos or noise"
    if (share := lines.broad_share(peaks)) > LARGEST_BROAD_SHARE + 0.1 * lines.white_share:
        return f"{share:.0%} of the variance lies in broad bands, as with chaos or coloured noise"
    if len(frequencies) > MOST_UNITS:
        return f"the series has more than {MOST_UNITS} independent lines"
    if any(min(f, 0.5 - f) < max(lines.width, 2 / SIZES[-1]) for f in frequencies):
        return "a line is a slow drift or a mere alternation, and not an oscillation"
    return None


def _size(frequencies: list[float]) -> int:
    """Each unit must answer to its own line only, and not to another's or to a mirror image."""
    gaps = [abs(f - g) for f, g in combinations(frequencies, 2)]
    gaps += [8 * min(f, 0.5 - f) for f in frequencies]
    return next((N for N in SIZES if N * min(gaps) >= 40), SIZES[-1])


def _tones(lines: Lines, frequencies: list[float]) -> tuple[Tone, ...]:
    phase = (np.arange(256) + 0.5) * np.pi / 512
    wave = np.tanh(FIELDS[:, None] * np.cos(phase))
    ratios = abs(wave @ np.cos(3 * phase)) / (wave @ np.cos(phase))
    tones = []
    for f in frequencies:
        power = max(lines.power(f), 1e-30)
        field = float(np.interp(math.sqrt(lines.power(3 * f) / power), ratios, FIELDS))
        hidden = any(abs(fold(3 * f) - other) < 1.5 * lines.width for other in frequencies)
        tones.append(Tone(f, math.sqrt(2 * power), 1.0 if hidden else field))
    return tuple(tones)


def _refined(x: Floats, measured: Lines, tones: tuple[Tone, ...], N: int, delay: int) -> Match:
    """Units pull at each other a little, so run the model, and aim off by what it missed."""
    aims, noise, tries = tones, measured.noise, []
    for _ in range(REFINEMENTS):
        model, scale = _generator(aims, noise, N)
        simulation = Simulation(model)
        simulation.settle(SETTLING_BUDGET)
        series = scale * simulation.advance(len(x)).series
        lines = Lines.of(series, measured.segment)
        reached = _tones(lines, [lines.near(tone.frequency, 0.2 / N) for tone in tones])
        misfit = _spectrum_misfit(x, series, min(measured.segment // 4, 2048))
        tries.append(Match(model, "", 0, scale, tones, reached, noise, series, misfit))
        aims = tuple(map(_corrected, aims, tones, reached))
    best = min(tries, key=lambda match: match.spectrum_misfit)
    assert best.series is not None
    return replace(best, portrait_misfit=_portrait_misfit(x, best.series, delay))


def _corrected(aim: Tone, wanted: Tone, reached: Tone) -> Tone:
    return Tone(
        aim.frequency + wanted.frequency - reached.frequency,
        aim.amplitude * float(np.clip(wanted.amplitude / reached.amplitude, 0.8, 1.25)),
        aim.field * float(np.clip(wanted.field / reached.field, 0.9, 1.1)),
    )


def _generator(tones: tuple[Tone, ...], noise: float, N: int) -> tuple[ModeGenerator, float]:
    """The model and its scale. Each unit must return its line in phase, with the gain A/a₁(A)."""
    heights = np.array([tone.amplitude / first_harmonic(tone.field) for tone in tones])
    scale = float(heights.max())
    K = [min(max(round(tone.frequency * N), 1), (N - 1) // 2) for tone in tones]
    c = np.array(
        [
            _coefficient(N, k, tone.frequency * N) * tone.field / first_harmonic(tone.field)
            for k, tone in zip(K, tones, strict=True)
        ]
    ) / (heights / scale)
    common: dict[str, Any] = {
        "N": N,
        "K": K,
        "phi": _short(-np.angle(c) / np.pi),
        "R": _short(np.minimum(abs(c / c[0]), 1000)),
        "beta": _short(abs(c))[0],
        "sigma": min(float(f"{noise / scale:.3g}"), 10) if noise > 1e-6 else 0,
    }
    if len(tones) == 1:
        return Perceptron(**common), scale
    return TwoLayer(**common, out=_short(heights / scale)), scale


def _coefficient(N: int, K: int, k: float) -> complex:
    """The c for which the weights Re(c exp(2πiKj/N)) have the response 1 at wave number k."""
    lines = (ModeLine(N, np.array([K]), np.array([c]), 1, np.ones(1)) for c in (1 + 0j, 1j))
    H = np.array([transfer(line, np.array(k)) for line in lines])
    return complex(*np.linalg.lstsq(np.array([H.real, H.imag]), [1, 0])[0])


def _short(values: Floats) -> tuple[float, ...]:
    """Enough digits for the fit, and few enough to read in a link."""
    return tuple(float(f"{value:.5g}") for value in values)


def _spectrum_misfit(x: Floats, y: Floats, segment: int) -> float:
    p, q = (power_spectrum(z - z.mean(), segment).power for z in (x, y))
    return float(abs(p - q).sum() / (p.sum() + q.sum()))


def _portrait_misfit(x: Floats, y: Floats, delay: int) -> float:
    """How much farther a portrait's points lie from the other portrait than from their own."""
    from scipy.spatial import KDTree

    rng = random_stream(0, Stream.SAMPLING)
    portraits = (rng.permutation(scattered(z, 10_000, (0, delay)).T) for z in (x, y))
    halves = [np.array_split(points, 2) for points in portraits]
    trees = [KDTree(first) for first, _ in halves]
    squares = [[np.mean(tree.query(second)[0] ** 2) for tree in trees] for _, second in halves]
    return math.sqrt(max(0, np.sum(squares) - 2 * np.trace(squares)) / 2)


def _verdict(match: Match) -> str:
    count = len(match.tones)
    kind = f"A network with {count} hidden units" if count > 1 else "A perceptron"
    if match.spectrum_misfit > GOOD_MISFIT:
        return (
            f"{kind} comes only roughly near this series. A larger N keeps its lines apart better."
        )
    if match.portrait_misfit > GOOD_MISFIT:
        return (
            f"{kind} reproduces the spectrum, but not the portrait: the series' wave has another "
            "shape than tanh gives, or its lines are locked in phase."
        )
    return f"{kind} reproduces this series, up to an offset and a scale."
