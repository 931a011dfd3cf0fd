"""Saved pages written to the disk, with their progress on the terminal."""

import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from sgen_core import papers
from sgen_core.errors import RefusalError
from sgen_core.files import replacing
from sgen_core.models.links import read_query
from sgen_core.models.parameters import PARAMETERS

from ..addresses import public_address
from . import file
from .experiment import experiment_page
from .figures import figure_page
from .site import INDEX, Site

BAR = "{percentage:3.0f}% {bar} {elapsed}<{remaining}  {desc:36}"


def write_page(link: str, vary: Sequence[str], stops: int | None, path: Path) -> None:
    page = _page_of(link, vary, stops)
    with replacing(path) as target, _progress(len(page.parts)) as bar:

        def report(expected: int) -> None:
            bar.set_description_str(f"about {_megabytes(expected)}", refresh=False)
            bar.update()

        size = target.write(file.whole(page, file.Surroundings(public_address() or link), report))
    states = f"{len(page.parts)} state{'s' * (len(page.parts) > 1)}"
    print(f"Wrote {path}: {states}, {_megabytes(size)}.", file=sys.stderr)


def write_site(folder: Path, stops: int | None) -> None:
    site = Site(public_address(), stops)
    with _progress(sum(len(page.parts) for page in site.pages.values())) as bar:

        def report(name: str) -> None:
            bar.set_description_str(name, refresh=False)
            bar.update()

        site.write(folder, report)
    size = _megabytes(sum((folder / name).stat().st_size for name in [*site.pages, file.PLOTLY]))
    print(
        f"Wrote {folder / INDEX}, which leads to {len(site.pages)} pages, {size}.", file=sys.stderr
    )


def _page_of(link: str, vary: Sequence[str], stops: int | None) -> file.Page:
    pairs = read_query(link)
    if "figure" not in pairs:
        return experiment_page(link, vary, stops)
    if vary:
        raise RefusalError("a figure has no sliders, so nothing can be varied")
    return figure_page(
        papers.find(pairs["figure"]), PARAMETERS["seed"].parse(pairs.get("seed", "1"))
    )


def _progress(total: int) -> tqdm:
    return tqdm(total=total, bar_format=BAR, leave=False, disable=None)


def _megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"
