"""`sgen serve`: the page, on waitress."""

import argparse
import os
import socket
import threading
import webbrowser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .listening import EVERYWHERE, FIRST_PORT, LOOPBACK, listen


def add_command(commands: Any, create_server: Callable[[], Any]) -> None:
    parser = commands.add_parser("serve", help="open the dashboard (the default)")
    parser.add_argument("--host", help="the address to listen on; by default this machine only")
    parser.add_argument("--port", type=int, help=f"by default the first free one from {FIRST_PORT}")
    parser.add_argument("--classroom", action="store_true", help="serve the local network too")
    add_settings(parser)
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=partial(serve, create_server))


def add_settings(parser: argparse.ArgumentParser) -> None:
    """Those that `sgen publish` has too."""
    parser.add_argument("--lessons", type=Path, metavar="FOLDER", help="add your own lessons")
    parser.add_argument("--public-url", metavar="URL", help="point links at a department's server")


def apply_settings(options: argparse.Namespace) -> None:
    if options.lessons:
        if not options.lessons.is_dir():
            raise OSError(f"there is no folder {options.lessons} to take lessons from")
        os.environ["SGEN_LESSONS"] = str(options.lessons)
    if options.public_url:
        os.environ["SGEN_PUBLIC_URL"] = options.public_url


def serve(create_server: Callable[[], Any], options: argparse.Namespace) -> None:
    apply_settings(options)
    host = options.host or (EVERYWHERE if options.classroom else LOOPBACK)
    listener = listen(host, options.port)
    os.environ["SGEN_HOSTS"] = f"{os.environ.get('SGEN_HOSTS', '')},{host}"  # it may be a name
    name = {EVERYWHERE: LOOPBACK, "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    port = listener.getsockname()[1]
    address = f"http://{name}:{port}/"
    application = create_server()
    print(f"SGen Lab is at {address} (Ctrl-C stops it)", flush=True)
    if options.classroom:
        from . import classroom

        hosts = classroom.local_hosts() if host == EVERYWHERE else [name]
        addresses = [f"http://{local}:{port}/" for local in hosts]
        application.config["CLASSROOM_ADDRESS"] = next(iter(addresses), None)
        classroom.announce(addresses)
    threading.Thread(target=_report_warm_up, daemon=True).start()
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    run_waitress(application, listener)


def in_background(application: Any) -> str:
    """Serve this machine for as long as the process lives, and return the address."""
    listener = listen(LOOPBACK, None)
    threading.Thread(target=run_waitress, args=[application, listener], daemon=True).start()
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


def run_waitress(application: Any, listener: socket.socket) -> None:
    from . import web_server  # here, so that the other commands load no web package

    web_server.run(application, listener)


def _report_warm_up() -> None:
    from sgen_core.service.warmup import COMPILING, Stage, has_reached

    if not has_reached(Stage.FRAMES, wait=2) or not has_reached(Stage.EVERYTHING, wait=6):
        print(COMPILING, flush=True)
        has_reached(Stage.EVERYTHING, wait=None)
        print("The kernels are ready.", flush=True)
