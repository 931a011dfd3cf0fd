"""Weights that are not made of modes, the whole spectrum, and the other transfer functions."""

import math
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import sgen_core as sg
from sgen_core.dynamics.lanes import fourier_sums

from . import Row, best_time, one_core
from .kernels import per_step


def advancing(model, steps):
    """Seconds a sample."""
    return best_time(partial(sg.Simulation(model).advance, steps)) / steps


def series_row(N, target):
    model = sg.RandomPerceptron(N=N, gain=1.3, sigma=0.1)
    return per_step(
        f"A step from any weights, N = {N:,}", advancing(model, 2 * 10**6), model, target
    )


def sweep_row(work, model, baseline, fields_of, sweeps):
    def loop(state):
        states = np.empty((sweeps, len(state)))
        for t in range(sweeps):
            states[t] = state = np.tanh(model.beta * fields_of(state))
        return states

    start = np.asarray(sg.Simulation(model).state)
    np.testing.assert_allclose(sg.Simulation(model).advance(5).series, loop(start)[:5], atol=1e-12)
    ours, theirs = advancing(model, sweeps), best_time(partial(loop, start)) / sweeps
    return Row(work, f"{ours * 1e6:.0f} µs", f"{baseline}, {theirs * 1e6:.0f} µs", theirs / ours, 1)


def equal_rows_row(name, model):
    spectrum = np.fft.rfft(sg.weights(model)[:, 0])

    def fields_of(state):
        return np.fft.irfft(spectrum * np.fft.rfft(state), len(state))

    work = f"A parallel sweep of equal rows, {name}, N = {model.N:,}"
    return sweep_row(work, model, "NumPy FFT loop", fields_of, 1000)


def dense_row():
    model = sg.RandomNetwork(N=2000, gain=2, rule="parallel")
    work = "A sweep of a dense network, N = 2,000"
    return sweep_row(work, model, "BLAS product", partial(np.dot, sg.weights(model)), 100)


def qr_loop(model, state, laps):
    """Without noise; a ring under the parallel rule. Its QR is once a lap, which suffices here."""
    J, size = model.beta * sg.weights(model), len(state)
    Q, growth = np.linalg.qr(np.random.default_rng(1).normal(size=(size, size)))[0], []
    for _ in range(laps // 4 + laps):
        if model.is_ring:
            state = np.tanh(J @ state)
            Q = (1 - state**2)[:, None] * (J @ Q)
        else:
            line = np.vstack([np.column_stack([state, Q]), np.empty((size + 1, size + 1))])
            oldest_first = J[::-1].copy()
            for t in range(size + 1):
                new = oldest_first @ line[t : t + size]
                output = math.tanh(new[0])
                line[t + size] = (1 - output**2) * new
                line[t + size, 0] = output
            state, Q = line[-size:, 0], line[-size:, 1:]
        Q, R = np.linalg.qr(Q)
        growth.append(np.log(abs(R.diagonal())))
    return np.sort(np.mean(growth[-laps:], axis=0))[::-1]


def spectrum_row(name, model, laps=400):
    state, lap = np.asarray(sg.simulate(model, 0).state), 1 if model.is_ring else model.N + 1
    run = partial(sg.lyapunov, model, laps * lap, count="all", initial=state, transient=0)
    found = [exponent.value * lap for exponent in run().exponents]
    np.testing.assert_allclose(found, qr_loop(model, state, laps), rtol=0.03, atol=0.03)
    ours, theirs = best_time(run, 2), best_time(partial(qr_loop, model, state, laps), 2)
    work = f"The whole spectrum of {name}, N = {model.N}"
    return Row(work, f"{ours:.2f} s", f"NumPy's QR loop, {theirs:.2f} s", theirs / ours, 2)


def in_lanes(model):
    """Seconds a step."""
    run = partial(fourier_sums, model, model.line, np.cos(np.arange(model.N)), range(64), 200)
    return best_time(run) / (64 * 200 * 2 * model.N)


def transfer_rows():
    model = sg.Perceptron(N=400, K=61, phi=0.123, gain=1.5, sigma=0.1)
    for where, step in ("one series", partial(advancing, steps=2 * 10**6)), ("lanes", in_lanes):
        for transfer in ("sin", "sign"):
            ours, usual = step(model.replace(transfer=transfer)), step(model)
            work, baseline = f"A step of {transfer}, in {where}", f"tanh, {usual * 1e9:.1f} ns"
            yield Row(work, f"{ours * 1e9:.1f} ns", baseline, ours / usual, at_most=1.5)


def rows():
    with one_core(), threadpool_limits(1):
        for N, target in (2000, 3), (10_000, 15), (100_000, 80):
            yield series_row(N, target)
        yield equal_rows_row("any weights", sg.RandomPerceptron(N=2000, rule="parallel"))
        yield equal_rows_row("one mode", sg.Perceptron(N=2000, K=61, rule="parallel"))
        yield dense_row()
        yield spectrum_row("a generator", sg.Perceptron(N=200, K=61, phi=0.123, gain=1.5))
        yield spectrum_row("a dense network", sg.RandomNetwork(N=200, gain=2, rule="parallel"))
        yield from transfer_rows()
