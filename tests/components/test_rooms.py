import json
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import driving
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from redis_server import redis_serving

import app
from components import api, leading
from components.addresses import qr_code
from sgen_core.charts import View
from sgen_core.errors import RefusalError
from sgen_core.service import rooms as service
from sgen_core.service.backend import BoundedCache
from sgen_core.service.rooms import Rooms, Showing, name_of
from sgen_core.service.shelf import Shelf

KEY, OTHER_KEY = "k" * 32, "o" * 32
ROOM = name_of(KEY)
STEP = "N=50&lesson=noise&step=3"
ASKING = Showing(STEP, 1, 1, "noise/3", 3, is_open=True)


@pytest.fixture
def restart(monkeypatch):
    def restart():
        monkeypatch.setattr(leading, "rooms", Rooms())

    restart()
    return restart


def post(route, **sent):
    return app.server.test_client().post(f"/api/room/{route}", json=sent).json


def lead(link, changed=1, key=KEY, **more):
    return post("lead", key=key, link=link, changed=changed, jumped=1, **more)


def follow(since=0):
    return app.server.test_client().get(f"/api/room/follow?room={ROOM}&since={since}").json


def vote(voter, choice, question="noise/3"):
    return post("vote", room=ROOM, voter=voter * 32, question=question, choice=choice)


def test_followers_get_the_link_once_and_without_the_teachers_display_or_choice(restart):
    lead(f"{STEP}&display=projector&choice=2", changed=5)
    assert follow()["link"] == f"{STEP}&choice=0"
    assert "link" not in follow(since=5)


def test_only_the_key_that_opened_a_room_leads_or_ends_it(restart):
    lead("N=60")
    for key in (OTHER_KEY, ROOM):
        lead("N=70", changed=2, key=key)
        post("end", key=key)
    assert follow()["link"] == "N=60"
    assert KEY not in str(follow())
    post("end", key=KEY)
    assert follow() == {"isAway": True}


def test_a_browser_has_one_vote_and_the_tally_waits_for_the_teacher(restart):
    lead(STEP)
    assert [vote("a", 1), vote("a", 3), vote("b", 3), vote("c", 2)] == [{}] * 4
    assert "no such choice" in vote("d", 4)["failed"]
    assert "closed" in vote("d", 1, question="noise/2")["failed"]
    assert (lead(STEP)["votes"], lead(STEP)["tally"], follow()["tally"]) == (3, None, None)
    lead(f"{STEP}&choice=0")
    assert "closed" in vote("d", 1)["failed"]
    assert follow()["tally"] == [0, 1, 2]
    assert lead("N=50&lesson=noise&step=2")["votes"] == 0


def test_a_room_and_its_tally_come_back_after_a_restart(restart):
    first = lead(STEP)["poll"]
    restart()
    assert follow() == {"isAway": True}
    assert lead(STEP)["poll"] == follow()["poll"] != first  # so browsers vote again
    restart()
    lead(f"{STEP}&choice=0", tally=[4, 0, 9])
    assert follow()["tally"] == [4, 0, 9]


values = st.sampled_from([None, "", KEY, ROOM, STEP, "lesson=none", "lesson=noise&step=99"])
values |= st.sampled_from(
    [1, -1, True, 0.5, 2**63, 2**70, [1, "x"], [1, 2, 3], {}, "\ud800", "//["]
)
FIELDS = ["key", "link", "changed", "jumped", "tally", "room", "voter", "question", "choice"]


@given(st.dictionaries(st.sampled_from([*FIELDS, "address"]), values, max_size=2))
@example({"address": "//["})
def test_a_wrong_request_is_answered_and_is_no_fault(wrong):
    good = [KEY, STEP, 1, 1, None, ROOM, KEY, "noise/3", 1]
    sent = dict(zip(FIELDS, good, strict=True), address="http://localhost/") | wrong
    for route in ("invite", "lead", "vote", "end"):
        assert app.server.test_client().post(f"/api/room/{route}", json=sent).status_code == 200


