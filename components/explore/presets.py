"""A gallery of striking states, each with a thumbnail computed from its link."""

from typing import NamedTuple

from dash import html
from dash.development.base_component import Component
from flask import Blueprint, Response, abort

from sgen_core.charts import Colour
from sgen_core.models.links import from_link
from sgen_core.service import looks

from ..view import attributes

routes = Blueprint("presets", __name__)


class Preset(NamedTuple):
    title: str
    remark: str
    link: str


# fmt: off
PRESETS = [
    Preset("A pure tone", "Just above onset the loop is an ellipse.",
           "N=100&K=13&phi=0.123&gain=1.05&sigma=0"),
    Preset("The broadened loop", "Noise blurs the loop, but cannot break it.",
           "N=50&K=17&phi=0.123&beta=1/17&sigma=0.0577&noise=uniform"),
    Preset("Saturation", "At high gain the loop becomes a square.",
           "N=50&K=17&phi=0.123&gain=6&sigma=0.02"),
    Preset("A beat", "Two close frequencies swell and fade. Press Listen.",
           "arch=committee&N=1000&K=220,223&phi=0.05,0.01&gain=1.3&sigma=0.005"),
    Preset("A torus", "Two hidden units, two frequencies, dimension 2.",
           "arch=two-layer&view=3D"),
    Preset("A knot", "Two frequencies that lock trace a single curve.",
           "arch=committee&N=300&K=40,60&phi=0.1,0.15&gain=1.2&sigma=0.003"),
    Preset("Ringing noise", "Below onset, noise alone keeps it moving.",
           "N=50&K=17&phi=0.123&gain=0.95&sigma=0.1"),
    Preset("Chaos", "A random network, with no noise at all.",
           "arch=random-network&panels=portrait,spectrum,lyapunov"),
    Preset("A folded loop", "Under sin, the field swings past the crest.",
           "N=50&K=17&phi=0.123&gain=5&transfer=sin&sigma=0.003"),
    Preset("Robust chaos", "One neuron, with chaos in thirty dimensions.",
           "arch=random-perceptron&N=50&gain=6&transfer=sin&sigma=0&seed=2"
           "&panels=weights,portrait,spectrum,lyapunov&exponents=all"),
    Preset("A sudden onset", "With a bias, rest and a loop can both be stable.",
           "N=50&K=17&phi=0.123&gain=2.8&bias=1.2&sigma=0.02&start=1"
           "&panels=playback,weights,portrait,onset"),
    Preset("Slipping", "A drive just too far out of tune to capture the rhythm.",
           "N=200&K=61&phi=0&gain=1.5&drive=0.1&drive_k=61.03&sigma=0.01"
           "&panels=weights,portrait,locking"),
    Preset("The bit generator", "Only ±1, and a short cycle among 2⁶⁴ states.",
           "arch=random-perceptron&N=64&transfer=sign&sigma=0.05&seed=8"
           "&panels=playback,weights,cycle,spectrum"),
]
# fmt: on


def gallery() -> Component:
    cards = [
        html.A(
            [
                html.Img(src=f"api/preset/{number}.svg", alt="", width=160, height=160),
                html.Strong(preset.title),
                html.Span(preset.remark),
            ],
            href=f"./?{preset.link}",
            **attributes(data_open=preset.link),
        )
        for number, preset in enumerate(PRESETS)
    ]
    return html.Div(cards, className="gallery")


@routes.get("/preset/<int:number>.svg")
def thumbnail(number: int) -> Response:
    if number >= len(PRESETS):
        abort(404)
    points = looks.thumbnail(from_link(PRESETS[number].link)).T.tolist()
    dots = "".join(f"M{185 * x:.0f} {-185 * y:.0f}h0" for x, y in points)
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-200 -200 400 400">'
        f'<path d="{dots}" stroke="{Colour.MEASURED}" stroke-width="4" '
        'stroke-linecap="round"/></svg>'
    )
    return Response(drawing, mimetype="image/svg+xml", headers={"Cache-Control": "max-age=3600"})
