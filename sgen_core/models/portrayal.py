"""A model as it is shown: its equation at the present values, and its weights."""

import math
from typing import Any

import numpy as np

from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, View
from ..notation import format_number
from .generator import ModeGenerator
from .model import Model
from .network import ModeNetwork
from .transfer import Transfer
from .wiring import DenseLayer

SHOWN_WEIGHTS, SHOWN_UNITS, SHOWN_TERMS = 100, 3, 3
SKETCHED = np.linspace(-1.5 * np.pi, 1.5 * np.pi, 36)


def portrayal(model: Model, unit: int = 0) -> View:
    J = weights_by_distance(model, unit)
    amplitude = abs(np.fft.rfft(J)).sum(axis=0) * 2 / model.N
    amplitude[[0, -1] if model.N % 2 == 0 else 0] /= 2
    j = np.arange(1, min(model.N, SHOWN_WEIGHTS) + 1)
    rows = [
        Curve(j, row[: len(j)], colour=Colour.nth(h), width=1.1)
        for h, row in enumerate(J[:SHOWN_UNITS])
    ]
    K = np.sort(np.argsort(amplitude)[-SHOWN_WEIGHTS:])
    K = K[amplitude[K] > 1e-9]
    stems = Curve(np.repeat(K, 3), np.outer(amplitude[K], [0, 1, np.nan]).ravel(), width=2)
    title = f"distance D from unit {unit + 1}" if model.is_ring else "delay j"
    title += "" if len(j) == model.N else f" (the first {len(j)})"
    charts = [
        Chart(Axis(title, (1, len(j))), Axis("J"), rows, size=1.3),
        Chart(Axis("wave number K", (-0.01 * model.N, 0.51 * model.N)), Axis("R"), [stems]),
    ]
    own = "\n".join(equations(model))
    joint = "; " if own.count("\n") > 1 else "\n"  # the strip has room for three lines
    return View(charts, note=own + joint + _onset(model), plain_note=own, arrangement="row")


def _onset(model: Model) -> str:
    if model.f.jumps:
        return f"{model.transfer} has no onset"
    if math.isinf(model.onset):
        return "no onset"
    return f"β_c = {format_number(model.onset)}, β/β_c = {format_number(model.true_gain)}"


def weights_by_distance(model: Model, unit: int) -> Floats:
    """J at distances 1 to N: a row for each hidden unit, or the one row of a ring's unit."""
    return model.wiring.rows(np.array([unit])) if model.is_ring else model.wiring.dense()


def transfer_sketch(f: Transfer) -> dict[str, Any]:
    """Outputs at evenly spaced fields. Only where they rise throughout does one tell its field."""
    rises = bool((np.diff(f.value(SKETCHED)) > 0).all())
    outputs = f.value(SKETCHED * (0.5 if rises else 1))
    return {"name": f.name, "rises": rises, "outputs": outputs.clip(-1, 1).round(3).tolist()}


def equations(model: Model) -> list[str]:
    noise = f" + {format_number(model.sigma)} ξ" if model.sigma else ""
    hidden = getattr(model, "has_hidden_layer", False)
    if model.is_ring:
        rule = f"S_i ← {_neuron(model, 'J_ij S_j')}{noise}"
    elif isinstance(model.wiring, DenseLayer):
        rule = f"S(t) = w_0 + Σ_h w_h {_neuron(model, 'J_hj S(t − j) + b_h')}{noise}"
        return [rule, f"{len(model.wiring.J)} hidden neurons, with weights given as numbers"]
    elif hidden:
        rule = f"S(t) = Σ_h w_h {_neuron(model, 'J_hj S(t − j)')}{noise}"
    else:
        rule = f"S(t) = {_neuron(model, 'J_j S(t − j)')}{noise}"
    if isinstance(model, ModeNetwork):
        return [rule, _rows(model)]
    if not isinstance(model, ModeGenerator):
        return [rule, _origin(model)]
    terms = [_term(model, m) for m in range(min(len(model.K), SHOWN_TERMS))]
    terms += ["…"] * (len(model.K) > SHOWN_TERMS)
    if model.is_ring:
        return [rule, f"J_ij = {' + '.join(terms)}, at distance D"]
    if not hidden:
        return [rule, f"J_j = {' + '.join(terms)}"]
    readout = ", ".join(map(format_number, model.readout[:8]))
    size = model.line.modes_per_unit
    units = (" + ".join(terms[first : first + size]) for first in range(0, len(terms), size))
    return [rule, f"J_hj = {'; '.join(units)}", f"w = {readout}"]


def _neuron(model: Model, summed: str) -> str:
    field = f"{format_number(model.beta)} Σ_j {summed}"
    if model.bias:
        field += f" {'+' if model.bias > 0 else '−'} {format_number(abs(model.bias))}"
    if model.drive:
        field += f" + {format_number(model.drive)} cos(2π·{model.drive_k:.10g}t/{model.N})"
    return f"{model.transfer}({field})"


def _origin(model: Model) -> str:
    return (
        "Weights given as numbers" if hasattr(model, "J") else f"{model.title}, seed {model.seed}"
    )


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
