"""Dash pages to compare with; none computes anything. `python baseline_pages.py KIND PORT`.

Each has one slider, and raises `data-frame` when it has painted.
"""

import sys

import numpy as np
import waitress
from dash import Dash, Input, Output, Patch, dcc, html

COUNT_FRAMES = """() => { const root = document.querySelector('[data-panel]');
    const watch = () => {
        const graph = [...document.querySelectorAll('.js-plotly-plot')][%d];
        if (!graph?.on) return setTimeout(watch, 10);
        const count = () => root.dataset.frame = Number(root.dataset.frame) + 1;
        graph.on('plotly_afterplot', count);
        count();
    }; watch(); }"""


def page(*content):
    app = Dash(__name__)
    slider = dcc.Slider(0, 1000, 1, value=0, id="slider", marks=None, updatemode="drag")
    root = html.Div(list(content), id="root", **{"data-panel": "portrait", "data-frame": 0})
    root.style = {"display": "flex", "flexWrap": "wrap"}
    app.layout = html.Div([slider, root])
    return app


def with_graphs(count, figure=None):
    size = {"width": 470, "height": 320}
    app = page(*(dcc.Graph(f"graph{i}", figure=figure or {}, style=size) for i in range(count)))
    app.clientside_callback(COUNT_FRAMES % (count - 1), Input("root", "id"))
    return app


def empty():
    """One round trip, and nothing drawn."""
    app = page(dcc.Store(id="reply"))
    app.callback(Output("reply", "data"), Input("slider", "value"))(lambda value: value)
    painted = "value => { document.querySelector('[data-panel]').dataset.frame = value + 1; }"
    app.clientside_callback(painted, Input("reply", "data"))
    return app


def stock():
    """The usual idiom: one callback rebuilds four plotly.express figures."""
    import plotly.express as px

    app = with_graphs(4)

    @app.callback([Output(f"graph{i}", "figure") for i in range(4)], Input("slider", "value"))
    def rebuild(value):
        random = np.random.default_rng(value).random
        kinds = [(px.scatter, 10_000), (px.line, 513), (px.line, 32), (px.bar, 40)]
        return [kind(x=list(range(n)), y=random(n).tolist()) for kind, n in kinds]

    return app


def gated():
    """The best plain design: one scattergl graph, patched, with one request in flight."""
    from plotly.graph_objects import Figure, Scattergl

    dots = Scattergl(x=[0], y=[0], mode="markers", marker_size=2)
    app = with_graphs(1, Figure(dots, {"xaxis_range": [0, 1], "yaxis_range": [0, 1]}))
    app.layout.children += [dcc.Store(id="asked"), dcc.Store(id="answered")]
    gate = """(value, answered) => {
        if (window.asked === undefined || (window.asked === answered && value !== answered))
            dash_clientside.set_props('asked', {data: window.asked = value}); }"""
    app.clientside_callback(gate, Input("slider", "value"), Input("answered", "data"))

    @app.callback(
        Output("graph0", "figure"),
        Output("answered", "data"),
        Input("asked", "data"),
        prevent_initial_call=True,
    )
    def move(value):
        x, y = np.random.default_rng(value).random((2, 10_000), np.float32)
        packed = Figure(Scattergl(x=x, y=y)).to_plotly_json()["data"][0]
        patch = Patch()
        patch["data"][0]["x"], patch["data"][0]["y"] = packed["x"], packed["y"]
        return patch, value

    return app


def minimal():
    return with_graphs(1, {"data": [{"x": [1, 2], "y": [1, 2]}]})


def animated():
    """One dot that moves on a small canvas, in every frame that the browser grants."""
    app = page(html.Canvas(id="dot", width=100, height=100))
    move = """() => { const pen = document.getElementById('dot').getContext('2d');
        const paint = now => {
            pen.clearRect(0, 0, 100, 100); pen.fillRect(now / 20 % 100, 50, 4, 4);
            document.getElementById('root').dataset.frame++; requestAnimationFrame(paint); };
        requestAnimationFrame(paint); }"""
    app.clientside_callback(move, Input("root", "id"))
    return app


if __name__ == "__main__":
    kinds = empty, stock, gated, minimal, animated
    application = {kind.__name__: kind for kind in kinds}[sys.argv[1]]()
    waitress.serve(application.server, host="127.0.0.1", port=int(sys.argv[2]), _quiet=True)
