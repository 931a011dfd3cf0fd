import numpy as np
import pytest

import sgen_core as sg
from components.lessons import lesson_files, read_lesson
from sgen_core.charts.figure import to_figure
from sgen_core.learning.student import RATE, school
from sgen_core.models.links import from_pairs
from sgen_core.papers import Verdict, find
from sgen_core.papers.learned import student, units


def test_the_student_follows_the_literal_rule():
    teacher = sg.RandomPerceptron(N=8, transfer="sin", gain=4, seed=4)
    x, J = sg.Simulation(teacher).advance(800 + 50).series[800 - 8 :], np.zeros(8)
    for t in range(8, len(x)):
        past = x[t - 8 : t][::-1]
        field = teacher.beta * J @ past
        J += RATE / (teacher.beta * 8) * (x[t] - np.sin(field)) * np.cos(field) * past
    assert np.allclose(school(teacher, [20, 50], 1).student.J, J)


def test_learning_is_not_predicting():
    plan = find("learned-student").plan()
    results = list(plan.results())
    assert plan.reduce(results).verdict is Verdict.HOLDS
    for done in (1, 2, 9):
        assert all(map(to_figure, plan.reduce(results[:done]).charts))


def test_the_lesson_s_student_learned_from_the_lesson_s_teacher():
    steps = read_lesson(lesson_files()["learning"]).steps
    teacher, shown = (from_pairs(step.pairs) for step in steps[:2])
    learned = school(teacher, student.TIMES, 1).student
    assert pytest.approx(learned.J, abs=0.006) == shown.J


def test_one_unit_follows_a_loop_and_not_chaos():
    plan = find("learned-units").plan()
    results = [task() for task in plan.tasks[: 3 * len(units.UNITS)]]
    loop, _, chaos = (results[k * len(units.UNITS) :] for k in range(3))
    assert loop[0].follows
    assert not chaos[0].follows
    assert any(one.follows for one in chaos)
    for done in (1, 7, len(results)):
        assert all(map(to_figure, plan.reduce(results[:done]).charts))
    first, *_, last = plan.reduce(3 * results).measurements
    assert first.estimate.value == 1 < last.estimate.value
