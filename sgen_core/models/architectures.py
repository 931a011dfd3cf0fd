"""The architectures that links and the page know, in the order the page lists them."""

from .committee import Committee, TwoLayer
from .dense_network import RandomNetwork
from .model import Model
from .network import (
    CommonPhaseNetwork,
    Network,
    RowAmplitudeNetwork,
    RowModeNetwork,
    RowPhaseNetwork,
    ToeplitzNetwork,
)
from .parameters import Parameter
from .perceptron import Perceptron, RandomPerceptron

_LISTED: list[type[Model]] = [
    Perceptron,
    RandomPerceptron,
    Committee,
    TwoLayer,
    ToeplitzNetwork,
    RowAmplitudeNetwork,
    CommonPhaseNetwork,
    RowPhaseNetwork,
    Network,
    RowModeNetwork,
    RandomNetwork,
]

ARCHITECTURES = {architecture.arch: architecture for architecture in _LISTED}
ARCH = Parameter(
    "arch", "Architecture", "The kind of network.", Perceptron.arch, words=tuple(ARCHITECTURES)
)
