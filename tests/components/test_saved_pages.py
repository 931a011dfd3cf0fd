"""Saved pages, read back without any of the code that wrote them, against the live server."""

import base64
import json
import re
import subprocess
import sys
import zlib
from urllib.parse import unquote

import driving
import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

import app
import sgen_core as sg
from components.explore import presets
from components.explore.answers import are_hidden
from components.explore.lesson_link import find_lesson
from components.lessons import lesson_files
from components.saved import bundle, command, site
from components.saved.experiment import experiment_page
from components.saved.sliders import chosen_stops
from components.saved.states import opened
from sgen_core import cli, papers
from sgen_core.models.links import read_query
from sgen_core.service import packing, queue
from sgen_core.service.scenery import packed
from sgen_core.service.warmup import Stage, has_reached

LINK = "N=50&K=5&phi=0.2&gain=1.5&sigma=0.03"
LESSON = """[lesson]
title = Louder
[Quiet]
link = N=20&K=3&gain=0.7&sigma=0.01&panels=playback,portrait
panel = portrait
text = Press Listen.
question = What will more gain do?
try = gain=1.4
answer = It sings.
[Again]
link = N=20&K=3&gain=1.4&sigma=0.01
panel = weights
text = No more.
"""


class Saved:
    def __init__(self, text):
        self.page = BeautifulSoup(text, "html.parser")
        self.elements = {e["id"]: e.string for e in self.page.select("[id^=stored-]")}

    def bytes(self, name):
        return zlib.decompress(base64.b64decode(self.elements[f"stored-{name}"]))

    def __getitem__(self, name):
        return json.loads(self.bytes(name), object_hook=self.array)

    def array(self, value):
        if not isinstance(value.get("bdata"), dict):
            return unpacked(value)
        dtype = np.dtype(value["dtype"])
        planes = np.frombuffer(self.bytes(value["bdata"]["stored"]), np.uint8)
        return planes.reshape(dtype.itemsize, -1).T.copy().view(dtype).ravel()


def unpacked(value):
    is_array = "bdata" in value
    return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]) if is_array else value


@pytest.fixture(autouse=True)
def own_settings(monkeypatch):
    """The command puts its settings in the environment."""
    for name in ("SGEN_LESSONS", "SGEN_PUBLIC_URL"):
        monkeypatch.setenv(name, "")


@pytest.fixture
def publish(tmp_path):
    def run(*arguments):
        path = tmp_path / "page.html"
        assert sgen(*arguments, "-o", path) == 0
        return Saved(path.read_text("utf-8"))

    return run


def sgen(*arguments):
    return cli.main(["publish", *map(str, arguments)], command.add_command)


@pytest.fixture(scope="module")
def client():
    client = app.server.test_client()
    has_reached(Stage.PANELS, wait=None)
    return client


def live_view(client, name, link):
    while True:
        reply = client.get("/api/view/panel", query_string={"name": name, "link": link})
        if reply.json["progress"] == 1:
            return json.loads(reply.data, object_hook=unpacked)


def test_its_numbers_are_the_live_pages(publish, client):
    saved = publish(f"{LINK}&panels=portrait,spectrum,dimension", "--vary", "sigma=0.01,0.1")
    for state, sigma in zip(saved["index"]["states"], (0.01, 0.1), strict=True):
        assert sg.from_link(state["link"]) == sg.from_link(LINK).replace(sigma=sigma)
        assert len(state["views"]) == 3
        for name, part in state["views"].items():
            view, live = saved[part], live_view(client, name, state["link"])
            assert len(view["table"]) > 1
            assert (view["table"], view["note"]) == (live["table"], live["note"])
            for figure, own in zip(view["figures"], live["figures"], strict=True):
                assert figure["layout"] == own["layout"]
                for trace, exact in zip(figure["data"], own["data"], strict=True):
                    assert len(trace["x"]) == len(exact["x"])
                    if trace.get("meta") != "cloud":
                        np.testing.assert_array_equal(trace["x"], exact["x"])
                        np.testing.assert_allclose(trace["y"], exact["y"], rtol=2e-9)


@given(st.integers(0, 2**32), st.floats(-1e3, 1e3), st.floats(0.1, 1e3), st.integers(1, 400))
def test_each_dot_stays_within_a_4000th_of_an_axis_from_its_place(seed, low, span, count):
    points = np.random.default_rng(seed).uniform(low, low + span, (count, 2)).astype("f4")
    axis = {"type": "linear", "range": [low, low + span]}
    cloud = {"type": "scatter", "meta": "cloud"} | {
        name: packed(values, "f4") for name, values in zip("xy", points.T, strict=True)
    }
    figure = {"layout": {"xaxis": axis, "yaxis": axis}, "data": [cloud]}
    packing.round_figure(figure)
    (kept,) = Saved("".join(packing.stored("cloud", figure)))["cloud"]["data"]
    dots = np.column_stack([kept["x"], kept["y"]])
    assert dots.shape == points.shape
    assert abs(points[:, None] - dots).max(axis=2).min(axis=1).max() <= span / 4000


