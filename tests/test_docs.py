import re
import shutil
import subprocess
import sys

import pytest
from driving import ROOT

from components.reference import tables

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FILE_HEADING = re.compile(r"# (\S+\.py)\n")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def examples(page):
    return [code for code in blocks(page, "python") if not FILE_HEADING.match(code)]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples(page)), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_reference_tables_are_current():
    assert (ROOT / "docs/parameters.md").read_text("utf-8").endswith(tables()), "run: make docs"


USE_THE_ADDITIONS = """
import sgen_core as sg
from components.export import compute
model = sg.Perceptron(N=20, K=0, gain=1.5, start=1)  # a constant, where S = tanh 1.5 S
sweep = {"study": "offset", "model": model, "grid": {"gain": [1.5]}}
print(f"{sg.measure(model, 'offset').value:.4f}")
print(f"{sg.scan(model, 'N', [30], 'offset').table.offset[0]:.4f}")
print(f"{sg.sweep(sweep, 'out').offset[0]:.4f}")
print(compute("panel", name="values", link="arch=fading").readings[0].label)
print(compute("panel", name="portrait", link="arch=fading&N=60").readings[0].label)
print(compute("figure", figure="noisy-peak").verdict)
print(f"{sg.simulate(sg.from_link('transfer=bump&beta=0&bias=1'), 1, transient=0).series[0]:.4f}")
"""


def test_every_kind_of_addition_is_one_file(tmp_path):
    for folder in ("sgen_core", "components"):
        shutil.copytree(ROOT / folder, tmp_path / folder)  # with the compiled kernels
    for code in blocks(ROOT / "docs/architecture.md", "python"):
        (tmp_path / FILE_HEADING.match(code)[1]).write_text(code, "utf-8")
    registry = tmp_path / "sgen_core/models/architectures.py"
    listed = registry.read_text("utf-8").replace("_LISTED = [", '_LISTED = ["fading:Fading",')
    registry.write_text(listed, "utf-8")
    printed = subprocess.check_output([sys.executable, "-c", USE_THE_ADDITIONS], cwd=tmp_path)
    expected = [*["0.8586"] * 3, "Mean", "Field amplitude A", "holds", "0.3679"]
    assert printed.decode().splitlines() == expected
