"""The charts of a correlation dimension."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..charts import Axis, Band, Chart, Colour, Curve, Mark, Trace
from .scaling import local_slopes

if TYPE_CHECKING:
    from .pairs import CorrelationSum


def dimension_charts(
    sums: CorrelationSum | None,
    region: tuple[float, float] | None,
    value: float | None,
    noise_scale: float,
) -> list[Chart]:
    """ln C(r) and its local slopes, with the scaling region and the reading."""
    if sums is None or not sums.pairs.any():
        return []
    ln_r = np.log(sums.radii)
    with np.errstate(divide="ignore"):
        ln_C = np.where(sums.pairs > 0, np.log(sums.fraction), np.nan)
    local = local_slopes(sums)
    first = int(np.argmax(np.isfinite(local).any(axis=0)))
    x = Axis("ln r", (ln_r[max(first - 2, 0)], ln_r[-1]))
    guides: list[Trace] = []
    if region:
        guides.append(Band(math.log(region[0]), math.log(region[1]), "scaling region"))
    if 0 < noise_scale < math.inf:
        guides.append(Mark(math.log(noise_scale), "noise scale", Colour.MUTED))

    def curves(rows: Floats) -> list[Trace]:
        """Each m has its own colour, whichever others are drawn."""
        numbered = zip(sums.dims, rows, strict=True)
        return [Curve(ln_r, row, f"m = {m}", Colour.nth(m - 2)) for m, row in numbered]

    reading = [] if value is None else [Mark(value, "", Colour.MUTED, horizontal=True)]
    slope_axis = Axis("local slope", (0, min(max(sums.dims), 8) + 0.6))
    return [
        Chart(x, Axis("ln C(r)"), [*guides, *curves(ln_C)]),
        Chart(x, slope_axis, [*guides, *reading, *curves(local)]),
    ]
