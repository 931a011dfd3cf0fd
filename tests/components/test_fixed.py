"""What a link's hidden controls stay at, whatever is done with the others."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.explore.explorer import apply_edit, open_link, patch
from components.export import compute
from sgen_core.models.architectures import ARCHITECTURES

LINK = "N=60&K=7&phi=0.1&beta=0.05&sigma=0.04&seed=5"


@pytest.mark.parametrize("arch", ["committee", "random-perceptron", "network", "random-network"])
def test_another_architecture_has_the_fixed_values(arch):
    scene, alerts = apply_edit(open_link(f"{LINK}&hide=N,beta,sigma")[0], "arch", arch)
    model = scene.model
    assert (model.arch, model.N, model.beta, model.sigma, alerts) == (arch, 60, 0.05, 0.04, [])
    assert patch(scene)["fixed"]["html"].startswith("Fixed by this link. Size N: 60 · Gain β: 0.05")


@pytest.mark.parametrize(
    ("hidden", "second"), [("beta", "gain"), ("gain", "beta"), ("seed", "reseed")]
)
def test_a_values_second_control_is_hidden_with_its_first(hidden, second):
    assert not patch(open_link(LINK)[0])[f"{second}-control"]["hidden"]
    assert patch(open_link(f"{LINK}&hide={hidden}")[0])[f"{second}-control"]["hidden"]


@pytest.mark.parametrize(
    ("more", "element", "value", "alert"),
    [
        ("hide=K", "arch", "random-network", "has no Wave number K"),
        ("hide=K", "mode-add", "", "would change Wave number K"),
        ("hide=beta&tie=on", "tau", "0.1", "would change Gain β"),
    ],
)
def test_an_edit_that_cannot_keep_a_fixed_value_is_refused(more, element, value, alert):
    before = open_link(f"{LINK}&{more}")[0]
    after, [said] = apply_edit(before, element, value)
    assert (after, alert in said) == (before, True)


def test_the_page_says_which_fixed_values_follow_the_size():
    scene = apply_edit(open_link(f"{LINK}&hide=beta,K")[0], "N", "120")[0]
    assert "K: 14 (it follows Size N)" in patch(scene)["fixed"]["html"]
    assert "β: 0.025 (it follows Size N)" in patch(scene)["fixed"]["html"]


def test_a_panel_does_not_offer_to_change_a_fixed_value():
    assert compute("panel", name="broadening", link="N=60&hide=N").offer.label == "Add noise"
    assert compute("panel", name="broadening", link="N=60&hide=sigma").offer is None


EDITS = [("arch", arch) for arch in ARCHITECTURES] + [("reseed", ""), ("mode-add", "")]
EDITS += [("phi", "0.3"), ("sigma", "0.2"), ("gain", "2"), ("K", "9"), ("draw-bars", "3:1")]


@given(
    st.sets(st.sampled_from(["K", "phi", "sigma", "seed"])),
    st.lists(st.sampled_from(EDITS), max_size=3),
)
def test_no_edits_change_a_fixed_value(hidden, edits):
    scene = first = open_link(f"{LINK}&hide={','.join(['N', *hidden])}")[0]
    for edit in edits:
        scene = apply_edit(scene, *edit)[0]
    assert all(getattr(scene.model, key) == getattr(first.model, key) for key in ["N", *hidden])
