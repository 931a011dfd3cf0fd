"""Escapes need two rival modes just above onset, so this panel runs a perceptron of its own."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sgen_core.charts import Axis, Bars, Chart, Colour, Curve, Mark, Offer, Row, Trace, View
from sgen_core.models.parameters import Parameter
from sgen_core.notation import format_number
from sgen_core.service import rivalry as escape

from ..explore.controls import Option, Slider, Switch, geometric_stops, switch_parameter
from ..explore.panel import Panel
from ..explore.rare_escapes import rare_view, theory_view
from ..explore.scene import Scene

TAU = Parameter(
    "tau",
    "Distance from onset τ",
    "β/β_c − 1 for the two rival modes. It starts at 3.5 σ/√N.",
    None,
    float,
    1e-6,
    10,
)
TIE = switch_parameter("tie", "Tie τ to β", "Take τ from the main β/β_c − 1.")
OPENING_DEPTH, OPENING_SIGMA, COMFORTABLE_N = 3.5, 0.1, 500
BINS = 30


@dataclass(frozen=True)
class Tau(Option):
    """Tied to β, τ is the model's β/β_c − 1, and moving it moves β."""

    def get(self, scene: Scene) -> Any:
        return float(f"{scene.model.gain - 1:.6g}") if scene[TIE] == "on" else scene[TAU]

    def set(self, scene: Scene, value: Any) -> Scene:
        if scene[TIE] == "on":
            scene = scene.with_model(scene.model.replace(gain=1 + value))
        return scene.with_option(TAU, value)


def tau_of(scene: Scene) -> float:
    return Tau(TAU).get(scene)


def with_opening_tau(scene: Scene) -> Scene:
    tau = OPENING_DEPTH * (scene.model.sigma or OPENING_SIGMA) / math.sqrt(scene.model.N)
    return scene.with_option(TAU, min(max(float(f"{tau:.3g}"), TAU.low), TAU.high))


def complete(scene: Scene) -> Scene:
    return with_opening_tau(scene) if scene[TAU] is None else scene


def obstacle(scene: Scene) -> View | None:
    """Why no escape can be run here, with a setting that works."""
    if not scene.model.sigma:
        reason = "With σ = 0 nothing pushes the orbit off its mode, so it never escapes."
    elif scene.model.N < escape.SMALLEST_RIVALRY:
        reason = f"Two independent modes need N of at least {escape.SMALLEST_RIVALRY}."
    elif tau_of(scene) <= 0:
        reason = "τ is tied to β, which is not above onset, so there is no orbit to escape from."
    else:
        return None
    return View(note=reason, offer=working_setting(scene))


def working_setting(scene: Scene) -> Offer:
    """The nearest setting in which escapes are quick: τ first, then σ and N if they must change."""
    model = scene.model
    if model.N < escape.SMALLEST_RIVALRY:
        model = model.resized(50)
    model = model if model.sigma else model.replace(sigma=OPENING_SIGMA)
    offered = with_opening_tau(scene.with_model(model).with_option(TIE, "off"))
    if not escape.plan(model, offered[TAU]).is_quick:
        model = model.replace(sigma=max(model.sigma, 0.02)).resized(min(model.N, COMFORTABLE_N))
        offered = with_opening_tau(offered.with_model(model))
    changes = [("N", model.N, scene.model.N), ("σ", model.sigma, scene.model.sigma)]
    named = [f"{symbol} = {format_number(new)}" for symbol, new, old in changes if new != old]
    return offered.offer("Use " + ", ".join([*named, f"τ = {format_number(offered[TAU])}"]))


def draw(scene: Scene) -> View:
    if blocked := obstacle(scene):
        return blocked
    plan = escape.plan(scene.model, tau_of(scene))
    rivals = plan.rivals
    running = (
        f"a perceptron with modes K = {rivals.K[0]} and {rivals.K[1]}, at N = {rivals.N:,}, "
        f"σ = {format_number(rivals.sigma)} and τ√N/σ = {format_number(plan.depth, 3)}"
    )
    if plan.within_reach:
        return direct_view(scene, plan, running)
    if plan.is_estimable:
        return rare_view(plan, running)
    return replace(theory_view(plan, running), offer=working_setting(scene))


def direct_view(scene: Scene, plan: escape.Rivalry, running: str) -> View:
    limit = format_number(escape.MAX_STEPS)
    progress = escape.escapes(plan)
    waits = progress.result
    censored = int(waits.censored.sum())
    paper = (
        f"{format_number(plan.paper_median, 2)} (eq 42)"
        if plan.paper_applies
        else "outside eq 42's range"
    )
    readings = [
        Row("Median (steps)", str(waits.median or f"over {limit}"), paper),
        Row("Tail's decay time", str(waits.tail.time) if waits.tail else "too few escapes"),
        Row("Escaped", f"{len(waits.times) - censored} of {len(waits.times)} trials"),
    ]
    note = f"Running {running}."
    if censored:
        note += (
            f" {censored} trials were cut off at {limit} steps, and count as at least that long."
        )
    offer = None if waits.median else working_setting(scene)
    return View([histogram(waits)], readings, note, offer, progress.fraction)


def histogram(waits: escape.WaitingTimes) -> Chart:
    edges = np.linspace(0, max(waits.times.max(), BINS), BINS + 1)
    step, ended = edges[1], waits.times[~waits.censored]
    traces: list[Trace] = [Bars(edges, np.histogram(ended, edges)[0], "escaped")]
    if waits.censored.any():
        beyond = [edges[-1], edges[-1] + step]
        traces.append(Bars(beyond, [waits.censored.sum()], "censored", Colour.MUTED))
    if tail := waits.tail:
        t = np.linspace(max(tail.begin, step / 2), edges[-1], 60)
        expected = len(waits.times) * (tail.survival(t - step / 2) - tail.survival(t + step / 2))
        traces.append(Curve(t, expected, "exponential tail", Colour.SECOND, width=2))
    if waits.median:
        traces.append(Mark(waits.median.value, "median", Colour.THIRD))
    return Chart(Axis("first-passage time (steps)"), Axis("trials"), traces)


PANEL = Panel(
    "escape",
    "Escape histogram",
    "Noise tips the orbit from one mode to its rival; a little more τ makes it wait far longer.",
    draw,
    order=5,
    default=True,
    controls=(Slider(Tau(TAU), geometric_stops(1e-4, 0.5, 1.06)), Switch(Option(TIE))),
    complete=complete,
    wide=True,
)
