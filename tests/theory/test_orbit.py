import math

import numpy as np
import pytest
from scipy import integrate, special

import sgen_core as sg
from sgen_core.theory.saturation import amplitude, first_harmonic


def test_first_harmonic_is_eq_6_where_its_series_converges_and_the_integral_beyond():
    B = special.bernoulli(60)
    terms = (
        0.5 ** (2 * p - 2) * (4**p - 1) * B[2 * p] / math.factorial(p) ** 2 for p in range(1, 30)
    )
    assert first_harmonic(0.5) == pytest.approx(2 * 0.5 * sum(terms), rel=1e-10)
    integral, _ = integrate.quad(lambda x: math.tanh(9 * math.cos(x)) * math.cos(x), 0, 2 * math.pi)
    assert first_harmonic(9) == pytest.approx(integral / math.pi, rel=1e-9)


def test_amplitude_in_its_limits():
    assert amplitude(0.9) == amplitude(1) == 0
    assert amplitude(1 + 1e-6) == pytest.approx(2e-3, rel=1e-5)
    assert amplitude(1e4) == pytest.approx(4e4 / math.pi, rel=1e-5)


# From an independent program that sums the N weights literally: the line of a Hann-windowed FFT,
# and √2 times the RMS of artanh S. The last column is eq 6, by quadrature.
@pytest.mark.parametrize(
    ("link", "wave_number", "measured", "predicted"),
    [
        ("N=50&K=17&phi=0.123&beta=1/17", 16.882, 1.410, 1.411),
        ("N=100&K=17&phi=0.2235&beta=1/40", 16.778, 0.772, 0.793),
        ("N=400&K=67&phi=0.2235&beta=1/180", 66.777, 0.286, 0.298),
        ("N=200&K=37&phi=-0.3&gain=1.5", 37.298, 1.519, 1.528),
    ],
)
def test_settled_orbit_has_its_frequency_and_amplitude(link, wave_number, measured, predicted):
    model = sg.from_link(link)
    line, field = sg.measure(model, "frequency"), sg.measure(model, "amplitude")
    assert np.multiply([line.value, line.predicted], model.N) == pytest.approx(
        wave_number, abs=1e-3
    )
    assert [field.value, field.predicted] == pytest.approx([measured] * 2, abs=1e-3)
    leading = sg.predict(model, finite_size=False).modes[0]
    assert leading.wave_number == pytest.approx(model.K[0] - model.phi[0])
    assert leading.amplitude == pytest.approx(predicted, abs=1e-3)


def test_two_of_the_committees_three_modes_live():
    model = sg.from_link("arch=committee&N=500&K=73,151,199&phi=0.2235,0.3524,0.4244&beta=1/185")
    spectrum = sg.power_spectrum(sg.simulate(model, 1 << 16).series)
    near = [abs(spectrum.frequency - mode.frequency) < 2e-4 for mode in sg.predict(model).modes]
    lines = [math.sqrt(2 * spectrum.power[band].sum() / 2**16) for band in near]
    assert sg.predict(model).dimension == 2
    np.testing.assert_allclose(lines, [0.83, 0.56, 0], atol=0.01)


def widths(link):
    found = sg.measure(sg.from_link(link), "width", trials=3)
    return found.value, found.more["stored_width"], found.predicted


# From the same program: the distance to a clean loop of 2,000 vertices, at 40,000 times.
@pytest.mark.parametrize(("N", "independent"), [(20, 0.0108), (100, 0.00489), (400, 0.00243)])
def test_width_before_noise_shrinks_and_the_stored_one_stays(N, independent):
    link = f"N={N}&K={3 * N // 10}&phi=0.123&gain=1.434&sigma=0.0577&noise=uniform"
    output, stored, predicted = widths(link)
    assert output == pytest.approx(independent, rel=0.05)
    assert predicted == pytest.approx(independent, rel=0.05)
    assert stored == pytest.approx(0.058, rel=0.02)


@pytest.mark.parametrize("phi", [0, 0.5, -0.3])
def test_width_is_predicted_for_locked_orbits_too(phi):
    output, _, predicted = widths(f"N=50&K=17&phi={phi}&sigma=0.03")
    assert output == pytest.approx(predicted, rel=0.05)
