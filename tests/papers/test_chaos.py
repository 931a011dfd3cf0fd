"""The second paper's figures, against a simulation that was written independently of this one.

That summed the dense matrix literally for Figs 1 to 3, over 8 to 20 seeds. For the thresholds it
used this protocol with 6 to 20 seeds a point: 1,000 sweeps of transient and 1,024 measured.
"""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import sgen_core as sg
from sgen_core.papers import Verdict, find
from sgen_core.papers.chaos import alpha, combined, gamma, phases, random_network
from sgen_core.papers.chaos import transition as scan
from sgen_core.theory.random_network import mean_field


def by_name(outcome):
    return {measurement.name: measurement for measurement in outcome.measurements}


def assert_agrees(estimate, value, error):
    assert abs(estimate.value - value) <= 3 * math.hypot(estimate.error, error)


def findings_of(whole, setting, values):
    part = replace(whole, grids={setting: values}, repeats=12)
    return part.plan(lambda findings: findings).run()


def test_figure_1_finds_the_factor_of_two():
    outcome = sg.reproduce("chaos-1", workers=1)
    found = by_name(outcome)
    assert outcome.verdict is Verdict.PARTLY
    assert [name for name in found if not found[name].agrees] == ["A(j)/R(j)"]
    assert_agrees(outcome.headline.estimate, 1.893, 0.008)
    assert outcome.headline.estimate.value / outcome.headline.claim.value == pytest.approx(2, 0.01)
    assert_agrees(found["Onset ÷ eq 7"].estimate, 1.0115, 0.0001)
    assert_agrees(found["Temporal wave number"].estimate, 6.986, 0.004)


def test_figure_2_holds_but_not_under_the_wrong_rule():
    outcome = sg.reproduce("chaos-2", workers=1)
    assert outcome.verdict is Verdict.HOLDS
    expected = [(82.78, 0.005), (33.099, 0.0005), (121.7, 0.5), (22.201, 0.002)]
    for measurement, reference in zip(outcome.measurements, expected, strict=True):
        assert_agrees(measurement.estimate, *reference)
    assert "16 of 16 samples decay to rest" in outcome.findings[0]
    wrong = phases.plan(1, False, (phases.COMMON.replace(rule="parallel"), phases.BY_ROW))
    outcome = wrong.reduce([task() for task in wrong.tasks[:10]])
    assert outcome.headline.estimate.value == pytest.approx(41.58, abs=0.02)
    assert outcome.headline.agrees is False


def test_figure_3_lacks_a_peak_until_it_is_repaired():
    outcome = sg.reproduce("chaos-3", workers=1)
    assert [m.agrees for m in outcome.measurements] == [False, True, True, True, True, False]
    assert_agrees(outcome.headline.estimate, 138.2, 0.11)
    assert_agrees(outcome.measurements[2].estimate, 223.0, 0.15)
    assert "0 of 16" in outcome.findings[0]


def test_thresholds_in_alpha():
    found = findings_of(alpha.ladders(1, False), 128, [1, 2, 3, 4, 5, 6, 7, 9, 12, 16, 19, 23])
    expected = {scan.BROAD: 5.7, scan.WEAK: 5.7, scan.DEVELOPED: 6.9, scan.STRONG: 19.3}
    for criterion, value in expected.items():
        assert_agrees(found.thresholds(criterion)[128], value, 0.4)
    assert found.thresholds(scan.ONSET)[128].value < 128**0.5 / 2


def test_thresholds_in_gamma_depend_on_the_phases():
    whole = gamma.ladders(1, False)
    found = findings_of(whole, 128, [8, 14, 20, 28, 40, 63])
    assert_agrees(found.thresholds(scan.ONSET)[128], 30, 4)
    shared = findings_of(replace(whole, family=gamma.shared), 128, [8, 20, 40])
    assert not shared.thresholds(scan.ONSET)


@pytest.mark.parametrize(("modes", "expected"), [(4, 4.4), (16, 2.4)])
def test_the_combined_threshold(modes, expected):
    whole = replace(combined.ladders(1, False), family=lambda *cell: combined.network(256, *cell))
    found = findings_of(whole, modes, [round(expected) + step for step in (-1, 0, 1, 2)])
    assert_agrees(found.thresholds(scan.DEVELOPED)[modes], expected, 0.2)


def test_the_random_networks_onset_and_mean_field_theory():
    onset = random_network.exponent(200, "parallel", None, 1)
    J = sg.weights(sg.RandomNetwork(N=200, seed=1))
    assert onset == pytest.approx(1 / abs(np.linalg.eigvals(J)).max(), rel=3e-3)
    for beta, measured in [(0.5, math.log(0.5)), (1.5, 0.063), (2, 0.151), (3, 0.305)]:
        limit = mean_field(sg.RandomNetwork(beta=beta, rule="parallel"))
        assert limit.exponent == pytest.approx(measured, abs=0.008)


@pytest.mark.parametrize("id", ["alpha", "gamma", "gamma-wide", "gamma-shared", "combined"])
def test_a_scan_can_be_drawn_from_its_first_task(id):
    plan = find(f"chaos-{id}").plan()
    outcome = plan.reduce([plan.tasks[0]()])
    assert outcome.verdict is Verdict.UNDECIDED
    assert sg.from_link(outcome.charts[0].traces[-1].links[0]).is_ring


@pytest.mark.parametrize("id", ["alpha", "gamma", "gamma-wide", "gamma-shared", "combined"])
def test_a_scans_verdict_is_the_one_in_the_manual(id):
    manual = (Path(__file__).parents[2] / "docs/emergence-of-chaos.md").read_text("utf-8")
    row = re.search(rf"^\| chaos-{id} +\|(.*)\|$", manual, re.MULTILINE)[1].split("|")
    outcome = sg.reproduce(f"chaos-{id}")
    assert (row[0].strip(), row[3].strip()) == (outcome.headline.name, outcome.verdict)
