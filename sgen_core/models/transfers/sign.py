"""The bit generator's function, with sign(0) = +1."""

from ..transfer import Transfer

TRANSFER = Transfer(
    "sign",
    value=lambda field: 2.0 * (field >= 0) - 1,
    slope=lambda field: 0.0 * abs(field),
    is_odd=True,
    jumps=True,
)
