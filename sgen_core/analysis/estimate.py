"""A measured number with its error."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float  # one standard error

    def __str__(self) -> str:
        """Both to the error's second digit, as in 1.235 ± 0.012 or (2.55 ± 0.21)e5."""
        if not (0 < self.error < math.inf and math.isfinite(self.value)):
            return f"{self.value:.4g}"
        power = math.floor(math.log10(max(abs(self.value), self.error)))
        power = 0 if -3 <= power <= 3 else power
        value, error = self.value / 10**power, self.error / 10**power
        places = min(max(0, 1 - math.floor(math.log10(error))), 9)
        text = f"{value:.{places}f} ± {error:.{places}f}"
        return f"({text})e{power}" if power else text
