"""Share's "Save as a web page", and the requests that `assets/saving.mjs` makes for it."""

from typing import Any

from dash import html
from dash.development.base_component import Component
from flask import Blueprint, Response

from sgen_core.service.warmup import Stage, has_reached

from ..api import compiling, in_turn
from ..explore.controls import native_input
from ..explore.lesson_link import LESSON
from ..posted import Posted, posted
from ..view import attributes
from . import file, parts
from .experiment import experiment_page
from .sliders import STOPS, variable
from .states import opened

ABOUT = "One file that opens anywhere, with no server. "
OF_AN_EXPERIMENT = "Its sliders step through states that are computed now."
OF_A_LESSON = "It holds the whole lesson, with a slider for what each step tries."

routes = Blueprint("saved", __name__, url_prefix="/saved")


def layout() -> Component:
    def box(name: str, **more: str) -> Component:
        return native_input(
            id=f"save-{name}", type="text", placeholder="usual", **attributes(**more)
        )

    def slider(number: int, name: str) -> Component:
        values = box(f"values-{number}", aria_label=f"{name}: range, as in 1:2")
        return html.Div(
            [
                html.Label([name, html.Select(id=f"save-key-{number}")]),
                html.Label(["Range, as in 1:2", values]),
            ]
        )

    stops = box("stops", inputmode="numeric")
    fields = [
        slider(1, "First slider"),
        slider(2, "Second slider"),
        html.Div([html.Label(["Stops", stops]), html.Button("Save", id="save-start")]),
    ]
    return html.Section(
        [
            html.H3("Save as a web page"),
            html.P(ABOUT, id="save-about"),
            html.Div(fields, className="fields"),
            html.Progress(id="save-progress", hidden=True, **attributes(aria_label="Saving")),
            html.P(id="save-status", role="status"),
            html.Div(id="save-problem"),
        ],
        id="share-save",
    )


@routes.before_request
def wait_for_the_kernels() -> Response | None:
    return None if has_reached(Stage.PANELS, wait=1.5) else compiling()


@routes.post("/sliders")
@posted
def sliders(sent: Posted) -> dict[str, Any]:
    scene = opened(sent.one("link", str))
    is_lesson = bool(scene[LESSON])
    controls = {} if is_lesson else variable(scene)
    return {
        "about": ABOUT + (OF_A_LESSON if is_lesson else OF_AN_EXPERIMENT),
        "isLesson": is_lesson,
        "sliders": [(key, control.parameter.label) for key, control in controls.items()],
        "usual": "beta" if "beta" in controls else next(iter(controls), ""),
    }


@routes.post("/plan")
@posted
def plan(sent: Posted) -> dict[str, Any]:
    link, vary, stops = sent.one("link", str), sent.many("vary", str), sent.one("stops", str)
    count = STOPS.parse(stops) if stops.strip() else None
    around = file.Surroundings(sent.one("address", str))

    def work() -> dict[str, Any]:
        page = experiment_page(link, vary, count)
        return {
            "name": file.file_name(page.title),
            "opening": file.opening(page, around),
            "states": page.parts,
            "closing": file.closing(),
        }

    return in_turn(work)


@routes.post("/part")
@posted
def part(sent: Posted) -> dict[str, Any]:
    wanted = {key: sent.one(key, str) if key in sent else "" for key in parts.KEYS}
    progress = in_turn(lambda: parts.record(wanted))
    return {"progress": progress.fraction, "elements": progress.result}
