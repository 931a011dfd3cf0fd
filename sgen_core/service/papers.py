"""The papers' figures for the page, a piece at a time."""

from functools import lru_cache

from ..papers import RULE, Collection, Figure, Outcome, Plan, Verdict, collections, find
from ..papers.summary import COLUMNS, exploring, linked_charts, rows
from .budget import Progress, advance

__all__ = [
    "COLUMNS",
    "RULE",
    "Collection",
    "Figure",
    "Outcome",
    "Verdict",
    "collections",
    "exploring",
    "find",
    "linked_charts",
    "rows",
]


@lru_cache(maxsize=32)
def plan(id: str, seed: int) -> Plan:
    return find(id).plan(seed)


def outcome(id: str, seed: int) -> Progress[Outcome]:
    return advance(plan(id, seed))
