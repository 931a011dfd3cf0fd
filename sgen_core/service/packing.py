"""The page's replies as small elements of an HTML file. `assets/stored.mjs` reads them back."""

import base64
import hashlib
import math
import zlib
from typing import Any

import numpy as np
import orjson

from ..charts import View
from ..charts.figure import Json
from ..html_file import tag
from .scenery import packed

LONG_ARRAY = 600  # characters; a shorter one stays in its reply
DOT_PLACES, TRACE_PLACES = 2048, 256  # at least: along an axis, and from zero to a trace's edge
CELL_STEP = 4  # of the 127 that fill a bar
LONG_CURVE, CURVE_BITS = 1000, 29  # points; and what such a curve keeps, which is eight digits


def stored_bytes(name: str, data: bytes) -> str:
    text = base64.b64encode(zlib.compress(data)).decode()
    return f"{tag('script', {'type': 'text/plain', 'id': f'stored-{name}'})}{text}</script>\n"


def stored(name: str, reply: Any) -> list[str]:
    """An element for the reply, and one for each long array in it.

    An array is named after its contents, so a file needs only one of any two equal elements.
    """
    elements = []

    def lifted(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(lifted, value))
        if not isinstance(value, dict):
            return value
        if len(value.get("bdata", "")) < LONG_ARRAY:
            return {key: lifted(item) for key, item in value.items()}
        planes = _byte_planes(_unpacked(value))
        digest = hashlib.blake2b(planes, digest_size=10).hexdigest()
        elements.append(stored_bytes(digest, planes))
        return value | {"bdata": {"stored": digest}}

    own = stored_bytes(name, orjson.dumps(lifted(reply)))
    return [*elements, own]


def stored_view(name: str, view: View) -> list[str]:
    reply = view.to_json()
    for figure in reply["figures"]:
        round_figure(figure)
    return stored(name, reply)


def round_figure(figure: Json) -> None:
    """Drop the digits that neither a screen nor a hover can show."""
    axes = figure["layout"].get("scene", figure["layout"])
    for trace in figure["data"]:
        if trace.get("meta") == "cloud" or trace["type"] == "scatter3d":
            names = [name for name in "xyz" if name in trace]
            places = np.array([_dots(trace[name], axes[f"{name}axis"]) for name in names])
            # The order of dots does not show, and sorted they take far less room.
            for name, values in zip(names, places[:, np.lexsort(places[::-1])], strict=True):
                trace[name] = packed(values, "f4")
        elif len(heights := _unpacked(trace["y"])) > LONG_CURVE:
            fractions, exponents = np.frexp(heights)
            trace["y"] = packed(np.ldexp(_on_grid(fractions, 2**-CURVE_BITS), exponents), "f8")


def round_piece(piece: Json, edge: float) -> None:
    """Of the running system, all but what is read out in numbers, to the size of a pixel."""
    rows, frames = piece["rows"], len(_unpacked(piece["rows"]["noise"]))
    for name in rows.keys() & {"recent", "twin", "extremes"}:
        exact = _unpacked(rows[name]).reshape(frames, -1)
        values = _on_grid(exact, edge / TRACE_PLACES)
        if name == "recent":
            values[:, -1] = exact[:, -1]
        rows[name] = packed(values, "f4")
    rows["cells"] = packed(np.fix(_unpacked(rows["cells"]) / CELL_STEP) * CELL_STEP, "i1")


def _dots(array: Json, axis: Json) -> np.ndarray:
    values, (low, high) = _unpacked(array), axis["range"]
    return values if axis["type"] == "log" else _on_grid(values, abs(high - low) / DOT_PLACES)


def _on_grid(values: np.ndarray, step: float) -> np.ndarray:
    step = 2.0 ** math.floor(math.log2(step))  # so that the low bits are zero
    return np.round(values.astype(float) / step) * step


def _unpacked(array: Json) -> np.ndarray:
    return np.frombuffer(base64.b64decode(array["bdata"]), f"<{array['dtype']}")


def _byte_planes(values: np.ndarray) -> bytes:
    """Every value's first byte, then every second one, and so on: alike bytes compress well."""
    return values.view(np.uint8).reshape(len(values), -1).T.tobytes()
