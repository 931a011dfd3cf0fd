"""Any measure over any parameters. Panels, maps, figures and sweeps all run this way."""

from .engine import Design, scan, scan_study
from .points import Point
from .result import Scan

__all__ = ["Design", "Point", "Scan", "scan", "scan_study"]
