"""Finding a measure by its name, and taking it."""

import importlib
import math
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from ..errors import RefusalError
from ..models.model import Model, require_model
from ..models.parameters import ParameterError, whole_number
from ..notation import as_sentence
from ..spelling import advice
from ..studies.study import Study, batches
from .kinds import Job, Measure, RunMeasure, Samples
from .own import OwnMeasure
from .reading import Reading

Quantity = str | Measure | Callable[..., Any]  # a measure, its name, or a function of a model

MOST_TRIALS, LARGEST_TASK = 10**6, 1024
BRIEF_TASK, LONG_TASK = 1e8, 5e8  # nominal nanoseconds


@cache
def measures() -> dict[str, Measure]:
    package = importlib.import_module(__package__)
    names = [f"{__package__}.{module.name}" for module in pkgutil.iter_modules(package.__path__)]
    found = (getattr(importlib.import_module(name), "MEASURE", None) for name in names)
    return {one.name: one for one in found if one}


def find(quantity: Quantity, key: str = "measure") -> Measure:
    if isinstance(quantity, Measure):
        return quantity
    if callable(quantity):
        return OwnMeasure.of(quantity)
    if not isinstance(quantity, str) or quantity not in measures():
        hint = advice(quantity, measures())
        raise ParameterError(key, f"must name a measure, not {str(quantity)[:40]!r} ({hint})")
    return measures()[quantity]


def measure(
    model: Model,
    name: Quantity,
    *,
    trials: int | None = None,
    workers: int | None = 1,
    **options: Any,
) -> Reading:
    """One number measured on a model, beside what theory predicts. It is the number on the page.

    Parameters
    ----------
    model : any model.
    name : "amplitude" (of the field), "peak" (of the output), "frequency" (cycles a sample),
        "width" (of the output before noise), "dimension", "lyapunov", "diffusion", "escape" (the
        mean time) or "passage"; of a ring also "wave_number", "persistence" or "amplitude_ratio".
        "basins" is the share of random starts that end on each mode, and "orbit" holds the values
        visited, for a scan to draw the orbit diagram. There are also "variance", "cycle" (its
        length), "locking" (to the drive) and "kaplan_yorke" (from the whole Lyapunov spectrum).
    trials : independent runs to average. By default one, or enough for a diffusion or an escape.
    workers : threads to share the trials among; None means one for each core.
    options : of a run, `steps` to record, the `unit` to watch (from 0), and `effort="quick"` for
        a short look. "dimension" also takes `signal` ("stored" or "before-noise"), "lyapunov"
        and "kaplan_yorke" `count`, and "passage" `trial`. "escape" takes `method` and `max_steps`.

    Returns
    -------
    A Reading, with `value`, `error`, `predicted` and `reason`. Where there are no grounds for the
    value or the prediction it is None, and the reason says why.

    Examples
    --------
    >>> model = sg.Perceptron(N=50, K=17, phi=0.123, gain=1.5, sigma=0.03)
    >>> width = sg.measure(model, "width")
    >>> print(f"{width.value:.3f} {width.predicted:.3f}", width.agrees)
    0.003 0.003 True
    """
    found, model = find(name, "name"), require_model(model)
    options = found.checked(options)
    if isinstance(found, RunMeasure) and trials in (None, 1):
        try:
            return found.take(model, 0, **options)
        except RefusalError as error:
            return refused(found, error)
    return measure_study(model, name, trials, options).run(workers)


def measure_study(
    model: Model,
    quantity: Quantity,
    trials: int | None,
    options: Mapping[str, Any],
    brief: bool = False,
) -> Study[Reading]:
    """A model that cannot be measured gives a study of no tasks, whose reading says why."""
    found = find(quantity)
    options = found.checked(options)
    trials = None if trials is None else whole_number("trials", trials, 1, MOST_TRIALS)
    try:
        job = found.job(model, **options)
    except RefusalError as error:
        reading = refused(found, error)
        return Study([], lambda _: reading)
    parts = batches(trials or job.trials, task_size(job, brief))
    tasks = [partial(sample, quantity, model, options, part) for part in parts]
    return Study(tasks, lambda results: job.reduce(Samples.joined(results)))


def sample(quantity: Quantity, model: Model, options: Mapping[str, Any], trials: range) -> Samples:
    """One task, in whichever thread or process."""
    return find(quantity).job(model, **options).sample(trials)


def task_size(job: Job, brief: bool) -> int:
    """Trials to a task, in whole sets of lanes. A page wants brief tasks; anything else wants
    several sets to a task, since lanes idle while the last trials end."""
    budget, fewest_sets = (BRIEF_TASK, 1) if brief else (LONG_TASK, 4 if job.fewest > 1 else 1)
    sets = math.floor(min(budget / job.cost, LARGEST_TASK) / job.fewest)
    return job.fewest * max(sets, fewest_sets)


def refused(found: Measure, error: RefusalError) -> Reading:
    return Reading(reason=as_sentence(str(error)), measure=found)
