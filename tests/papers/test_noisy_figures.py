import math
import pickle
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import sgen_core as sg
from sgen_core import papers
from sgen_core.charts import Points
from sgen_core.charts.figure import to_figure
from sgen_core.papers import Verdict
from sgen_core.papers.noisy import amplitude_map, diffusion, dimension, orbit, width
from sgen_core.papers.noisy import collapse as escape
from sgen_core.papers.noisy.states import ORBIT, single_mode
from sgen_core.papers.summary import as_json, rows
from sgen_core.studies.passages import rival_modes

IDS = [figure.id for figure in papers.collections()[0].figures]
AGAINST_THE_PAPER = {"noisy-16": Verdict.PARTLY, "noisy-escape-noise": Verdict.FAILS}
# From an independent program that sums the weights literally, by each figure's own method and
# parameters, with its standard error or its rounding. It took widths at 40,000 times, phases over
# 8,000 runs, dimensions over 4 repeats, map escapes over 1,000 runs and network escapes over 200.
INDEPENDENT = [
    ("noisy-2", "Amplitude A", 1.410, 0.0005),
    ("noisy-2", "K − N × frequency", 0.118, 0.0005),
    ("noisy-3", "Width before noise", 0.0066, 0.00005),
    ("noisy-3", "Width, stored", 0.058, 0.0005),
    ("noisy-4", "Exponent", 0.500, 0.006),
    ("noisy-4", "Exponent of the stored series", 0.003, 0.001),
    ("noisy-6", "D, in rad² a step", 1.02e-5, 2e-7),
    ("noisy-7", "Exponent", 0.99, 0.02),
    ("noisy-8", "Exponent", 1.95, 0.01),
    ("noisy-9", "Width at N = 32", 2.85e-4, 3e-6),
    ("noisy-9", "Width at N = 128", 1.96e-5, 1.1e-6),
    ("noisy-10", "Slope for m = 3", 1.001, 0.001),
    ("noisy-11", "Slope for m = 2", 1.77, 0.005),
    ("noisy-11", "Slope for m = 3", 1.990, 0.005),
    ("noisy-12", "Slope for m = 3", 1.015, 0.001),
    ("noisy-12", "Slope for m = 3, below the noise", 2.95, 0.02),
    ("noisy-13", "Slope for m = 3", 2.012, 0.005),
    ("noisy-15", "Slope of the mean logarithm", 0.647, 0.004),
    ("noisy-15", "Slope of the mean's logarithm", 0.671, 0.005),
    ("noisy-16", "Slope b", 10.8, 0.2),
    ("noisy-16", "Prefactor a", 0.085, 0.005),
    ("noisy-16", "Exponent α", 0.506, 0.010),
    ("noisy-16", "ln(tτ/N) at τ√N = 0.042", -3.26, 0.03),
    ("noisy-hopf", "Onset ÷ β_c", 1.0034, 0.00005),
    ("noisy-hopf", "Amplitude at 1.5 β_c", 1.519, 0.0005),
]


@cache
def computed(id):
    plan = papers.find(id).plan()
    return plan, list(plan.results(workers=None))


def measurement(id, name):
    plan, results = computed(id)
    return next(item for item in plan.reduce(results).measurements if item.name == name)


def test_the_papers_figures_are_all_there_in_order():
    numbered = [f"noisy-{number}" for number in (2, 3, 4, *range(6, 17))]
    assert IDS[: len(numbered)] == numbered
    assert len(IDS) == len(numbered) + 5


@pytest.mark.parametrize(("id", "name", "value", "error"), INDEPENDENT)
def test_values_agree_with_an_independent_simulation(id, name, value, error):
    found = measurement(id, name).estimate
    assert abs(found.value - value) <= 3 * math.hypot(found.error, error)


def test_the_maps_fixed_points_are_the_closed_forms():
    well = 2 * math.sqrt(0.01 / 1.01)
    expected = {"Well": well, "Saddle": well / math.sqrt(3), "Barrier": 1 / 3 / 1.01}
    for name, value in expected.items():
        assert measurement("noisy-14", name).estimate.value == pytest.approx(value, rel=1e-5)


def test_the_relaxation_time_is_the_linear_theorys():
    found = measurement("noisy-relaxation", "Relaxation time at N = 3200")
    assert found.estimate.value == pytest.approx(found.theory, rel=0.01)


def test_the_escape_slope_falls_with_the_noise():
    slope = measurement("noisy-escape-noise", "Exponent of σ in b").estimate
    assert slope.value == pytest.approx(-1, abs=0.2)


