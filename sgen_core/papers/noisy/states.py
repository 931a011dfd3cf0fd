"""The states that several figures share."""

import math

from ...models.perceptron import Perceptron

# The paper's Fig 2.
ORBIT = Perceptron(N=50, K=(17,), phi=(0.123,), beta=1 / 17)

ESCAPING = "panels=weights,escape,crossing&tie=on"

HELD_FIXED = (
    "The paper gives no parameters. Here K = 0.3 N, φ = 0.123 and β = 1.434 β_c, as in Fig 2, with "
    "uniform noise of ±0.1. Both K/N and β/β_c must be held: a fixed K changes the exponent."
)


def uniform(amplitude: float) -> dict[str, float | str]:
    """The parameters of noise that is uniform on ±amplitude."""
    return {"sigma": round(amplitude / math.sqrt(3), 7), "noise": "uniform"}


def single_mode(N: int, seed: int = 1, noise: float = 0.1, rule: str = "sequential") -> Perceptron:
    """Fig 3's state at another size. The parallel rule keeps the sequential rule's β."""
    model = Perceptron(N=N, K=(round(0.3 * N),), phi=(0.123,), gain=1.434, seed=seed)
    return model.replace(rule=rule, **uniform(noise))
