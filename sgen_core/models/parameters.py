"""The parameter table. Validation, links, controls and the reference page all come from it."""

import inspect
import math
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Any

from ..errors import RefusalError
from .transfers import TRANSFERS

MAX_MODES = 1024
MAX_COEFFICIENTS = 20_000_000  # N times the modes that a unit sums


class ParameterError(RefusalError):
    """A value that a parameter does not allow. `key` names the parameter.

    Examples
    --------
    >>> try:
    ...     sg.Perceptron(K=7, phi=3)
    ... except sg.ParameterError as error:
    ...     print(error)
    phi must be a list, each a number from -1 to 1, not 3
    """

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key = key

    def __str__(self) -> str:
        return " ".join(self.args)


@dataclass(frozen=True)
class Parameter:
    """One named value: a number within limits, one of some words, or a list of either."""

    key: str
    label: str
    help: str
    default: Any = None
    number: type[int] | type[float] | None = None
    low: float = 0
    high: float = math.inf
    words: tuple[str, ...] = ()
    many: bool = False
    slider: tuple[float, float] | None = None  # the range of its slider, if it gets one
    longest: int = MAX_MODES  # of a list

    @property
    def allowed(self) -> str:
        options = list(self.words)
        if self.number:
            kind = "a whole number" if self.number is int else "a number"
            limit = f"to {self.high:,.12g}" if self.high < math.inf else "up"
            options.append(f"{kind} from {self.low:,.12g} {limit}")
        listed = " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))
        return f"a list, each {listed}" if self.many else listed

    def check(self, value: Any) -> Any:
        """The value in its one canonical form, or a ParameterError."""
        if not self.many:
            return self._check_one(value)
        is_list = isinstance(value, Iterable) and not isinstance(value, str)
        values = tuple(islice(value, self.longest + 1)) if is_list else (value,)
        if len(values) > self.longest:
            raise ParameterError(self.key, f"may list at most {self.longest} values")
        return tuple(map(self._check_one, values))

    def parse(self, text: str) -> Any:
        """The checked value of text from a link or a box."""
        if self.many:
            return self.check([self.read(part) for part in text.split(",") if part.strip()])
        return self.check(self.read(text))

    def format(self, value: Any) -> str:
        """Text that `parse` turns back into exactly this value."""
        return ",".join(map(_write, value)) if self.many else _write(value)

    def _check_one(self, value: Any) -> Any:
        if isinstance(value, str) and value in self.words:
            return value
        if self.number and isinstance(value, Real) and not isinstance(value, bool):
            number: Any = value
            in_range = self.low <= number <= self.high and abs(number) < math.inf
            if in_range and (self.number is float or number == int(number)):
                return self.number(number) + 0  # adding zero turns -0.0 into 0.0
        shown = _write(value) if isinstance(value, float) else repr(value)
        raise ParameterError(self.key, f"must be {self.allowed}, not {shown[:40]}")

    def read(self, text: str) -> str | float:
        """One word or number, not yet checked."""
        text = text.strip()
        if text in self.words:
            return text
        top, slash, bottom = text.replace("−", "-").partition("/")
        try:
            return float(top) / float(bottom) if slash else float(top)
        except (ValueError, ZeroDivisionError):
            return text


