"""Running a measure at many points, as one study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ..errors import RefusalError
from ..measures import Quantity, find, measure, measure_study
from ..measures.kinds import EnsembleMeasure
from ..models.model import Model, require_model
from ..models.parameters import ParameterError, whole_number
from ..studies.study import Study, together
from .carrying import DIRECTION, DIRECTIONS, carried_study, there_and_back
from .plotted import Plotted
from .points import Axes, Check, Found, Point, are_numbers, checked_axes, coarse_to_fine, link_of
from .result import Scan


def scan(
    model: Model,
    parameter: str | Sequence[str],
    values: Iterable[Any],
    measure: Quantity,
    *,
    trials: int | None = None,
    workers: int | None = 1,
    mode: int = 1,
    carry: bool = False,
    **options: Any,
) -> Scan:
    """A measure against a parameter, with all else held as that parameter's slider holds it.

    Parameters
    ----------
    model : any model.
    parameter : its name, such as "N", "sigma" or "tau" (the gain less 1); or two names, for a
        family of curves or a map. N holds K/N and the gain; α, γ and the seed hold the gain; the
        rest hold β.
    values : those to try; or a list for each of the two.
    measure : a name that `sg.measure` knows, or one of its further numbers, such as
        "stored_width"; or your own `function(model)`, which returns a number, a pair of a value
        and its error, or a Reading. To get several trials, it takes a parameter `trial` too.
    mode : the mode, counted from 1, to which one number for `phi`, `K`, `R` or `out` belongs.
    carry : start each point where the last one ended, going up through the values and then down.
        The table then has a column `direction`, and the chart shows any hysteresis.
    trials, workers, options : as for `sg.measure`, at each point.

    Returns
    -------
    A Scan, with a `table` of the readings, and `fit(law)` and `plot()`.

    Examples
    --------
    >>> model = sg.Perceptron(N=50, K=15, phi=0.123, gain=1.5, sigma=0.05)
    >>> found = sg.scan(model, "N", [50, 100, 200, 400], "width")
    >>> list(found.table.columns[:4])
    ['N', 'width', 'width_error', 'width_theory']
    >>> print(f"{found.fit('power').exponent.value:.1f}")
    -0.5
    """
    axes = {parameter: values} if isinstance(parameter, str) else _paired(parameter, values)
    design = Design(require_model(model), axes, measure, trials, options, mode, carry)
    return design.study().run(workers)


def _paired(keys: Any, values: Any) -> dict[str, Any]:
    keys, values = (list(one) if isinstance(one, Iterable) else [] for one in (keys, values))
    if not (len(keys) == len(values) == 2 and keys[0] != keys[1]):
        raise ParameterError("parameter", "must be a name; or two, with a list of values for each")
    return dict(zip(keys, values, strict=True))


@dataclass(frozen=True)
class Design:
    """All that decides a scan's numbers."""

    model: Model
    axes: Mapping[str, Any]
    quantity: Quantity
    trials: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    mode: int = 1
    carry: bool = False

    @property
    def plotted(self) -> Plotted:
        return Plotted.named(self.quantity)

    def study(self, brief: bool = False, check: Check = require_model) -> Study[Scan]:
        """Every combination of the axes' values, coarse at first and then finer.

        A point whose model `check` refuses is left out, with the reason.
        """
        axes, plotted = checked_axes(self.model, self.axes), self.plotted
        quantity = plotted.measure.name if plotted.is_part else self.quantity
        mode = whole_number("mode", self.mode, 1, len(getattr(self.model, "K", ())) or 1)
        if self.carry:
            order: Sequence[tuple[int, ...]] = there_and_back(self._carried_values(axes))
        else:
            order = coarse_to_fine([len(values) for values in axes.values()])
        places = [{key: axes[key][i] for key, i in zip(axes, at, strict=False)} for at in order]
        points = [Point(self.model, place, mode, check) for place in places]
        if self.carry:
            study, axes = (
                carried_study(points, quantity, self.options),
                axes | {DIRECTION: DIRECTIONS},
            )
        else:
            study = scan_study(points, quantity, self.trials, self.options, brief)

        def reduce(results: list[Any]) -> Scan:
            found = dict(zip(order, study.reduce(results), strict=False))
            return Scan(plotted, axes, found if self.carry else dict(sorted(found.items())), mode)

        return Study(study.tasks, reduce, handed_on=study.handed_on)

    def _carried_values(self, axes: Axes) -> Sequence[float]:
        values, *others = axes.values()
        if others or not are_numbers(values) or self.trials not in (None, 1):
            raise RefusalError("A state is carried along one parameter's numbers, in one trial.")
        return values


def scan_study(
    points: Sequence[Point],
    quantity: Quantity,
    trials: int | None = None,
    options: Mapping[str, Any] | None = None,
    brief: bool = True,
) -> Study[list[Found]]:
    """Its answer lists the points that have begun. One that cannot be measured says why."""
    found = find(quantity)
    options = found.checked(options or {})
    if trials in (None, 1) and not isinstance(found, EnsembleMeasure):
        return Study([partial(read_once, point, quantity, options) for point in points], list)
    return together([_in_parts(point, quantity, trials, options, brief) for point in points])


def read_once(point: Point, quantity: Quantity, options: Mapping[str, Any]) -> Found:
    """A point that is one task. Its model is built only now, and its run is not kept."""
    try:
        model = point.model()
    except RefusalError as error:
        return point.refused(error)
    return point.found(model, measure(model, quantity, **options))


def _in_parts(
    point: Point, quantity: Quantity, trials: int | None, options: Mapping[str, Any], brief: bool
) -> Study[Found]:
    try:
        model = point.model()
    except RefusalError as error:
        refusal = point.refused(error)
        return Study([], lambda _: refusal)
    study, link = measure_study(model, quantity, trials, options, brief), link_of(model)
    return Study(study.tasks, lambda results: Found(point.place, link, study.reduce(results)))
