"""What every architecture has in common."""

import inspect
import math
import reprlib
from abc import abstractmethod
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Complexes, Floats
from ..charts import Drawn, View
from ..lazy import cached_property
from ..spelling import advice, require_known
from .foresight import before_building
from .parameters import PARAMETERS, Parameter, ParameterError, documented
from .resonance import Resonance
from .rest import onset_of
from .transfer import Transfer
from .transfers import TRANSFERS
from .wiring import DenseLayer, Line, Wiring

# For a field that follows from the others unless it is given.
FILLED_IN: Any = None


def default(key: str) -> Any:
    """A field's default, from the parameter table."""
    return PARAMETERS[key].default


@dataclass(frozen=True, kw_only=True)
class Model(Drawn):
    """A frozen, validated description of a network and its noise: the base of every architecture.

    Give `beta` or `gain` (β/β_c); the other is filled in.

    Examples
    --------
    >>> model = sg.from_link("arch=committee")
    >>> isinstance(model, sg.Model), model.resized(1000).K
    (True, (146, 382, 262))
    """

    arch: ClassVar[str]  # its name in links
    title: ClassVar[str]
    example: ClassVar[str]  # the link of a state that shows what is special about it
    rules: ClassVar[tuple[str, ...]] = PARAMETERS["rule"].words
    listed: ClassVar[tuple[Parameter, ...]] = ()  # fields that links hold, but that have no control

    N: int = default("N")
    beta: float = FILLED_IN
    gain: float = field(default=FILLED_IN, compare=False)
    transfer: str = default("transfer")
    bias: float = default("bias")
    drive: float = default("drive")
    drive_k: float = default("drive_k")
    sigma: float = default("sigma")
    noise: str = default("noise")
    rule: str = default("rule")
    start: int | str = default("start")
    seed: int = default("seed")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        names, known = _field_names(cls), {*PARAMETERS, *(one.key for one in cls.listed)}
        if hasattr(cls, "arch") and (unlisted := [key for key in names if key not in known]):
            raise TypeError(
                f"{cls.__name__}.{unlisted[0]} is not in the parameter table, so links would "
                "lose it; add it to PARAMETERS in sgen_core/models/parameters.py"
            )
        cls.__doc__ = documented(cls.__doc__ or "", [key for key in PARAMETERS if key in names])

    def __new__(cls, *_: Any, **given: Any) -> Self:
        if unknown := given.keys() - cls.__dataclass_fields__.keys():
            require_known(unknown, _field_names(cls), f"a parameter of {cls.__name__}")
        return super().__new__(cls)

    def __post_init__(self) -> None:
        if self.beta is not None and self.gain is not None:
            raise ParameterError("gain", "cannot be given together with beta")
        for key in self.link_keys():
            if key != ("gain" if self.beta is not None else "beta"):
                value = getattr(self, key)
                parameter = PARAMETERS[key]
                self._set(key, parameter.check(parameter.default if value is None else value))
        if self.rule not in self.rules:
            raise ParameterError("rule", f"must be {' or '.join(self.rules)} for this architecture")
        self._validate()
        before_building.get()(self)
        if isinstance(self.start, int) and self.start > len(self.resonances):
            allowed = f"random or a mode's number, at most {len(self.resonances)}"
            raise ParameterError("start", f"must be {allowed}, not {self.start}")
        self._complete_gain()

    @property
    @abstractmethod
    def wiring(self) -> Wiring:
        """The weights, in a form that the kernels advance."""

    @abstractmethod
    def find_resonances(self, finite_size: bool) -> list[Resonance]:
        """The oscillations that can grow from rest; `start` counts along this list."""

    @property
    @abstractmethod
    def is_ring(self) -> bool:
        """Whether a sample is a sweep over N + 1 units, not one step of a delay line."""

    @classmethod
    def link_keys(cls) -> list[str]:
        """The model's parameters, in the table's order."""
        return [key for key in PARAMETERS if key in cls.__dataclass_fields__]

    @property
    def f(self) -> Transfer:
        return TRANSFERS[self.transfer]

    @property
    def is_driven(self) -> bool:
        """Whether the drive oscillates. One that does not is only more bias."""
        return bool(self.drive and self.drive_k % self.N)

    @property
    def rests_at_zero(self) -> bool:
        """Whether, without noise, a state of zeros stays one."""
        is_forced = self.bias or self.drive or isinstance(self.wiring, DenseLayer)
        return not is_forced and self.f.value(0.0) == 0

    @property
    def is_classic(self) -> bool:
        """Whether its neurons are those of the first two papers: tanh, with no bias or drive."""
        return self.transfer == "tanh" and self.rests_at_zero

    def own_start(self, trial: int) -> Floats | None:
        """The state to start from, for a model that has one of its own."""
        return None

    @cached_property
    def resonances(self) -> list[Resonance]:
        return self.find_resonances(finite_size=False)

    @cached_property
    def exact_resonances(self) -> list[Resonance]:
        return self.find_resonances(finite_size=True)

    @cached_property
    def beta_c(self) -> float:
        """The lowest β at which the state of rest gives way, to leading order in N."""
        return min((resonance.onset for resonance in self.resonances), default=math.inf)

    @cached_property
    def onset(self) -> float:
        """The same at this very N, and with the model's own f and bias.

        `gain` is measured from `beta_c`, and all else from this.
        """
        return onset_of(self)

    @property
    def true_gain(self) -> float:
        return self.beta / self.onset if self.onset else math.inf

    @property
    def incoherent_gain(self) -> float:
        """Of the weights' disorder, which drives the network once β × this > 1."""
        return 0.0

    @cached_property
    def quiet(self) -> Self:
        """Without noise. It shares the weights that were built for this one."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, sigma=0.0)
        return twin

    @property
    def unit_count(self) -> int:
        """Those of a ring, or the hidden ones."""
        return self.N + 1 if self.is_ring else 1

    def feedback(self, unit: int) -> Line:
        """The delay line through which a hidden unit, or a prototype's mean row, hears itself."""
        raise NotImplementedError

    @property
    def sample_name(self) -> str:
        return "sweep" if self.is_ring else "step"

    @property
    def state_size(self) -> int:
        return self.N + self.is_ring

    def shares(self, resonance: Resonance) -> Complexes:
        """How each value of the state takes part in an oscillation, relative to an average one."""
        return np.ones(self.state_size, complex)

    def prototype(self, unit: int) -> int | None:
        """Which kind of row a unit has, where rows are given by prototypes."""
        return None

    def dense_weights(self) -> Floats:
        return self.wiring.dense()

    def view(self) -> View:
        from .portrayal import portrayal  # which knows the subclasses

        return portrayal(self)

    def __repr__(self) -> str:
        """With the gain, and only those other parameters that are not at their defaults."""
        strength = "gain" if math.isfinite(self.beta_c) else "beta"
        shown = []
        for key in self.link_keys():
            value = getattr(self, key)
            if key == strength:
                shown.append(f"{key}={value:.7g}")
            elif key == "N" or (key not in ("beta", "gain") and value != PARAMETERS[key].default):
                shown.append(f"{key}={reprlib.repr(value)}")
        return f"{type(self).__name__}({', '.join(shown)})"

    def __getstate__(self) -> dict[str, Any]:
        """Without the weights that were built from the fields, which can be far larger."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def replace(self, **changes: Any) -> Self:
        """A copy with some parameters changed. It holds β, unless `gain` is among them."""
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        del values["gain"]
        if "gain" in changes:
            del values["beta"]
        return type(self)(**values | changes)

    def resized(self, N: int) -> Self:
        """A copy of another size that stays as far from onset, and so keeps its attractor."""
        N = PARAMETERS["N"].check(N)
        changes = self._resizing(N)
        changes["drive_k"] = self._resized_drive(N, changes.get("K", ()))
        return self._as_far_from_onset(self.replace(**changes))

    def changed(self, key: str, value: Any) -> Self:
        """The model after an edit of one parameter: N, α, γ and the seed hold β/β_c.

        The rest hold β.
        """
        if key not in self.link_keys():
            hint = advice(key, self.link_keys())
            raise ParameterError(key, f"is not a parameter of this architecture ({hint})")
        if key == "N":
            return self.resized(value)
        if key in ("alpha", "gamma", "seed"):
            return self._as_far_from_onset(self.replace(**{key: value}))
        return self.replace(**{key: value})

    def _as_far_from_onset(self, model: Self) -> Self:
        if model.beta_c == self.beta_c and model.N == self.N:
            return model
        if math.isinf(self.beta_c) or math.isinf(model.beta_c):
            return model.replace(beta=self.beta * self.N / model.N)
        return model.replace(gain=self.gain)

    def _resizing(self, N: int) -> dict[str, Any]:
        """The parameters that change along with the size."""
        return {"N": N}

    def _resized_drive(self, N: int, K: tuple[int, ...]) -> float:
        """The drive keeps its frequency; but on a line, beside a mode, its distance from that."""
        moved = zip(getattr(self, "K", ()), K, strict=True)
        beside = [
            self.drive_k + new - old
            for old, new in moved
            if self.drive_k and not self.is_ring and abs(self.drive_k - old) < 1 <= new
        ]
        ideal = beside[0] if beside else self.drive_k * N / self.N
        return min(float(f"{ideal:.12g}"), PARAMETERS["drive_k"].high)

    def _validate(self) -> None:
        """Check, and complete, what the table cannot: how parameters fit together."""

    def _one_for_each(self, modes: int) -> None:
        """Give every list that goes with K a value for each mode."""
        for key in self.link_keys():
            if PARAMETERS[key].many and key not in ("K", "out"):
                self._fill_list(key, modes, "in K")

    def _fill_list(self, key: str, count: int, of_what: str) -> None:
        values = getattr(self, key)
        if len(values) not in (1, count):
            allowed = f"one value, or one for each of the {count} {of_what}"
            raise ParameterError(key, f"must have {allowed}, not {len(values)}")
        self._set(key, values * (count // len(values)))

    def _complete_gain(self) -> None:
        if self.beta is not None:
            self._set("gain", self.beta / self.beta_c)
        elif self.gain * self.beta_c <= PARAMETERS["beta"].high:
            self._set("beta", self.gain * self.beta_c)
        else:
            raise ParameterError("gain", "needs weights that have an onset β_c; give beta instead")

    def _set(self, key: str, value: Any) -> None:
        object.__setattr__(self, key, value)


def _field_names(cls: type) -> list[str]:
    """From the annotations, since a class is not yet a dataclass while it is being defined."""
    annotations = [item for base in cls.__mro__ for item in inspect.get_annotations(base).items()]
    return [name for name, kind in annotations if "ClassVar" not in str(kind)]


def require_model(model: Any) -> Model:
    if not isinstance(model, Model):
        advice = "; sg.from_link makes one from a link" if isinstance(model, str) else ""
        raise ParameterError("model", f"must be a Model, not {type(model).__name__}{advice}")
    return model


def weights(model: Model) -> Floats:
    """A model's weights, as a dense array.

    Parameters
    ----------
    model : any model; a ring of at most 5,001 units.

    Returns
    -------
    Of shape (N,) with J_1 first; (hidden, N) with hidden units; (N + 1, N + 1) for a ring.

    Examples
    --------
    >>> sg.weights(sg.Perceptron(N=6, K=1)).round(2).tolist()
    [0.5, -0.5, -1.0, -0.5, 0.5, 1.0]
    """
    return require_model(model).dense_weights()
