import csv
import io

import numpy as np
import pytest

import sgen_core as sg
from components.explore.scripts import constructor
from sgen_core.charts.table import view_to_csv
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.studies import survey_views


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_a_script_builds_the_model_on_the_page(arch):
    model = sg.from_link(f"arch={arch}")
    assert sg.to_link(eval(constructor(model), {"sg": sg})) == sg.to_link(model)


def test_saved_data_name_every_curve_and_say_when_they_are_rescaled():
    found = sg.analyze(1e-9 * np.sin(0.7 * np.arange(1500)))
    portrait, dimension = (
        [row for row in csv.DictReader(io.StringIO(view_to_csv(view(found)))) if row["chart"]]
        for view in (survey_views.portrait_view, survey_views.dimension_view)
    )
    assert all("rescaled" in row["y_axis"] for row in portrait)
    assert {f"m = {m}" for m in range(1, 9)} <= {row["series"] for row in dimension}
