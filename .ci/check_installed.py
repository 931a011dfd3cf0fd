"""Run by the Python of an environment that has only the wheel: is all of the product there?"""

import importlib.util
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import urlopen

import sgen_core

checkout, installed = Path(__file__).parents[1], Path(sgen_core.__file__).parents[1]
sgen = Path(sys.executable).with_name("sgen")

for folder, target in [("sgen_core", ""), ("components", "sgen_app"), ("assets", "sgen_app")]:
    for path in (checkout / folder).rglob("*.*"):
        if "__pycache__" not in path.parts:
            assert (installed / target / path.relative_to(checkout)).exists(), f"{path} is missing"
for name in ("app", "components", "assets"):
    assert not importlib.util.find_spec(name), f"{name} leaks out of the wheel"

subprocess.run([sgen, "simulate", "N=50&K=17", "--steps", "9", "-o", "series.csv"], check=True)
assert len(Path("series.csv").read_text().splitlines()) == 10
subprocess.run(
    [sgen, "publish", "N=50&K=17", "--vary", "sigma=0,0.1", "-o", "page.html"], check=True
)
assert "stored-plotly" in Path("page.html").read_text("utf-8")

command = [sgen, "--no-browser", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        address = re.search(r"http://\S+", server.stdout.readline()).group()
        deadline = time.monotonic() + 300
        while "waiting" in (view := json.load(urlopen(f"{address}api/view/panel?name=portrait"))):
            assert time.monotonic() < deadline, "the kernels did not compile"
        assert view["figures"]
        for path in ("", "healthz", "api/frame", "assets/main.mjs", "_dash-layout"):
            assert urlopen(address + path).status == 200
    finally:
        server.kill()
print("The wheel works on its own.")
