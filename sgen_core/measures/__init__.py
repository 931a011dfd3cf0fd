"""The registry of measures. A module here declares one as MEASURE, and that is all it takes:
Python, scans, maps and sweeps find it by its name."""

from .reading import Reading
from .registry import Quantity, find, measure, measure_study, measures

__all__ = ["Quantity", "Reading", "find", "measure", "measure_study", "measures"]
