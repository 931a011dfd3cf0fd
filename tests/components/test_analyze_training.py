import numpy as np
import pytest

import sgen_core as sg
from components.analyze_training import FINDINGS, finding
from components.explore.explorer import open_link
from components.export import compute
from sgen_core.service import uploads
from sgen_core.studies.specimens import henon

X = henon(300)


def query_of(x, panel="training"):
    ticket = uploads.receive("me", "\n".join(map(repr, x.tolist())).encode())
    return {"upload": ticket, "file": "x.txt", "column": "1", "panel": panel}


def test_the_page_trains_in_slices_can_stop_and_ends_where_python_does():
    query = query_of(X)
    assert finding(query | {"stage": "stopped"}).note == "Stopped at 0%."
    first = finding(query)
    assert first.charts
    assert 0 < first.progress < 0.2
    stopped = [finding(query | {"stage": "stopped"}) for _ in range(2)]
    assert stopped[0].note == stopped[1].note
    assert stopped[0].readings == first.readings
    while (view := finding(query)).progress < 1:
        assert view.offer is None

    fit = sg.train(X)
    assert sg.from_link(view.offer.link) == fit.model
    assert fit.verdict in view.note
    assert "learned from your series" in view.note
    views = {name: finding(query | {"panel": name}) for name in FINDINGS}
    assert all(view.to_json()["figures"] and "sg.train(" in view.script for view in views.values())
    assert views["exponent"].readings[0][1] == f"{fit.exponent.value:.3g}"

    scene, alerts = open_link(view.offer.link)
    assert (scene.model, alerts) == (fit.model, [])
    for panel in scene.options["panels"]:
        assert compute("panel", name=panel, link=scene.link).charts


@pytest.mark.parametrize(
    ("x", "words"), [(X, "No generator of lines"), (np.sin(0.7 * np.arange(900)), "made of lines")]
)
def test_the_page_leads_to_the_generator_that_suits(x, words):
    assert words in finding(query_of(x) | {"stage": "invited"}).note


def test_a_short_series_is_refused_before_any_training():
    with pytest.raises(sg.RefusalError, match="too short to learn"):
        finding(query_of(X[:250]) | {"stage": "invited"})
