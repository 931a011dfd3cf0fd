"""A perceptron that learns online from the series of a teacher of its own kind."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..dynamics.neuron import respond, slope
from ..jit import reordering_kernel
from ..models.model import Model, weights
from ..models.perceptron import CustomPerceptron
from ..models.transfer import Transfer
from ..studies.simulation import Simulation

RATE = 0.5  # over βN


@dataclass(frozen=True)
class Schooling:
    student: CustomPerceptron
    overlaps: Floats  # the cosine between its weights and the teacher's, at each of the given times
    misses: Floats  # of its closed loop, from the teacher's last state on


def school(teacher: Model, times: list[int], ahead: int) -> Schooling:
    """The student starts from zero. The teacher is a quiet perceptron."""
    simulation, J = Simulation(teacher), weights(teacher)
    simulation.advance(100 * teacher.N)
    learned, overlaps = np.zeros(teacher.N), []
    for steps in np.diff([0, *times]).tolist():
        series = np.r_[simulation.state, simulation.advance(steps).series]
        _follow_gradient(learned, series, teacher.beta, teacher.f)
        overlaps.append(learned[::-1] @ J / np.linalg.norm(learned) / np.linalg.norm(J))
    student = CustomPerceptron(J=tuple(learned[::-1]), beta=teacher.beta, transfer=teacher.transfer)
    forecast = Simulation(student, initial=simulation.state).advance(ahead).series
    return Schooling(student, np.array(overlaps), abs(forecast - simulation.advance(ahead).series))


@reordering_kernel
def _follow_gradient(oldest_first: Floats, series: Floats, beta: float, f: Transfer) -> None:
    N = len(oldest_first)
    for t in range(len(series) - N):
        past, field = series[t : t + N], 0.0
        for j in range(N):
            field += beta * oldest_first[j] * past[j]
        step = RATE / (beta * N) * (series[t + N] - respond(f, field, 0)) * slope(f, field)
        for j in range(N):
            oldest_first[j] += step * past[j]
