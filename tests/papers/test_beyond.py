from itertools import combinations_with_replacement

import pytest

from sgen_core.charts.figure import to_figure
from sgen_core.papers import Verdict, find
from sgen_core.papers.beyond import many


@pytest.mark.parametrize(
    ("name", "headline", "tolerance"),
    [("exponent", 1 / 6, 0.02), ("unequal", 1, 0.04), ("wells", 3, 0.15)],
)
def test_an_open_question_is_answered_and_can_be_drawn_all_along(name, headline, tolerance):
    plan = find(f"beyond-{name}").plan()
    results = list(plan.results(workers=None))
    outcome = plan.reduce(results)
    assert outcome.verdict is Verdict.HOLDS
    assert outcome.headline.estimate.value == pytest.approx(headline, rel=tolerance)
    assert outcome.findings
    for done in (1, 2, 5, len(results) // 3, len(results) - 1):
        early = plan.reduce(results[:done])
        assert all(map(to_figure, early.charts))
        assert len(early.measurements) == len(outcome.measurements)


def test_no_four_of_the_many_wells_resonate():
    signed = [*many.K, *(-K for K in many.K)]
    sums = [(a + b) % many.N for a, b in combinations_with_replacement(signed, 2) if a + b]
    assert len({0, *sums}) == len(sums) + 1
