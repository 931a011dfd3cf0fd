"""The site's pages. A module here declares one as PAGE."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from dash.development.base_component import Component
from flask import Blueprint


@dataclass(frozen=True)
class Page:
    path: str  # one word, so that relative addresses work under any prefix; Explore's is ""
    title: str
    layout: Callable[[Mapping[str, str]], Component]  # of the address's query
    order: float
    routes: Blueprint | None = None  # served under api/
    actions: Callable[[], list[Component]] = list  # its own buttons in the masthead
