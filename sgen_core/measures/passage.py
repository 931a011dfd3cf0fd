"""The steps that one escape takes from the first mode's well to the other's, once it sets out."""

from dataclasses import replace

from ..charts import View
from ..errors import RefusalError
from ..models.model import Model
from ..models.parameters import Parameter, ParameterError, table
from ..models.perceptron import Perceptron
from ..studies.crossing import LONGEST_WAIT, crossing
from ..studies.observation import Observation
from ..studies.passages import require_rivals
from .kinds import RunMeasure
from .reading import Reading

FIRST = Parameter("trial", "Trial", "Which run of the noise to follow, from 0.", 0, int, 0, 10**6)
PARTS = {"well_amplitude": "Amplitude in the first well", "wait": "Wait before the passage"}


def require_pair(model: Model) -> Perceptron:
    rivals = require_rivals(model)
    if len(rivals.K) != 2:
        raise ParameterError("K", "must list just two modes, for a passage between their wells")
    if not model.is_classic:
        raise RefusalError("The wells' landscape is worked out for tanh, with no bias or drive.")
    return rivals


def read(seen: Observation, trial: int = 0) -> Reading:
    found = crossing(require_pair(seen.model), trial + seen.trial, seen.steps or LONGEST_WAIT)
    more = {"well_amplitude": found.resting, "wait": found.left}
    if found.left is None or found.arrived is None:
        return Reading(reason=found.view().note, more=more, details=found)
    reason = "The time on the way has no formula here."
    return Reading(found.arrived - found.left, None, None, reason, more, found)


def show(reading: Reading) -> View:
    return replace(reading.details.view(), quantities=(*PARTS, "passage"))


MEASURE = RunMeasure(
    "passage",
    "Passage between the wells",
    read,
    show=show,
    options=table(FIRST),
    more=tuple(PARTS),
    parts=PARTS,
    require=require_pair,
    sweep_trials=32,
    extra_cost=1e8,
)
