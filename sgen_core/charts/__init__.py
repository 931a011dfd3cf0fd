"""Charts as plain data, described once and drawn by the page, its exports and the reports."""

from .chart import Axis, Band, Bars, Chart, Cloud, Colour, Curve, Image, Mark, Points, Trace

__all__ = [
    "Axis",
    "Band",
    "Bars",
    "Chart",
    "Cloud",
    "Colour",
    "Curve",
    "Image",
    "Mark",
    "Points",
    "Trace",
]
