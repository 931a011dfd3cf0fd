"""Levenberg and Marquardt's descent, with each step bent to follow the valley that it is in."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from ..arrays import Floats
from ..stopping import stop_point
from .net import Net

TRIES = 12  # of ever shorter steps
OUTPUT_FREEDOM = 30  # output weights enter linearly, so they are held back this much less
LEAST_DAMPING = 1e-13
STALLED = 2e-4  # a gain of this share of the cost is none


@dataclass(frozen=True)
class Slope:
    """A sum of squares, as it looks from one net."""

    misses: Floats
    jacobian: Floats  # of the predictions, which the misses fall short of
    decay: float  # what the weights' own squares count for
    misses_of: Callable[[Net], Floats]
    # A net whose output weights are refitted under a given penalty, where that is a linear problem.
    polished: Callable[[Net, float], Net] = lambda net, _: net


def descend(
    slope_at: Callable[[Net], Slope], net: Net, damping: float, iterations: int
) -> tuple[Net, float]:
    """The net after so many steps, or fewer if they gain nothing; and the damping to go on with."""
    idle = 0
    for _ in range(iterations):
        stop_point()
        net, damping, gain = _step(slope_at(net), net, damping)
        idle = idle + 1 if gain < STALLED else 0
        if idle == 3 or not gain:
            break
    return net, min(damping, 1.0)


def _step(slope: Slope, net: Net, damping: float) -> tuple[Net, float, float]:
    jacobian, stiffness = slope.jacobian, np.ones(len(net.weights))
    stiffness[-net.hidden - 1 :] /= OUTPUT_FREEDOM
    prior = slope.decay * stiffness

    def cost(misses: Floats, of: Net) -> float:
        return float(misses @ misses + prior @ of.weights**2)

    curvature, before = jacobian.T @ jacobian, cost(slope.misses, net)
    pull = slope.misses @ jacobian - prior * net.weights
    for _ in range(TRIES):
        damped = curvature.copy()
        damped.flat[:: len(damped) + 1] += prior + damping * stiffness
        try:
            factor = cho_factor(damped.T, lower=True, overwrite_a=True, check_finite=False)
        except LinAlgError:  # too little damping for the rounding
            damping *= 4
            continue
        step = cho_solve(factor, pull, check_finite=False)
        unforeseen = slope.misses_of(net.moved(step)) - (slope.misses - jacobian @ step)
        step += cho_solve(factor, unforeseen @ jacobian, check_finite=False)
        moved = slope.polished(net.moved(step), prior[-1])
        if (after := cost(slope.misses_of(moved), moved)) < before:
            return moved, max(damping / 2, LEAST_DAMPING), 1 - after / before
        damping *= 3
    return net, damping, 0.0
