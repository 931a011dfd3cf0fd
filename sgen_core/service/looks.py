"""A model as Explore looks at it: its runs shared through the cache, and its measures drawn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from ..analysis.embedding import scattered
from ..arrays import Floats
from ..charts import View
from ..measures import find
from ..measures.kinds import RunMeasure
from ..models.model import Model
from ..studies.observation import GLANCE, PAGE, Observation, Record
from .budget import require_affordable
from .cache import compute

Value = TypeVar("Value")


class SharedObservation(Observation):
    """Each panel makes its own request, and they all need the same runs."""

    def _computed(self, function: Callable[[Any], Value]) -> Value:
        return compute(partial(function, self), local=True)


@dataclass(frozen=True)
class Look:
    """Which series of a model a panel shows, and how thoroughly."""

    model: Model
    unit: int = 0  # of a ring
    before_noise: bool = False
    preview: bool = False  # for a frame of a drag: short, and started on the predicted orbit

    @property
    def signal(self) -> str:
        return "before-noise" if self.before_noise else "stored"

    @property
    def seen(self) -> Observation:
        """The panels of one frame share one Look, and so one short run."""
        if "_seen" not in vars(self):
            require_affordable(self.model, PAGE.fewest)
            unit = self.unit if self.model.is_ring else None
            kind, effort = (Observation, GLANCE) if self.preview else (SharedObservation, PAGE)
            vars(self)["_seen"] = kind(self.model, unit, effort=effort)
        return vars(self)["_seen"]


def run(look: Look) -> Record:
    return look.seen.record


def shown(look: Look) -> Floats:
    return look.seen.shown(look.signal)


def thumbnail(model: Model) -> Floats:
    """The points of a small portrait, within ±1."""
    points = scattered(shown(Look(model, preview=True)), GLANCE.points)
    return points / max(abs(points).max(), 0.7)


def measured(look: Look, name: str, options: Mapping[str, Any], drawing: Mapping[str, Any]) -> View:
    """The view of a measure, taken with its `options` and drawn with those of its `show`."""
    return compute(partial(measured_anew, look, name, options, drawing), local=look.preview)


def measured_anew(
    look: Look, name: str, options: Mapping[str, Any], drawing: Mapping[str, Any]
) -> View:
    measure = find(name)
    assert isinstance(measure, RunMeasure)
    own = {key: value for key, value in options.items() if key != "steps"}
    return measure.view_of(
        measure.of(look.seen.sibling(steps=options.get("steps")), **own), **drawing
    )


def pictured(look: Look, picture: Callable[..., View], *arguments: Any) -> View:
    """The view that a function of the observation gives."""
    return compute(partial(_pictured_anew, look, picture, *arguments), local=True)


def _pictured_anew(look: Look, picture: Callable[..., View], *arguments: Any) -> View:
    return picture(look.seen, *arguments)
