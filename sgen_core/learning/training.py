"""`sg.train`, and `sg.lyapunov` for a series as well as a model."""

from collections.abc import Callable
from typing import Any, Literal

from numpy.typing import ArrayLike

from ..models.model import Model
from ..models.parameters import PARAMETERS, ParameterError
from ..reading.recording import as_recording
from ..studies import exponents
from .exponent import SeriesExponent
from .fit import Fit
from .samples import UnlearnableError
from .search import spells


def train(series: Any, seed: int = 1, *, progress: Callable[[float], object] | None = None) -> Fit:
    """A two-layer generator that has learned a series, judged by its closed loop.

    It tries several windows and sizes on the last 5,000 samples, of which it holds a fifth out.
    That takes up to about 15 seconds, on one core. After Ctrl-C, the KeyboardInterrupt's
    `finished` is the best fit so far.

    Parameters
    ----------
    series : an array, a pandas Series, a Run, or what `read_series` returns; at least 300 samples.
    seed : for the weights that it starts from.
    progress : a function that is told the share of the work that is done.

    Returns
    -------
    A Fit. `forecast(past, steps)` continues a series, in its units. `model` is the generator, whose
    series is (series − `offset`)/`scale`, at every `stride`-th sample. `verdict`, `is_faithful`,
    `beats_linear` and `horizon` say how good it is, and `exponent` is `sg.lyapunov(series)`.

    Examples
    --------
    >>> x = sg.example_series("henon")
    >>> fit = sg.train(x[:400])
    >>> print(fit.is_faithful, np.allclose(fit.forecast(x[:2000], 8), x[2000:2008], atol=0.01))
    True True
    """
    seed, fit = PARAMETERS["seed"].check(seed), Fit.untrained(as_recording(series))
    try:
        for spell, done in spells(fit.samples, fit.linear, seed):
            fit = fit.having_tried([spell.loop])
            if progress:
                progress(done)
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["finished"] = fit if fit.loops else None
        raise
    return fit


def lyapunov(
    model: Any,
    steps: int | None = None,
    *,
    count: int | Literal["all"] = 1,
    transient: int | None = None,
    initial: ArrayLike | None = None,
    trial: int | None = None,
    seed: int | None = None,
) -> exponents.Lyapunov | SeriesExponent:
    """How fast nearby states part: λ = lim ln(|δ(t)| / |δ(0)|) / t, of a model or of a series.

    A noisy model's exponents are those of two copies that receive the same noise. A series' largest
    exponent is that of generators trained on it, as by `train`, where they are faithful and agree.

    Parameters
    ----------
    model : the network; or a series, in any form that `train` takes.
    steps : how many steps to measure, rounded up to laps of N + 1, or sweeps of a ring. By default
        4,096 laps, or fewer of a large model. A quarter as many first align the disturbances.
    count : how many of the largest exponents to measure, or "all".
    transient, initial, trial : how it settles, where it starts and its noise, as for `simulate`.
    seed : for the training; by default 1. It is for a series alone, as the others are for a model.

    Returns
    -------
    Of a model, a Lyapunov: `value` and `error` of the largest, all the `exponents`, the `reading`
    of the motion, and Kaplan and Yorke's `dimension`. An exponent too deep to resolve is NaN.
    Of a series, `value` a sample, its `interval` and the `reason`. A loop or a torus gives 0. For
    noise, or a series that no fit follows, `value` and `interval` are None.

    Examples
    --------
    >>> loop = sg.lyapunov(sg.Perceptron(N=20, K=7, phi=0.123, gain=1.5), count="all")
    >>> print(loop.reading, len(loop.exponents), loop.dimension)
    periodic or quasiperiodic 20 1.0
    >>> noise = sg.lyapunov(sg.example_series("white")[:500])
    >>> print(noise.value, noise.reason)
    None No faithful loop forecasts better than a linear predictor does, as with noise.
    """
    options: dict[str, Any] = {"transient": transient, "initial": initial, "trial": trial}
    if isinstance(model, Model | str):
        if seed is not None:
            raise ParameterError("seed", "is for a series; a model has a seed of its own")
        return exponents.lyapunov(model, steps, count=count, **options)  # type: ignore[arg-type]
    for key, value in (options | {"steps": steps, "count": None if count == 1 else count}).items():
        if value is not None:
            raise ParameterError(key, "is for a model; of a series, one exponent is read")
    try:
        return train(model, 1 if seed is None else seed).exponent
    except UnlearnableError as error:
        return SeriesExponent(None, None, str(error))
