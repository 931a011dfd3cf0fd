"""What goes with the running system: its opening, its exponent, its weights to draw, its sound."""

import io
import wave
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arrays import Floats
from ..charts import Axis, Chart, Curve, Row, View
from ..charts.view import NO_PREDICTION
from ..dynamics.tangent import lap_samples
from ..models.drawing import spectrum, with_bars, with_points
from ..models.generator import SequenceGenerator
from ..models.model import Model
from ..models.perceptron import CustomPerceptron
from ..models.portrayal import weights_by_distance
from ..notation import format_number
from ..studies.exponents import Motion, exponents_from
from ..studies.mode_meter import ModeMeter
from ..studies.settling import settling_time
from ..studies.simulation import Simulation
from . import looks as series
from .budget import affordable
from .cache import cached, cached_locally
from .scenery import COLOURS

OPENING_LAPS = 20  # of the delay line; a ring gets ten times as many sweeps
EXPONENT_BUDGET, EXPONENT_LAPS = 1e8, (32, 2048)
SAMPLES_A_SECOND, SECONDS, OVERSAMPLING, VOLUME = 2000, 3, 8, 0.3


def opening(look: series.Look) -> View:
    """The first samples from the link's start, with nothing done to it."""
    model, simulation = look.model, Simulation(look.model)
    count = affordable(model, 2e8, 1, OPENING_LAPS * (10 if model.is_ring else model.N))
    run = simulation.advance(count, [look.unit] if model.is_ring else None)
    values = (run.output if look.before_noise else run.series).ravel()
    time = Axis(f"time t ({model.sample_name}s)")
    chart = Chart(time, Axis("S"), [Curve(np.arange(1, count + 1), values, width=1.2)])
    note = f"The first {count:,} {model.sample_name}s from the start, with no kick or change."
    return View(
        [chart], amplitude_rows(simulation), note, columns=("At the end", "Predicted alone")
    )


def amplitude_rows(simulation: Simulation) -> list[Row]:
    meter = ModeMeter.of(simulation.model)
    found = zip(meter.modes, meter.amplitudes(simulation.state), meter.expected, strict=True)
    return [
        Row(
            f"Amplitude at {round(mode.wave_number, 1):g}",
            f"{now:.3f}",
            f"{alone:.3f}" if meter.is_known else NO_PREDICTION,
        )
        for mode, now, alone in found
    ]


@cached
def exponent(model: Model) -> dict[str, Any]:
    """The largest Lyapunov exponent, from a short run."""
    fewest, most = (laps * lap_samples(model) for laps in EXPONENT_LAPS)
    samples = affordable(model, EXPONENT_BUDGET, fewest, most)
    simulation = Simulation(model)
    simulation.skip(min(settling_time(model), samples))
    found = exponents_from(simulation, samples // lap_samples(model))
    if np.isnan(found.value):
        return {"text": f"λ is far {'above' if found.reading is Motion.CHAOTIC else 'below'} 0"}
    value = found.value if abs(found.value) > 3 * found.error else 0.0
    return {
        "value": max(value, -1e3),
        "text": f"λ {'=' if value else '≈'} {format_number(value, 2)}",
    }


def drawing(look: series.Look) -> dict[str, Any]:
    """What the editor shows."""
    J, model = _weights(look), look.model
    is_one_neuron = isinstance(model, SequenceGenerator) and not model.has_hidden_layer
    note = "" if is_one_neuron else "These are one unit's weights. Drawing leaves only that unit."
    points, bars = (values.round(6).tolist() for values in (J, spectrum(J)))
    return {"points": points, "bars": bars, "note": note, "colours": COLOURS}


def drawn(look: series.Look, stroke: Mapping[int, float], are_bars: bool) -> CustomPerceptron:
    """The perceptron after a stroke. It stays as far from onset, so that any drawing is heard."""
    model = look.model
    J = (with_bars if are_bars else with_points)(_weights(look), stroke)
    kept = set(CustomPerceptron.link_keys()) - {"gain", "start"}
    custom = CustomPerceptron(J=tuple(J), **{key: getattr(model, key) for key in kept})
    has_onsets = np.isfinite([model.beta_c, custom.beta_c]).all()
    return custom.replace(gain=float(f"{model.gain:.6g}")) if has_onsets else custom


def _weights(look: series.Look) -> Floats:
    return weights_by_distance(look.model, look.unit)[0]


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
