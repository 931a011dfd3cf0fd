"""Scans for the page, a slice of their work at a time, and no larger than it can afford."""

import math
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from cachetools import LRUCache
from cachetools import cached as remembered

from ..charts import View
from ..errors import RefusalError
from ..measures import find
from ..measures.kinds import RunMeasure
from ..models.model import Model
from ..scans import Design, Scan, onset, regimes
from ..scans.laws import Law
from ..scans.points import FIRST, Point
from ..studies.observation import QUICK
from ..studies.study import Study
from .budget import (
    LARGEST_REQUEST,
    PAGE_PARAMETERS,
    OverBudgetError,
    Progress,
    advance,
    for_the_page,
    require_affordable,
)
from .cache import cached, key_of

MOST_POINTS, MOST_ENSEMBLES, MOST_TASKS = 1024, 64, 4096
AT_SCALE = "Export its study file, and run that with “sgen sweep”."

_onset_curve = cached(onset.predicted_curve)
map_design = cached(regimes.design)


def scanned(design: Design) -> Progress[Scan]:
    return advance(_study(_apart_from_its_axes(design)))


def charted(
    design: Design,
    law: Law | None,
    over: tuple[float, float],
    present: Mapping[str, float],
    bare: bool = False,
) -> View:
    """Its table has only what was measured, if `bare`."""
    progress = scanned(design)
    view = progress.result.charted(law, over, present)
    table = {"bare.csv" if bare else "csv": progress.result.to_csv(bare)}
    return replace(view, progress=progress.fraction, files=table)


def way_to_onset(model: Model) -> View:
    require_affordable(model, 20 if model.is_ring else 10 * model.N)
    progress = scanned(onset.design(model))
    curve = _onset_curve(onset.weights_of(model), max(onset.GAINS[-1], model.gain))
    return replace(onset.onset_view(model, progress.result, curve), progress=progress.fraction)


def regime_map(design: Design, colour: str) -> View:
    progress = scanned(design)
    view = regimes.regime_view(design.model, progress.result, colour)
    return replace(view, progress=progress.fraction)


def _apart_from_its_axes(design: Design) -> Design:
    """The same scan whatever the scanned slider shows, so that moving it computes nothing again."""
    if not set(design.axes) & set(FIRST):
        with suppress(RefusalError):
            corner = {key: min(values) for key, values in design.axes.items()}
            return replace(design, model=Point(design.model, corner, design.mode).model())
    return design


@remembered(LRUCache(16), lambda design: key_of(partial(Design.study, design)), threading.Lock())
def _study(design: Design) -> Study[Scan]:
    """Kept from one request to the next, since planning an ensemble takes time too."""
    measure, size = design.plotted.measure, math.prod(map(len, design.axes.values()))
    is_single = isinstance(measure, RunMeasure) and design.trials in (None, 1)
    if size > (most := MOST_POINTS if is_single else MOST_ENSEMBLES):
        raise OverBudgetError(f"The page takes this at up to {most:,} points. {AT_SCALE}")
    study = design.study(True, partial(_require_small, measure.name, design.options))
    if len(study.tasks) > MOST_TASKS:
        raise OverBudgetError(f"These are too many trials for the page. {AT_SCALE}")
    return study


def _require_small(name: str, options: Mapping[str, Any], model: Model) -> None:
    for key in set(FIRST) & set(model.link_keys()):
        if getattr(model, key) > PAGE_PARAMETERS[key].high:
            raise OverBudgetError(f"On the page, {key} is at most {PAGE_PARAMETERS[key].high:,}")
    measure = find(name)
    job = measure.job(for_the_page(model), **measure.checked(options))
    if max(job.cost * job.fewest / 2, QUICK.fewest * model.wiring.cost) > LARGEST_REQUEST:
        raise OverBudgetError(f"It would take too long for the page. {AT_SCALE}")
