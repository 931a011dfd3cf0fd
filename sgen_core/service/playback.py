"""A series to step through, and to listen to."""

import io
import wave
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..models.portrayal import weights_by_distance
from ..studies.simulation import Simulation
from . import looks as series
from .cache import cached_locally

FILM_SAMPLES, SHOWN_VALUES, SHOWN_UNITS = 300, 24, 4
SAMPLES_A_SECOND, SECONDS, OVERSAMPLING, VOLUME = 2000, 3, 8, 0.3


@dataclass(frozen=True)
class Film:
    series: Floats  # one value before the first frame, and then one for each
    output: Floats
    # Of a line: the values before `series`, oldest first. Of a ring: its first units in each frame.
    values: Floats
    weights: Floats  # of the values shown, a row for each hidden unit


@cached_locally
def film(look: series.Look) -> Film:
    """From the run that the other panels show: its opening or, for a ring, what follows it."""
    model, run = look.model, series.run(look)
    J = weights_by_distance(model, look.unit)
    weights = J[:SHOWN_UNITS, :SHOWN_VALUES] / max(abs(J).max(), 1e-300)
    if model.is_ring:
        count = min(FILM_SAMPLES, len(run.series))
        units = np.arange(min(model.N + 1, SHOWN_VALUES))
        later = Simulation(model, initial=run.state).advance(count)
        states, outputs = later.series, later.output
        return Film(states[:, look.unit], outputs[:, look.unit], states[1:, units], weights)
    begin = SHOWN_VALUES
    shown = slice(begin, begin + FILM_SAMPLES)
    return Film(run.series[shown], run.output[shown], run.series[:begin], weights)


@cached_locally
def sound(look: series.Look) -> bytes:
    """A WAV file, turned down if loud but never up, so that a weak orbit is quiet."""
    x = series.shown(look)[: SAMPLES_A_SECOND * SECONDS]
    # Padding the spectrum interpolates without adding any tone that the series lacks.
    smooth = np.fft.irfft(np.fft.rfft(x - x.mean()), len(x) * OVERSAMPLING) * OVERSAMPLING
    rate = SAMPLES_A_SECOND * OVERSAMPLING
    seconds = np.arange(len(smooth)) / rate
    fade = np.minimum(np.minimum(seconds, seconds[::-1]) / 0.03, 1)
    pcm = smooth / max(abs(smooth).max(), 1) * fade * VOLUME * 32767
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(pcm.astype("<i2").tobytes())
    return file.getvalue()
