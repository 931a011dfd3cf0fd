"""Saved pages written to the disk, with their progress on the terminal."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from tqdm import tqdm

from sgen_core import papers
from sgen_core.errors import RefusalError
from sgen_core.files import replacing, require_writable
from sgen_core.models.links import read_query
from sgen_core.models.parameters import PARAMETERS

from ..addresses import public_address
from . import file
from .experiment import experiment_page
from .figures import figure_page
from .site import INDEX, Site

BAR = "{n}/{total} states {bar} {elapsed}<{remaining}  {desc:32}"
LINES = 8


def write_page(link: str, vary: Sequence[str], stops: int | None, path: Path) -> None:
    require_writable(path)
    around, page = file.Surroundings(public_address() or link), _page_of(link, vary, stops)
    with _progress(len(page.parts)) as advance:
        contents = file.whole(page, around, lambda size: advance(f"about {_megabytes(size)}"))
    with replacing(path) as target:
        target.write(contents)
    print(f"Wrote {path}, {_megabytes(len(contents))}.", file=sys.stderr)


def write_site(folder: Path, stops: int | None) -> None:
    site = Site(public_address(), stops)
    with _progress(site.states) as advance:
        size = site.write(folder, advance)
    pages = f"{len(site.names)} pages, {_megabytes(size)} in all"
    print(f"Wrote {folder / INDEX}, which leads to {pages}.", file=sys.stderr)


def _page_of(link: str, vary: Sequence[str], stops: int | None) -> file.Page:
    pairs = read_query(link)
    if "figure" not in pairs:
        return experiment_page(link, vary, stops)
    if vary:
        raise RefusalError("a figure has no sliders, so nothing can be varied")
    figure, seed = papers.find(pairs["figure"]), PARAMETERS["seed"].parse(pairs.get("seed", "1"))
    return figure_page(figure, seed, papers.reproduce(figure.id, seed))


@contextmanager
def _progress(total: int) -> Iterator[Callable[[str], None]]:
    """Gives what to call after each state. With no terminal for a bar, it prints a few lines."""
    counter = count(1)

    def advance(remark: str) -> None:
        bar.set_description_str(remark, refresh=False)
        bar.update()
        if bar.disable and (done := next(counter)) in range(1, total, max(1, total // LINES)):
            print(f"[{done}/{total} states] {remark}", file=sys.stderr)

    with tqdm(total=total, bar_format=BAR, leave=False, disable=None) as bar:
        yield advance


def _megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"
