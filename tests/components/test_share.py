from urllib.parse import urlencode, urlsplit

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

import app
from components.addresses import public_address, qr_code
from components.explore.catalogue import shown_panels
from components.explore.explorer import open_link, patch
from components.explore.lesson_checks import lesson_problems
from components.lessons import read_lesson
from sgen_core.errors import RefusalError

HERE = "http://127.0.0.1:8050/"
FORM = {"title": "", "caption": "", "controls": [], "panels": ["portrait"], "answers": []}


def ask(route, **sent):
    return app.server.test_client().post(f"/api/share/{route}", json=sent).json


def shared(query="N=70", **form):
    reply = ask("describe", address=f"{HERE}?{query}", **FORM | form)
    return reply, open_link(urlsplit(reply["link"]).query)[0]


@pytest.mark.parametrize(
    ("address", "audience", "offers_saving"),
    [
        (f"{HERE}?N=70", "only on this computer", True),
        ("http://localhost:8050/", "only on this computer", True),
        ("http://[::1]:8050/papers", "only on this computer", False),
        ("http://192.168.1.9:8050/?N=70", "anyone on this network", False),
        ("http://laptop.local:8050/?N=70", "anyone on this network", False),
        ("https://lab.example.edu/lab/?N=70", "anyone who can reach lab.example.edu", False),
        ("https://lab.example.edu/analyze?upload=1", "nobody else", False),
    ],
)
def test_a_link_says_who_can_open_it(address, audience, offers_saving):
    reply = ask("audience", address=address)
    assert (audience in reply["audience"], bool(reply["advice"])) == (True, offers_saving)


def test_links_and_codes_point_at_a_departments_server_but_a_room_does_not(monkeypatch):
    monkeypatch.setenv("SGEN_PUBLIC_URL", "https://lab.example.edu/sgen")
    reply, client = (
        ask("describe", address=f"{HERE}papers?figure=noisy-2"),
        app.server.test_client(),
    )
    assert reply["link"] == "https://lab.example.edu/sgen/papers?figure=noisy-2"
    assert reply["code"] == qr_code(reply["link"])
    assert reply["link"] in reply["embed"]
    assert client.get("/", headers={"Host": "lab.example.edu"}).status_code == 200
    invitation = client.post("/api/room/invite", json={"address": HERE, "key": "k" * 32}).json
    assert invitation["link"].startswith(f"{HERE}?room=")


@pytest.mark.parametrize("address", ["lab.example.edu", "https://", "https://example.edu/?N=5"])
def test_a_departments_address_must_be_one(monkeypatch, address):
    monkeypatch.setenv("SGEN_PUBLIC_URL", address)
    with pytest.raises(RefusalError, match="SGEN_PUBLIC_URL must be an address"):
        public_address()


def test_the_form_chooses_what_the_link_shows():
    reply, scene = shared("N=70&display=projector", controls=["N"], answers=["hidden"])
    shown = patch(scene)
    assert [shown[f"{key}-control"]["hidden"] for key in ("N", "beta", "gain")] == [0, 1, 1]
    assert (shown["page"]["data-answers"], shown["page"]["data-display"]) == ("hidden", "normal")
    assert [panel.name for panel in shown_panels(scene)] == ["portrait"]
    assert "display=embed" in reply["embed"]
    assert "panel must stay" in ask("describe", address=HERE, **FORM | {"panels": []})["failed"]


words = st.lists(st.sampled_from([*'aé+&=#?%"<>1 ', "e+1", "{%config%}", "</title>"]), max_size=9)


@given(words.map(lambda parts: f"A{''.join(parts)}z").filter(lambda text: "  " not in text))
def test_a_title_and_a_caption_stay_text_on_the_page_in_the_tab_and_in_a_preview(text):
    _, scene = shared(title=text, caption=text)
    shown = {name: part.get("html", "") for name, part in patch(scene).items()}
    for name, wanted in {"heading-title": "", "heading-caption": "", "tab": " · SGen Lab"}.items():
        assert BeautifulSoup(f"<p>{shown[name]}</p>", "html.parser").text == text + wanted
    page = BeautifulSoup(app.server.test_client().get(f"/?{scene.link}").text, "html.parser")
    assert page.title.text == f"{text} · SGen Lab"
    for name in ("og:title", "og:description"):
        assert page.find("meta", property=name)["content"] == text


def test_a_lessons_preview_is_its_title_and_a_long_title_is_cut():
    client = app.server.test_client()
    assert '"og:title" content="The onset"' in client.get("/?lesson=onset").text
    assert f"{'x' * 119}… · SGen" in client.get(f"/?{urlencode({'title': 'x' * 999})}").text


def test_the_offered_step_opens_the_same_state(tmp_path, monkeypatch):
    query = "lesson=escape&step=3&sigma=0.12&panels=portrait,escape"
    reply, scene = shared(query, title="100% [sure]", caption="Look; here.", panels=["escape"])
    (tmp_path / "own.txt").write_text(f"[lesson]\ntitle = Own\n\n{reply['step']}", "utf-8")
    monkeypatch.setenv("SGEN_LESSONS", str(tmp_path))
    lesson, opened = read_lesson(tmp_path / "own.txt"), open_link("lesson=own")[0]
    assert not lesson_problems("own", lesson)
    assert (lesson.steps[0].title, lesson.steps[0].text) == ("100% [sure]", "Look; here.")
    assert opened.model == scene.model
    assert all(opened.options[key] == scene.options[key] for key in ("tau", "panels", "hide"))


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("http://192.0.2.1:9/lab/?N=70#top", "./?N=70"),
        (" N=70&phi=1/8\n", "./?N=70&phi=1/8"),
        ("?lesson=onset", "./?lesson=onset"),
        ("lab.example.edu/papers?figure=noisy-2", "./papers?figure=noisy-2"),
        *[
            (text, None)
            for text in ("", "hello", "papers", "a=b", "http://[", "https://example.edu/")
        ],
        *[(text, None) for text in ("https://example.edu/watch?v=1", "https://example.edu/?v=1")],
    ],
)
def test_only_a_link_is_opened_from_the_box(text, address):
    reply = ask("pasted", text=text, pages=["", "papers"])
    assert reply.get("address") == address
    assert address or "not a link of SGen Lab" in reply["failed"]
