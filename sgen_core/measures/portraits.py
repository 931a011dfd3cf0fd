"""The phase portrait of an observation, which several measures show."""

import math

import numpy as np

from ..analysis.embedding import scattered
from ..analysis.recurrence import Shape
from ..charts import Chart, Colour, Curve
from ..charts.series import portrait_chart, strip_chart
from ..studies.observation import Observation
from ..studies.run import STRIP_SAMPLES
from .grounds import grounds

LONGEST_STRIP = 1000
SIGNAL_NAMES = {"stored": "stored series", "before-noise": "output before noise"}
SATURATED = 2e-4  # the slope of f


def span(sigma: float, peak: float = 1.0) -> tuple[float, float]:
    """The range of a series' axes. It moves in coarse steps, so a drag shows the orbit change."""
    reach = max(peak, 1) + 2.5 * sigma
    edge = 1.15 if reach < 1.15 else math.ceil(2.1 * reach) / 2
    return -edge, edge


def span_of(seen: Observation) -> tuple[float, float]:
    return span(seen.model.sigma, float(abs(seen.record.output).max()))


def portrait_charts(
    seen: Observation, signal: str, lags: tuple[int, ...], overlay: bool
) -> list[Chart]:
    """The portrait, with the predicted orbit if there is one loop; and the first few samples."""
    x, extent, found = seen.shown(signal), span_of(seen), grounds(seen)
    overlays = []
    is_alone = seen.model.is_ring or len(seen.prediction.winners) <= 1
    overlay = overlay and not seen.model.f.jumps
    if overlay and is_alone and found.mode and found.mode.oscillates and not found.obstacle:
        now, before = found.mode.loop(lags[1], points=181)
        overlays.append(Curve(now, before, "predicted orbit", Colour.THEORY, dashed=True))
    points = scattered(x, seen.effort.points, lags)
    return [
        portrait_chart(points, lags, extent, overlays, name=SIGNAL_NAMES[signal]),
        strip_chart(x[: _strip_length(seen)], extent, f"time t ({seen.model.sample_name}s)"),
    ]


def _strip_length(seen: Observation) -> int:
    """Long enough for two beats, where two close frequencies live side by side."""
    lines = sorted({mode.frequency for mode in seen.prediction.winners})
    if seen.model.is_ring or len(lines) < 2:
        return STRIP_SAMPLES
    return int(np.clip(2 / np.diff(lines).min(), STRIP_SAMPLES, LONGEST_STRIP))


def remark(seen: Observation) -> str:
    """Why a picture that theory does cover is not a plain loop, or ""."""
    mode, lines = grounds(seen).mode, len(seen.prediction.winners)
    if seen.model.f.jumps:
        return "This f gives only two values, so the points gather at a few places."
    if grounds(seen).obstacle and not seen.model.is_classic:
        return ""
    if mode and mode.is_steady and lines == 1:
        motion = "rests at one value" if seen.recurrence.lag == 1 else "flips between two values"
        return f"The mode has wave number 0 or N/2: the series {motion}, with no loop."
    if lines > 1 and not seen.model.is_ring:
        if seen.recurrence.shape is not Shape.TANGLE:
            return f"{lines} modes live side by side, locked together on one closed curve."
        return f"{lines} modes live side by side, so the orbit is a torus, not a loop."
    if mode and mode.oscillates and mode.folds:
        return "The field swings past the crest of f, so the loop folds over itself."
    if mode and mode.gain > 3:
        crests = mode.saturation.slope(mode.amplitude * np.array([-1, 1]))
        if abs(crests).max() < SATURATED:
            return "Saturated: f spends its time at its limits, so the loop becomes a square."
    return ""
