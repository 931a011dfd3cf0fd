import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import odeint
from scipy.signal import lfilter

import sgen_core as sg
from sgen_core.analysis.neighbours import Cloud
from sgen_core.analysis.pairs import CorrelationSum
from sgen_core.analysis.scaling import best_plateau, fitted_slopes
from sgen_core.analysis.screening import exact_period
from sgen_core.measures.dimension import noise_scale
from sgen_core.studies.specimens import coloured_noise, generated, henon, logistic, lorenz

HENON = henon(10_000)
LOOP = "N=50&K=17&phi=0.123&gain=1.5"
TORUS = "arch=committee&N=500&K=73,191&phi=0.2235,0.3524&gain=1.5"


def assert_reads(x, accepted, tolerance, **settings):
    found = sg.correlation_dimension(x, **settings)
    assert found.value == pytest.approx(accepted, abs=tolerance), found.reason
    assert found.interval[0] < accepted < found.interval[1]


def quantised(x, bits):
    return np.round((x - x.min()) / np.ptp(x) * (2**bits - 1)).astype(np.uint16)


@pytest.mark.parametrize(
    "x",
    [HENON, HENON * 1e-200, HENON * 1e200, HENON + 1e9, HENON.astype("f4")]
    + [quantised(HENON, bits) for bits in (8, 10, 16)],
    ids=["plain", "tiny", "huge", "offset", "float32", "8 bits", "10 bits", "16 bits"],
)
def test_henon(x):
    assert_reads(x, 1.22, 0.06)


@pytest.mark.parametrize(("points", "interval"), [(50_000, 0.005), (50_000, 0.1), (10**6, 0.0003)])
def test_lorenz_however_finely_it_is_sampled(points, interval):
    assert_reads(lorenz(points, interval=interval), 2.05, 0.1)


def test_the_logistic_map_at_its_accumulation_point():
    assert_reads(logistic(10_000), 0.5, 0.04)


@pytest.mark.parametrize("noise", [0, 0.01])
@pytest.mark.parametrize(("link", "accepted", "tolerance"), [(LOOP, 1, 0.1), (TORUS, 2, 0.15)])
def test_a_generators_loop_and_torus(link, accepted, tolerance, noise):
    x = generated(link, 10_000)
    assert_reads(x + noise * x.std() * coloured_noise(len(x), exponent=0), accepted, tolerance)


def test_a_map_that_lingers_is_tried_at_a_short_delay():
    x = [1.6, 0.0]
    for _ in range(10_000):
        x.append(-0.2 * x[-2] + 2.77 * x[-1] - x[-1] ** 3)
    found = sg.correlation_dimension(x)
    assert found.scales.delay > found.delay
    assert 1 < found.value < 2  # an attractor of the plane, and more than a curve


@pytest.mark.parametrize(
    ("link", "accepted"),
    [
        ("", 1),
        ("arch=committee", 2),
        ("arch=two-layer", 2),
        ("N=50&K=17&phi=0.123&beta=1/17&sigma=0.0577&noise=uniform", 1),
    ],
)
@pytest.mark.parametrize("before_noise", [False, True])
def test_given_embeddings_and_a_known_noise(link, accepted, before_noise):
    model = sg.from_link(link)
    run, scale = sg.simulate(model, 1 << 17), noise_scale(model, before_noise)
    x = run.output if before_noise else run.series
    assert_reads(x, accepted, 0.15, dims=(2, 3, 4), noise_scale=scale)


def as_on_the_page(model):
    x = sg.simulate(model, 1 << 17).series
    return sg.correlation_dimension(x, (2, 3, 4), noise_scale=8**0.5 * model.sigma)


