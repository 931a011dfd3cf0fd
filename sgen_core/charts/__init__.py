"""Charts as plain data, described once and drawn by the page, notebooks and reports."""

from .chart import Axis, Band, Bars, Chart, Cloud, Colour, Curve, Image, Mark, Points, Series, Trace
from .drawn import Drawn
from .view import Offer, Row, View

__all__ = [
    "Axis",
    "Band",
    "Bars",
    "Chart",
    "Cloud",
    "Colour",
    "Curve",
    "Drawn",
    "Image",
    "Mark",
    "Offer",
    "Points",
    "Row",
    "Series",
    "Trace",
    "View",
]
