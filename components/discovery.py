"""Finding pages and panels, so that adding one means adding a file."""

import importlib
import pkgutil
from typing import Any


def declared(package: str, name: str) -> list[Any]:
    """The object called `name` in each module of a package that has one, sorted by its `order`."""
    modules = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    found = [getattr(importlib.import_module(module.name), name, None) for module in modules]
    return sorted(filter(None, found), key=lambda item: item.order)