@pytest.mark.parametrize("gain", [2.3, 3, 5])
def test_a_saturated_loop_reads_one(gain):
    found = as_on_the_page(sg.from_link(LOOP).replace(gain=gain, sigma=0.03))
    assert found.interval[0] < 1 < found.interval[1] < 1.3


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("units", [1, 2])
def test_a_saturated_loop_or_torus_reads_right_or_is_said_to_bunch(units, seed):
    draw = np.random.default_rng([units, seed])
    model = sg.Committee(
        N=401,
        K=draw.choice(np.arange(3, 190), units, replace=False),
        phi=draw.uniform(-0.45, 0.45, units),
        gain=2.5 * 4 ** draw.random(),
        sigma=0.001 * 50 ** draw.random(),
    )
    found = as_on_the_page(model)
    if found.value:
        assert found.interval[0] < units < found.interval[1]
    else:  # two units can also lock into one long, winding loop
        assert re.search("at the corners" if units == 1 else "corners|no room", found.reason)


def test_the_edges_of_a_saturated_torus_are_not_taken_for_a_loop():
    t = np.arange(1 << 17)
    for first, second in np.random.default_rng(0).uniform(0.2, 3, (6, 2)):
        x = np.tanh(40 * np.cos(first * t)) + np.tanh(40 * np.cos(second * t))
        found = sg.correlation_dimension(x, (2, 3, 4), noise_scale=0.03)
        assert found.value is None or found.interval[0] < 2 < found.interval[1]


def test_the_interval_of_rossler_reaches_its_dimension():
    def field(s, _):
        return -s[1] - s[2], s[0] + 0.2 * s[1], 0.2 + s[2] * (s[0] - 5.7)

    x = odeint(field, [1, 1, 0], 0.3 * np.arange(11_000), rtol=1e-7)[1000:, 0]
    found = sg.correlation_dimension(x)
    assert 1.6 < found.interval[0] < 1.991 < found.interval[1] < 2.2


@pytest.mark.parametrize("seed", range(4))
def test_noise_with_a_memory_as_long_as_the_record_has_no_dimension(seed):
    poles = [1, -2 * 0.9999 * np.cos(0.5 + seed / 2), 0.9999**2]
    x = lfilter([1], poles, np.random.default_rng(seed).normal(size=60_000))[-10_000:]
    assert sg.correlation_dimension(x).value is None


def test_a_torus_that_is_near_resonance_but_filled_reads_two():
    link = "arch=two-layer&N=200&K=61,23&phi=0.2,-0.17&out=1,0.7&gain=1.5&sigma=0.005"
    assert_reads(generated(link, 20_000), 2, 0.25)


def test_neighbours_are_counted_as_defined():
    cloud = Cloud(np.random.default_rng(1).random(300), dims=3, delay=2, theiler=5, seed=1)
    times = np.arange(cloud.size)
    vectors = np.column_stack([cloud.x[times + lag] for lag in (0, 2, 4)])
    close = np.linalg.norm(vectors[:, None] - vectors, axis=2) <= 0.3
    expected = (close & (abs(times[:, None] - times) > 5)).sum(axis=1)
    np.testing.assert_array_equal(cloud.neighbours(times, times, 0.3), expected)


@pytest.mark.parametrize(("radii", "charts"), [([1, 0, 0.1, 1, 0.5], 2), ([0.5], 0), ([0], 0)])
def test_a_correlation_sum_draws_itself_whatever_its_radii(radii, charts):
    sums = sg.correlation_sum(HENON[:500], radii)
    assert len(sums.view().charts) == charts
    assert f"m = 2: {sums.pairs[0].max():,} (of all {499 * 498 // 2:,})" in repr(sums)