@pytest.fixture(params=["memory", "redis"])
def rooms(request, tmp_path):
    if request.param == "memory":
        yield Rooms()
        return
    with redis_serving(tmp_path) as (address, _):
        yield Rooms(address)


def test_rooms_and_votes_are_bounded_and_rooms_expire(rooms, monkeypatch):
    monkeypatch.setattr(service, "MOST_ROOMS", 2)
    monkeypatch.setattr(service, "MOST_VOTES", 1)
    for key in (KEY, OTHER_KEY, KEY):
        rooms.lead(key, ASKING)
    with pytest.raises(RefusalError, match="no room for another class"):
        rooms.lead("third", ASKING)
    for choice in (1, 2):
        rooms.vote(ROOM, "a", "noise/3", choice)
    with pytest.raises(RefusalError, match="at most 1 votes"):
        rooms.vote(ROOM, "b", "noise/3", 1)
    later = time.time() + 60 * service.MINUTES + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert rooms.find(ROOM) is None
    assert rooms.lead("third", ASKING)


def test_processes_share_a_room_that_other_work_does_not_evict(tmp_path):
    limit = ["--maxmemory", "8mb", "--maxmemory-policy", "allkeys-lru"]
    with redis_serving(tmp_path, *limit) as (address, client):
        processes = [Rooms(address) for _ in range(3)]
        processes[0].lead(KEY, ASKING)
        with ThreadPoolExecutor(6) as pool:
            voting = [processes[n % 3].vote for n in range(60)]
            list(pool.map(lambda n: voting[n](ROOM, str(n), "noise/3", n % 2 + 1), range(60)))
        results, uploads = BoundedCache(redis_url=address), Shelf(redis_url=address)
        for number in range(60):
            results.set(str(number), bytes(200_000))
        with pytest.raises(RefusalError, match="no room for another file"):
            list(map(uploads.keep, [bytes(200_000)] * 60))
        assert processes[1].find(ROOM).counts() == [30, 30, 0]
        assert processes[2].lead(OTHER_KEY, ASKING)
        assert 0 < client.ttl(f"sgen-room:{ROOM}") <= 3600
        client.set(f"sgen-room:{ROOM}", b"[damaged")
        assert processes[1].find(ROOM) is None
        client.shutdown(nosave=True)
        processes[0].lead(KEY, ASKING)
        assert processes[0].find(ROOM).showing == ASKING


def test_followers_share_a_panel_once_it_is_complete(monkeypatch):
    views = iter([View(progress=0.5), View(note="first"), View(note="second")])
    monkeypatch.setitem(api.SOURCES, "counted", lambda _: next(views))
    monkeypatch.setattr(api, "_for_followers", {})  # which forgets nothing, however slow this is

    def asked(query):
        return app.server.test_client().get(f"/api/view/counted?{query}").json

    assert asked("led=1")["progress"] == 0.5
    assert [asked(query)["note"] for query in ("led=1", "led=1", "")] == [
        "first",
        "first",
        "second",
    ]


def test_a_classrooms_code_has_its_address_though_the_teacher_is_at_localhost():
    with driving.serving("--classroom", "--host", "127.0.0.1", wait=False) as server:
        by_name = server.address.replace("127.0.0.1", "localhost")
        driving.wait_until_healthy(f"{server.address}api/room/follow")
        sent = json.dumps({"key": KEY, "address": by_name}).encode()
        request = urllib.request.Request(
            f"{server.address}api/room/invite", sent, {"Content-Type": "application/json"}
        )
        with urllib.request.urlopen(request) as reply:
            invitation = json.load(reply)
        server.kill()
        assert f"Students open {server.address}" in server.stdout.read()
    assert invitation["link"] == f"{server.address}?room={ROOM}"
    assert invitation["code"] == qr_code(invitation["link"])
