"""What a user can say about a file, to correct the way it is read."""

from dataclasses import dataclass
from typing import Any, Self

from ..errors import RefusalError
from ..models.parameters import Parameter, ParameterError, whole_number

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
MISSING = Parameter("missing", "Missing", "", number=float, low=-1.8e308, many=True)


class UnclearError(RefusalError):
    """The file may be sound, but an option must say how to read it."""

    lines: tuple[str, ...] = ()  # some of the file's, from which to answer


@dataclass(frozen=True)
class Options:
    """Whatever is None is found from the file. See `read_series`."""

    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    missing: tuple[float, ...] | None = None

    @classmethod
    def of(
        cls, separator: Any = None, decimal: Any = None, header: Any = None, missing: Any = None
    ) -> Self:
        """Checked, from Python's values or from the text of a command or a box."""
        return cls(
            None if separator is None else _separator(str(separator)),
            None if decimal is None else _decimal(str(decimal)),
            None if header is None else _header(header),
            None if missing is None else _missing(missing),
        )


def _separator(text: str) -> str:
    mark = (SEPARATORS | {r"\t": "\t", r"\s+": " "}).get(text.lower(), text)
    if len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n\0.+-':
        allowed = "one mark, such as a comma or a semicolon, or the word tab or space"
        raise ParameterError("separator", f"must be {allowed}, not {text[:40]!r}")
    return mark


def _decimal(text: str) -> str:
    mark = DECIMALS.get(text.lower(), text)
    if mark not in DECIMALS.values():
        raise ParameterError("decimal", f"must be a point or a comma, not {text[:40]!r}")
    return mark


def _header(value: Any) -> int:
    if isinstance(value, bool) or (isinstance(value, str) and value.isdecimal() and len(value) < 9):
        value = int(value)
    return whole_number("header", 0 if value == "none" else value, 0, 10**7)


def _missing(value: Any) -> tuple[float, ...]:
    try:
        if not isinstance(value, str):
            return MISSING.check(value)
        if value.lower() == "none":
            return ()
        # A comma with no space after it may be a decimal one, so it parts nothing.
        words = value.replace(", ", " ").replace(";", " ").replace("−", "-").split()
        return MISSING.check([float(word.replace(",", ".")) for word in words])
    except ValueError:
        allowed = "a list of numbers, such as -999, 9999"
        raise ParameterError("missing", f"must be {allowed}, not {repr(value)[:40]}") from None
