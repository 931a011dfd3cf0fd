"""The charts of a series, whether a model made it or a visitor brought it."""

import math
from collections.abc import Sequence

import numpy as np

from sgen_core.arrays import Floats
from sgen_core.charts import Axis, Band, Chart, Cloud, Colour, Curve, Mark, Points, Trace
from sgen_core.service.series import Dimension, Spectrum, slopes

LEAST_POWER = 1e-14


def lag_title(symbol: str, lag: int) -> str:
    return f"{symbol}(t − {lag})" if lag else f"{symbol}(t)"


def portrait_chart(
    points: Floats,
    lags: Sequence[int],
    span: tuple[float, float] | None,
    overlays: Sequence[Trace] = (),
    symbol: str = "S",
    name: str = "",
) -> Chart:
    """`points` has a row for each lag; three make a 3D view."""
    x, y, *z = (Axis(lag_title(symbol, lag), span) for lag in lags)
    if z:
        return Chart(x, y, [Cloud(points[0], points[1], name, z=points[2])], z=z[0])
    return Chart(x, y, [dots(points, name), *overlays], square=True)


def dots(points: Floats, name: str, colour: Colour = Colour.MEASURED) -> Trace:
    """A cloud; or, where the points fall on a few places that would be invisible, markers."""
    head = points[0, :256] + 1j * points[1, :256]
    if len(np.unique(head.round(5))) < min(64, len(head) // 3):
        places = np.unique((points[0] + 1j * points[1]).round(5))
        return Points(places.real, places.imag, name, colour)
    return Cloud(points[0], points[1], name, colour)


def strip_chart(
    values: Floats, span: tuple[float, float] | None, time_title: str, symbol: str = "S"
) -> Chart:
    times = np.arange(len(values))
    return Chart(
        Axis(time_title, (0, len(values) - 1)),
        Axis(symbol, span),
        [Curve(times, values, width=1.2)],
        size=0.32,
    )


def spectrum_chart(
    spectrum: Spectrum, title: str, scale: float, overlays: Sequence[Trace] = (), name: str = ""
) -> Chart:
    """Frequencies are multiplied by `scale`. The power axis moves in whole pairs of decades."""
    top = 100.0 ** math.ceil(math.log(max(spectrum.power.max(), LEAST_POWER) * 3, 100))
    typical = max(float(np.median(spectrum.power)), LEAST_POWER * top)
    bottom = 100.0 ** math.floor(math.log(typical / 10, 100))
    power = Curve(spectrum.frequency * scale, np.maximum(spectrum.power, bottom), name, width=1.2)
    return Chart(
        Axis(title, (-0.005 * scale, 0.505 * scale)),
        Axis("power", (bottom, top), log=True),
        [*overlays, power],
    )


def dimension_charts(found: Dimension, noise_scale: float = 0.0) -> list[Chart]:
    """ln C(r) and its local slopes, with the scaling region and the reading."""
    sums = found.sums
    if sums is None or not sums.pairs.any():
        return []
    ln_r = np.log(sums.radii)
    with np.errstate(divide="ignore"):
        ln_C = np.where(sums.pairs > 0, np.log(sums.fraction), np.nan)
    local = slopes(found)
    first = int(np.argmax(np.isfinite(local).any(axis=0)))
    x = Axis("ln r", (ln_r[max(first - 2, 0)], ln_r[-1]))
    guides: list[Trace] = []
    if found.region:
        guides.append(Band(math.log(found.region[0]), math.log(found.region[1]), "scaling region"))
    if 0 < noise_scale < math.inf:
        guides.append(Mark(math.log(noise_scale), "noise scale", Colour.MUTED))

    def curves(rows: Floats) -> list[Trace]:
        numbered = enumerate(zip(sums.dims, rows, strict=True))
        return [Curve(ln_r, row, f"m = {m}", Colour.nth(i)) for i, (m, row) in numbered]

    reading = [] if found.value is None else [Mark(found.value, "", Colour.MUTED, horizontal=True)]
    slope_axis = Axis("local slope", (0, min(max(sums.dims), 8) + 0.6))
    return [
        Chart(x, Axis("ln C(r)"), [*guides, *curves(ln_C)]),
        Chart(x, slope_axis, [*guides, *reading, *curves(local)]),
    ]
