import orjson
import pytest

from components.api import explained
from components.explore.explorer import PANELS, open_link

AWKWARD = [
    "",
    "rule=parallel",
    "arch=committee",
    "arch=random-perceptron&rule=parallel&N=30&sigma=0.1",
    "N=2&K=1&sigma=0.1",
    "N=9&K=2&phi=0.3&sigma=10",
    "N=40&K=0&sigma=0.1",
    "N=20&K=3&R=0&beta=0.1&sigma=0.1",
    "gain=0&sigma=0.1",
    "gain=1.0001&sigma=1e-200",
    "gain=1000000&sigma=0.1&tie=on",
    "arch=random-perceptron&N=10000&sigma=0.1",
]


def first_view(name, link):
    scene, _ = open_link(f"{link}&panels={name}")
    return explained(PANELS[name].draw, scene)


def whole_view(name, link):
    while (view := first_view(name, link)).progress < 1:
        pass
    return view


@pytest.mark.parametrize("link", AWKWARD)
@pytest.mark.parametrize("name", ["coherence", "crossing", "onset"])
def test_any_link_gives_charts_or_a_reason(name, link):
    view = first_view(name, link)
    assert view.charts or len(view.note.split()) > 5
    assert b"nan" not in orjson.dumps(view.to_json()["table"])


@pytest.mark.parametrize("link", ["sigma=0", "gain=0.5&sigma=0.1"])
def test_coherence_offers_a_setting_that_works(link):
    view = first_view("coherence", link)
    assert not view.charts
    assert first_view("coherence", view.offer.link).charts


@pytest.mark.parametrize(
    ("link", "caution"),
    [("N=40&K=10&gain=2&sigma=0.03", "locked"), ("N=20&K=7&phi=0.1&sigma=3", "cannot be read")],
)
def test_coherence_says_when_its_closed_form_cannot_apply(link, caution):
    assert caution in whole_view("coherence", link).note


def test_a_point_of_the_hopf_diagram_changes_only_the_gain():
    points = next(
        t for t in whole_view("onset", "sigma=0.2").charts[0].traces if t.name == "measured"
    )
    scene, alerts = open_link(points.links[-1])
    assert (scene.model.gain, scene.model.sigma, alerts) == (pytest.approx(3), 0.2, [])
    assert scene.options["panels"] == ("onset",)


def test_a_well_too_deep_to_leave_is_said_to_be_so():
    view = first_view("crossing", "sigma=0.03&tau=0.4")
    assert "still in its well" in view.note
    assert "Passage" in first_view("crossing", view.offer.link).readings[-1][0]
