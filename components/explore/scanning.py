"""What the panels that show a scan have in common: its points open here, and it can be exported."""

from collections.abc import Callable
from dataclasses import replace

from sgen_core.charts import View
from sgen_core.models.links import write_query
from sgen_core.scans import Design
from sgen_core.sweeps.study_file import study_file

from .scene import Scene
from .scripts import call, literal, scripted, shown


def opening_here(
    view: View, scene: Scene, design: Design, opened: Callable[[str], str] | None = None
) -> View:
    """A click on a point keeps the panels and their options, and whatever the link fixes."""
    looking = write_query(scene.chosen)
    is_fixed = any(key in scene.options["hide"] for key in design.axes)

    def link_of(point: str) -> str:
        if is_fixed:
            return ""
        if not point:
            return scene.link
        return opened(point) if opened else f"{point}&{looking}"

    return replace(view, charts=[chart.relinked(link_of) for chart in view.charts])


def exported(view: View, design: Design, *more_lines: str) -> View:
    """With the script that makes the same scan, and its study file."""
    keys, lists = list(map(literal, design.axes)), [f"{key}_values" for key in design.axes]
    axes = [one[0] if len(one) == 1 else f"({', '.join(one)})" for one in (keys, lists)]
    settings = {"trials": design.trials, "mode": design.mode > 1 and design.mode}
    keywords = {key: value for key, value in (settings | {"carry": design.carry}).items() if value}
    scan = call("sg.scan", "model", *axes, literal(design.quantity), **keywords, **design.options)
    lines = [f"{name} = {values}" for name, values in zip(lists, design.axes.values(), strict=True)]
    view = scripted(view, design.model, *lines, f"found = {scan}", *shown("found"), *more_lines)
    return replace(view, files={**view.files, "toml": study_file(design)})
