"""The architectures that links and the page know, in the order the page lists them."""

from .committee import Committee, TwoLayer
from .model import Model
from .parameters import Parameter
from .perceptron import Perceptron, RandomPerceptron

_LISTED: list[type[Model]] = [
    Perceptron,
    RandomPerceptron,
    Committee,
    TwoLayer,
]

ARCHITECTURES = {architecture.arch: architecture for architecture in _LISTED}
ARCH = Parameter(
    "arch", "Architecture", "The kind of network.", Perceptron.arch, words=tuple(ARCHITECTURES)
)
