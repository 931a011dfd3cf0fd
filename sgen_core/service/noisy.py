"""Phase coherence, the way to onset and a single escape, within the page's budgets."""

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.perceptron import Perceptron
from ..simd import WIDTH
from ..studies import crossing as crossings
from ..studies.crossing import Crossing
from ..studies.onset import Size, onset_study, predicted_peak
from ..studies.phase import Diffusion, default_readings, phase_study, trial_cost
from ..theory.amplitude_map import SADDLE, WELL, potential
from ..theory.coherence import coherence_time
from ..theory.orbit import amplitude, predict
from .budget import LARGEST_REQUEST, OverBudgetError, Progress, advance, affordable
from .cache import cached

__all__ = ["SADDLE", "WELL", "Crossing", "Diffusion", "amplitude", "coherence_time", "potential"]

PHASE_BUDGET, PHASE_TRIALS = 1.5e9, (2 * WIDTH, 4096)
GAINS = (0.5, 0.7, 0.85, 0.95, 1.02, 1.05, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0, 2.5, 3.0)
CROSSING_STEPS = 16_000_000


def coherence(model: Model) -> Progress[Diffusion]:
    cost = trial_cost(model, default_readings(model))
    if WIDTH * cost > LARGEST_REQUEST / 2:
        raise OverBudgetError("This network is too large for a live ensemble. Make it smaller.")
    return advance(phase_study(model, int(np.clip(PHASE_BUDGET / cost, *PHASE_TRIALS))))


def onset(model: Model) -> Progress[list[Size]]:
    """The present gain first, and then the diagram's own, which no change of β or σ alters."""
    affordable(model, 0, 20 if model.is_ring else 10 * model.N, 1)
    return advance(onset_study(model, [model.gain, *_diagram_gains(model)]))


def _diagram_gains(model: Model) -> list[float]:
    """The usual ones, and then doublings up to the present gain."""
    doubled = (GAINS[-1] * 2**power for power in range(1, 18))
    return [*GAINS, *(gain for gain in doubled if gain < model.gain)]


@cached
def _onset_curve(model: Model, top: float) -> tuple[Floats, Floats]:
    rising = np.r_[1 + 2 * np.linspace(0, 1, 50) ** 2, np.geomspace(3, top, 12 * (top > 3))]
    gains = np.r_[GAINS[0], rising.clip(max=top)]
    return gains, np.array([predicted_peak(model, gain) for gain in gains])


def onset_curve(model: Model) -> tuple[Floats, Floats]:
    """Gains, and the peak of the output that theory gives at each."""
    return _onset_curve(model.replace(gain=1, sigma=0), max(GAINS[-1], model.gain))


def present_peak(model: Model) -> float:
    return predicted_peak(model, model.gain)


def exact_onset(model: Model) -> float:
    """The gain at which the linear response at this N reaches 1."""
    return predict(model, finite_size=True).beta_c / model.beta_c


@cached
def crossing(rivals: Perceptron, trial: int) -> Crossing:
    return crossings.crossing(rivals, trial, CROSSING_STEPS)
