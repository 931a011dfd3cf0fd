"""K/N as it was before N was changed, so that a small N does not round it away for good.

The browser keeps it, as the text of a short link, and sends it with every edit.
"""

from contextlib import suppress

from sgen_core.models.generator import rescale_wave_numbers
from sgen_core.models.links import read_query, to_pairs, write_query
from sgen_core.models.parameters import ParameterError
from sgen_core.service.budget import PAGE_PARAMETERS

from .scene import Scene


def in_proportion(before: Scene, after: Scene, held: str) -> tuple[Scene, str]:
    """The scene after an edit, with K taken from the held proportion; and the one to hold now."""
    old, new = before.model, after.model
    if old.N == new.N or old.arch != new.arch or not getattr(old, "K", ()):
        return after, held
    with suppress(ParameterError):
        pairs = read_query(held)
        N, K = (PAGE_PARAMETERS[key].parse(pairs.get(key, "")) for key in ("N", "K"))
        if rescale_wave_numbers(K, N, old.N) == getattr(old, "K", ()):  # or K has been edited
            model = new.replace(K=rescale_wave_numbers(K, N, new.N), gain=new.gain)
            return after.with_model(model), held
    return after, write_query({key: to_pairs(old)[key] for key in ("N", "K")})
