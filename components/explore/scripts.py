"""The Python that a panel exports: a few calls that give its numbers, for a student to change."""

from dataclasses import replace
from typing import Any

from sgen_core.charts import View
from sgen_core.models.links import to_pairs
from sgen_core.models.model import Model

HEADING = '"""From SGen Lab. Run it where sgen-lab is installed."""\n\nimport sgen_core as sg\n'
LONGEST_LINE = 100


def call(function: str, *arguments: str, **keywords: Any) -> str:
    parts = [*arguments, *(f"{key}={literal(value)}" for key, value in keywords.items())]
    line = f"{function}({', '.join(parts)})"
    if len(line) <= LONGEST_LINE - 10:
        return line
    return f"{function}(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def literal(value: Any) -> str:
    if isinstance(value, tuple) and len(value) == 1:
        return literal(value[0])
    return f'"{value}"' if isinstance(value, str) else repr(value)


def constructor(model: Model) -> str:
    """With β or the gain, whichever the link has, and without the settings left alone."""
    pairs, usual = to_pairs(model), {"noise": "gaussian", "rule": "sequential", "start": "random"}
    values = {key: getattr(model, key) for key in model.link_keys() if key in pairs}
    if model.listed:  # weights that were drawn or trained, which bring their own N
        del values["N"]
        values |= {one.key: list(getattr(model, one.key)) for one in model.listed}
    if "gain" in values:
        values["gain"] = float(f"{model.gain:.9g}")
    return call(
        f"sg.{type(model).__name__}", **{k: v for k, v in values.items() if usual.get(k) != v}
    )


def scripted(view: View, model: Model, *lines: str) -> View:
    """The view, with a script in which these lines follow `model = ...`."""
    return replace(view, script="\n".join([HEADING, f"model = {constructor(model)}", *lines, ""]))


def shown(name: str) -> list[str]:
    return [f"print({name})", f"# For the chart: {name}.plot().show()"]


def measuring(name: str, **options: Any) -> list[str]:
    return [
        f"reading = {call('sg.measure', 'model', literal(name), **options)}",
        *shown("reading"),
    ]
