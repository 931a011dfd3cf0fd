"""A figure: what is claimed, the work that tests it, and what comes out."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

from ..charts import Chart
from ..models.parameters import PARAMETERS
from ..studies.study import Study
from .verdict import Measurement, Verdict, judge

Cell = TypeVar("Cell", bound=Hashable)


@dataclass(frozen=True)
class Outcome:
    """The first measurement is the headline. All are listed from the first task on."""

    charts: Sequence[Chart]
    measurements: Sequence[Measurement]
    findings: Sequence[str] = ()  # sentences written from the data

    @property
    def headline(self) -> Measurement:
        return self.measurements[0]

    @property
    def verdict(self) -> Verdict:
        return judge(self.measurements)


@dataclass(frozen=True)
class Plan(Study[Outcome]):
    """A figure's study and its expected cost. At the default effort a task takes under 0.3 s."""

    steps: float  # updates of one unit
    seconds: float  # on one core of the reference machine


@dataclass(frozen=True)
class Figure:
    id: str  # in links and file names, so never to be changed
    title: str
    _: KW_ONLY
    claim: str  # one sentence
    paper: str = ""  # what the paper reports; empty for a figure that goes beyond the papers
    method: str
    remarks: Sequence[str] = ()  # where the paper is wrong, loose or silent, and what was chosen
    link: str  # a typical state, to open in Explore
    looking: str = ""  # Explore's own options for all of its links, as in "panels=portrait"
    build: Callable[[int, bool], Plan]  # from the seed, and whether to make the full effort

    def plan(self, seed: int = 1, full: bool = False) -> Plan:
        """Quick: nothing is simulated until the plan's tasks are run."""
        return self.build(PARAMETERS["seed"].check(seed), full)


def by_cell(cells: Iterable[Cell], results: Sequence[Any]) -> dict[Cell, list[Any]]:
    """The results so far, gathered by the cell, such as a model, that each task belongs to."""
    gathered: dict[Cell, list[Any]] = {}
    for cell, result in zip(cells, results, strict=False):
        gathered.setdefault(cell, []).append(result)
    return gathered


def own_seed(seed: int, index: int) -> int:
    """For one of a figure's points. Points that shared their noise would share their errors."""
    return (1000 * seed + index) % 2**32
