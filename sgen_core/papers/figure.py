"""A figure: what is claimed, the work that tests it, and what comes out."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

from ..charts import Chart, Drawn, View
from ..measures import Quantity, Reading, find
from ..models.model import Model
from ..models.parameters import PARAMETERS
from ..scans import Point, scan_study
from ..studies.study import Study
from .verdict import Measurement, Verdict, judge

Cell = TypeVar("Cell", bound=Hashable)


@dataclass(frozen=True)
class Outcome(Drawn):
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

    def view(self) -> View:
        from .summary import COLUMNS, rows  # which needs this class

        note = " ".join([f"Verdict: {self.verdict}.", *self.findings])
        return View(self.charts, rows(self), note, arrangement="row", columns=COLUMNS)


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


def scanning(
    models: Sequence[Model],
    quantity: Quantity,
    trials: int | None,
    outcome: Callable[[list[Reading]], Outcome],
) -> Plan:
    """The plan of a figure that takes one measure of some models. `outcome` gets those so far."""
    study = scan_study([Point(model, {}) for model in models], quantity, trials)
    measure = find(quantity)
    jobs = [measure.job(model, **measure.checked({})) for model in models]
    costs = [job.cost * (trials or 1) for job in jobs]
    steps = sum(cost / _update_cost(model) for cost, model in zip(costs, models, strict=True))

    def reduce(results: list[Any]) -> Outcome:
        return outcome([found.reading for found in study.reduce(results)])

    return Plan(study.tasks, reduce, steps, sum(costs) / 1e9)


def _update_cost(model: Model) -> float:
    return model.wiring.cost / (model.N + 1 if model.is_ring else 1)


def by_cell(cells: Iterable[Cell], results: Sequence[Any]) -> dict[Cell, list[Any]]:
    """The results so far, gathered by the cell, such as a model, that each task belongs to."""
    gathered: dict[Cell, list[Any]] = {}
    for cell, result in zip(cells, results, strict=False):
        gathered.setdefault(cell, []).append(result)
    return gathered


def own_seed(seed: int, index: int) -> int:
    """For one of a figure's points. Points that shared their noise would share their errors."""
    return (1000 * seed + index) % 2**32
