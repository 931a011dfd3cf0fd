"""Models with every kind of neuron and wiring, and the literal loop for any of them."""

from dataclasses import dataclass
from functools import cached_property

import literal
import numpy as np

import sgen_core as sg
from sgen_core.dynamics import noise
from sgen_core.models.generator import SequenceGenerator
from sgen_core.models.wiring import DenseLayer


@dataclass(frozen=True, kw_only=True)
class Layered(SequenceGenerator):
    """More hidden units than a pack has lanes."""

    rules, has_hidden_layer = ("sequential",), True

    @cached_property
    def line(self):
        rng = np.random.default_rng(self.seed)
        return DenseLayer(rng.normal(size=(35, self.N)), *rng.normal(size=(2, 35)) / 5, 0.3)


def literal_run(model, state, count, time=0, trial=0, drive=0):
    """The stored series, from the formula."""
    f, J, width = literal.TRANSFERS[model.transfer], sg.weights(model), len(state) ** model.is_ring
    key = noise.trial_keys(model.seed, range(trial + 1))[trial]
    kicks = literal.noise(key, (time + count) * width, model.sigma, model.noise)[time * width :]
    forcing = (literal.forcing(model, time, count) + np.transpose(drive)).T
    if model.is_ring:
        kicks, parallel = kicks.reshape(count, -1), model.rule == "parallel"
        return literal.sweep(J, model.beta, state, kicks, parallel, f, forcing)
    readout, biases, offset = (
        getattr(model.wiring, name, default)
        for name, default in [("readout", None), ("biases", 0), ("offset", 0)]
    )
    return literal.generate(J, model.beta, state, kicks + offset, readout, f, forcing, biases)[0]
