"""The commands that need no browser.

Each public module here is one. It has `add_command`, and its first line says what it gives.
"""

import argparse
import gc
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from ..errors import RefusalError
from ..version import VERSION

BAD_INPUT, INTERRUPTED = 2, 130

Commands = Any  # what ArgumentParser.add_subparsers returns


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {' '.join(message.split())}\n")


def main(arguments: Sequence[str], *more_commands: Callable[[Commands], None]) -> int:
    """Run a command. A refusal or an OSError is bad input: one line, and exit status 2."""
    _speak_utf8()
    parser = Parser(prog="sgen", description="Networks that feed their output back in.")
    parser.add_argument("--version", action="version", version=f"SGen Lab {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add_command in more_commands:
        add_command(commands)
    for module in pkgutil.iter_modules(__path__):
        if module.name.startswith("_"):
            continue
        if module.name in arguments[:1]:
            with quick_imports():
                importlib.import_module(f"{__name__}.{module.name}").add_command(commands)
        else:
            commands.add_parser(module.name, help=_summary(module.name))
    options = parser.parse_args(arguments)
    try:
        return options.run(options) or 0
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (RefusalError, OSError) as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED


@contextmanager
def quick_imports() -> Iterator[None]:
    """Modules hold no garbage, and to search them for it takes a fifth of a start."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _summary(command: str) -> str:
    """From its file's first line, since to import every command would take most of a second."""
    with open(os.path.join(__path__[0], f"{command}.py"), encoding="utf-8") as source:
        return source.readline().partition(": ")[2].rstrip('."\n')


def _speak_utf8() -> None:
    """Windows gives a pipe or a file its local code page, which has no Greek."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
