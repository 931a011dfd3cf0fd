"""Numbers as they are printed: −0.25, 12,000, 1.5×10⁶, 1.235 ± 0.012."""

import math

PLAIN = (1e-3, 1e6)  # sizes that are written without a power of ten
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _times_ten_to(power: int) -> str:
    return f"×10{str(power).translate(_SUPERSCRIPTS)}"


def scientific(value: float, digits: int = 4) -> str:
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    text = f"{float(mantissa):.{digits}g}{_times_ten_to(int(power))}"
    return text.removeprefix("1×").replace("-", "−")


def format_number(value: float, digits: int = 4) -> str:
    value = float(f"{value:.{digits}g}")
    if value and math.isfinite(value) and not PLAIN[0] <= abs(value) < PLAIN[1]:
        return scientific(value, digits)
    return f"{value + 0:,.12g}".replace("-", "−").replace("inf", "∞")


def with_error(value: float, error: float) -> str:
    """Both to the error's first digit, or to its second if the first is below 3."""
    if not (0 < error < math.inf and math.isfinite(value)):
        return format_number(value)
    size = max(abs(value), error)
    power = 0 if PLAIN[0] <= size < PLAIN[1] else math.floor(math.log10(size))
    value, error = value / 10.0**power, error / 10.0**power
    places = min(-math.floor(math.log10(error / 3)), 9)
    both = (f"{round(number, places) + 0:,.{max(places, 0)}f}" for number in (value, error))
    text = " ± ".join(both).replace("-", "−")
    return f"({text}){_times_ten_to(power)}" if power else text


def as_sentence(text: str) -> str:
    """With a full stop. A parameter's name at its start keeps its case."""
    return text if text.endswith((".", "?")) else f"{text}."