@pytest.mark.parametrize("link", [LINK, "N=1000&K=57&sigma=0.1&twin=on"])
def test_the_recording_is_the_links_own_run(publish, link):
    saved = publish(f"{link}&panels=playback")
    stretch = saved[saved["index"]["states"][0]["running"]]
    (piece,), (kicked,) = stretch["pieces"], stretch["kicked"]
    stride, end = piece["stride"], piece["end"]["time"]
    newest = piece["rows"]["recent"].reshape(end // stride + 1, -1)[1:, -1]
    series = sg.Simulation(sg.from_link(link)).advance(end).series
    np.testing.assert_allclose(newest, series[stride - 1 :: stride], atol=1e-6)
    assert (end, kicked["begin"]["time"], kicked["marks"]) == (16 * piece["speed"], end, ["kick"])
    assert ("distance" in piece["rows"]) == ("twin" in link)


def test_two_sliders_reach_every_pair_and_open_on_the_senders_state():
    link = "N=50&K=17&phi=0.123&beta=1/17&sigma=0.0577"
    states = experiment_page(link, ["sigma", "N=50,100,200"], 4).states
    models = [sg.from_link(state["link"]) for state in states]
    assert len(set(models)) == 12
    assert models[0] == sg.from_link(link)
    for state, model in zip(states, models, strict=True):
        sizes, noises = (
            [models[n] for n in state["slides"][f"{k}-slider"]] for k in ("N", "sigma")
        )
        assert [(m.N, m.K, m.sigma) for m in sizes] == [
            (50 * times, (17 * times,), model.sigma) for times in (1, 2, 4)
        ]
        assert {m.N for m in noises} == {model.N}
        assert [m.sigma for m in noises] == sorted({m.sigma for m in models})
        assert model.gain == pytest.approx(models[0].gain, rel=1e-5)


@pytest.mark.parametrize(
    ("wish", "stops"),
    [
        ("sigma=0.1:0.5", [0.1, 0.2, 0.3, 0.4, 0.5]),
        ("gain=10:100000", [10, 100, 1000, 10_000, 100_000]),
        ("sigma=0.2:0", [0, 0.03, 0.1, 0.15, 0.2]),
        ("N=49:51", [49, 50, 51]),
        ("beta=1/10, 1/20,0.1", [0.05, 0.1]),
    ],
)
def test_stops(wish, stops):
    assert chosen_stops(opened(LINK), wish, 5)[1] == stops


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([LINK, "--vary", "sgima"], "must be one of N, "),
        ([LINK, "--vary", "alpha"], "not 'alpha'"),
        ([f"{LINK}&hide=sigma", "--vary", "sigma"], "not 'sigma'"),
        ([LINK, "--vary", "sigma", "sigma"], "must differ"),
        ([LINK, "--vary", "beta", "gain"], "one sets the other"),
        ([LINK, "--vary", "N", "phi", "sigma"], "at most two"),
        ([LINK, "--vary", "sigma=0.1"], "two different values"),
        ([LINK, "--vary", "sigma=0.1 - 0.2"], "as in 1:2"),
        ([LINK, "--vary", "sigma=0.1:0.1"], "two different values"),
        ([LINK, "--vary", "sigma=-1:1"], "sigma must be a number from 0"),
        ([LINK, "--vary", "sigma", "--stops", "1"], "stops must be"),
        ([LINK, "--vary", "sigma", "gain", "--stops", "21"], "441 states"),
        (["arch=random-network", "--vary", "N=20,3000"], "at most 2,000"),
        (["N=50&sgima=1"], "sgima is not a key"),
        (["N=fifty"], "N must be"),
        ([f"http://[/?{LINK}"], "address cannot be read"),
        (["hello"], "key=value"),
        (["lesson=none"], "lesson must be one"),
        (["lesson=onset", "--vary", "sigma"], "its own sliders"),
        (["figure=none"], "figure must be one"),
        ([LINK, "--public-url", "lab"], "must be an address"),
        ([], "LINK --site is required"),
    ],
)
def test_a_mistake_is_named_and_the_old_file_stays(tmp_path, capsys, arguments, cause):
    path = tmp_path / "page.html"
    path.write_text("kept")
    with pytest.raises(SystemExit, match="2"):
        sgen(*arguments, "-o", path)
    assert cause in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]


