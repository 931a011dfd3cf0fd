import pytest

from sgen_core.charts.figure import to_figure
from sgen_core.papers import Verdict, find
from sgen_core.papers.sequels.hysteresis import exact_ratios
from sgen_core.papers.sequels.robust import Chaos


@pytest.mark.parametrize("number", range(1, 7))
def test_a_sequel_holds_and_can_be_drawn_all_along(number):
    plan = find(f"sequels-{number}").plan()
    results = list(plan.results(workers=None))
    outcome = plan.reduce(results)
    assert outcome.verdict is Verdict.HOLDS
    for done in (1, 2, 5, len(results) // 3, len(results) - 1):
        early = plan.reduce(results[:done])
        assert all(map(to_figure, early.charts))
        assert len(early.measurements) == len(outcome.measurements)
    assert plan.reduce(results[:1]).verdict is Verdict.UNDECIDED


def test_near_onset_the_switches_are_those_of_the_amplitude_map():
    assert exact_ratios(1e-3) == pytest.approx((2, 0.5), rel=2e-3)


def test_a_window_is_a_stretch_of_order_inside_chaos():
    chaos = Chaos([True, False, False, True, False, True])
    assert (chaos.windows, chaos.ordered_share.value) == (2, 0.5)
