"""How much data an analysis takes. Anything larger is refused before it costs time or memory."""

from ..errors import RefusalError

MAX_BYTES = 50 * 2**20
MAX_SAMPLES = 5_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 30_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_MAGNITUDE = 1e300  # beyond this, sums and differences leave the range of a float


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RefusalError(f"the file is larger than the limit of {MAX_BYTES >> 20} MB")


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise RefusalError(f"the table has more than the limit of {MAX_COLUMNS:,} columns")


def check_samples(count: int) -> None:
    if count > MAX_SAMPLES:
        raise RefusalError(f"the series is longer than the limit of {MAX_SAMPLES:,} samples")


def check_magnitude(largest: float) -> None:
    if largest > MAX_MAGNITUDE:
        raise RefusalError(
            f"the largest value is {largest:.3g} in size, past the limit of {MAX_MAGNITUDE:g}; "
            "change the units, or write NaN if it marks a missing value"
        )
