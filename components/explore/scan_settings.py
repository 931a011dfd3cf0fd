"""The Scan panel's options, and the scan that they describe."""

import math
from dataclasses import dataclass, replace
from typing import Any

from sgen_core.errors import RefusalError
from sgen_core.measures.kinds import RunMeasure
from sgen_core.models.model import Model
from sgen_core.models.parameters import Parameter
from sgen_core.scans import Design
from sgen_core.scans.laws import LAWS, Law
from sgen_core.scans.plotted import Plotted, titles
from sgen_core.scans.points import SCANNED, STRENGTHS, TAU
from sgen_core.scans.ranges import OF_ESCAPES, Span, holding_shape, scannable, usual_span
from sgen_core.scans.result import MOST_CURVES
from sgen_core.service.rivalry import Rivalry
from sgen_core.studies.passages import has_rivals

from ..panels import escape
from .answers import are_hidden
from .controls import switch_parameter
from .scene import MODE, Scene

NONE = "none"
NUMBERS = tuple(key for key, one in SCANNED.items() if one.number and not one.words)
WORDS = tuple(key for key, one in SCANNED.items() if not one.number)
OF_RIVALS = (TAU.key, "gain", "N", "sigma", "seed")  # all that the escape's own perceptron has
ORBIT_POINTS, CARRIED_POINTS, FAMILY_POINTS = 160, 25, 3
# What a reading is first plotted against, if the network has it; otherwise the gain.
FIRST_SCANNED = {"width": "N", "diffusion": "N", "escape": "tau", "passage": "tau", "basins": "R"}
FIRST_SCANNED |= {"frequency": "phi", "wave_number": "phi", "amplitude_ratio": "R_spread"}
FIRST_SCANNED |= {"locking": "drive_k", "cycle": "N", "variance": "sigma"}


def _end(key: str, label: str, help: str) -> Parameter:
    return Parameter(key, label, help, None, float, -1e10, 1e10)


def _count(key: str, label: str, help: str) -> Parameter:
    return Parameter(key, label, help, None, int, 2, 1000)


# fmt: off
MEASURE = Parameter("measure", "Plot", "The reading that a scan plots.", "width",
                    words=tuple(titles()))
SCAN = Parameter("scan", "against", "The parameter that a scan varies.", words=NUMBERS)
FROM = _end("from", "from", "Its first value. Empty the box for the usual one.")
TO = _end("to", "to", "Its last value. Empty the box for the usual one.")
POINTS = _count("points", "points", "How many values it takes.")
SPACING = Parameter("spacing", "Spacing", "Equal steps, or equal ratios.", words=("linear", "log"))
BY = Parameter("by", "and", f"A second parameter: a curve for each of up to {MOST_CURVES} values, "
               "or a map for more.", NONE, words=(NONE, *NUMBERS, *WORDS))
BY_FROM = _end("by_from", "from", "The second parameter's first value.")
BY_TO = _end("by_to", "to", "The second parameter's last value.")
BY_POINTS = _count("by_points", "values", f"Up to {MOST_CURVES} give curves, and more a map.")
TRIALS = Parameter("trials", "Trials", "Independent runs at each point. Their scatter gives the "
                   "error, so take four or more.",
                   None, int, 1, 10_000)
CARRY = switch_parameter("carry", "Up, then down",
                         "Start each point where the last one ended, to show hysteresis.")
FIT = Parameter("fit", "Law", "The law to fit.", NONE, words=(NONE, *LAWS))
FIT_FROM = _end("fit_from", "fitted from", "Points below this are left out of the fit.")
FIT_TO = _end("fit_to", "to", "Points above this are left out of the fit.")
# fmt: on
RANGE, BY_RANGE = (FROM, TO, POINTS, SPACING), (BY_FROM, BY_TO, BY_POINTS)


