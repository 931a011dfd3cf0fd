"""A hidden layer with any weights and biases, such as training gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..arrays import Floats
from .generator import SequenceGenerator
from .model import FILLED_IN
from .parameters import WEIGHTS, Parameter, ParameterError
from .streams import Stream, random_stream
from .wiring import DenseLayer

LARGEST, MOST_UNITS = 1e9, 256
SCATTER = 1e-4  # of the trials' starts about `state`


def _listed(key: str, label: str, help: str, longest: int) -> Parameter:
    return Parameter(key, label, help, None, float, -LARGEST, LARGEST, many=True, longest=longest)


BIASES = _listed("biases", "Biases b", "That of each hidden neuron.", MOST_UNITS)
READOUT = _listed(
    "readout", "Output weights w", "A constant w_0, then each hidden neuron's.", MOST_UNITS + 1
)
STATE = _listed(
    "state", "State", "The N values that it starts from, oldest first.", WEIGHTS.longest
)


@dataclass(frozen=True, kw_only=True)
class TrainedGenerator(SequenceGenerator):
    """S(t) = w_0 + Σ_h w_h f(β Σ_j J_hj S(t − j) + b_h) + noise, as `train` makes it.

    `J` lists the N weights of each hidden neuron in turn, J_1 first; `biases` the b; and `readout`
    w_0 and then the w. It starts at `state`, since other states may lead it astray. Its link holds
    all of these, exactly. Its gain is β itself, and is 1 as it was trained.

    Examples
    --------
    >>> model = sg.TrainedGenerator(J=[2, 0, 0, 1], biases=[0, 1], readout=[0, 1, -1], state=[0, 0])
    >>> model.N, sg.weights(model).tolist(), model.gain
    (2, [[2.0, 0.0], [0.0, 1.0]], 1.0)
    """

    arch = "trained"
    title = "Trained on a series"
    example = (  # on Lorenz's x, every 0.05
        "J=-0.754,-0.463,-0.379,-0.322,-0.395,-0.402,-0.22,-0.067,-0.103,-0.064,0.043,0.129,"
        "-0.273,0.297,0.219,0.414,0.368,0.257,0.201,0.301,0.228,0.224,0.272,0.292,-0.448,-0.49,"
        "-0.674,-0.466,-0.127,0.057,-0.011,0.095,0.34,0.235,-0.078,-0.325,-0.043,-0.408,-0.152,"
        "-0.208,-0.185,-0.144,-0.025,-0.118,-0.102,0.121,0.373,0.493,0.062,0.118,0.041,0.207,"
        "0.209,0.099,-0.163,-0.24,-0.4,-0.327,-0.114,0.069,0.728,-0.083,-0.25,-0.138,0.1,0.208,"
        "0.264,0.341,0.332,0.369,0.407,0.391,-0.744,-0.36,-0.209,-0.042,0.065,0.303,0.313,0.309,"
        "0.133,0.17,0.329,0.431,0.259,0.305,-0.01,0.002,-0.016,-0.022,-0.11,-0.038,-0.162,"
        "-0.084,0.12,0.272&biases=-0.052,0.045,-0.025,-0.005,-0.02,0.037,0.013,-0.014"
        "&readout=-0.034,-0.63,-0.86,-0.715,0.615,-0.514,0.556,-0.529,-0.704&state=0.502,0.263,"
        "0.093,-0.012,-0.069,-0.108,-0.149,-0.2,-0.267,-0.368,-0.499,-0.643&gain=1"
    )
    listed = (WEIGHTS, BIASES, READOUT, STATE)
    rules = ("sequential",)
    has_hidden_layer = True

    N: int = FILLED_IN
    J: tuple[float, ...] = FILLED_IN
    biases: tuple[float, ...] = FILLED_IN
    readout: tuple[float, ...] = FILLED_IN
    state: tuple[float, ...] = FILLED_IN

    def __post_init__(self) -> None:
        for parameter in self.listed:
            self._set(parameter.key, parameter.check(getattr(self, parameter.key)))
        N, hidden = len(self.state), len(self.biases)
        if self.N not in (None, N):
            raise ParameterError("N", f"must be the length of state, {N}, not {self.N}")
        if not hidden:
            raise ParameterError("biases", "must list one for each hidden neuron")
        for key, count in {"J": hidden * N, "readout": hidden + 1}.items():
            if len(getattr(self, key)) != count:
                problem = f"must list {count:,} numbers, to go with {hidden} biases and N = {N}"
                raise ParameterError(key, f"{problem}, not {len(getattr(self, key)):,}")
        self._set("N", N)
        if self.beta is None and self.gain is None:
            self._set("gain", 1.0)
        super().__post_init__()

    @cached_property
    def line(self) -> DenseLayer:
        J, (offset, *readout) = np.reshape(self.J, (-1, self.N)), self.readout
        return DenseLayer(J, np.array(self.biases), np.array(readout), offset)

    @cached_property
    def beta_c(self) -> float:
        """It has no state of rest to lose, so the gain is measured from the β of its training."""
        return 1.0

    @property
    def unit_count(self) -> int:
        return len(self.biases)

    def own_start(self, trial: int) -> Floats:
        return random_stream(self.seed, Stream.START, trial).normal(self.state, SCATTER)

    def replace(self, **changes: Any) -> Self:
        return super().replace(**{"N": None} | changes)

    def _resizing(self, N: int) -> dict[str, Any]:
        """A shorter window loses its oldest weights, and a longer one has zeros there."""
        if N * self.unit_count > WEIGHTS.longest:
            raise ParameterError("N", f"must be at most {WEIGHTS.longest // self.unit_count:,}")
        more = max(0, N - self.N)
        J = np.pad(self.line.J[:, :N], [(0, 0), (0, more)])
        return {"J": J.ravel().tolist(), "state": (0.0,) * more + self.state[-N:]}
