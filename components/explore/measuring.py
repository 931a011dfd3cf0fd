"""What the panels that show one measure have in common."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sgen_core.charts import Offer, View
from sgen_core.models.model import Model
from sgen_core.models.wiring import DenseLayer
from sgen_core.service import looks
from sgen_core.theory.orbit import predict

from .scene import Scene
from .scripts import measuring, scripted

ABOVE_ONSET = 1.5


def measured(
    scene: Scene, name: str, options: Mapping[str, Any] | None = None, **drawing: Any
) -> View:
    """The measure's view, with the script that takes it again."""
    look, options = scene.look, options or {}
    view = looks.measured(look, name, options, drawing)
    if scene.preview:
        return view
    unit = {"unit": look.unit} if look.unit else {}
    return scripted(view, scene.model, *measuring(name, **options, **unit))


def is_still(model: Model) -> bool:
    """Below onset. With a bias, a large wave can live there all the same."""
    if isinstance(model.wiring, DenseLayer):  # which moves, or not, with no onset to tell by
        return False
    return model.true_gain <= 1 and (model.is_classic or not predict(model).survivors)


def way_to_an_orbit(scene: Scene, label: str = "Raise β above onset") -> Offer | None:
    model = scene.model
    if not is_still(model) or model.is_driven or math.isinf(model.onset):
        return None
    beta = float(f"{ABOVE_ONSET * model.onset:.3g}")
    return scene.with_model(model.replace(beta=beta)).offer(label) if beta < 1e6 else None


def also_showing(scene: Scene, panel: str) -> Scene:
    shown = tuple(dict.fromkeys([*scene.options["panels"], panel]))
    options, chosen = (
        {**scene.options, "panels": shown},
        {**scene.chosen, "panels": ",".join(shown)},
    )
    return replace(scene, options=options, chosen=chosen)
