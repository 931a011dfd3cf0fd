"""Neural networks that feed their output back in: models, simulation, measurement and theory."""

from .analysis.dimension import correlation_dimension
from .analysis.pairs import correlation_sum
from .analysis.reading import read_series
from .analysis.spectrum import power_spectrum
from .models.committee import Committee, TwoLayer
from .models.dense_network import CustomNetwork, RandomNetwork
from .models.links import from_link, to_link
from .models.model import Model, weights
from .models.network import (
    CommonPhaseNetwork,
    Network,
    RowAmplitudeNetwork,
    RowModeNetwork,
    RowPhaseNetwork,
    ToeplitzNetwork,
)
from .models.parameters import ParameterError
from .models.perceptron import CustomPerceptron, Perceptron, RandomPerceptron
from .studies.escape import escape_times
from .studies.lyapunov import lyapunov
from .studies.matching import match_generator
from .studies.papers import reproduce
from .studies.rare import RoughEstimateWarning, rare_escape, rare_map_escape
from .studies.series import analyze
from .studies.simulation import NotSettledWarning, Run, simulate
from .studies.specimens import example_series
from .studies.sweeps import sweep
from .theory.orbit import predict

__all__ = [
    "Committee",
    "CommonPhaseNetwork",
    "CustomNetwork",
    "CustomPerceptron",
    "Model",
    "Network",
    "NotSettledWarning",
    "ParameterError",
    "Perceptron",
    "RandomNetwork",
    "RandomPerceptron",
    "RoughEstimateWarning",
    "RowAmplitudeNetwork",
    "RowModeNetwork",
    "RowPhaseNetwork",
    "Run",
    "ToeplitzNetwork",
    "TwoLayer",
    "analyze",
    "correlation_dimension",
    "correlation_sum",
    "escape_times",
    "example_series",
    "from_link",
    "lyapunov",
    "match_generator",
    "power_spectrum",
    "predict",
    "rare_escape",
    "rare_map_escape",
    "read_series",
    "reproduce",
    "simulate",
    "sweep",
    "to_link",
    "weights",
]