def _write(value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    text = repr(float(value)).removesuffix(".0")
    if len(text) > 12 and 1e-9 < value < 1 and 1 / round(1 / value) == value:
        return f"1/{round(1 / value)}"
    return text


def table(*parameters: Parameter) -> dict[str, Parameter]:
    return {parameter.key: parameter for parameter in parameters}


def documented(docstring: str, keys: Iterable[str]) -> str:
    """A model's docstring, with a section on these parameters before its examples."""
    lines = ["Parameters", "----------"]
    for parameter in map(PARAMETERS.__getitem__, keys):
        text = f"{parameter.key} : {parameter.help} It is {parameter.allowed}"
        if parameter.default is not None:
            text += f"; by default {parameter.format(parameter.default)}"
        lines += textwrap.wrap(f"{text}.", 92, subsequent_indent="    ")
    summary, heading, examples = inspect.cleandoc(docstring).partition("\n\nExamples\n")
    return "\n".join([summary, "", *lines]) + heading + examples


def whole_number(key: str, value: Any, low: float = 0, high: float = math.inf) -> int:
    """Check a function's argument, with the same wording as for a model's parameter."""
    return Parameter(key, key, "", number=int, low=low, high=high).check(value)


# fmt: off
PARAMETERS = table(
    Parameter("N", "Size N", "How many past values the network sees.",
              50, int, 2, 1_000_000),
    Parameter("K", "Wave number K",
              "How many times a wave repeats along the weights. Each such wave is called a mode.",
              None, int, 0, 1_000_000, many=True),
    Parameter("phi", "Phase φ", "How far the wave is shifted along the weights; 1 is half a wave.",
              (0.0,), float, -1, 1, many=True),
    Parameter("R", "Amplitude R", "How tall the wave in the weights is.",
              (1.0,), float, 0, 1000, many=True),
    Parameter("out", "Output weight w", "How much each hidden neuron counts in the output.",
              (1.0,), float, -100, 100, many=True),
    Parameter("per_unit", "Modes a hidden neuron",
              "How many of the modes each hidden neuron has. They are dealt out in the order of K.",
              1, int, 1, MAX_MODES),
    Parameter("alpha", "Prototypes α",
              "How many kinds of unit there are, each with its own wave in its row of weights. "
              "Those that K does not list are drawn at random.",
              1, int, 1, MAX_MODES, slider=(1, 64)),
    Parameter("gamma", "Modes a row γ",
              "How many waves are added up in each unit's weights. All but the first are random.",
              1, int, 1, MAX_MODES, slider=(1, 128)),
    Parameter("phases", "Phases",
              "How the waves are shifted: by-row draws φ within ±0.5 for every unit, wide "
              "within ±1, and shared within ±0.5 once for all units.",
              "by-row", words=("by-row", "wide", "shared")),
    Parameter("R_spread", "Amplitude spread ΔR",
              "How much the units differ in strength: each has R times a number within 1 ± this.",
              0.0, float, 0, 1, slider=(0, 1)),
    Parameter("phi_spread", "Phase spread Δφ",
              "How much the units differ in phase: each has one within φ ± this.",
              0.0, float, 0, 1, slider=(0, 1)),
    Parameter("beta", "Gain β",
              "How strongly a neuron responds. Below the onset β_c, every echo dies away.",
              None, float, 0, 1_000_000),
    Parameter("gain", "Gain",
              "Another way to set β: as a multiple of the onset of a very large network with "
              "these waves. A small network's own onset can lie a little away from 1.",
              1.5, float, 0, 1_000_000),
    Parameter("transfer", "Transfer f",
              "How a neuron turns its field into its output: tanh levels off, sin folds back, "
              "and sign gives only ±1.",
              "tanh", words=tuple(TRANSFERS)),
    Parameter("bias", "Bias b", "A constant that is added to every neuron's field.",
              0.0, float, -1000, 1000),
    Parameter("drive", "Drive d", "How tall a wave is added to every neuron's field.",
              0.0, float, 0, 1000),
    Parameter("drive_k", "Drive rhythm k",
              "How many times the drive repeats in N steps, or in N sweeps of a network.",
              0.0, float, 0, 1_000_000),
    Parameter("sigma", "Noise σ",
              "The typical size (standard deviation) of the random kick that each new value gets.",
              0.0, float, 0, 10),
    Parameter("noise", "Noise kind",
              "Whether the kicks follow a bell curve, or are spread evenly over ±√3 σ.",
              "gaussian", words=("gaussian", "uniform")),
    Parameter("rule", "Update rule", "Whether values are renewed one at a time, or all at once.",
              "sequential", words=("sequential", "parallel")),
    Parameter("start", "Start", "Start from random values, or on the mode with this number.",
              "random", int, 1, MAX_MODES, words=("random",)),
    Parameter("seed", "Seed", "The same seed gives the same random weights, start and noise.",
              1, int, 0, 2**32 - 1),
)
WEIGHTS = Parameter("J", "Weights J", "Every weight of arch=custom, with J_1 first.",
                    None, float, -1e100, 1e100, many=True, longest=1_000_000)
# fmt: on
