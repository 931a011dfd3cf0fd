"""Wiring: the Dash application, its WSGI `server`, and the `sgen` command."""

import importlib
import sys
from functools import cache
from typing import Any

from sgen_core import cli

OWN_OPTIONS = ("-h", "--help", "--version")  # any other option is one of `serve`


def _component(name: str) -> Any:
    """Found beside this file, whether that is run from a checkout or installed as `sgen_app`."""
    return importlib.import_module(f"{__package__ or ''}.components.{name}".lstrip("."))


@cache
def create_server() -> Any:
    with cli.quick_imports():
        return _component("site").create_app().server


def serve_in_background() -> str:
    """For `sg.explore`. Returns the address."""
    return _component("serve").in_background(create_server())


def __getattr__(name: str) -> Any:
    # Built on first use, so that the commands that need no browser never load Dash.
    if name == "server":
        return create_server()
    raise AttributeError(name)


def main() -> int:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in OWN_OPTIONS):
        arguments.insert(0, "serve")
    return cli.main(
        arguments,
        lambda commands: _component("serve").add_command(commands, create_server),
        _component("saved.command").add_command,
    )


if __name__ == "__main__":
    sys.exit(main())
