import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgen_core.analysis.estimate import Estimate
from sgen_core.papers import Claim, Measurement, Verdict
from sgen_core.papers.verdict import judge


@pytest.mark.parametrize(
    ("claim", "value", "error", "finding"),
    [
        (Claim(2, 0.03), 2.14, 0.04, True),
        (Claim(2, 0.03), 2.16, 0.04, False),
        (Claim(2, allowance=0.1), 1.88, 0.01, True),
        (Claim(2, allowance=0.1), 1.86, 0.01, False),
        (Claim(2), 2, 0.2, None),
        (Claim(2), 3, 0.2, False),
        (Claim(2), 2, math.nan, None),
        (Claim.above(1), 1.4, 0.1, True),
        (Claim.above(1), 1.2, 0.1, None),
        (Claim.above(1), 0.6, 0.1, False),
        (Claim.below(1), 0.6, 0.1, True),
    ],
)
def test_the_rule(claim, value, error, finding):
    assert claim.agrees(Estimate(value, error)) is finding


@given(st.floats(-10, 10), st.floats(0.1, 10), st.floats(1, 100))
def test_a_huge_error_bar_never_buys_agreement(value, claimed, factor):
    assert Claim(claimed).agrees(Estimate(value, factor * claimed)) is not True


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ([1, 1], Verdict.HOLDS),
        ([1, 2], Verdict.PARTLY),
        ([2, None], Verdict.FAILS),
        ([1, None], Verdict.UNDECIDED),
        ([], Verdict.UNDECIDED),
    ],
)
def test_findings_combine_and_only_claims_count(values, verdict):
    claimed = [Measurement("", value and Estimate(value, 0.01), Claim(1)) for value in values]
    assert judge([*claimed, Measurement("", Estimate(5, 0.1), theory=1)]) == verdict


def test_a_claim_reads_as_it_is_judged():
    assert str(Claim(0.5, 0.007)) == "0.5 ± 0.007"
    assert str(Claim(-2.65926, allowance=0.07)) == "−2.659 (within 0.07)"
    assert str(Claim.above(0)) == "above 0"