def test_the_senders_words_stay_text_and_nothing_is_fetched(publish):
    words = '</title></script><img src="x"><!--'
    saved = publish(f"{LINK}&panels=weights&title={words}&caption={words}")
    assert saved.page.title.string == f"{words} · SGen Lab"
    assert saved.page.select_one("[property='og:description']")["content"] == words
    patch = saved[saved["index"]["states"][0]["controls"]]["patch"]
    assert BeautifulSoup(patch["heading-title"]["html"], "html.parser").string == words
    assert not saved.page.select("[src], [data-plotly], link:not([href^='data:'])")
    assert not re.search(r"""@import|url\((?!["']?data:)""", saved.page.style.string)
    assert b"plotly.js" in saved.bytes("plotly")[:100]


@pytest.mark.parametrize(
    ("address", "options", "live", "is_local"),
    [
        ("", [], "http://127.0.0.1:8050/", True),
        ("http://localhost:9000/?", [], "http://localhost:9000/", True),
        ("https://me:secret@lab.example.edu/sgen/?", [], "https://lab.example.edu/sgen/", False),
        ("javascript://x/?", [], "http://127.0.0.1:8050/", True),
        ("http://localhost/?", ["--public-url", "https://a.example"], "https://a.example/", False),
    ],
)
def test_where_live_links_lead(publish, address, options, live, is_local):
    index = publish(f"{address}{LINK}&panels=weights", *options)["index"]
    assert (index["live"], index["isLocal"]) == (live, is_local)


def test_hidden_answers_are_revealed_at_any_stop(publish):
    saved = publish(f"{LINK}&panels=broadening,playback&answers=hidden", "--vary", "sigma=0.03,0.1")
    states = saved["index"]["states"]
    for number in states[0]["slides"]["sigma-slider"]:
        hidden = states[number]
        shown = states[hidden["presses"]["answers"]]
        assert sg.from_link(hidden["link"]) == sg.from_link(shown["link"])
        for state, tells in [(hidden, False), (shown, True)]:
            assert ("√N" in str(saved[state["views"]["broadening"]])) == tells
            assert bool(saved[state["running"]]["scenery"]["modes"][0]["expected"]) == tells
        assert all("answers" not in states[n]["link"] for n in shown["slides"]["sigma-slider"])


@pytest.mark.parametrize("name", list(lesson_files()))
def test_a_student_can_go_through_a_whole_saved_lesson(name):
    states = experiment_page(f"lesson={name}&title=Homework", stops=3).states
    state = states[0]
    for number, step in enumerate(find_lesson(name).steps, 1):
        pairs = read_query(state["link"])
        assert (pairs.get("step", "1"), pairs["title"]) == (str(number), "Homework")
        if step.choices:
            assert not state["slides"]
            assert "lesson-try" not in state["presses"]
            state = states[state["presses"]["choice"]]
        if step.edits:
            state = states[state["presses"]["lesson-try"]]
            tried = opened(f"lesson={name}&step={number}&tried=on&title=Homework")
            assert read_query(state["link"]) == read_query(tried.link)
        following = state["presses"].get("lesson-next")
        state = None if following is None else states[following]
    assert state is None


@pytest.mark.parametrize(("sent", "later"), [("", True), ("&answers=hidden", False)])
def test_a_step_hides_answers_for_itself_and_a_sender_until_they_are_revealed(
    tmp_path, monkeypatch, sent, later
):
    own = "" if sent else "&answers=hidden"
    (tmp_path / "louder.txt").write_text(LESSON.replace("sigma=0.01", f"sigma=0.01{own}"))
    monkeypatch.setenv("SGEN_LESSONS", str(tmp_path))
    states = experiment_page(f"lesson=louder{sent}", stops=2).states
    revealed = states[states[0]["presses"]["answers"]]
    tried, following = (states[revealed["presses"][f"lesson-{name}"]] for name in ("try", "next"))
    hidden = [
        are_hidden(opened(state["link"])) for state in (states[0], revealed, tried, following)
    ]
    assert hidden == [True, False, False, later]


