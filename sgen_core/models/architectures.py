"""The architectures that links and the page know, in the order the page lists them."""

from pkgutil import resolve_name

from .model import Model
from .parameters import Parameter

_LISTED = [
    "perceptron:Perceptron",
    "perceptron:RandomPerceptron",
    "perceptron:CustomPerceptron",
    "committee:Committee",
    "committee:TwoLayer",
    "trained:TrainedGenerator",
    "network:ToeplitzNetwork",
    "network:RowAmplitudeNetwork",
    "network:CommonPhaseNetwork",
    "network:RowPhaseNetwork",
    "network:Network",
    "network:RowModeNetwork",
    "dense_network:RandomNetwork",
]

ARCHITECTURES: dict[str, type[Model]] = {
    model.arch: model for model in (resolve_name(f"{__package__}.{name}") for name in _LISTED)
}
ARCH = Parameter(
    "arch", "Architecture", "The kind of network.", "perceptron", words=tuple(ARCHITECTURES)
)
