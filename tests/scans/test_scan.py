"""One scan for any measure, a user's own too, and the same numbers in a sweep."""

import numpy as np
import pytest

import sgen_core as sg
from sgen_core.scans.laws import LAWS

MODEL = sg.Perceptron(N=50, K=15, phi=0.123, gain=1.434, sigma=0.05)


def test_each_point_is_the_measure_of_the_model_that_its_slider_gives():
    table = sg.scan(MODEL, "N", np.array([50, 200, 100]), "width", workers=2).table
    assert table.N.tolist() == [50, 200, 100]
    for row in table.itertuples():
        model = sg.from_link(row.link)
        assert (model.K, model.gain) == ((3 * row.N // 10,), pytest.approx(1.434))
        reading = sg.measure(model, "width")
        assert (row.width, row.width_error, row.width_theory) == pytest.approx(
            (reading.value, reading.error, reading.predicted)
        )


@pytest.mark.parametrize(
    ("name", "exponent", "within"), [("width", -0.5, 0.05), ("diffusion", -2, 0.15)]
)
def test_the_papers_exponents(name, exponent, within):
    fit = sg.scan(MODEL, "N", [50, 100, 200, 400], name, trials=4 if name == "width" else 512).fit()
    assert fit.exponent.value == pytest.approx(exponent, abs=within)


def test_a_point_that_cannot_be_measured_says_why_and_is_left_out_of_a_fit():
    found = sg.scan(MODEL, "sigma", [0, 0.02, 0.04, 0.08], "diffusion", trials=256)
    assert np.isnan(found.table.diffusion[0])
    assert "only noise" in found.table.reason[0]
    assert (found.fit().left_out, found.fit().exponent.value) == (1, pytest.approx(2, abs=0.05))


def test_two_parameters_give_every_combination_and_one_number_edits_the_first_mode():
    model = sg.Committee(N=100, K=(13, 31), phi=(0.1, 0.2))
    table = sg.scan(model, ("phi", "gain"), ([0, 0.3], [1.2, 2]), lambda model: model.phi[1]).table
    assert table[["phi", "gain", "value"]].values.tolist() == [
        [phi, gain, 0.2] for phi in (0, 0.3) for gain in (1.2, 2)
    ]


def rms(model, trial):
    return sg.simulate(model, 2000, trial=trial).series.std()


def test_a_users_function_and_own_weights_in_a_scan_and_a_resumed_sweep(tmp_path):
    model = sg.CustomNetwork(J=np.eye(4, k=1) - np.eye(4, k=-3), beta=1, sigma=0.1)
    scanned = sg.scan(model, "beta", [0.5, 2], rms, trials=3).table
    study = {"study": rms, "model": model, "grid": {"beta": [0.5, 2]}}
    sg.sweep(study | {"trials": 2}, tmp_path)
    swept = sg.sweep(study | {"trials": 3}, tmp_path)
    np.testing.assert_allclose(swept[["rms", "rms_error"]], scanned[["rms", "rms_error"]], 1e-8)
    assert scanned.rms[1] == pytest.approx(
        np.mean([rms(model.replace(beta=2), k) for k in range(3)])
    )
    with pytest.raises(sg.RefusalError, match="different study"):
        sg.sweep(study | {"model": model.replace(J=2 * model.J)}, tmp_path)


def test_a_changed_function_is_not_averaged_with_its_old_samples(tmp_path):
    def constant(number):
        return {"study": lambda model, trial: number, "model": MODEL}

    assert sg.sweep(constant(1) | {"trials": 2}, tmp_path).value[0] == 1
    assert sg.sweep(constant(5) | {"trials": 4}, tmp_path).value[0] == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("n", [5], "width"), "did you mean N"),
        (("N", 50, "width"), "list of values"),
        (("N", [], "width"), "one or more"),
        (("N", [1], "width"), "N must be"),
        (("N", [50], "widht"), "did you mean width"),
        ((("beta", "gain"), ([1], [1]), "width"), "independent"),
        ((("N", "phi"), [50, 60, 70], "width"), "a list of values for each"),
        (("N", [50], lambda model: "wide"), "must return a number"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(sg.RefusalError, match=message):
        sg.scan(MODEL, *arguments)


def test_a_fits_error_is_the_scatter_of_its_exponent_and_a_wrong_law_is_said_not_to_fit():
    x, rng = np.geomspace(10, 1000, 8), np.random.default_rng(1)
    y = 3 * x**-0.5
    fits = [LAWS["power"].fit(x, rng.normal(y, 0.02 * y), 0.02 * y) for _ in range(300)]
    scores = [(fit.exponent.value + 0.5) / fit.exponent.error for fit in fits]
    assert np.std(scores) == pytest.approx(0.95, abs=0.12)
    assert np.mean(["fits within" in fit.verdict for fit in fits]) > 0.96
    assert "does not fit" in LAWS["exponential"].fit(x, y, 0.02 * y).verdict