@pytest.mark.parametrize("id", IDS)
def test_verdict(id):
    plan, results = computed(id)
    assert plan.reduce(results).verdict == AGAINST_THE_PAPER.get(id, Verdict.HOLDS)


@pytest.mark.parametrize("id", IDS)
def test_a_figure_can_be_shown_from_its_first_task_on(id):
    plan, results = computed(id)
    whole = plan.reduce(results)
    for count in {1, 2, 3, *np.linspace(1, len(results), 12).astype(int)}:
        outcome = plan.reduce(results[:count])
        assert [row[0] for row in rows(outcome)] == [row[0] for row in rows(whole)]
        assert all(to_figure(chart)["data"] for chart in outcome.charts)
        assert as_json(papers.find(id), outcome)["id"] == id


@pytest.mark.parametrize("id", IDS)
def test_every_point_opens_a_model_and_tasks_can_be_sent(id):
    plan, results = computed(id)
    traces = [trace for chart in plan.reduce(results).charts for trace in chart.traces]
    links = {papers.find(id).link}
    for points in (trace for trace in traces if isinstance(trace, Points)):
        assert len(points.links) == len(points.x)
        links.update(points.links)
    assert all(sg.to_link(sg.from_link(link)) == link for link in links)
    assert len(pickle.loads(pickle.dumps(plan.tasks))) == len(results)


def test_the_default_effort_is_about_three_billion_steps_and_the_full_one_is_larger():
    default, full = ([papers.find(id).plan(1, full).steps for id in IDS] for full in (False, True))
    assert 2e9 < sum(default) < 4e9
    assert sum(full) > 5 * sum(default)
    assert all(np.array(full) >= default)


def test_the_seed_matters_and_the_workers_do_not():
    one, two, other = (
        sg.reproduce("noisy-4", seed, workers=workers).headline.estimate
        for seed, workers in ((5, 1), (5, 2), (2**32 - 1, 1))
    )
    assert one == two != other


def noise_grows_with_size(N, seed, rule="sequential"):
    return single_mode(N, seed, 0.01 * math.sqrt(N), rule)


def twice_the_noise(N, tau, sigma, noise, seed):
    return rival_modes(N, tau, 2 * sigma, noise, seed)


def locked(N, seed):
    return sg.Perceptron(N=40, K=10, gain=2, sigma=0.03, seed=seed)


ONE_LIVE_MODE = dimension.Case(dimension.COMMITTEE.replace(beta=1 / 215), 2, 2.02, (0.01, 0.1))
WRONG_MODELS = {
    "orbit": lambda: orbit.plan(ORBIT.replace(phi=-0.3), 1, False),
    "width": lambda: width.against_size(1, False, noise_grows_with_size),
    "diffusion in time": lambda: diffusion.in_time(1, False, locked),
    "diffusion and size": lambda: diffusion.against_size(
        "sequential", 1, False, noise_grows_with_size
    ),
    "dimension": lambda: dimension.plan(ONE_LIVE_MODE, 1, False),
    "map": lambda: amplitude_map.phase_portrait(1, False, tau=0.02),
    "escape": lambda: escape.collapse(1, False, twice_the_noise),
}


@pytest.mark.parametrize("name", WRONG_MODELS)
def test_a_wrong_model_turns_the_verdict_against_the_paper(name):
    outcome = WRONG_MODELS[name]().run(workers=None)
    assert outcome.verdict in (Verdict.FAILS, Verdict.PARTLY)
    assert outcome.headline.agrees is not True


def test_an_unknown_figure_or_a_bad_seed_is_named():
    with pytest.raises(ValueError, match=r"noisy-2, noisy-3.*not 'noisy-5'"):
        sg.reproduce("noisy-5")
    with pytest.raises(ValueError, match="seed"):
        sg.reproduce("noisy-2", seed=-1)


def test_the_manuals_table_has_todays_quantities_and_verdicts():
    manual = (Path(__file__).parents[2] / "docs/noisy-time-series.md").read_text(encoding="utf-8")
    table = [line.split("|")[1:-1] for line in manual.splitlines() if line.startswith("| noisy-")]
    outcomes = {id: computed(id)[0].reduce(computed(id)[1]) for id in IDS}
    assert [(row[0].strip(), row[1].strip(), row[4].strip()) for row in table] == [
        (id, outcome.headline.name, outcome.verdict) for id, outcome in outcomes.items()
    ]