@dataclass(frozen=True)
class Settings:
    """A scene, read as a scan."""

    scene: Scene

    @property
    def plotted(self) -> Plotted:
        return Plotted.named(self.scene[MEASURE])

    @property
    def needs_rivals(self) -> bool:
        return self.plotted.measure.name in OF_ESCAPES

    @property
    def stands_in(self) -> bool:
        """Whether it runs the escape histogram's perceptron, in place of the scene's network."""
        is_own = has_rivals(self.scene.model) and self.scene[SCAN] != TAU.key
        return self.needs_rivals and not is_own

    @property
    def model(self) -> Model:
        if not self.stands_in:
            return self.scene.model
        return Rivalry.of(self.scene.model, escape.tau_of(self.scene)).rivals

    @property
    def mode(self) -> int:
        is_listed = any(SCANNED[key].many for key in self.keys)
        return min(self.scene[MODE], len(getattr(self.scene.model, "K", ()))) if is_listed else 1

    @property
    def keys(self) -> list[str]:
        return [key for key in (self.scene[SCAN], self.scene[BY]) if key not in (None, NONE)]

    @property
    def first_keys(self) -> list[str]:
        if self.needs_rivals and not has_rivals(self.scene.model):
            return list(OF_RIVALS)
        own = scannable(self.scene.model)
        return [key for key in own if key != TAU.key or self.needs_rivals or key in self.keys]

    @property
    def second_keys(self) -> list[str]:
        model, first = self.scene.model, self.scene[SCAN]
        words = [key for key in WORDS if key in model.link_keys()]
        words = [key for key in words if key != "rule" or len(model.rules) > 1]
        keys = OF_RIVALS if self.stands_in else [*self.first_keys, *words]
        taken = STRENGTHS if first in STRENGTHS else (first,)
        return [key for key in keys if key not in taken and (key != TAU.key or self.stands_in)]

    @property
    def can_carry(self) -> bool:
        is_one_run = isinstance(self.plotted.measure, RunMeasure) and not self.needs_rivals
        return is_one_run and self.scene[BY] == NONE

    @property
    def carries(self) -> bool:
        return self.can_carry and self.scene[CARRY] == "on"

    @property
    def has_second_range(self) -> bool:
        return self.scene[BY] in NUMBERS

    @property
    def is_map(self) -> bool:
        return self.has_second_range and (self.scene[BY_POINTS] or 0) > MOST_CURVES

    @property
    def can_fit(self) -> bool:
        return not self.is_map and self.plotted.measure.across is None

    @property
    def law(self) -> Law | None:
        law = LAWS.get(self.scene[FIT]) if self.can_fit else None
        # To know which combination of the parameters matters is most of the answer.
        return replace(law, variables=None) if law and are_hidden(self.scene) else law

    @property
    def fitted_over(self) -> tuple[float, float]:
        low, high = self.scene[FIT_FROM], self.scene[FIT_TO]
        return -math.inf if low is None else low, math.inf if high is None else high

    @property
    def span(self) -> Span:
        usual = self._usual(self.scene[SCAN])
        if self.plotted.name == "orbit" and not self.is_map:
            usual = replace(usual, points=ORBIT_POINTS)
        elif self.carries:
            usual = replace(usual, points=CARRIED_POINTS)
        span = self._chosen(usual, FROM, TO, POINTS)
        return replace(span, log=self.scene[SPACING] == "log") if self.scene[SPACING] else span

    @property
    def second_span(self) -> Span:
        return self._chosen(replace(self._usual(self.scene[BY]), points=FAMILY_POINTS), *BY_RANGE)

    @property
    def design(self) -> Design:
        first, *second = self.keys
        axes: dict[str, list[Any]] = {first: self._values(first, self.span)}
        for key in second:
            words = list(SCANNED[key].words)
            axes[key] = words or self._values(key, self.second_span)
        trials = None if self.carries else self.scene[TRIALS]
        name = self.plotted.name
        return Design(self.model, axes, name, trials, self._options, self.mode, self.carries)

    @property
    def _options(self) -> dict[str, Any]:
        measure, look = self.plotted.measure, self.scene.look
        if not isinstance(measure, RunMeasure):
            return {}
        is_many = self.is_map or measure.name == "orbit"
        options: dict[str, Any] = {"effort": "quick" if is_many else "page"}
        if look.unit and not self.stands_in:
            options["unit"] = look.unit
        if look.before_noise and "signal" in measure.options:
            options["signal"] = look.signal
        return options

    def _usual(self, key: str) -> Span:
        try:
            model = self.model
        except RefusalError:  # no rivals can stand in, as the panel will say
            model = self.scene.model
        return usual_span(model, key, self.plotted.measure.name, self.mode)

    def _chosen(self, usual: Span, *options: Parameter) -> Span:
        given = zip(("low", "high", "points"), map(self.scene.__getitem__, options), strict=True)
        span = replace(usual, **{name: value for name, value in given if value is not None})
        return replace(span, log=span.log and min(span.low, span.high) > 0)

    def _values(self, key: str, span: Span) -> list[float]:
        values = span.values(key)
        return holding_shape(self.model, values) if key == "N" and span.log else values


def completed(scene: Scene) -> Scene:
    """With parameters that this network has."""
    if Settings(scene).needs_rivals:
        scene = escape.complete(scene)
    if scene[SCAN] not in (keys := Settings(scene).first_keys):
        usual = FIRST_SCANNED.get(Settings(scene).plotted.measure.name)
        # A sign is the same at any gain.
        liked = [usual, *(("phi", "N") if scene.model.f.jumps else ()), "gain", "beta"]
        scene = scene.without(*RANGE) if scene[SCAN] else scene
        scene = scene.with_option(SCAN, next(key for key in liked if key in keys))
    if scene[BY] not in (NONE, *Settings(scene).second_keys):
        scene = scene.without(BY, *BY_RANGE)
    return scene
