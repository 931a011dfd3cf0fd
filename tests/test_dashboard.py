import signal
import subprocess
import sys
from urllib.parse import urlsplit
from urllib.request import urlopen

import driving
import pytest

import sgen_core as sg

SCRIPT = """
import logging, signal, webbrowser
import sgen_core as sg

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
webbrowser.open = lambda address: print("opened", address + "\\n", end="", flush=True)
print(sg.explore("N=30&K=4&panels=portrait", browser=False, wait=False))
sg.explore(sg.Perceptron(N=80, K=9))
print("went on, with log handlers", logging.getLogger().handlers)
"""


def test_a_script_serves_its_model_until_ctrl_c_and_then_goes_on(tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit('this is the user’s own app')", "utf-8")
    options = {"stdout": subprocess.PIPE, "cwd": tmp_path}
    with driving.running([sys.executable, "-c", SCRIPT], **options) as script:
        first = urlsplit(script.stdout.readline().strip())
        told, opened = sorted(script.stdout.readline() for _ in range(2))
        second = urlsplit(address := opened.split()[1])
        assert address in told
        assert (first.hostname, first.query) == ("127.0.0.1", "N=30&K=4&panels=portrait")
        assert second.netloc == first.netloc
        assert sg.from_link(address) == sg.Perceptron(N=80, K=9)
        with urlopen(address) as page:
            assert b"<title>SGen Lab</title>" in page.read()
        script.send_signal(signal.SIGINT)
        assert script.stdout.readline() == "went on, with log handlers []\n"
        assert script.wait(60) == 0


@pytest.mark.parametrize("model", ["N=1", 3])
def test_a_faulty_model_is_refused_where_the_caller_sees_it(model):
    with pytest.raises(sg.RefusalError):
        sg.explore(model, browser=False, wait=False)
