"""The strip above the panels: the equation at its present values, and the weights."""

import numpy as np

from sgen_core.charts import Axis, Chart, Colour, Curve
from sgen_core.models.generator import ModeGenerator
from sgen_core.models.model import Model
from sgen_core.models.network import ModeNetwork
from sgen_core.notation import format_number
from sgen_core.service import series

from ..explore.panel import Panel
from ..explore.scene import Scene
from ..view import View

SHOWN_WEIGHTS, SHOWN_UNITS, SHOWN_TERMS = 100, 3, 3


def draw(scene: Scene) -> View:
    model = scene.model
    J, amplitude = series.weights(model, scene.look.unit)
    j = np.arange(1, min(model.N, SHOWN_WEIGHTS) + 1)
    rows = [
        Curve(j, row[: len(j)], colour=Colour.nth(h), width=1.1)
        for h, row in enumerate(J[:SHOWN_UNITS])
    ]
    K = np.sort(np.argsort(amplitude)[-SHOWN_WEIGHTS:])
    K = K[amplitude[K] > 1e-9]
    stems = Curve(np.repeat(K, 3), np.outer(amplitude[K], [0, 1, np.nan]).ravel(), width=2)
    title = f"distance D from unit {scene.look.unit + 1}" if model.is_ring else "delay j"
    title += "" if len(j) == model.N else f" (the first {len(j)})"
    charts = [
        Chart(Axis(title, (1, len(j))), Axis("J"), rows, size=1.3),
        Chart(Axis("wave number K", (-0.01 * model.N, 0.51 * model.N)), Axis("R"), [stems]),
    ]
    return View(charts, note="\n".join(equations(model)), arrangement="row")


def equations(model: Model) -> list[str]:
    beta, onset = format_number(model.beta), format_number(model.beta_c)
    noise = f" + {format_number(model.sigma)} ξ" if model.sigma else ""
    hidden = getattr(model, "has_hidden_layer", False)
    if model.is_ring:
        rule = f"S_i ← tanh({beta} Σ_j J_ij S_j){noise}"
    elif hidden:
        rule = f"S(t) = Σ_h w_h tanh({beta} Σ_j J_hj S(t − j)){noise}"
    else:
        rule = f"S(t) = tanh({beta} Σ_j J_j S(t − j)){noise}"
    facts = f"β_c = {onset}, β/β_c = {format_number(model.gain)}"
    if isinstance(model, ModeNetwork):
        return [rule, _rows(model), facts]
    if not isinstance(model, ModeGenerator):
        return [rule, f"{model.title}, seed {model.seed}", facts]
    terms = [_term(model, m) for m in range(min(len(model.K), SHOWN_TERMS))]
    terms += ["…"] * (len(model.K) > SHOWN_TERMS)
    if model.is_ring:
        return [rule, f"J_ij = {' + '.join(terms)}, at distance D", facts]
    if not hidden:
        return [rule, f"J_j = {' + '.join(terms)}", facts]
    readout = ", ".join(map(format_number, model.readout[:8]))
    return [rule, f"J_hj = {'; '.join(terms)}", f"w = {readout}; {facts}"]


def _term(model: ModeGenerator, m: int) -> str:
    R, phi = model.R[m], model.phi[m]
    shift = (
        f" {'+' if phi * model.phase_sign > 0 else '−'} {format_number(abs(phi))}π" if phi else ""
    )
    size = "" if R == 1 else f"{format_number(R)} "
    return f"{size}cos(2π·{model.K[m]}{'D' if model.is_ring else 'j'}/{model.N}{shift})"


def _rows(model: ModeNetwork) -> str:
    if model.gamma > 1:
        row = f"Σ_m R_im cos(2π K_m D/{model.N} + π φ_im), {model.gamma} modes a row"
    else:
        K = f"·{model.K[0]}" if model.alpha == 1 and model.K else " K_i "
        row = f"R_i cos(2π{K}D/{model.N} + π φ_i), at distance D"
    return f"J_ij = {row}" + (f"; {model.alpha} prototypes" if model.alpha > 1 else "")


PANEL = Panel(
    "weights",
    "Equation and weights",
    "Each new value is made from the last N, through these weights.",
    draw,
    order=0,
    live=True,
    default=True,
)
