"""Running a measure at many points, as one study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

from ..errors import RefusalError
from ..measures import Quantity, find, measure, measure_study
from ..measures.kinds import EnsembleMeasure
from ..measures.registry import refused
from ..models.model import Model, require_model
from ..models.parameters import ParameterError
from ..studies.study import Study, together
from .points import Point, checked_axes, coarse_to_fine, link_of
from .result import Found, Scan


def scan(
    model: Model,
    parameter: str | Sequence[str],
    values: Iterable[Any],
    measure: Quantity,
    *,
    trials: int | None = None,
    workers: int | None = 1,
    **options: Any,
) -> Scan:
    """A measure against a parameter, with all else held as that parameter's slider holds it.

    Parameters
    ----------
    model : any model.
    parameter : its name, such as "N" or "sigma"; or two names, for a family of curves or a map.
        N holds K/N and the gain; α, γ and the seed hold the gain; the rest hold β.
    values : those to try; or a list for each of the two. One number for `phi`, `K`, `R` or `out`
        is the first mode's.
    measure : a name that `sg.measure` knows; or your own `function(model)`, which returns a
        number, a pair of a value and its error, or a Reading. To get several trials, it takes a
        parameter `trial` too.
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
    return grid_study(require_model(model), axes, measure, trials, options).run(workers)


def _paired(keys: Any, values: Any) -> dict[str, Any]:
    keys, values = (list(one) if isinstance(one, Iterable) else [] for one in (keys, values))
    if not (len(keys) == len(values) == 2 and keys[0] != keys[1]):
        raise ParameterError("parameter", "must be a name; or two, with a list of values for each")
    return dict(zip(keys, values, strict=True))


def grid_study(
    model: Model,
    axes: Mapping[str, Any],
    quantity: Quantity,
    trials: int | None,
    options: Mapping[str, Any],
    brief: bool = False,
) -> Study[Scan]:
    """Every combination of the axes' values, coarse at first and then finer."""
    axes = checked_axes(model, axes)
    order = coarse_to_fine([len(values) for values in axes.values()])
    places = [{key: axes[key][i] for key, i in zip(axes, at, strict=True)} for at in order]
    study = scan_study([Point(model, place) for place in places], quantity, trials, options, brief)

    def reduce(results: list[Any]) -> Scan:
        found = zip(order, study.reduce(results), strict=False)
        return Scan(find(quantity), axes, dict(sorted(found, key=itemgetter(0))))

    return Study(study.tasks, reduce)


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
        return Found(point.place, "", replace(refused(find(quantity), error), measure=None))
    reading = measure(model, quantity, **options)
    return Found(point.place, link_of(model), replace(reading, details=None, measure=None))


def _in_parts(
    point: Point, quantity: Quantity, trials: int | None, options: Mapping[str, Any], brief: bool
) -> Study[Found]:
    try:
        model = point.model()
    except RefusalError:
        return Study([partial(read_once, point, quantity, options)], itemgetter(0))
    study, link = measure_study(model, quantity, trials, options, brief), link_of(model)
    return Study(study.tasks, lambda results: Found(point.place, link, study.reduce(results)))
