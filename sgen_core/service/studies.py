"""Explore's slow panels and the papers' figures, a slice of their work at a time."""

from dataclasses import replace
from functools import lru_cache, partial
from operator import itemgetter

from ..charts import View
from ..dynamics.tangent import lap_samples
from ..measures import find, measure_study
from ..measures.lyapunov import LAPS, usual_laps
from ..models.model import Model
from ..papers import Outcome, Plan
from ..papers import find as find_figure
from ..simd import WIDTH
from ..studies.study import Study
from .budget import LARGEST_REQUEST, OverBudgetError, Progress, advance, require_affordable
from .looks import Look, measured_anew

EARLY_LAPS = (1024, 4096)  # of an exponent, to show while the longest run is to come


def coherence(model: Model) -> View:
    if WIDTH * find("diffusion").job(model).cost > LARGEST_REQUEST / 2:
        raise OverBudgetError("This network is too large for a live ensemble. Make it smaller.")
    progress = advance(measure_study(model, "diffusion", None, {}, brief=True))
    return replace(progress.result.view(), progress=progress.fraction)


def exponent_steps(model: Model, count: int) -> list[int]:
    """Ever longer runs. The last is the measure's own length."""
    require_affordable(model, LAPS[0] * (1 + count) * lap_samples(model))
    most = usual_laps(model, count)
    return [laps * lap_samples(model) for laps in (*(n for n in EARLY_LAPS if n < most), most)]


def exponents(look: Look, count: int) -> View:
    look, count = Look(look.model), min(count, look.model.N)
    options = [{"count": count, "steps": steps} for steps in exponent_steps(look.model, count)]
    tasks = [partial(measured_anew, look, "lyapunov", one, {}) for one in options]
    progress = advance(Study(tasks, itemgetter(-1)))
    return replace(progress.result, progress=progress.fraction)


@lru_cache(maxsize=32)
def _plan(id: str, seed: int) -> Plan:
    return find_figure(id).plan(seed)


def figure_outcome(id: str, seed: int) -> Progress[Outcome]:
    return advance(_plan(id, seed))
