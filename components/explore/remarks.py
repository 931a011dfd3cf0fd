"""Sentences for the states in which a panel does not show what it usually does."""

import math

from sgen_core.arrays import Integers
from sgen_core.charts import Offer
from sgen_core.models.model import Model
from sgen_core.models.network import is_network
from sgen_core.notation import format_number
from sgen_core.service.looks import Condition

from .scene import Scene

NEAR_ONSET = 0.005
SATURATED = 0.9999
BROAD = "The spectrum is broad, so the predictions, which are for an ordered orbit, do not apply."


def state_of(scene: Scene, condition: Condition) -> str:
    """Why the picture is not a plain loop or torus, or "" where it is one."""
    model, exact = scene.model, condition.exact
    rest = "Only noise keeps it moving." if model.sigma else "The series decays to zero."
    gain = model.beta / exact.beta_c
    if not exact.modes:
        remark = f"Below onset (β < 1) there is no orbit. {rest}" if _is_below(model) else ""
    elif math.isinf(model.beta_c) and not exact.active:
        remark = "These weights feed nothing back in phase, so β_c is infinite."
        remark += f" {rest}" if condition.peak < 0.5 else ""
    elif abs(gain - 1) < NEAR_ONSET or abs(model.gain - 1) < 1e-9:
        remark = "At onset the orbit is tiny and forms very slowly, and any noise swamps it."
    elif not exact.active and is_network(model) and not model.sigma and condition.peak > 0.1:
        remark = "Every mode is below its own onset, but together they keep the network moving."
    elif not exact.active:
        remark = f"Below onset (β = {format_number(gain, 3)} β_c) there is no orbit. {rest}"
    elif not condition.oscillation.prediction.active and model.prototype(0) is not None:
        remark = "This unit's prototype is below its own onset, so it only echoes the others."
    elif condition.broad:
        remark = BROAD
    elif all(mode.is_steady for mode in exact.survivors):
        motion = (
            "rests at one value"
            if exact.survivors[0].frequency == 0
            else "flips between two values"
        )
        remark = f"The mode has wave number 0 or N/2: the series {motion}, with no loop."
    elif condition.peak > SATURATED and len(exact.survivors) == 1 and gain > 3:
        remark = "Saturated: tanh spends its time at ±1, so the loop becomes a square."
    else:
        remark = ""
    if not condition.settled:
        remark += " Not settled: this needs a longer run than the page allows."
    return remark.strip()


def way_to_an_orbit(scene: Scene, condition: Condition) -> Offer | None:
    below = not condition.exact.active if condition.exact.modes else _is_below(scene.model)
    if not below or math.isinf(scene.model.beta_c):
        return None
    return scene.with_model(scene.model.replace(gain=1.5)).offer("Raise β above onset")


def _is_below(model: Model) -> bool:
    return model.is_ring and model.gain < 0.95


def window_of(scene: Scene, units: Integers) -> str:
    """Which units a picture shows, counted from 1, where it does not show all."""
    if len(units) > scene.model.N:
        return ""
    return (
        f"Units {units[0]:,} to {units[-1]:,} of {scene.model.N + 1:,}. "
        "The stretch follows the unit shown."
    )


def span(scene: Scene, condition: Condition) -> tuple[float, float]:
    """The range of the series' axes. It moves in coarse steps, so a drag shows the orbit change."""
    return span_of(scene, condition.peak)


def span_of(scene: Scene, peak: float) -> tuple[float, float]:
    reach = max(peak, 1) + 2.5 * scene.model.sigma
    edge = 1.15 if reach < 1.15 else math.ceil(2.1 * reach) / 2
    return -edge, edge
