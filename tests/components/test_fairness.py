"""Heavy requests keep out of the way of light ones, on every route."""

import base64
from urllib.parse import quote

import numpy as np
import orjson
import pytest

import app
from components.explore import frames
from components.explore.catalogue import PANELS
from sgen_core.charts import Axis, Chart, Curve
from sgen_core.charts.figure import SKETCH_CORNERS, to_figure
from sgen_core.service import queue
from sgen_core.service.warmup import Stage, has_reached

MATRIX = "arch=random-network&N=2000"
MANY_MODES = "arch=committee&N=400&K=" + ",".join(map(str, range(3, 195, 3)))
HEAVY = [MATRIX, MANY_MODES, "arch=row-modes&N=10000&K=131&gamma=128&gain=2"]


@pytest.fixture
def client():
    has_reached(Stage.PANELS, wait=None)
    frames._recent.clear()
    return app.server.test_client()


@pytest.fixture
def crowded(client, monkeypatch):
    """A client of a server whose two slower lanes have no place left."""
    for lane in (queue.frames, queue.pieces, queue.panels):
        monkeypatch.setattr(lane, "_slower", queue.Lane(1, places=0))
    return client


def get(client, route, **query):
    return client.get(f"/api/{route}", query_string=query).json


def test_the_default_page_needs_no_place_among_heavy_work(crowded):
    link = get(crowded, "frame", link="")["link"]
    for slider in ("N", "beta", "phi", "sigma"):
        for place in (0, 70, 200):
            dragged = get(crowded, "frame", link=link, element=f"{slider}-slider", value=place)
            assert dragged["views"]["portrait"]["figures"]
    assert get(crowded, "view/panel", name="portrait", link=link)["figures"]
    assert "rows" in crowded.post("/api/running/piece", json={"link": link, "seconds": 4}).json


@pytest.mark.parametrize("link", HEAVY)
def test_a_heavy_model_takes_no_light_place_however_it_is_asked_for(crowded, link):
    replies = [
        get(crowded, "frame", link=link),
        get(crowded, "frame", link=f"N=50&pin={quote(link)}"),
        *(
            get(crowded, route, link=link)
            for route in ("sound", "running/exponent", "book/readings")
        ),
        *(
            get(crowded, route, link=link, name="weights")
            for route in ("view/panel", "export/panel.csv")
        ),
        crowded.post("/api/running/piece", json={"link": link}).json,
        crowded.post("/api/saved/sliders", json={"link": link}).json,
        crowded.post("/api/share/describe", json={"address": f"http://localhost/?{link}"}).json,
    ]
    assert [list(reply) for reply in replies] == [["waiting"]] * len(replies)


def test_nor_does_an_edit_that_makes_a_model_heavy_or_a_file(crowded):
    assert "waiting" in get(crowded, "frame", link="N=50", element="arch", value="random-network")
    assert "waiting" in crowded.post("/api/upload", data=b"1\n5\n2\n").json
    assert "waiting" in crowded.post("/api/book/show", json={"rows": "x" * 10**7}).json


def test_a_file_arrives_whole_in_the_slower_lane(client):
    ticket = client.post("/api/upload", data=b"1\n5\n2\n").json["ticket"]
    view = get(client, "view/analysis", panel="reading", upload=ticket, column=1)
    assert view["note"].startswith("3 samples")


def test_reloads_of_a_heavy_link_share_one_frame_without_its_panels(client, monkeypatch):
    drawn, patch = [], frames.patch
    monkeypatch.setattr(frames, "_recent", {})
    monkeypatch.setattr(frames, "patch", lambda scene: drawn.append(scene) or patch(scene))
    replies = [get(client, "frame", link=MATRIX) for _ in range(3)]
    assert len(drawn) == 1
    assert replies[0] == replies[2]
    assert replies[0]["views"]["portrait"] is None
    assert get(client, "view/panel", name="weights", link=MATRIX)["figures"]


def test_a_frame_with_every_panel_and_a_pin_is_small(client):
    link = "arch=toeplitz&N=6000&K=131&gain=2&sigma=0.05"
    whole = f"{link}&panels={','.join(PANELS)}&pin={quote(link)}%26seed%3D2"
    frame = get(client, "frame", link=whole)
    assert frame["views"]["waves"]["figures"]
    assert len(orjson.dumps(frame)) < 80_000


def test_a_sketch_of_a_long_curve_loses_no_line():
    y = np.random.default_rng(1).uniform(0.4, 0.6, 8001)
    y[[17, 4000, 7999]], y[5000] = 1, 0
    chart = Chart(Axis("x", (0, 8000)), Axis("y", (0, 1)), [Curve(np.arange(8001), y)])
    [trace] = to_figure(chart, sketch=True)["data"]
    across, up = (
        np.frombuffer(base64.b64decode(trace[k]["bdata"]), "u2") / 2**15 - 0.5 for k in "xy"
    )
    assert len(across) <= SKETCH_CORNERS + 4
    assert (8000 * across[up == 1]).round().tolist() == [17, 4000, 7999]
    assert (8000 * across[up == 0]).round().tolist() == [5000]
