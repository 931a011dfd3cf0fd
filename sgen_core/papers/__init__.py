"""The papers' figures, recomputed and judged.

Each sub-package is one collection and declares `TITLE`, `SOURCE` and `ORDER`. Every `Figure` at the
top level of one of its modules is found, so a new figure is one new file.
"""

from .catalogue import Collection, collections, figures, find, reproduce
from .figure import Figure, Outcome, Plan, by_cell, own_seed
from .verdict import RULE, Claim, Measurement, Verdict

__all__ = [
    "RULE",
    "Claim",
    "Collection",
    "Figure",
    "Measurement",
    "Outcome",
    "Plan",
    "Verdict",
    "by_cell",
    "collections",
    "figures",
    "find",
    "own_seed",
    "reproduce",
]
