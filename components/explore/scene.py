"""The state of Explore: a model, and how it is being looked at. All of it is in the link."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from sgen_core.charts import Offer
from sgen_core.models.links import to_pairs, versioned, write_query
from sgen_core.models.model import Model
from sgen_core.models.parameters import Parameter
from sgen_core.service.looks import Look

# fmt: off
SIGNAL = Parameter("signal", "Series shown", "The values as stored, or before noise is added.",
                   "stored", words=("stored", "before-noise"))
MODE = Parameter("mode", "Selected mode", "The mode that φ, K and R edit.", 1, int, 1, 1024)
UNIT = Parameter("unit", "Unit shown", "Whose series is shown, in a ring.", 1, int, 1, 10_001)
# fmt: on


@dataclass(frozen=True)
class Scene:
    # The options that outlast a change of architecture.
    KEPT: ClassVar = (
        "panels",
        "signal",
        "axis",
        "overlay",
        "pin",
        "display",
        "hide",
        "lesson",
        "step",
        "twin",
        "draw",
        "answers",
        "title",
        "caption",
        "choice",
        "edition",
    )

    model: Model
    options: Mapping[str, Any]  # a value for each option of the page and of every panel
    chosen: Mapping[str, str] = field(default_factory=dict)  # those that the link has, as text
    preview: bool = False

    def __getitem__(self, parameter: Parameter) -> Any:
        return self.options[parameter.key]

    @cached_property
    def link(self) -> str:
        return write_query(versioned({**to_pairs(self.model), **self.chosen}))

    @cached_property
    def look(self) -> Look:
        unit = self[UNIT] - 1 if self.model.is_ring else 0
        return Look(self.model, unit, self[SIGNAL] == "before-noise", self.preview)

    def with_model(self, model: Model) -> Self:
        return replace(self, model=model)

    def with_option(self, parameter: Parameter, value: Any) -> Self:
        value = parameter.check(value)
        chosen = {**self.chosen, parameter.key: parameter.format(value)}
        if value == parameter.default:
            del chosen[parameter.key]
        return replace(self, options={**self.options, parameter.key: value}, chosen=chosen)

    def without(self, *parameters: Parameter) -> Self:
        """With these options back at their defaults."""
        defaults = {parameter.key: parameter.default for parameter in parameters}
        chosen = {key: text for key, text in self.chosen.items() if key not in defaults}
        return replace(self, options={**self.options, **defaults}, chosen=chosen)

    def offer(self, label: str) -> Offer:
        return Offer(label, self.link)
