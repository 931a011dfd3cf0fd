"""`sgen publish`: a link or a lesson as one web page, or all that is built in as a site."""

import argparse
from pathlib import Path
from typing import Any

from sgen_core.errors import RefusalError

from ..serve import add_settings, apply_settings


def add_command(commands: Any) -> None:
    parser = commands.add_parser("publish", help="save a link or a lesson as a web page")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "link",
        nargs="?",
        metavar="LINK",
        help="a query string or an address; 'lesson=onset' is a whole lesson",
    )
    what.add_argument(
        "--site", type=Path, metavar="DIR", help="write every lesson, preset and figure"
    )
    parser.add_argument(
        "--vary",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY",
        help="one or two sliders, each as in sigma, sigma=0.01:0.3 or sigma=0,0.1,0.2",
    )
    parser.add_argument("--stops", type=int, help="of a slider; by default 25, or 12 each for two")
    add_settings(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="the .html file to write")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.site and (options.vary or options.output):
        raise RefusalError("--site goes with neither --vary nor -o")
    if not (options.site or options.output):
        raise RefusalError("name the file to write, as in -o page.html")
    if options.output and options.output.suffix.lower() not in (".html", ".htm"):
        raise RefusalError(f"the output must end in .html, not {options.output.name!r}")
    apply_settings(options)
    from . import writing  # here, so that the other commands load no web package

    if options.site:
        writing.write_site(options.site, options.stops)
    else:
        writing.write_page(options.link, options.vary, options.stops, options.output)
