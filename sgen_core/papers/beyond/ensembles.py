"""Rare-event estimates for many models, as one plan."""

from collections.abc import Callable, Mapping

from ...models.perceptron import Perceptron
from ...studies.rare import RareEscape, rare_study, repeat_steps
from ..figure import Outcome, Plan, by_cell

Found = dict[Perceptron, RareEscape]

METHOD = (
    "Each time is a rare-event estimate: forward flux with the noise pushed towards the saddle, "
    "and an error from independent repeats."
)


def rare_plan(
    repeats: Mapping[Perceptron, int], outcome: Callable[[Found], Outcome], lead: float = 1.0
) -> Plan:
    """`outcome` gets the models whose estimates can be relied on so far."""
    work = [
        (model, task) for model, n in repeats.items() for task in rare_study(model, n, lead).tasks
    ]

    def reduce(results: list[RareEscape]) -> Outcome:
        cells = by_cell([model for model, _ in work], results)
        found = {model: RareEscape.pooled(parts) for model, parts in cells.items()}
        return outcome({model: one for model, one in found.items() if one.is_reliable})

    steps = {model: n * repeat_steps(model) for model, n in repeats.items()}
    seconds = sum(count * model.line.lane_cost for model, count in steps.items()) / 1e9
    return Plan([task for _, task in work], reduce, sum(steps.values()), seconds)
