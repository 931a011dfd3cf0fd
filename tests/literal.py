"""The papers' formulas word for word: slow, obvious twins of the kernels."""

import math

import numpy as np

TRANSFERS = {"tanh": np.tanh, "sin": np.sin, "sign": lambda h: np.where(h >= 0, 1.0, -1.0)}


def forcing(model, start, count):
    t = np.arange(start, start + count)
    return model.bias + model.drive * np.cos(2 * np.pi * model.drive_k * t / model.N)


def mode(N, K, phi, R=1.0):
    return np.array(
        [R * math.cos(2 * math.pi * K * j / N - math.pi * phi) for j in range(1, N + 1)]
    )


def ring(W):
    """Eq 9."""
    size = len(W) + 1
    return np.array([[[0.0, *W][(j - i) % size] for j in range(size)] for i in range(size)])


def generate(J, beta, past, noise, readout=None, f=np.tanh, forcing=None, biases=0):
    """Eq 4 and 11. J is (hidden, N) and `past` is oldest first. Returns series and output."""
    J = np.atleast_2d(J)
    readout = np.ones(len(J)) if readout is None else np.array(readout)
    series, output = list(past), []
    for t, kick in enumerate(noise):
        newest_first = series[: -J.shape[1] - 1 : -1]
        outside = biases + (0 if forcing is None else forcing[t])
        output.append(readout @ f(beta * (J @ newest_first) + outside))
        series.append(output[-1] + kick)
    return np.array(series[len(past) :]), np.array(output)


def sweep(J, beta, state, noise, parallel, f=math.tanh, forcing=None):
    """Eq 13, or its sequential form from the last unit down. `noise` is (sweeps, units)."""
    state, series = np.array(state), []
    for t, kicks in enumerate(noise):
        outside = np.broadcast_to(0 if forcing is None else forcing[t], len(state))
        seen = state.copy() if parallel else state
        for i in reversed(range(len(state))):
            state[i] = f(beta * (J[i] @ seen) + outside[i]) + kicks[i]
        series.append(state.copy())
    return np.array(series)


def splitmix64(state, count):
    for _ in range(count):
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield z ^ z >> 31


def noise(key, count, sigma, kind):
    u = np.array([((word >> 12) + 0.5) / 2**52 for word in splitmix64(int(key), count + count % 2)])
    if kind == "uniform":
        return (sigma * math.sqrt(3) * (2 * u - 1))[:count]
    pairs = sigma * np.sqrt(-2 * np.log(u[::2])) * np.exp(2j * np.pi * (u[1::2] - 0.5))
    return np.column_stack([pairs.real, pairs.imag]).ravel()[:count]


def pair_counts(x, radii, dims, delay, theiler, times=None):
    counts = []
    for m in dims:
        starts = np.arange(len(x) - (m - 1) * delay)
        starts = starts if times is None else np.intersect1d(starts, times)
        i, j = np.nonzero(starts - starts[:, None] > theiler)
        squares = sum((x[starts[i] + d * delay] - x[starts[j] + d * delay]) ** 2 for d in range(m))
        counts.append([np.sum(np.sqrt(squares) <= r) for r in radii])
    return np.array(counts)
