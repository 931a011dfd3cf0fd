"""Finding the α or γ at which a family of networks turns chaotic, under several criteria."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import LineFit, fit_power_law, mean_of
from ...analysis.thresholds import threshold
from ...arrays import Floats
from ...charts import Axis, Chart, Colour, Mark, Trace
from ...measures import Reading
from ...measures.kinds import EnsembleMeasure, Job, Samples
from ...models.model import Model
from ...studies.exponents import NEUTRAL, lyapunov
from ..drawing import measured, power_law
from ..figure import Outcome, Plan, scanning
from ..verdict import Claim
from .samples import SWEEPS, TRANSIENT, seeds

Family = Callable[[int, int, int], Model]  # from a series' setting, the scanned value and a seed
KEYS = {"N": "N", "α": "alpha", "γ": "gamma"}
RUN_SWEEPS = TRANSIENT + 1.5 * SWEEPS  # with the disturbance's share of the work
ALLOWANCE = 0.05  # on an exponent that the paper gives as an order of magnitude
METHOD = (
    f"Each run has fresh disorder, {TRANSIENT:,} sweeps of transient and {SWEEPS:,} measured. The "
    f"onset is where half the runs have λ above {NEUTRAL}. The other criteria use the median run: "
    "its λ, or the share of a unit's power in one line. Crossings are read from a monotone fit, "
    f"with bootstrap errors. The paper argues in orders of magnitude, so {ALLOWANCE} is allowed on "
    "an exponent, and errors are judged against 1, the top of its range for δ."
)
SQUARE_ROOT = Claim(0.5, allowance=ALLOWANCE, scale=1)


@dataclass(frozen=True)
class Criterion:
    name: str
    score: Callable[[Floats, Floats], Floats]  # of each run, from its λ and its concentration
    summary: Callable[..., Floats]
    level: float


def _exponent_reaches(level: float) -> Criterion:
    return Criterion(f"λ = {level:g}", lambda exponent, _: exponent, np.median, level)


ONSET = Criterion("onset", lambda exponent, _: (exponent > NEUTRAL).astype(float), np.mean, 0.5)
BROAD = Criterion("broad spectrum", lambda _, share: np.nan_to_num(1 - share), np.median, 0.5)
WEAK, DEVELOPED, STRONG = map(_exponent_reaches, (0.1, 0.2, 1))


def _runs(family: Family, keys: tuple[str, str], seed: int, model: Model) -> Job:
    """The exponent and the concentration of a cell's networks, with new disorder each trial."""
    setting, value = (getattr(model, key) for key in keys)

    def sample(trials: range) -> Samples:
        chosen = seeds(seed, trials.stop, setting, value)[trials.start :]
        found = [
            lyapunov(family(setting, value, one), SWEEPS, transient=TRANSIENT) for one in chosen
        ]
        return Samples(np.array([[one.value, one.concentration] for one in found]))

    def reduce(samples: Samples) -> Reading:
        mean = mean_of(samples.numbers[:, 0])
        return Reading(mean.value, mean.error, details=samples)

    return Job(("lyapunov", "concentration"), sample, reduce, RUN_SWEEPS * model.wiring.cost)


def ladder(low: float, high: float, ratio: float) -> list[int]:
    """Whole numbers from low to high, about this ratio apart."""
    count = 1 + math.ceil(math.log(high / low) / math.log(ratio))
    return sorted(set(np.geomspace(low, high, count).round().astype(int).tolist()))


@dataclass(frozen=True)
class Ladders:
    """For each setting (N, or γ), the values of `scanned` to try, each with `repeats` runs."""

    family: Family
    setting: str
    scanned: str
    grids: dict[int, list[int]]
    repeats: int
    seed: int

    def plan(self, reduce: Callable[["Findings"], Outcome]) -> Plan:
        cells = [(setting, value) for setting, grid in self.grids.items() for value in grid]
        keys = KEYS[self.setting], KEYS[self.scanned]
        runs = EnsembleMeasure("fresh", "λ", partial(_runs, self.family, keys, self.seed))

        def outcome(readings: list[Reading]) -> Outcome:
            tables = (reading.details.numbers for reading in readings)
            return reduce(Findings(self, dict(zip(cells, tables, strict=False))))

        return scanning([self.model(*cell) for cell in cells], runs, self.repeats, outcome)

    def model(self, setting: int, value: int) -> Model:
        """That of a cell's first run."""
        return self.family(setting, value, seeds(self.seed, 1, setting, value)[0])


@dataclass(frozen=True)
class Findings:
    ladders: Ladders
    cells: dict[tuple[int, int], Floats]

    def exponent(self, setting: int, value: int) -> Estimate | None:
        found = self.cells.get((setting, value))
        return None if found is None else mean_of(found[:, 0])

    def thresholds(self, criterion: Criterion) -> dict[int, Estimate]:
        """For each setting that is complete, and whose range holds the crossing."""
        found = {
            setting: threshold(grid, criterion.score(*table), criterion.summary, criterion.level)
            for setting, grid, table in self._complete()
        }
        return {setting: at for setting, at in found.items() if math.isfinite(at.value)}

    def rise(self) -> Chart:
        """The mean exponent against the scanned value, for each setting."""
        traces: list[Trace] = [Mark(0, colour=Colour.MUTED, horizontal=True)]
        for index, (setting, grid) in enumerate(self.ladders.grids.items()):
            done = [value for value in grid if (setting, value) in self.cells]
            means = [mean_of(self.cells[setting, value][:, 0]) for value in done]
            models = [self.ladders.model(setting, value) for value in done]
            name, colour = f"{self.ladders.setting} = {setting}", Colour.nth(index)
            traces += [measured(done, means, models, name, colour, index > 4)] if done else []
        return Chart(Axis(self.ladders.scanned, log=True), Axis("mean exponent, per sweep"), traces)

    def scaling(self, criteria: Sequence[Criterion]) -> tuple[Chart, list[LineFit | None]]:
        """The thresholds against the setting, and a power law for each criterion."""
        traces: list[Trace] = []
        fits = []
        for index, criterion in enumerate(criteria):
            found, colour = self.thresholds(criterion), Colour.nth(index)
            x, y = list(found), list(found.values())
            fits.append(fit_power_law(x, y))
            models = [self.ladders.model(setting, round(at.value)) for setting, at in found.items()]
            traces += power_law(fits[-1], x or [1], colour)
            traces += [measured(x, y, models, criterion.name, colour, hollow=True)]
        settings, values = (
            list(self.ladders.grids),
            np.concatenate(list(self.ladders.grids.values())),
        )
        across = Axis(self.ladders.setting, (0.8 * min(settings), 1.25 * max(settings)), log=True)
        up = Axis(f"threshold {self.ladders.scanned}", (values.min(), values.max()), log=True)
        return Chart(across, up, traces), fits

    def _complete(self) -> Iterator[tuple[int, Floats, Floats]]:
        for setting, grid in self.ladders.grids.items():
            if len(self.cells.get((setting, grid[-1]), ())) == self.ladders.repeats:
                table = np.array([self.cells[setting, value] for value in grid])
                yield setting, np.array(grid, float), np.moveaxis(table, -1, 0)
