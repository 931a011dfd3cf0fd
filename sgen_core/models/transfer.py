"""What a transfer function is. Each one is a file in `transfers`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True)
class Transfer:
    """The f in S = f(field). `value` and `slope` take an array, or one float inside a kernel."""

    name: str
    value: Callable[[Any], Any]
    slope: Callable[[Any], Any]
    is_odd: bool = False
    jumps: bool = False  # it is a step at 0, and flat elsewhere
    # ln |slope|, for a function whose slope can be too small for a float.
    exact_ln_slope: Callable[[Floats], Floats] | None = None

    def ln_slope(self, fields: Floats) -> Floats:
        if self.exact_ln_slope:
            return self.exact_ln_slope(fields)
        with np.errstate(divide="ignore"):
            return np.log(abs(self.slope(fields)))

    def __repr__(self) -> str:
        return f"<transfer {self.name}>"