T = np.arange(5000)
WHITE = coloured_noise(5000, exponent=0)
NARROW = lfilter([1], [1, -2 * 0.999 * np.cos(0.7), 0.999**2], coloured_noise(30_000, 3, 0))


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (WHITE, "keeps rising with m"),
        (quantised(WHITE, 6), "keeps rising with m"),
        (coloured_noise(5000, exponent=6, corner=0.02), "keeps rising with m"),
        (WHITE.cumsum(), "correlation times"),
        (np.exp(2 * coloured_noise(10_000, 0, 2, 0.002)), "skewed noise"),
        (NARROW[20_000:], "narrow-band noise"),
        (np.sin(0.7 * T) + 0.6 * np.sin(1.40003 * T), "near resonance"),
        (np.full(500, 3.3), "constant"),
        (np.r_[1.0, np.zeros(999)], "settles to a constant"),
        (1 + 2e-16 * WHITE, "rounding level of its number type, float64"),
        ((1 + 1e-7 * WHITE).astype("f4"), "rounding level of its number type, float32"),
        (np.sin(2 * np.pi * T / 50), "exactly periodic.* 50 points"),
        (np.sin(2 * np.pi * T / 50).astype("f4"), "exactly periodic"),
        (logistic(100_000, r=3.5699456)[-10_000:], "exactly periodic.* 2,048 points"),
        (T % 3 + 1e-4 * WHITE, "same few points"),
        (1 * (WHITE > 0), "only 2 distinct values"),
        (HENON[:50], "too short"),
        ([], "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_dimension_comes_with_its_cause(x, cause):
    found = sg.correlation_dimension(x)
    assert (found.value, found.interval) == (None, None)
    assert re.search(cause, found.reason), found.reason


@settings(max_examples=10)
@given(power=st.integers(-300, 300), offset=st.integers(-100, 100))
def test_units_and_offsets_change_only_the_radii(power, offset):
    x = quantised(HENON[:2000], 14).astype(float)
    plain, moved = (sg.correlation_dimension(y) for y in (x, (x + offset) * 2.0**power))
    assert moved.value == plain.value
    assert moved.region == pytest.approx(np.array(plain.region) * 2.0**power, rel=1e-9, abs=0)


@given(period=st.integers(1, 60), seed=st.integers(0, 99))
def test_the_shortest_period_is_found(period, seed):
    x = np.resize(np.random.default_rng(seed).permutation(period), 400).astype(float)
    assert exact_period(x, 0) == period
    x[-1] += 0.5
    assert exact_period(x, 0) is None


def test_a_power_law_is_found_between_its_bends():
    radii = 2 ** (np.arange(-60, 1) / 4)
    fraction = radii**1.5 * np.minimum(1, radii / 2**-9) ** 2
    pairs = np.tile((1e14 * fraction).astype(int), (2, 1))
    sums = CorrelationSum(radii, (3, 4), pairs, np.full(2, 10**14))
    plateau = best_plateau(sums, [[0, 1]], smallest=2**-11)
    assert plateau.slope == pytest.approx(1.5, abs=0.01)
    assert plateau.region[0] == pytest.approx(2**-9, rel=0.2)
    assert fitted_slopes(sums, 2**-13, 2**-10) == pytest.approx([3.5, 3.5], abs=0.01)


def test_every_choice_can_be_overridden():
    found = sg.correlation_dimension(HENON, (2, 3), delay=2, theiler=33, region=(0.002, 0.02))
    assert (found.embedding, found.delay, found.theiler) == ((2, 3), 2, 33)
    assert found.region == pytest.approx((0.002, 0.02), rel=0.1)
    assert found.value == pytest.approx(fitted_slopes(found.sums, *found.region).mean())


def test_an_override_gives_noise_no_dimension():
    for override in ({"dims": (1,)}, {"dims": (2, 3)}, {"region": (0.3, 1.5)}):
        assert sg.correlation_dimension(WHITE, **override).value is None


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("x", ["a"] * 300),
        ("x", np.r_[HENON, np.nan]),
        ("dims", ()),
        ("delay", 0),
        ("delay", 9000),
        ("theiler", 9000),
        ("region", (0.1, 0.11)),
        ("region", (0.1,)),
        ("noise_scale", -1),
    ],
)
def test_a_bad_argument_is_named(key, value):
    with pytest.raises(ValueError, match=f"^{key} must"):
        sg.correlation_dimension(**{"x": HENON, key: value})
