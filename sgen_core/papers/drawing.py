"""Traces that many figures draw."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.estimate import Estimate
from ..analysis.fits import LineFit, unzip
from ..charts import Colour, Curve, Points
from ..models.links import to_link
from ..models.model import Model


def measured(
    x: ArrayLike,
    y: Sequence[Estimate],
    models: Sequence[Model],
    name: str = "measured",
    colour: Colour = Colour.MEASURED,
    hollow: bool = False,
) -> Points:
    """Points with error bars, each of which opens its model."""
    values, errors = unzip(y)
    links = {model: to_link(model) for model in set(models)}
    opened = [links[model] for model in models]
    return Points(x, values, name, colour, error=errors, hollow=hollow, links=opened)


def power_law(fit: LineFit | None, x: ArrayLike, colour: Colour = Colour.MEASURED) -> list[Curve]:
    """The fitted line across the range of x, once there is one."""
    ends = np.array([np.min(x), np.max(x)], float)
    return [Curve(ends, fit.power_law(ends), "", colour, width=1)] if fit else []


def theory(x: ArrayLike, y: ArrayLike, name: str = "theory") -> Curve:
    return Curve(x, y, name, Colour.THEORY, dashed=True)


def reported(x: ArrayLike, y: ArrayLike, name: str = "the paper's fit") -> Curve:
    return Curve(x, y, name, Colour.MUTED, dashed=True)
