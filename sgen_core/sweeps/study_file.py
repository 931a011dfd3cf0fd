"""A scan written as a study file, so that a sweep carries it on at scale."""

import json
from typing import Any

from ..models.links import to_link
from ..scans import Design
from ..scans.points import TAU, as_setting

HEADING = """\
# A scan from SGen Lab. Add values or trials, and run: sgen sweep THIS-FILE -o out
# The Sweeps page plots out/results.csv.
"""


def study_file(design: Design) -> str:
    """Empty for a scan that carries its state along, since a sweep's points are independent."""
    if design.carry:
        return ""
    measure = design.plotted.measure
    options = {key: one for key, one in design.options.items() if (key, one) != ("effort", "page")}
    settings = {
        "study": measure.name,
        "link": to_link(design.model),
        "trials": design.trials or measure.sweep_trials,
        "sliders": True,
        **options,
    }
    grid = dict(_in_the_grid(design, key, values) for key, values in design.axes.items())
    return f"{HEADING}\n{_as_toml(settings)}\n[grid]\n{_as_toml(grid)}"


def _in_the_grid(design: Design, key: str, values: list[Any]) -> tuple[str, list[Any]]:
    """In a study, one number is the first mode's, and τ is not a parameter."""
    if key != TAU.key and design.mode == 1:
        return key, values
    settings = [as_setting(design.model, key, value, design.mode) for value in values]
    return settings[0][0], [value for _, value in settings]


def _as_toml(entries: dict[str, Any]) -> str:
    """JSON writes these words, numbers and lists just as TOML does."""
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in entries.items())
