"""`answers=hidden`: Explore without what gives a result away, until the visitor asks for it.

Prose is withheld unless a view vouches for it, as its `plain_note`. Numbers and traces stay unless
they are theory's, which their colour or their name tells.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from dash import html

from sgen_core.charts import Chart, Colour, View
from sgen_core.charts.view import NOTHING
from sgen_core.models.parameters import Parameter

from ..view import attributes
from .controls import Control, Option, Patch
from .scene import Scene

ANSWERS = Parameter(
    "answers",
    "Answers",
    "Hidden, there is no prediction, formula or hint until the visitor reveals them.",
    "shown",
    words=("shown", "hidden"),
)
FORMULA = re.compile("[∝√]")
# A distance "from onset" is the name of a setting, and does not say where the onset is.
TELLING = re.compile(rf"{FORMULA.pattern}|≈|β_c|theor|predict|formula|(?<!from )onset", re.I)
NO_REASON = "There is nothing to measure here. The reason is hidden with the answers."
UNKNOWN = "?"
# A view's own exports that hold no prediction, with the endings under which they are saved.
PLAIN_FILES = {"py": "py", "toml": "toml", "bare.csv": "csv"}


def are_hidden(scene: Scene) -> bool:
    return scene.options.get(ANSWERS.key) == "hidden"


def state_of(scene: Scene) -> str:
    """For the styles: "shown", "hidden" by the link, or "asked" about by a lesson's question."""
    if not are_hidden(scene):
        return "shown"
    return "hidden" if ANSWERS.key in scene.chosen else "asked"


def without_answers(view: View) -> View:
    """What was measured, and no more."""
    kept = [not TELLING.search(head) for head in view.columns]
    rows = [
        (_plain_label(label), *(cell for cell, keep in zip(cells, kept, strict=False) if keep))
        for label, *cells in view.readings
    ]
    staying = [k for k, row in enumerate(rows) if row[0] and set(row[1:]) - {"", NOTHING}]
    charts = [_measured(chart) for chart in view.charts if not _has_scaled_axes(chart)]
    offer = view.offer
    if offer and TELLING.search(offer.label):
        offer = offer._replace(label="Try another setting")
    return replace(
        view,
        charts=charts,
        readings=[rows[k] for k in staying],
        quantities=[name for k, name in enumerate(view.quantities) if k in staying],
        columns=[head for head, keep in zip(view.columns, kept, strict=True) if keep],
        note=_plain_prose(view.plain_note) or ("" if charts or staying else NO_REASON),
        offer=offer,
        hint="",
        files={PLAIN_FILES[kind]: text for kind, text in view.files.items() if kind in PLAIN_FILES},
    )


def scenery_without_answers(scenery: dict[str, Any]) -> dict[str, Any]:
    """The running system's modes keep their bars, but not their predicted lines and heights."""
    modes = [mode | {"name": UNKNOWN, "expected": 0} for mode in scenery["modes"]]
    return scenery | {"modes": modes, "landscape": None}


def _has_scaled_axes(chart: Chart) -> bool:
    return bool(FORMULA.search(chart.x.title + chart.y.title))


def _measured(chart: Chart) -> Chart:
    traces = [
        trace
        for trace in chart.traces
        if getattr(trace, "colour", None) != Colour.THEORY and not TELLING.search(trace.name)
    ]
    return replace(chart, traces=traces)


def _plain_label(label: str) -> str:
    """Without a tail such as ", ∝ σ/√N"; and empty if the row itself is theory's."""
    name, *tails = label.split(", ")
    return "" if TELLING.search(name) else ", ".join([name, *_plain(tails)])


def _plain_prose(text: str) -> str:
    lines = (" ".join(_plain(re.split(r"(?<=\.) ", line))) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def _plain(phrases: Sequence[str]) -> list[str]:
    return [phrase for phrase in phrases if not TELLING.search(phrase)]


class Reveal(Control):
    """The notice above the panels."""

    def parts(self) -> list[Any]:
        button = html.Button("Reveal the answers", id=self.key, **attributes(data_edit="shown"))
        return [html.Span("Predictions and hints are hidden, for you to find."), button]

    def patch(self, scene: Scene) -> Patch:
        return {f"{self.key}-control": {"hidden": state_of(scene) != "hidden"}}


REVEAL = Reveal(Option(ANSWERS))
