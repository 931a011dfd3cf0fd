"""Two sliders whose stops follow the neuron."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from .controls import Patch, Slider
from .scene import Scene

# In units of the onset. A function that folds back turns chaotic long after tanh has saturated.
FAR_GAIN = 300
COARSE_STOPS, FINE_STOPS, FINE_STEP = 100, 50, 0.005


class GainSlider(Slider):
    def stops_in(self, scene: Scene) -> Sequence[float]:
        return self.stops if scene.model.transfer == "tanh" else self._far_stops

    @cached_property
    def _far_stops(self) -> list[float]:
        """As many as the usual ones, so that a move made just before a change of f still fits."""
        low, last = self.stops[0], len(self.stops) - 1
        return [low * (FAR_GAIN / low) ** (step / last) for step in range(last + 1)]

    def show(self, scene: Scene) -> Patch:
        patch = super().show(scene)
        if scene.model.f.jumps:  # a step has no onset
            patch[f"{self.key}-mark"] = {"hidden": True}
        return patch


class DriveSlider(Slider):
    """From 0 to N/2. Half of its stops lie close to the strongest wave, which a drive can lock."""

    def stops_in(self, scene: Scene) -> Sequence[float]:
        model = scene.model
        wave = max(model.exact_resonances, key=lambda one: one.response, default=None)
        return _drive_stops(model.N, round(wave.frequency * model.N, 2) if wave else 0)


@lru_cache(16)
def _drive_stops(N: int, centre: float) -> list[float]:
    coarse = (N / 2 * step / COARSE_STOPS for step in range(COARSE_STOPS + 1))
    fine = (centre + FINE_STEP * step for step in range(-FINE_STOPS, FINE_STOPS + 1))
    return sorted({round(stop, 3) for stop in (*coarse, *fine) if 0 <= stop <= N / 2})
