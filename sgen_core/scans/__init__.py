"""Any measure over any parameters. Panels, maps, figures and sweeps all run this way."""

from .engine import scan, scan_study
from .points import Point
from .result import Scan

__all__ = ["Point", "Scan", "scan", "scan_study"]
