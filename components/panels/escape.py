"""Escapes need two rival modes just above onset, so this panel runs a perceptron of its own."""

from dataclasses import dataclass, replace
from typing import Any

from sgen_core.charts import Offer, View
from sgen_core.measures.reading import NO_VALUE
from sgen_core.models.parameters import Parameter
from sgen_core.notation import format_number
from sgen_core.service.rivalry import Rivalry, opening_tau
from sgen_core.studies.passages import SMALLEST_RIVALRY

from ..explore.controls import Option, Slider, Switch, geometric_stops, switch_parameter
from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import measuring, scripted

TAU = Parameter(
    "tau",
    "Distance from onset τ",
    "How far above onset the rival rhythms are: 0.05 is 5%. A little more makes a far longer wait.",
    None,
    float,
    1e-6,
    10,
)
TIE = switch_parameter("tie", "Tie τ to β", "Let the slider of β set τ, as the gain less 1.")
STAND_IN = "This panel's own perceptron has tanh, with no bias and no drive."
OPENING_SIGMA, COMFORTABLE_N = 0.1, 500


@dataclass(frozen=True)
class Tau(Option):
    """Tied to β, τ is the model's gain less 1, and moving it moves β."""

    def get(self, scene: Scene) -> Any:
        return float(f"{scene.model.gain - 1:.6g}") if scene[TIE] == "on" else scene[TAU]

    def set(self, scene: Scene, value: Any) -> Scene:
        if scene[TIE] == "on":
            scene = scene.with_model(scene.model.replace(gain=1 + value))
        return scene.with_option(TAU, value)


def tau_of(scene: Scene) -> float:
    return Tau(TAU).get(scene)


def with_opening_tau(scene: Scene) -> Scene:
    tau = opening_tau(scene.model.N, scene.model.sigma or OPENING_SIGMA)
    return scene.with_option(TAU, min(max(tau, TAU.low), TAU.high))


def complete(scene: Scene) -> Scene:
    return with_opening_tau(scene) if scene[TAU] is None else scene


def obstacle(scene: Scene) -> View | None:
    """Why no escape can be run here, with a setting that works."""
    if not scene.model.sigma:
        reason = "With σ = 0 nothing pushes the orbit off its mode, so it never escapes."
    elif scene.model.N < SMALLEST_RIVALRY:
        reason = f"Two independent modes need N of at least {SMALLEST_RIVALRY}."
    elif tau_of(scene) <= 0:
        reason = "τ is tied to β, which is not above onset, so there is no orbit to escape from."
    else:
        return None
    return View(note=reason, offer=working_setting(scene))


def working_setting(scene: Scene) -> Offer:
    """The nearest setting in which escapes are quick: τ first, then σ and N if they must change."""
    model = scene.model
    if model.N < SMALLEST_RIVALRY:
        model = model.resized(50)
    model = model if model.sigma else model.replace(sigma=OPENING_SIGMA)
    offered = with_opening_tau(scene.with_model(model).with_option(TIE, "off"))
    if not Rivalry.of(model, offered[TAU]).is_quick:
        model = model.replace(sigma=max(model.sigma, 0.02)).resized(min(model.N, COMFORTABLE_N))
        offered = with_opening_tau(offered.with_model(model))
    changes = [("N", model.N, scene.model.N), ("σ", model.sigma, scene.model.sigma)]
    named = [f"{symbol} = {format_number(new)}" for symbol, new, old in changes if new != old]
    return offered.offer("Use " + ", ".join([*named, f"τ = {format_number(offered[TAU])}"]))


def with_stand_in(scene: Scene, view: View) -> View:
    if scene.model.is_classic:
        return view
    return replace(view, note=f"{view.note} {STAND_IN}", plain_note=STAND_IN)


def draw(scene: Scene) -> View:
    if blocked := obstacle(scene):
        return blocked
    rivalry = Rivalry.of(scene.model, tau_of(scene))
    view = with_stand_in(scene, rivalry.view())
    if rivalry.options is None or view.readings[0][1] == NO_VALUE:
        view = replace(view, offer=working_setting(scene))
    return scripted(view, rivalry.rivals, *measuring("escape", **rivalry.options or {}))


PANEL = Panel(
    "escape",
    "Escape histogram",
    "How long noise takes to tip a neuron from one rhythm into its rival.",
    draw,
    order=5,
    default=True,
    controls=(Slider(Tau(TAU), geometric_stops(1e-4, 0.5, 1.06)), Switch(Option(TIE))),
    complete=complete,
    wide=True,
)
