"""The page's running system, a piece at a time. The browser holds the checkpoint."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..lazy import cached_property
from ..models.model import Model
from ..models.parameters import PARAMETERS, Parameter, ParameterError, whole_number
from ..models.perceptron import CustomPerceptron
from ..models.wiring import DenseLayer
from ..notation import format_number
from ..studies.frames import record
from ..studies.mode_meter import ModeMeter
from ..studies.run import State
from ..studies.simulation import LATEST_TIME, Simulation
from .budget import affordable
from .looks import Look
from .scenery import cell_places, edge_of, packed

KICK, HAIR = 1.0, 1e-6  # RMS values: of a kick, and of the distance at which a twin starts
TRAINED_KICK = 0.1  # a whole one mostly throws a trained net off its attractor for good
FRAMES_A_SECOND = 60
PIECE_BUDGET, PIECE_VALUES = 25e6, 1 << 19  # nominal nanoseconds; values in memory
PIECES_A_SECOND = 2  # of the largest: a twentieth of a core
SECONDS = Parameter("seconds", "", "", number=float, high=4)
PAINT = Parameter("paint", "", "", number=float, low=-1e6, high=1e6)
LARGEST_VALUE = 1e12  # far beyond any run, and within what the page's numbers hold
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Setting:
    """What a link asks of the running system."""

    link: str
    look: Look
    wanted_speed: int  # samples a second
    has_twin: bool
    hides_answers: bool = False

    @property
    def model(self) -> Model:
        return self.look.model

    @cached_property
    def meter(self) -> ModeMeter:
        return ModeMeter.of(self.model)

    @cached_property
    def longest_piece(self) -> int:
        width = self.model.state_size if self.model.is_ring else 1
        return affordable(self.model, PIECE_BUDGET, 1, PIECE_VALUES // width)

    @property
    def speed(self) -> int:
        return min(self.wanted_speed, PIECES_A_SECOND * self.longest_piece)

    def frames_in(self, seconds: Any) -> tuple[int, int]:
        """Their count, and the samples from one to the next."""
        stride = max(1, self.speed // FRAMES_A_SECOND)
        count = int(np.ceil(SECONDS.check(seconds) * self.speed / stride))
        return min(count, self.longest_piece // stride), stride


class Running:
    """A simulation and perhaps its twin, which gets the same noise, kicks and changes."""

    def __init__(self, setting: Setting, simulations: list[Simulation] | None = None) -> None:
        self.setting, self.simulations = setting, simulations or [Simulation(setting.model)]
        self.marks: list[str] = []  # what has been done to it, in a word or two
        self.is_new = simulations is None

    @classmethod
    def resumed(cls, setting: Setting, checkpoint: Mapping[str, Any]) -> Self:
        time = whole_number("time", checkpoint.get("time"), 0, LATEST_TIME)
        try:
            values = np.frombuffer(base64.b64decode(checkpoint["states"], validate=True), "<f8")
            states = values.reshape(1 + setting.has_twin, setting.model.state_size)
        except (KeyError, TypeError, ValueError) as error:
            raise ParameterError("states", "must be those of the checkpoint's link") from error
        if not (abs(states) < LARGEST_VALUE).all():
            raise ParameterError("states", f"must be finite, and below {LARGEST_VALUE:g}")
        return cls(setting, [Simulation(setting.model, initial=State(s, time)) for s in states])

    def checkpoint(self) -> dict[str, Any]:
        states = packed([simulation.state for simulation in self.simulations], "f8")["bdata"]
        return {"link": self.setting.link, "time": self.simulations[0].time, "states": states}

    def skip(self, samples: int) -> None:
        for simulation in self.simulations:
            simulation.skip(samples)

    def change_to(self, setting: Setting) -> None:
        """The state goes on under the new model, unless that is another experiment."""
        old, new = self.setting.model, setting.model
        self.setting = setting
        if old != new:
            for simulation in self.simulations:
                simulation.model = new
            if self._begins_anew(old, new):
                self.simulations, self.is_new = [Simulation(new)], True
            else:
                self.marks += _change(old, new)
        del self.simulations[1 + setting.has_twin :]
        if setting.has_twin and len(self.simulations) == 1:
            self.simulations.append(self.simulations[0].copy())
            self.simulations[1].kick(HAIR)
            self.marks.append("twin")

    def kick(self) -> None:
        size = TRAINED_KICK if isinstance(self.setting.model.wiring, DenseLayer) else KICK
        for simulation in self.simulations:
            simulation.kick(size)
        self.marks.append("kick")

    def paint(self, cells: Any) -> None:
        """`cells` has a new value, or None, for each of those that are drawn."""
        places, state = cell_places(self.setting.look), self.simulations[0].state
        if not isinstance(cells, list) or len(cells) != len(places):
            raise ParameterError("paint", f"must list {len(places)} values")
        change = np.zeros(len(state))
        for place, value in zip(places, cells, strict=True):
            change[place] = 0 if value is None else PAINT.check(value) - state[place]
        for simulation in self.simulations:
            simulation.kick(change)
        self.marks.append("paint")

    def piece(self, count: int, stride: int) -> dict[str, Any]:
        """The next frames, between the checkpoints that they begin and end on."""
        look, begin = self.setting.look, self.checkpoint()
        own, *twins = (
            record(simulation, count, stride, look.unit, look.before_noise)
            for simulation in self.simulations
        )
        cells = (own.states[:, cell_places(look)] / edge_of(look.model)).clip(-1, 1)
        rows = {
            "recent": own.recent,
            "extremes": own.extremes,
            "noise": own.noise,
            "amplitudes": self.setting.meter.amplitudes(own.states),
        }
        for twin in twins:
            rows["twin"] = twin.recent
            rows["distance"] = np.sqrt(np.mean((twin.states - own.states) ** 2, axis=1))
        return {
            "begin": begin,
            "end": self.checkpoint(),
            "stride": stride,
            "speed": self.setting.speed,
            "isSlowed": self.setting.speed < self.setting.wanted_speed,
            "isNew": self.is_new,
            "marks": self.marks,
            "rows": {name: packed(values, "f4") for name, values in rows.items()}
            | {"cells": packed((127 * cells).round(), "i1")},
        }

    def _begins_anew(self, old: Model, new: Model) -> bool:
        """Drawing changes only the weights, and a start on the mode that leads has come about."""
        if old.seed != new.seed or type(new) not in (type(old), CustomPerceptron):
            return True
        if old.start == new.start or old.beta_c != new.beta_c or type(old) is not type(new):
            return False
        return new.start != self.setting.meter.leader(self.simulations[0].state)


def _change(old: Model, new: Model) -> list[str]:
    """The parameter that was moved, with its new value. Others, such as β, may have followed it."""
    if old.N == new.N and getattr(old, "J", None) != getattr(new, "J", None):
        return ["weights"]
    for key in sorted(new.link_keys(), key=lambda key: key == "beta"):
        before, after = getattr(old, key), getattr(new, key)
        if before == after or key in ("gain", "start"):
            continue
        label = PARAMETERS[key].label
        symbol = label.split()[-1] if PARAMETERS[key].number else key
        if isinstance(after, tuple):
            if len(before) != len(after):
                return ["modes"]
            at = next(m for m in range(len(after)) if before[m] != after[m])
            symbol += str(at + 1).translate(SUBSCRIPTS) if len(after) > 1 else ""
            after = after[at]
        return [f"{symbol} = {format_number(after) if isinstance(after, float) else after}"]
    return []
