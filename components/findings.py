"""The panels of the Analyze page, and the Python that gives each one's numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from sgen_core.charts import View
from sgen_core.service import uploads
from sgen_core.studies import survey_views as views
from sgen_core.studies.specimens import SPECIMENS
from sgen_core.studies.survey import Settings, Survey

SCRIPT = """import sgen_core as sg

series = {series}
{analysis}
print({result})
figure = {result}.plot()  # figure.show() opens it
"""


@dataclass(frozen=True)
class Subject:
    origin: uploads.Origin
    file: str  # an upload's name
    overrides: dict[str, Any]

    @property
    def settings(self) -> Settings:
        return Settings(**{key: value for key, value in self.overrides.items() if key != "N"})

    @property
    def survey(self) -> Survey:
        return uploads.survey(self.origin, self.settings)


@dataclass(frozen=True)
class Finding:
    title: str
    hint: str
    draw: Callable[[Subject], View]
    result: str  # in the exported script
    analysis: str = "found = sg.analyze(series{given})\n"  # the script's line before it

    def view(self, subject: Subject) -> View:
        origin, given = subject.origin, _keywords(subject.overrides)
        if isinstance(origin, str):
            title, series = SPECIMENS[origin].title, f"sg.example_series({origin!r})"
        else:
            options = _keywords({"column": origin.column or None, **vars(origin.options)})
            title, series = subject.file + options, f"sg.read_series({subject.file!r}{options})"
        analysis = self.analysis.format(given=given)
        script = SCRIPT.format(series=series, analysis=analysis, result=self.result)
        return replace(self.draw(subject), caption=title + given, script=script)


def _keywords(values: dict[str, Any]) -> str:
    return "".join(f", {key}={value!r}" for key, value in values.items() if value is not None)


def _surrogates(subject: Subject) -> View:
    progress = uploads.surrogates(subject.survey)
    if progress is None:
        return View(note=f"There is nothing to test. {subject.survey.dimension.reason}")
    view = progress.result.view()
    return view if progress.fraction == 1 else replace(view, note="", progress=progress.fraction)


def _match(subject: Subject) -> View:
    return uploads.match(subject.origin, subject.settings, subject.overrides.get("N")).view()


READING = "reading"  # the one panel that only an upload has
FINDINGS = {
    READING: Finding(
        "The file, as it was read",
        "If this looks wrong, choose another column, or say how the file is written.",
        lambda subject: uploads.preview(subject.origin),
        "series",
        analysis="",
    ),
    "portrait": Finding(
        "Portrait",
        "Each value against an earlier one.",
        lambda subject: views.portrait_view(subject.survey),
        "found",
    ),
    "dimension": Finding(
        "Correlation dimension",
        "Where the slopes are flat, and agree from one m to the next, lies the dimension.",
        lambda subject: views.dimension_view(subject.survey),
        "found.dimension",
    ),
    "spectrum": Finding(
        "Power spectrum",
        "Sharp lines are rhythms; broad bands are chaos or noise.",
        lambda subject: views.spectrum_view(subject.survey),
        "found.spectrum",
    ),
    "embedding": Finding(
        "Settings",
        "What was chosen, and on what evidence.",
        lambda subject: views.settings_view(subject.survey),
        "found",
    ),
    "surrogates": Finding(
        "Surrogates",
        "Could it be noise? Against random series with its spectrum.",
        _surrogates,
        "found.surrogates",
    ),
    "generator": Finding(
        "A matching generator",
        "A network that imitates the series, with a neuron for each rhythm.",
        _match,
        "found.match",
    ),
}
