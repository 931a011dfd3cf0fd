"""The transfer functions: one file each, which defines `TRANSFER`."""

import pkgutil

from ..transfer import Transfer

_FOUND: list[Transfer] = [
    pkgutil.resolve_name(f"{__name__}.{module.name}:TRANSFER")
    for module in pkgutil.iter_modules(__path__)
]
TRANSFERS = {f.name: f for f in sorted(_FOUND, key=lambda f: (f.name != "tanh", f.jumps))}
