"""The Analyze page's last step: a generator is trained on request, and then judged."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from dash import Input, Output, State, callback, ctx, dcc, html
from dash.development.base_component import Component

from sgen_core.charts import View
from sgen_core.errors import RefusalError
from sgen_core.learning import exponent_views, fit_views
from sgen_core.learning.fit import Fit
from sgen_core.service import training, uploads
from sgen_core.studies.matching import GOOD_MISFIT

from .analyze_form import subject_of
from .findings import Finding, Subject
from .view import attributes, panel_frame, panel_outputs, source, source_address

TRAINING = "training"  # the one panel that is there from the start
BUTTONS = {"invited": "Train a generator", "running": "Stop", "stopped": "Go on", "fitted": ""}
OF_LINES = (
    "This series is made of lines, so the matching generator above suits it. A trained one adds a "
    "forecast, and a test for chaos."
)
OF_NO_LINES = (
    "No generator of lines fits this series. If it is chaos, a trained one can follow it, forecast "
    "it and read its Lyapunov exponent."
)

Data = dict[str, Any]


def _invitation(subject: Subject) -> View:
    training.untrained(subject.origin)  # which refuses a series that cannot be learned
    is_matched = uploads.match(subject.origin, subject.settings, None).spectrum_misfit < GOOD_MISFIT
    return View(note=f"{OF_LINES if is_matched else OF_NO_LINES} It takes about 15 seconds.")


def _stopped(subject: Subject) -> View:
    so_far = training.progress(subject.origin, goes_on=False)
    note = f"Stopped at {so_far.fraction:.0%}."
    if not so_far.result.loops:
        return View(note=note)
    view = fit_views.portrait_view(so_far.result)
    return replace(view, note=f"{note} This is the best so far. {view.note}")


def _learning(subject: Subject) -> View:
    so_far = training.progress(subject.origin)
    view = fit_views.portrait_view(so_far.result)
    if so_far.fraction == 1:
        return view
    note = "Trying windows and sizes. This is the best closed loop so far."
    return replace(view, note=note, offer=None, progress=so_far.fraction)


def _judged(draw: Callable[[Fit], View], subject: Subject) -> View:
    so_far = training.progress(subject.origin)  # all of it, unless the cache has let some go
    return draw(so_far.result) if so_far.fraction == 1 else View(progress=so_far.fraction)


def _finding(title: str, hint: str, draw: Callable[[Fit], View], result: str = "fit") -> Finding:
    return Finding(title, hint, partial(_judged, draw), result, "fit = sg.train(series)\n")


FINDINGS = {
    TRAINING: replace(
        _finding(
            "A trained generator",
            "A network learns to predict the next value. Then it is fed its own output.",
            fit_views.portrait_view,
        ),
        draw=_learning,
    ),
    "forecast": _finding(
        "Forecast", "The closed loop, let go from the series' past.", fit_views.forecast_view
    ),
    "errors": _finding(
        "Error against the horizon",
        "Beside a linear predictor, and the guess that nothing changes.",
        fit_views.errors_view,
    ),
    "likeness": _finding(
        "Spectrum and dimension",
        "The closed loop's, beside the series' own.",
        fit_views.likeness_view,
    ),
    "exponent": _finding(
        "Lyapunov exponent",
        "How fast nearby states part: zero on a loop or a torus, positive in chaos.",
        lambda fit: exponent_views.verdict_view(training.exponent(fit)),
        "fit.exponent",
    ),
    "unfolding": _finding(
        "Embedding",
        "The network's window, beside the usual evidence for a delay and a dimension.",
        lambda fit: exponent_views.embedding_view(training.exponent(fit)),
        "fit.exponent",
    ),
}
AT_REST = {"invited": _invitation, "stopped": _stopped}


def training_panels() -> list[Component]:
    first, button = FINDINGS[TRAINING], html.Button(BUTTONS["invited"], id="analyze-train")
    tools = [button, dcc.Store(id="analyze-training"), dcc.Store(id="analyze-fitted")]
    stage = attributes(data_stage="invited")
    return [
        panel_frame(TRAINING, first.title, first.hint, tools, hidden=True, **stage),
        *(
            panel_frame(name, one.title, one.hint, hidden=True)
            for name, one in FINDINGS.items()
            if name != TRAINING
        ),
    ]


@callback(
    output={
        "training": Output("analyze-training", "data"),
        "stage": Output(f"panel-{TRAINING}", "data-stage"),
        "button": Output("analyze-train", "children"),
        "no_button": Output("analyze-train", "hidden"),
        **panel_outputs(FINDINGS),
    },
    inputs={
        "state": Input("analyze-state", "data"),
        "presses": Input("analyze-train", "n_clicks"),
        "fitted": Input("analyze-fitted", "data"),
        "before": State("analyze-training", "data"),
    },
    prevent_initial_call=True,
)
def step(state: Data | None, presses: int | None, fitted: Data | None, before: Data | None) -> Data:
    """`fitted` has the address at which the first panel last came to its end."""
    series = (state or {}).get("series") or {}
    stage = before["stage"] if before and before["series"] == series else "invited"

    def address(panel: str, stage: str) -> str:
        at_rest = {"stage": stage} if stage in AT_REST else {}
        return source_address("training", panel=panel, **at_rest, **dict(sorted(series.items())))

    if series and ctx.triggered_id == "analyze-train" and stage != "fitted":
        stage = "stopped" if stage == "running" else "running"
    elif ctx.triggered_id == "analyze-fitted" and stage == "running":
        stage = "fitted" if fitted and fitted["address"] == address(TRAINING, stage) else stage
    ready = list(FINDINGS) if stage == "fitted" else [TRAINING]
    shown = ready if series else []
    return {
        "training": {"series": series, "stage": stage},
        "stage": stage,
        "button": BUTTONS[stage],
        "no_button": stage == "fitted",
        "hidden": {name: name not in shown for name in FINDINGS},
        "sources": {name: address(name, stage) if name in shown else "" for name in FINDINGS},
    }


@source("training")
def finding(query: Mapping[str, str]) -> View:
    if query.get("panel") not in FINDINGS:
        raise RefusalError("There is no such panel.")
    found = FINDINGS[query["panel"]]
    return replace(found, draw=AT_REST.get(query.get("stage", ""), found.draw)).view(
        subject_of(query)
    )
