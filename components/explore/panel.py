"""What a panel of Explore declares about itself."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from sgen_core.charts import View
from sgen_core.charts.view import NO_PREDICTION
from sgen_core.measures.reading import NO_VALUE
from sgen_core.models.model import Model

from .answers import are_hidden, without_answers
from .controls import Control
from .scene import Scene


@dataclass(frozen=True)
class Panel:
    """One panel of Explore. A module in `panels/` declares it as PANEL."""

    name: str
    title: str
    hint: str  # one sentence on what it shows, true in every state
    draw: Callable[[Scene], View]
    order: float = math.inf
    live: bool = False  # follows a drag: with `scene.preview` it must take about a millisecond
    default: bool = False  # shown unless the link chooses panels
    applies: Callable[[Model], bool] = lambda model: True
    controls: tuple[Control, ...] = ()  # for its own options, which go into the link
    complete: Callable[[Scene], Scene] = lambda scene: scene  # sets options that have no default
    wide: bool = False
    promise: str = ""  # what to look for: it replaces the hint where theory says that it is there

    def view(self, scene: Scene) -> View:
        """What the visitor may see of what it draws."""
        view = self.draw(scene)
        return without_answers(view) if are_hidden(scene) else view

    def hint_over(self, view: View) -> str:
        cells = set(view.readings[0][1:3]) if view.readings else {NO_VALUE}
        is_there = view.charts and not view.offer and not cells & {NO_VALUE, NO_PREDICTION}
        return self.promise if self.promise and is_there else self.hint
