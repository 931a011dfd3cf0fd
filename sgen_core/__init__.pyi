# The public names. Each is imported when it is first used, so that a command loads only its own.

from .analysis.dimension import correlation_dimension
from .analysis.pairs import correlation_sum
from .analysis.spectrum import power_spectrum
from .dashboard import explore
from .errors import RefusalError
from .learning.training import lyapunov, train
from .measures import Reading, measure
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
from .models.trained import TrainedGenerator
from .papers import reproduce
from .reading.recording import read_series
from .scans import Scan, scan
from .studies.matching import match_generator
from .studies.passages import escape_times
from .studies.rare import RoughEstimateWarning, rare_escape, rare_map_escape
from .studies.run import Run
from .studies.simulation import NotSettledWarning, Simulation, simulate
from .studies.specimens import example_series
from .studies.survey import analyze
from .sweeps import sweep
from .theory.orbit import predict

__version__: str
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
    "Reading",
    "RefusalError",
    "RoughEstimateWarning",
    "RowAmplitudeNetwork",
    "RowModeNetwork",
    "RowPhaseNetwork",
    "Run",
    "Scan",
    "Simulation",
    "ToeplitzNetwork",
    "TrainedGenerator",
    "TwoLayer",
    "analyze",
    "correlation_dimension",
    "correlation_sum",
    "escape_times",
    "example_series",
    "explore",
    "from_link",
    "lyapunov",
    "match_generator",
    "measure",
    "power_spectrum",
    "predict",
    "rare_escape",
    "rare_map_escape",
    "read_series",
    "reproduce",
    "scan",
    "simulate",
    "sweep",
    "to_link",
    "train",
    "weights",
]
