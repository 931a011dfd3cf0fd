"""Any reading against any parameter, with a law fitted to it."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any

from sgen_core.charts import View
from sgen_core.models.links import from_link
from sgen_core.models.parameters import Parameter
from sgen_core.scans.laws import LAWS
from sgen_core.scans.plotted import titles_for
from sgen_core.scans.points import SCANNED, places_of
from sgen_core.service import scans
from sgen_core.service.budget import OverBudgetError

from ..explore import scan_settings as settings
from ..explore.answers import are_hidden
from ..explore.controls import Box, Choice, Menu, Option, Patch, Switch
from ..explore.measuring import also_showing
from ..explore.panel import Panel
from ..explore.scan_settings import BY, FIT, MEASURE, NONE, SCAN, Settings
from ..explore.scanning import exported, opening_here
from ..explore.scene import Scene
from ..explore.scripts import call, literal
from . import escape

NAME = "scan"
FIT_RANGE = (settings.FIT_FROM, settings.FIT_TO)


def draw(scene: Scene) -> View:
    chosen = Settings(scene)
    if chosen.stands_in and (blocked := escape.obstacle(scene)):
        return blocked
    design = chosen.design
    try:
        present = places_of(design.model, design.axes, design.mode)
        view = scans.charted(design, chosen.law, chosen.fitted_over, present, are_hidden(scene))
    except OverBudgetError as error:
        return exported(View(note=str(error), plain_note=str(error)), design)
    note = " ".join(filter(None, [view.note, _what_is_held(chosen)]))
    view = replace(view, note=note, plain_note=note)
    opened = partial(_with_its_rivals, scene) if chosen.stands_in else None
    return exported(opening_here(view, scene, design, opened), design, *_fitting(chosen))


def _what_is_held(chosen: Settings) -> str:
    if chosen.stands_in:
        return "These are escapes of the escape histogram's own perceptron."
    if "N" in chosen.keys:
        shape = "K/N and " * hasattr(chosen.model, "K")
        return f"As N changes, the scan holds {shape}the distance from onset."
    return ""


def _with_its_rivals(scene: Scene, link: str) -> str:
    """The scene in which the escape histogram runs the perceptron of this link."""
    rivals = from_link(link)
    model = scene.model.resized(rivals.N).replace(sigma=rivals.sigma).changed("seed", rivals.seed)
    return escape.Tau(escape.TAU).set(scene.with_model(model), round(rivals.gain - 1, 12)).link


def _fitting(chosen: Settings) -> list[str]:
    if not chosen.law or len(chosen.keys) > 1 or chosen.carries:
        return []
    if chosen.needs_rivals and chosen.law != LAWS[chosen.scene[FIT]]:
        return []  # Python would fit in Kramers' own variables, which are hidden
    low, high = chosen.fitted_over
    over = (
        {} if math.isinf(low) and math.isinf(high) else {"over": (max(low, -1e10), min(high, 1e10))}
    )
    return [f"print({call('found.fit', literal(chosen.scene[FIT]), **over)})"]


@dataclass(frozen=True)
class Setting(Option):
    """An option that shows its usual value until it is set, and whose change resets others."""

    _: KW_ONLY
    usual: Callable[[Settings], Any] = lambda _: None
    resets: tuple[Parameter, ...] = ()

    def get(self, scene: Scene) -> Any:
        return self.usual(Settings(scene)) if super().get(scene) is None else super().get(scene)

    def set(self, scene: Scene, value: Any) -> Scene:
        return (
            scene if value == self.get(scene) else super().set(scene.without(*self.resets), value)
        )


@dataclass(frozen=True)
class OptionalBox(Box):
    """Emptied, it goes back to its usual value."""

    empty: str = ""  # what it says while it has none

    @property
    def look(self) -> str:
        return "box"

    def show(self, scene: Scene) -> Patch:
        value = self.binding.get(scene)
        text = "" if value is None else self.parameter.format(value)
        return {self.key: {"value": text, "placeholder": self.empty}}

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        return super().edit(scene, element, text) if text.strip() else scene.without(self.parameter)


class MeasureMenu(Menu):
    """The button beside a reading is one of its elements too, and opens a fresh scan of that."""

    @property
    def look(self) -> str:
        return "menu"

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        if element != self.key:
            fresh = scene.without(*(control.parameter for control in PANEL.controls))
            scene = also_showing(fresh, NAME)
        was_escape, scene = Settings(scene).needs_rivals, super().edit(scene, self.key, text)
        return scene if Settings(scene).needs_rivals == was_escape else _anew(scene)


def _anew(scene: Scene) -> Scene:
    return scene.without(SCAN, *settings.RANGE, *FIT_RANGE, settings.TRIALS)


def _offered(scene: Scene) -> dict[str, str]:
    """While answers are hidden, without a quantity that is scaled just as a law has it."""
    scaled = {law.variables[2] for law in LAWS.values() if law.variables} - {scene[MEASURE]}
    titles = titles_for(scene.model, scene[MEASURE]).items()
    return {name: title for name, title in titles if not (are_hidden(scene) and name in scaled)}


def _labels(keys: list[str]) -> dict[str, str]:
    labels = {key: SCANNED[key].label.replace("_", "") for key in keys}  # a menu has no subscripts
    return labels | ({"gain": "Gain, as a ratio"} if "gain" in keys else {})


def _where(condition: Callable[[Settings], Any]) -> Callable[[Scene], bool]:
    return lambda scene: bool(condition(Settings(scene)))


def _range_boxes(
    options: tuple[Parameter, ...],
    span: Callable[[Settings], Any],
    applies: Callable[[Scene], bool],
) -> list[OptionalBox]:
    def box(option: Parameter, end: str) -> OptionalBox:
        return OptionalBox(
            Setting(option, applies, usual=lambda chosen: getattr(span(chosen), end))
        )

    return list(map(box, options, ("low", "high", "points")))


CONTROLS = (
    MeasureMenu(Option(MEASURE), _offered),
    Menu(
        Setting(SCAN, resets=(*settings.RANGE, *FIT_RANGE)),
        lambda scene: _labels(Settings(scene).first_keys),
    ),
    *_range_boxes(settings.RANGE, lambda chosen: chosen.span, lambda _: True),
    Choice(Setting(settings.SPACING, usual=lambda chosen: "log" if chosen.span.log else "linear")),
    Menu(
        Setting(BY, resets=settings.BY_RANGE),
        lambda scene: {NONE: "nothing else"} | _labels(Settings(scene).second_keys),
    ),
    *_range_boxes(
        settings.BY_RANGE,
        lambda chosen: chosen.second_span,
        _where(lambda chosen: chosen.has_second_range),
    ),
    Menu(
        Setting(FIT, _where(lambda chosen: chosen.can_fit), resets=FIT_RANGE),
        lambda _: {NONE: "No fit"} | {name: law.title for name, law in LAWS.items()},
    ),
    *(OptionalBox(Option(end, _where(lambda chosen: chosen.law)), "all") for end in FIT_RANGE),
    OptionalBox(Option(settings.TRIALS, _where(lambda chosen: not chosen.carries)), "usual"),
    Switch(Option(settings.CARRY, _where(lambda chosen: chosen.can_carry))),
)
PANEL = Panel(
    NAME,
    "Scan",
    "One reading, measured afresh at each value of a parameter. Click a point to go there.",
    draw,
    order=0,
    controls=CONTROLS,
    complete=settings.completed,
    wide=True,
)
