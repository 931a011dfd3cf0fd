import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import sgen_core as sg
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.models.link_keys import FIRST_KEYS
from sgen_core.models.links import read_query
from sgen_core.models.parameters import PARAMETERS

SMALL = {"N": 80, "K": 90, "alpha": 4, "gamma": 4, "start": 2}


def values_of(parameter):
    options = [st.just(word) for word in parameter.words]
    if parameter.number is int:
        options.append(st.integers(parameter.low, SMALL.get(parameter.key, parameter.high)))
    elif parameter.number:
        options.append(st.floats(parameter.low, parameter.high, allow_subnormal=False))
    return st.one_of(options)


@st.composite
def models(draw):
    architecture = draw(st.sampled_from(list(ARCHITECTURES.values())))
    modes, left_out = draw(st.integers(1, 3)), draw(st.sampled_from(["beta", "gain"]))
    values = {"rule": draw(st.sampled_from(architecture.rules))}
    for key in sorted(set(architecture.link_keys()) - {left_out, "rule"}):
        value = values_of(PARAMETERS[key])
        values[key] = draw(st.tuples(*[value] * modes) if PARAMETERS[key].many else value)
    if architecture is sg.CustomPerceptron:
        values["J"] = draw(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=30))
        del values["N"]
    try:
        return architecture(**values)
    except sg.ParameterError:
        assume(False)


@given(models())
def test_any_model_survives_its_link(model):
    link = sg.to_link(model)
    assert sg.from_link(link) == model
    assert sg.from_link(f"https://example.org/lab/?{link}&utm_source=x#top") == model
    first = {"v", "arch", *model.link_keys()} & FIRST_KEYS
    assert first - set(read_query(link)) in ({"beta"}, {"gain"})


junk = st.sampled_from(["", "0", "-1", "1/0", "nan", "inf", "1e400", "2,3", "17", "0.5", "network"])
pairs = st.dictionaries(st.sampled_from(["arch", "v", *PARAMETERS]), junk | st.text(max_size=3))


@given(st.text() | pairs.map(lambda d: "&".join(f"{k}={v}" for k, v in d.items())))
def test_any_text_gives_a_model_or_a_named_error(text):
    try:
        result = sg.from_link(text)
    except sg.ParameterError as error:
        result = error
    assert isinstance(result, sg.Model) or result.key in {"link", "arch", "v", *PARAMETERS}


def test_a_stored_link_means_what_its_constructor_does():
    stored = (
        "v=1&arch=two-layer&N=200&K=47,17&phi=0.2235,0.1352&R=1,1&out=1,0.7&beta=1/60"
        "&sigma=0.003&noise=uniform&rule=sequential&start=2&seed=7"
    )
    modes = {"K": (47, 17), "phi": (0.2235, 0.1352), "out": (1, 0.7)}
    model = sg.TwoLayer(N=200, **modes, beta=1 / 60, sigma=0.003, noise="uniform", start=2, seed=7)
    assert sg.from_link(stored) == model
    assert sg.to_link(model) == stored


def test_left_out_values():
    assert sg.from_link("").sigma > 0
    assert sg.from_link("N=50&K=17&beta=1/17").sigma == 0
    assert sg.from_link("N=200") == sg.Perceptron(N=200, K=68, phi=0.123, gain=1.5)
    assert sg.from_link("arch=committee&K=3,7&phi=0.1").phi == (0.1, 0.1)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("N=1", "N must be a whole number from 2 to 1,000,000, not 1"),
        ("N=5.5", "N must be a whole number"),
        ("sigma=nan", "sigma must be a number from 0 to 10"),
        ("noise=pink", "noise must be gaussian or uniform, not 'pink'"),
        ("beta=1&gain=2", "gain cannot be given together with beta"),
        ("K=3,7&phi=0,0,0", "phi must have one value, or one for each of the 2 in K, not 3"),
        ("K=3&phi=1&gain=2", "gain needs weights that have an onset"),
        ("arch=committee&rule=parallel", "rule must be sequential"),
        ("K=3,7&start=3", "start must be random or a mode's number, at most 2"),
        ("arch=random-perceptron&rule=parallel&N=100000", "N must be at most"),
        ("v=3", "v must be 1 or 2"),
        ("series.csv", "link must hold key=value pairs"),
    ],
)
def test_an_error_names_the_parameter_and_what_it_allows(link, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        sg.from_link(link)


def test_a_matrix_has_no_link_and_nor_have_too_many_weights():
    with pytest.raises(ValueError, match="link cannot hold"):
        sg.to_link(sg.CustomNetwork(J=np.eye(5), beta=1))
    model = sg.CustomPerceptron(J=np.random.default_rng(0).normal(size=4000), beta=1)
    with pytest.raises(
        ValueError, match=r"link would have 7\d,\d+ characters, and may have 60,000"
    ):
        sg.to_link(model)
    assert sg.Simulation.from_dict(sg.Simulation(model).to_dict()).model == model


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_only_a_link_with_a_later_key_says_version_2(arch):
    assert (
        read_query(sg.to_link(sg.from_link(f"arch={arch}")))["v"]
        == "12"[bool(ARCHITECTURES[arch].listed)]
    )


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("sgima=0.1", "sgima is not a key.*did you mean sigma"),
        ("n=200&k=7", "did you mean N"),
        ("Sigma=0.1", "did you mean sigma"),
        ("N=50&amp;sigma=0.1", "did you mean sigma"),
        ("pannels=portrait", "did you mean panels"),
        ("flavour=1", "choose from v, arch, N"),
        ("alpha=3", "alpha is not a parameter of arch=perceptron"),
    ],
)
def test_a_key_that_would_have_no_effect_is_refused(link, message):
    with pytest.raises(sg.ParameterError, match=message):
        sg.from_link(link)


def test_the_pages_keys_and_tracking_keys_pass():
    assert sg.from_link("N=80&panels=escape&tau=0.1&utm_source=x&fbclid=y") == sg.from_link("N=80")


def test_a_new_seed_holds_the_gain_and_replace_holds_beta():
    model = sg.RandomPerceptron(N=100, gain=1.2, seed=2)
    assert model.changed("seed", 4).gain == pytest.approx(1.2)
    assert model.replace(seed=4).beta == model.beta != model.changed("seed", 4).beta
    assert sg.Perceptron(K=17, phi=0.123, beta=1 / 17).changed("seed", 9).beta == 1 / 17


def test_a_field_that_links_would_lose_is_refused_when_its_class_is_defined():
    with pytest.raises(TypeError, match=r"Leaky\.leak is not in the parameter table"):

        class Leaky(sg.RandomPerceptron):
            leak: float = 0.3
