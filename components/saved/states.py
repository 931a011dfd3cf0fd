"""The states of a saved page, and the moves that lead from each to the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, Self

from sgen_core.errors import RefusalError
from sgen_core.models.links import read_query, versioned, write_query

from ..explore.answers import ANSWERS, REVEAL, state_of
from ..explore.catalogue import shown_panels
from ..explore.explorer import open_link
from ..explore.lesson_link import step_of
from ..explore.scene import Scene
from ..lessons import Step
from .sliders import STOPS, Stops, chosen_stops, moved, value_of

USUAL_STOPS = {1: 25, 2: 12}  # by the number of sliders
MOST_STATES = 400


@dataclass(eq=False)
class State:
    """It keeps no scene, since hundreds of large models would fill the memory."""

    link: str
    panels: list[str]
    step: Step | None  # of a lesson
    can_reveal: bool
    sliders: Stops = field(default_factory=dict)
    place: str = ""  # its name in the page's address, after the #
    origin: str = ""  # the link that the running system goes on from; with none it starts anew
    # By an element's id: where a press leads, or where each of a slider's stops does.
    presses: dict[str, "State"] = field(default_factory=dict)
    slides: dict[str, list["State"]] = field(default_factory=dict)

    @classmethod
    def of(cls, scene: Scene, **more: Any) -> Self:
        panels = [panel.name for panel in shown_panels(scene)]
        return cls(scene.link, panels, step_of(scene), state_of(scene) == "hidden", **more)


def opened(link: str) -> Scene:
    """The live page mends a faulty link and says so. A page that is to be kept refuses it."""
    scene, alerts = open_link(link)
    if alerts:
        raise RefusalError(alerts[0].partition(". Using ")[0].partition(". Showing ")[0])
    return scene


def varied(scene: Scene, vary: Sequence[str], count: int | None) -> list[State]:
    """One for every setting of the sliders, with the nearest to the scene first."""
    if len(vary) > len(USUAL_STOPS):
        raise RefusalError(f"a saved page has at most two sliders, not {len(vary)}")
    count = USUAL_STOPS.get(len(vary), 1) if count is None else STOPS.check(count)
    sliders = dict(chosen_stops(scene, wish, count) for wish in vary)
    if len(sliders) < len(vary):
        raise RefusalError("the two sliders must differ")
    if (total := math.prod(map(len, sliders.values()))) > MOST_STATES:
        raise RefusalError(f"that makes {total} states, and a page may have {MOST_STATES}")
    grid = {values: _state_at(scene, sliders, values) for values in product(*sliders.values())}
    for values, state in grid.items():
        for axis, (key, stops) in enumerate(sliders.items()):
            row = [(*values[:axis], stop, *values[axis + 1 :]) for stop in stops]
            state.slides[f"{key}-slider"] = [grid[other] for other in row]
    first = grid.pop(tuple(_nearest(sliders[key], value_of(scene, key)) for key in sliders))
    return [first, *grid.values()]


def _state_at(scene: Scene, sliders: Stops, values: Sequence[float]) -> State:
    setting = dict(zip(sliders, values, strict=True))
    place = write_query({key: f"{value:.10g}" for key, value in setting.items()})
    return State.of(moved(scene, setting), sliders=sliders, place=place)


def _nearest(stops: Sequence[float], value: float) -> float:
    return min(stops, key=lambda stop: abs(stop - value))


def hides_answers(step: Step | None) -> bool:
    """If so, it is for that step only."""
    return bool(step and ANSWERS.key in step.pairs)


def with_revealed(states: list[State]) -> list[State]:
    """And a twin of each whose answers are hidden, to which "Reveal the answers" leads."""

    def revealed(state: State) -> State:
        pairs = read_query(state.link)
        del pairs[ANSWERS.key]
        return replace(state, link=write_query(versioned(pairs)), can_reveal=False)

    def onward(twin: State, to: State) -> State:
        return to if to.step != twin.step and hides_answers(to.step) else twins.get(to, to)

    twins = {state: revealed(state) for state in states if state.can_reveal}
    for state, twin in twins.items():
        twin.presses = {name: onward(twin, to) for name, to in state.presses.items()}
        twin.slides = {name: [onward(twin, to) for to in row] for name, row in state.slides.items()}
        state.presses = state.presses | {REVEAL.key: twin}
    return [*states, *twins.values()]
