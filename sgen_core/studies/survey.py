"""Everything that can be measured on a series that came from elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..analysis.dimension import Dimension, correlation_dimension
from ..analysis.embedding import scattered
from ..analysis.spectrum import Spectrum, power_spectrum
from ..analysis.surrogates import SURROGATES, Excerpt, SurrogateTest
from ..arrays import Floats
from ..models.links import to_link
from ..models.parameters import whole_number
from ..reading.recording import Recording, as_recording
from .matching import Match, match_generator
from .study import Study

PORTRAIT_POINTS = 10_000
STRIP_SAMPLES = 400
LONGEST_SPECTRUM = 1 << 20
LARGEST_EMBEDDING = 12
SURROGATE_EMBEDDING = 4  # where no dimension was read


@dataclass(frozen=True)
class Settings:
    """Whatever is None is chosen from the data."""

    delay: int | None = None
    theiler: int | None = None
    embedding: int | None = None  # read the dimension at this m and the next
    region: tuple[float, float] | None = None
    seed: int = 1


@dataclass(frozen=True)
class Survey:
    """The results that come at once. Nothing in it grows with the series' length."""

    name: str
    samples: int
    notes: tuple[str, ...]
    dimension: Dimension
    delay: int  # of the portrait
    portrait: Floats  # rows x(t) and x(t − delay)
    head: Floats  # the first samples
    spectrum: Spectrum | None  # of the series scaled to variance 1
    excerpt: Excerpt | None  # what the surrogates imitate


@dataclass(frozen=True, repr=False)
class Analysis(Survey):
    surrogates: SurrogateTest | None
    match: Match

    def __repr__(self) -> str:
        return f"Analysis({self.samples} samples, {self.dimension!r}, {self.match!r})"

    def to_dict(self) -> dict[str, Any]:
        """The findings as plain values, ready for JSON."""
        found, test = self.dimension, self.surrogates
        keys = "interval", "reason", "delay", "theiler", "embedding", "region"
        return {
            "column": self.name or None,
            "samples": self.samples,
            "notes": self.notes,
            "dimension": found.value,
            **_fields(found, *keys),
            "surrogates": test and _fields(test, "p_value", "excess", "differs", "verdict"),
            "generator": _generator_fields(self.match),
        }


def analyze(
    data: Any,
    *,
    delay: int | None = None,
    theiler: int | None = None,
    embedding: int | None = None,
    region: tuple[float, float] | None = None,
    N: int | None = None,
    seed: int = 1,
    workers: int | None = 1,
    progress: Callable[[float], object] = float,
) -> Analysis:
    """The portrait, spectrum, dimension, surrogate test and matching generator of a series.

    `data` is an array, a pandas Series or what `read_series` returns. Settings left at None are
    chosen from the data. `N` is the generator's size. `progress` is told the share that is done.
    """
    recording = as_recording(data)
    found = survey(recording, Settings(delay, theiler, embedding, region, seed), workers)
    match, test = matching(recording, found, N), None
    if study := surrogate_study(found):
        counts = []
        for count in study.results(workers):
            counts.append(count)
            progress(0.5 + 0.5 * len(counts) / len(study.tasks))
        test = study.reduce(counts)
    return Analysis(**vars(found), surrogates=test, match=match)


def survey(recording: Recording, settings: Settings, workers: int | None = 1) -> Survey:
    m = settings.embedding
    dims = (
        None
        if m is None
        else tuple(range(1, whole_number("embedding", m, 1, LARGEST_EMBEDDING) + 2))
    )
    found = correlation_dimension(
        recording.values,
        dims,
        settings.delay,
        settings.theiler,
        seed=settings.seed,
        workers=workers,
        region=settings.region,
    )
    x = recording.values.astype(float, copy=False)
    delay = found.delay or (min(found.scales.delay, len(x) // 100) if found.scales else 1)
    excerpt = None
    if found.delay and found.theiler is not None and found.scales:
        m = min(found.embedding or (SURROGATE_EMBEDDING,))
        excerpt = Excerpt.of(
            x, max(m, 2), found.delay, found.theiler, settings.seed, found.scales.recurs
        )
    portrait = scattered(x, PORTRAIT_POINTS, (0, delay))
    head = x[: min(STRIP_SAMPLES, 60 * delay)].copy()
    return Survey(
        recording.name,
        len(x),
        recording.notes,
        found,
        delay,
        portrait,
        head,
        spectrum_of(x),
        excerpt,
    )


def spectrum_of(x: Floats) -> Spectrum | None:
    """Scaled to variance 1, so that it is the same in any units."""
    x = x[:LONGEST_SPECTRUM]
    if len(x) < 16 or not np.ptp(x):
        return None
    x = (x - x.min()) / np.ptp(x)
    return power_spectrum((x - x.mean()) / x.std(), min(1 << (len(x) // 8).bit_length(), 4096))


def surrogate_study(found: Survey) -> Study[SurrogateTest] | None:
    """None for a series in which no pairs were counted."""
    if not found.excerpt:
        return None
    tasks = [partial(Excerpt.count_surrogate, found.excerpt, k) for k in range(SURROGATES)]
    test = SurrogateTest(found.excerpt.count(found.excerpt.x), (), found.excerpt.recurs)
    return Study(tasks, lambda counts: replace(test, surrogates=tuple(counts)))


def matching(recording: Recording, found: Survey, N: int | None) -> Match:
    return match_generator(recording, N, min(found.delay, 10_000))


def _fields(item: object, *names: str) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names}


def _generator_fields(match: Match) -> dict[str, Any]:
    if match.model is None:
        return {"link": None, "reason": match.reason}
    return {
        "link": to_link(match.model),
        "hidden_units": len(match.tones),
        "lines": [vars(tone) for tone in match.tones],
        **_fields(
            match, "reason", "offset", "scale", "noise", "spectrum_misfit", "portrait_misfit"
        ),
    }
