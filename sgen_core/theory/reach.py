"""Where a transfer function, a bias or a drive takes a model beyond the theory of its waves."""

from collections.abc import Sequence

from ..models.model import Model
from ..models.rest import is_symmetric, loop_gain, rest_of
from .mode import Mode

DRIVEN = "Under a drive, theory covers only a single neuron that is locked to it."
UNKNOWN_REST = (
    "These weights feed a constant back, so that there is more than one state of rest to start "
    "the theory from."
)
FALLING = "The bias puts the neuron where f falls, and the theory is for a rising f."
SEVERAL = "At this gain f lets waves of several amplitudes live, and the start decides among them."
OVERSHOOT = "Each sweep overshoots the wave's amplitude, so the wave cannot stay steady."
TWO_VALUES = "The output has only two values, so the motion ends in a cycle and traces no loop."
NO_SLOPE = "This f has no slope, so the theory of small disturbances does not apply."
BISTABLE = "Both rest and a wave are stable here, and the start decides between them."


def beyond_rest(model: Model) -> str:
    """Why no wave can be worked out from the state of rest, or ""."""
    rest = rest_of(model)
    return UNKNOWN_REST if not rest.is_known else FALLING if rest.slope < 0 else ""


def beyond_wave(model: Model, winners: Sequence[Mode]) -> str:
    """Why the amplitudes that were worked out are not to be expected, or ""."""
    for mode in winners:
        if mode.saturation.has_other_amplitudes(mode.gain, mode.amplitude):
            return SEVERAL
        returned = mode.gain * mode.saturation.first_harmonic_slope(mode.amplitude)
        if model.rule == "parallel" and returned < -1:
            return OVERSHOOT
    return ""


def is_bistable(model: Model, winners: Sequence[Mode]) -> bool:
    """Whether rest is stable beside these waves. It can be where f steepens away from rest."""
    steepens = any(mode.saturation.steepest > mode.saturation.slope(0.0) for mode in winners)
    is_on_a_jump = model.f.jumps and is_symmetric(model)
    return steepens and loop_gain(model) < 1 and not is_on_a_jump


def caveat(model: Model, winners: Sequence[Mode]) -> str:
    """Why waves that are worked out need not give the attractor a loop each, or ""."""
    return BISTABLE if is_bistable(model, winners) else TWO_VALUES if model.f.jumps else ""
