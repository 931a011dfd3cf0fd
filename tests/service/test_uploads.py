import os
import time

import pytest
from redis_server import redis_serving

from sgen_core.errors import RefusalError
from sgen_core.reading.options import Options
from sgen_core.service import shelf, uploads
from sgen_core.service.backend import BoundedCache
from sgen_core.service.cache import store
from sgen_core.service.shelf import Shelf
from sgen_core.studies.survey import Settings

MB = 2**20


def samples(ticket, **options):
    return uploads.survey(uploads.upload(ticket, Options.of(**options), 1), Settings()).samples


def test_an_upload_belongs_to_its_browser_and_expires(monkeypatch):
    ticket = uploads.receive("mine", b"1\n5\n2\n")
    assert uploads.is_owner("mine", ticket)
    assert not uploads.is_owner("yours", ticket)
    assert samples(ticket) == 3

    later = time.time() + 60 * shelf.MINUTES
    monkeypatch.setattr(time, "time", lambda: later)
    with pytest.raises(RefusalError, match="expired"):
        samples(ticket)


def test_results_push_out_no_upload():
    ticket = uploads.receive("mine", b"1\n5\n2\n")
    for k in range(15):
        store.set(f"filler {k}", bytes(10 * MB))
    assert not store.has("filler 0")
    store.clear()
    assert (samples(ticket), samples(ticket, missing=[2])) == (3, 2)


def test_only_its_owner_replaces_an_upload_and_only_by_a_readable_file():
    ticket = uploads.receive("mine", b"1\n5\n2\n")
    uploads.receive("yours", b"7\n1\n", ticket)
    with pytest.raises(RefusalError, match="no column"):
        uploads.receive("mine", b"some\nwords\n", ticket)
    assert samples(ticket) == 3
    assert samples(uploads.receive("mine", b"7\n1\n", ticket)) == 2
    with pytest.raises(RefusalError, match="expired"):
        samples(ticket)


def test_a_full_shelf_refuses_a_file_and_keeps_the_others():
    files = Shelf(max_bytes=3 * MB - 1)
    first, second = files.keep(b"a" * MB), files.keep(b"b" * MB)
    with pytest.raises(RefusalError, match="no room"):
        files.keep(b"c" * MB)
    with pytest.raises(RefusalError, match="no room"):
        files.keep(b"c" * 2 * MB, replacing=second)
    assert files.fetch(second) == b"b" * MB
    third = files.keep(b"c" * MB, replacing=second)
    assert (files.fetch(first), files.fetch(third)) == (b"a" * MB, b"c" * MB)
    assert not files.holds(second)


def test_a_large_file_reaches_redis_and_nothing_evicts_it(tmp_path):
    with redis_serving(tmp_path, "--maxmemory", "90mb") as (url, redis):
        redis.config_set("maxmemory-policy", "allkeys-lru")
        here, elsewhere, data = Shelf(redis_url=url), Shelf(redis_url=url), os.urandom(50 * MB)
        ticket, results = here.keep(data), BoundedCache(MB, url)
        for k in range(30):
            results.set(f"filler {k}", bytes(4 * MB))
        with pytest.raises(RefusalError, match="no room"):
            elsewhere.keep(data)
        assert elsewhere.fetch(ticket) == data
        assert redis.info()["evicted_keys"] == 0
        assert all(redis.ttl(key) > 0 for key in redis.scan_iter())
        # No send is so long that a slow link would outlast the timeout.
        assert max(map(len, redis.lrange(f"sgen-upload:{ticket}", 0, -1))) < MB
