import numpy as np
import pytest

from components.explore.running_routes import setting_of
from sgen_core.service.running import Running


@pytest.mark.parametrize(("link", "size"), [("N=50", 1), ("arch=trained", 0.1)])
def test_a_trained_generator_is_kicked_gently(link, size):
    running = Running(setting_of({"link": link}))
    before = running.simulations[0].state.copy()
    running.kick()
    assert np.sqrt(np.mean((running.simulations[0].state - before) ** 2)) == pytest.approx(size)
