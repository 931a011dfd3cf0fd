"""`help()` is enough to use each public name, and its examples are true."""

import doctest
import inspect

import numpy as np
import pytest

import sgen_core as sg


@pytest.mark.parametrize("name", sg.__all__)
def test_a_public_name_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(getattr(sg, name))
    test = doctest.DocTestParser().get_doctest(text, {"sg": sg, "np": np}, name, None, None)
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried
    assert not failed


@pytest.mark.parametrize("name", [n for n in sg.__all__ if inspect.isfunction(getattr(sg, n))])
def test_a_function_explains_each_parameter_and_what_it_returns(name):
    function = getattr(sg, name)
    parameters, _, returns = inspect.getdoc(function).partition("Returns\n")
    lines = [line for line in parameters.splitlines() if " : " in line and line[0] != " "]
    explained = {key.strip("* ") for line in lines for key in line.split(" : ")[0].split(",")}
    assert explained == set(inspect.signature(function).parameters)
    assert returns


def test_a_model_shows_its_real_defaults():
    defaults = {key: one.default for key, one in inspect.signature(sg.TwoLayer).parameters.items()}
    assert [key for key, value in defaults.items() if value is None] == ["beta", "gain", "K"]
    assert (defaults["N"], defaults["noise"], defaults["out"]) == (50, "gaussian", (1.0,))
    assert all(f"\n{key} : " in sg.TwoLayer.__doc__ for key in defaults)
