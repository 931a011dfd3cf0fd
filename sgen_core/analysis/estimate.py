"""A measured number with its error."""

from dataclasses import dataclass

from ..notation import with_error


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float  # one standard error

    def __str__(self) -> str:
        return with_error(self.value, self.error)