def test_what_a_lesson_tries_acts_on_the_system_as_it_runs(publish, tmp_path):
    (tmp_path / "louder.txt").write_text(LESSON)
    saved = publish("lesson=louder&step=2", "--lessons", tmp_path, "--stops", "3")
    states = saved["index"]["states"]
    first = states[states[0]["presses"]["lesson-back"]]
    gains = [sg.from_link(states[n]["link"]).gain for n in first["slides"]["beta-slider"]]
    assert gains == pytest.approx([0.7, 1.05, 1.4], rel=0.01)
    assert saved[first["sound"]].startswith("data:audio/wav")
    assert states[0]["sound"] is None
    (piece,) = saved[states[first["presses"]["lesson-try"]]["running"]]["pieces"]
    simulation = sg.Simulation(sg.from_link(first["link"]))
    simulation.advance(piece["begin"]["time"])
    simulation.model = simulation.model.replace(gain=1.4)
    assert simulation.time > 0
    later = piece["rows"]["recent"].reshape(-1, 2)[1:51, -1]
    np.testing.assert_allclose(later, simulation.advance(50).series, atol=1e-6)


def test_the_server_gives_the_parts_of_the_commands_file_each_in_its_turn(
    publish, client, monkeypatch
):
    link = f"{LINK}&panels=playback,coherence"
    wishes = {"link": link, "vary": ["phi="], "stops": "2", "address": ""}
    plan = client.post("/api/saved/plan", json=wishes).json
    elements = []
    for part in (part for parts in plan["states"] for part in parts):
        while (reply := client.post("/api/saved/part", json=part).json)["progress"] < 1:
            assert not reply["elements"]
        elements += reply["elements"]
    gathered = Saved("".join([plan["opening"], *elements, plan["closing"]]))
    assert gathered.elements == publish(link, "--vary", "phi", "--stops", "2").elements

    monkeypatch.setattr(queue, "panels", queue.Lane(1, places=0))
    for route, sent in [("plan", wishes), ("part", part)]:
        assert "busy" in client.post(f"/api/saved/{route}", json=sent).json["waiting"]


@pytest.mark.parametrize("route", ["sliders", "plan", "part"])
@pytest.mark.parametrize(
    "sent",
    [
        [],
        {"link": 3},
        {"link": "N=x", "kind": "running", "vary": [], "stops": "", "address": "http://["},
        {"link": "N=x", "kind": "upload", "vary": ["N=:"], "stops": "x", "address": ""},
    ],
)
def test_a_faulty_request_is_refused(client, route, sent):
    assert client.post(f"/api/saved/{route}", json=sent).json["failed"]


@pytest.fixture
def small_site(monkeypatch, tmp_path):
    """One lesson, one preset and one figure."""
    (tmp_path / "louder été.txt").write_text(LESSON)
    monkeypatch.setattr("components.lessons.BUILT_IN", tmp_path)
    monkeypatch.setattr(presets, "PRESETS", presets.PRESETS[:1])
    figure = papers.find("noisy-2")
    only = (papers.Collection("noisy", "Noisy", "", (figure,)),)
    for module in (papers, papers.catalogue):
        monkeypatch.setattr(module, "collections", lambda: only)
    return tmp_path / "a" / "site"


def test_a_sites_links_lead_to_its_own_files(small_site):
    assert sgen("--site", small_site, "--stops", "2") == 0
    pages = {path.name: Saved(path.read_text("utf-8")) for path in small_site.glob("*.html")}
    reached = set()
    for saved in pages.values():
        assert (small_site / saved.page.html["data-plotly"]).exists()
        assert all(image["src"].startswith("data:") for image in saved.page.select("img"))
        reached |= {unquote(a["href"].partition("#")[0]) for a in saved.page.select("a[href]")}
    assert reached - {""} == set(pages)
    assert len(pages) == 5
    outcome = sg.reproduce("noisy-2")
    assert pages["papers.html"].page.select_one(".verdict").string == str(outcome.verdict)
    assert pages["noisy-2.html"]["figure"]["table"][1][1] == str(outcome.headline.estimate)


def test_a_site_replaces_its_own_pages_but_nobody_elses(small_site, capsys):
    small_site.mkdir(parents=True)
    assert sgen(f"{LINK}&panels=weights", "-o", small_site / site.INDEX) == 0
    (small_site / site.PAPERS).write_text("<h1>My reading list</h1>")
    with pytest.raises(SystemExit, match="2"):
        sgen("--site", small_site)
    assert f"{site.PAPERS} is not SGen Lab's" in capsys.readouterr().err
    assert len(list(small_site.iterdir())) == 2


def test_every_import_and_export_is_of_a_form_that_can_be_bundled():
    assert not re.findall(
        r"^(?:import|export)\b.*|\bimport[(.].*", bundle.script("saved.mjs"), re.M
    )


def test_the_other_commands_still_load_no_web_package():
    code = (
        "import sys, app; sys.argv[1:] = ['reproduce', '--list']; app.main(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=driving.ROOT, text=True)
    assert "components.saved.command" in loaded.split()
    assert "dash" not in loaded.split()
