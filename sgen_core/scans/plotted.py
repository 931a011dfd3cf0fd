"""What a scan can plot: a measure's value, or one of the further numbers that come with it."""

from dataclasses import dataclass, replace
from typing import Self

from ..measures import Quantity, Reading, find, measures
from ..measures.kinds import Measure
from ..models.model import Model


@dataclass(frozen=True)
class Plotted:
    measure: Measure
    name: str

    @classmethod
    def named(cls, quantity: Quantity) -> Self:
        for measure in measures().values():
            if isinstance(quantity, str) and quantity in measure.parts:
                return cls(measure, quantity)
        return cls(find(quantity), find(quantity).name)

    @property
    def is_part(self) -> bool:
        return self.name != self.measure.name

    @property
    def title(self) -> str:
        return self.measure.parts.get(self.name, self.measure.title)

    def of(self, reading: Reading) -> Reading:
        """From a reading of the whole measure."""
        reading = replace(reading, measure=self.measure)
        return replace(reading.part(self.name), reason=reading.reason) if self.is_part else reading


def titles() -> dict[str, str]:
    """Of all that has a name, each measure before its parts."""
    return {
        name: title
        for measure in measures().values()
        for name, title in {measure.name: measure.title, **measure.parts}.items()
    }


def titles_for(model: Model, *also: str) -> dict[str, str]:
    """Without those that this kind of network never has."""
    return {
        name: title
        for name, title in titles().items()
        if name in also or Plotted.named(name).measure.suits(model)
    }
