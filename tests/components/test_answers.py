import re
from dataclasses import replace

import pytest

import app
from components.explore.answers import NO_REASON
from components.explore.catalogue import PANELS
from components.explore.explorer import apply_edit, draw, open_link, patch
from components.explore.panel import Panel
from components.export import compute
from sgen_core.charts import Axis, Chart, Colour, Curve, Mark, Offer, Points, Row, View
from sgen_core.charts.table import view_to_csv
from sgen_core.errors import RefusalError
from sgen_core.service.warmup import Stage, has_reached

HIDDEN = "answers=hidden"
NEURON = "N=50&K=17&phi=0.123&gain=1.5&sigma=0.03"
RING = "arch=network&N=32&K=5&phi=0.2&gain=1.5&sigma=0"
OTHERS = (f"{NEURON}&transfer=sign", f"{NEURON}&drive=0.1&drive_k=16.9", "arch=random-network")
GIVEAWAYS = re.compile(r"theor|predict|expect|∝|√|≈|β_c|(above|below) onset|square root", re.I)


def seen(name, link):
    """The first slice of a slow panel will do."""
    scene = open_link(f"{link}&panels={name}")[0]
    return draw(PANELS[name], scene)


def words_of(view):
    traces = [trace.name for chart in view.charts for trace in chart.traces]
    axes = [axis.title for chart in view.charts for axis in (chart.x, chart.y)]
    cells = [cell for row in view.table for cell in row]
    offer = view.offer.label if view.offer else ""
    return "\n".join([*traces, *axes, *cells, view.note, view.hint, view.script, offer])


@pytest.mark.parametrize("name", PANELS)
def test_no_panel_gives_a_result_away(name):
    links = NEURON, RING, *OTHERS
    link = next(link for link in links if PANELS[name].applies(open_link(link)[0].model))
    view = seen(name, f"{link}&{HIDDEN}")
    assert view.charts
    assert not GIVEAWAYS.search(words_of(view))
    colours = {getattr(trace, "colour", None) for chart in view.charts for trace in chart.traces}
    assert Colour.THEORY not in colours


@pytest.mark.parametrize("state", ["gain=0.7", "sigma=0", "tau=0.4", "pin=N%3D80%26sigma%3D0.02"])
@pytest.mark.parametrize("name", ["weights", "portrait", "broadening", "spectrum", "dimension"])
def test_nor_in_states_that_need_explaining(name, state):
    assert not GIVEAWAYS.search(words_of(seen(name, f"{NEURON}&{state}&{HIDDEN}")))


def test_a_wait_that_only_theory_knows_is_not_told():
    assert "Of the order of" in seen("escape", f"{NEURON}&tau=0.4").note
    hidden = seen("escape", f"{NEURON}&tau=0.4&{HIDDEN}")
    assert hidden.note == "The wait is too long to measure here."
    assert hidden.offer


@pytest.mark.parametrize("name", ["portrait", "broadening", "spectrum", "playback"])
def test_what_was_measured_stays_and_no_predicted_number_is_exported(name):
    shown, hidden = (compute("panel", name=name, link=NEURON + end) for end in ("", f"&{HIDDEN}"))
    assert [row[1:] for row in hidden.readings] == [(row[1],) for row in shown.readings]
    assert "redicted" in view_to_csv(shown)
    assert not re.search("redicted|theory|16\\.9:", view_to_csv(hidden))


def test_the_equation_stays_without_its_onset():
    shown, hidden = (seen("weights", NEURON + end).note for end in ("", f"&{HIDDEN}"))
    assert "tanh" in hidden
    assert shown.startswith(f"{hidden}\nβ_c = ")


def test_a_new_panel_is_safe_with_no_code_of_its_own():
    traces = [Points([1], [2], "seen"), Curve([1], [42], "", Colour.THEORY), Mark(42)]
    view = View(
        [Chart(Axis("x"), Axis("y"), traces)],
        [Row("Size, ∝ 42", "2", "42"), Row("Limit", "–", "42")],
        "It will be 42.",
        Offer("Go above onset, at 42", "N=50"),
    )
    panel = Panel("new", "New", "It is 42.", lambda _: view, promise="Look for 42.")
    scene = open_link(HIDDEN)[0]
    hidden = draw(panel, scene)
    assert "42" not in words_of(hidden)
    assert hidden.charts[0].traces == traces[:1]
    assert hidden.table == [("", "Measured"), ("Size", "2")]
    assert draw(replace(panel, draw=lambda _: View(note="42")), scene).note == NO_REASON

    def refuse(_):
        raise RefusalError("This network is too large.")

    assert draw(replace(panel, draw=refuse), scene).note == "This network is too large."


def test_the_running_system_has_no_predicted_line_height_or_landscape():
    client = app.server.test_client()
    assert has_reached(Stage.FRAMES, wait=300)

    def scenery(link):
        return client.post("/api/running/piece", json={"link": link, "scenery": True}).json[
            "scenery"
        ]

    rivals = "N=60&K=7,19&gain=1.3&sigma=0.05"
    assert scenery(rivals)["landscape"]
    hidden = scenery(f"{rivals}&{HIDDEN}")
    assert hidden["landscape"] is None
    assert [(mode["name"], mode["expected"]) for mode in hidden["modes"]] == [("?", 0)] * 2


def test_it_outlasts_edits_until_it_is_revealed():
    scene, alerts = open_link(f"{NEURON}&{HIDDEN}")
    assert not alerts
    assert scene.link.startswith("v=2")
    for edit in [("N", "80"), ("arch", "two-layer"), ("reseed", ""), ("pin", "")]:
        scene = apply_edit(scene, *edit)[0]
        assert HIDDEN in scene.link
        assert not patch(scene)["answers-control"]["hidden"]
    scene = apply_edit(scene, "answers", "shown")[0]
    assert "answers" not in scene.link
    assert patch(scene)["answers-control"]["hidden"]
