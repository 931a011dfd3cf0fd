"""Everything that can be measured on a series that came from elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..analysis.dimension import Dimension, correlation_dimension
from ..analysis.surrogates import SURROGATES, Excerpt, SurrogateTest
from ..arrays import Floats
from ..charts import Drawn, View
from ..models.links import to_link
from ..models.parameters import whole_number
from ..reading.clock import Sampling
from ..reading.recording import Recording, as_recording
from .likeness import PORTRAIT_POINTS, Likeness
from .matching import Match, match_generator
from .study import Study
from .survey_views import analysis_view

STRIP_SAMPLES = 400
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
class Survey(Likeness):
    """The results that come at once. Nothing in it grows with the series' length."""

    name: str
    samples: int
    notes: tuple[str, ...]
    sampling: Sampling | None
    settings: Settings  # as they were given
    dimension: Dimension
    head: Floats  # the first samples
    excerpt: Excerpt | None  # what the surrogates imitate


@dataclass(frozen=True)
class Analysis(Drawn, Survey):
    surrogates: SurrogateTest | None
    match: Match

    def view(self) -> View:
        return analysis_view(self)

    def to_dict(self) -> dict[str, Any]:
        """The findings as plain values, ready for JSON."""
        found, test = self.dimension, self.surrogates
        keys = "interval", "reason", "delay", "theiler", "embedding", "region"
        return {
            "column": self.name or None,
            "samples": self.samples,
            "notes": self.notes,
            "sampling": self.sampling and _fields(self.sampling, "interval", "unit"),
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
    progress: Callable[[float], object] | None = None,
) -> Analysis:
    """The portrait, spectrum, dimension, surrogate test and matching generator of a series.

    Parameters
    ----------
    data : an array, a pandas Series, a Run, or what `read_series` returns.
    delay : the samples between a vector's coordinates. Like the next three, it is chosen from the
        data by default.
    theiler : pairs this close in time are left out.
    embedding : read the dimension at this m and the next.
    region : the two radii to read it between, in the series' units.
    N : the size of the matching generator.
    seed : for the sampling of a long series, and for the surrogates.
    workers : the number of threads; None takes every core.
    progress : a function that is told the share of the work that is done.

    Returns
    -------
    An Analysis, with `dimension`, `spectrum`, `surrogates`, `match` and `notes`. `to_dict()` gives
    its numbers as plain values.

    Examples
    --------
    >>> found = sg.analyze(sg.example_series("henon"))
    >>> print(f"{found.dimension.value:.1f}", found.surrogates.differs, found.match.model)
    1.2 True None
    """
    recording = as_recording(data)
    found = survey(recording, Settings(delay, theiler, embedding, region, seed), workers)
    match, test = matching(recording, found, N), None
    if study := surrogate_study(found):
        counts = []
        for count in study.results(workers):
            counts.append(count)
            if progress:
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
    return Survey(
        **vars(Likeness.of(x, delay, PORTRAIT_POINTS)),
        name=recording.name,
        samples=len(x),
        notes=recording.notes,
        sampling=recording.sampling,
        settings=settings,
        dimension=found,
        head=x[: min(STRIP_SAMPLES, 60 * delay)].copy(),
        excerpt=excerpt,
    )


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
