"""The tables of docs/parameters.md, from the parameters themselves: `make docs` writes them."""

from collections.abc import Iterable
from pathlib import Path

from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.models.link_keys import own_parameters
from sgen_core.models.parameters import PARAMETERS, Parameter

from .explore.explorer import OPTIONS, PANELS

MARK = "<!-- The rest is written by `make docs`. -->"
LONGEST_EXAMPLE = 120
LONGEST_LIST = 90


def _table(title: str, head: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (head.split(", "), *rows)]
    lines.insert(1, "|---" * len(head.split(", ")) + "|")
    return f"## {title}\n\n" + "\n".join(lines)


def _row(parameter: Parameter) -> list[str]:
    allowed, default = parameter.allowed, parameter.default
    if len(allowed) > LONGEST_LIST:
        allowed, default = "a list of their keys", None
    shown = "" if default is None else parameter.format(default)
    return [f"`{parameter.key}`", f"{parameter.label}. {parameter.help}", allowed, shown]


def tables() -> str:
    shared = set.intersection(*(set(model.link_keys()) for model in ARCHITECTURES.values()))
    architectures = (
        [
            f"`{arch}`",
            model.title,
            f"`sg.{model.__name__}`",
            ", ".join(f"`{key}`" for key in own_parameters(model) if key not in shared),
            f"`{model.example[:LONGEST_EXAMPLE]}{'…' * (len(model.example) > LONGEST_EXAMPLE)}`",
        ]
        for arch, model in ARCHITECTURES.items()
    )
    head = "Key, Meaning, Allowed, Default"
    panels = ([f"`{name}`", panel.title, panel.hint] for name, panel in PANELS.items())
    sections = [
        _table("Architectures", "`arch`, Name, In Python, Own keys, Example", architectures),
        _table("The model's keys", head, map(_row, PARAMETERS.values())),
        _table("The page's keys", head, map(_row, OPTIONS.values())),
        _table("Panels", "Key, Title, What to look for", panels),
    ]
    return "\n\n".join([MARK, *sections]) + "\n"


if __name__ == "__main__":
    page = Path("docs/parameters.md")
    page.write_text(page.read_text("utf-8").partition(MARK)[0] + tables(), "utf-8")
