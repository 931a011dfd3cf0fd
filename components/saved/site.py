"""Every lesson, preset and figure as a folder of saved pages, for any static host."""

from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from sgen_core import html_file, papers
from sgen_core.errors import RefusalError
from sgen_core.files import replacing
from sgen_core.models.links import write_query
from sgen_core.models.parameters import PARAMETERS

from .. import papers_overview as overview
from ..explore import presets
from ..explore.heading import CAPTION, TITLE
from ..explore.lesson_link import find_lesson, step_link
from ..lessons import lesson_files
from ..pages import lessons
from . import bundle, file
from .experiment import experiment_page
from .figures import figure_page, overview_page
from .lesson import step_place
from .sliders import variable
from .states import opened

INDEX, PAPERS = "index.html", "papers.html"
MENU = {INDEX: "Lessons", PAPERS: "Papers"}
SEED = PARAMETERS["seed"].default
PRESET_SLIDERS, PRESET_STOPS = ("gain", "sigma"), 5
HEAD = 1000  # bytes, within which a saved page says that it is one


class Site:
    def __init__(self, live: str, stops: int | None) -> None:
        """Quick, and refuses a faulty lesson before any work is done."""
        self._pages: dict[str, file.Page] = {}  # the lessons and presets, by their files' names
        self._live = live
        self._addresses = {overview.address(SEED): PAPERS}
        for name in lesson_files():
            self._add_lesson(name, stops)
        for number, preset in enumerate(presets.PRESETS):
            self._add_preset(number, preset, stops or PRESET_STOPS)
        for figure in papers.figures().values():
            self._addresses[overview.address(SEED, figure)] = _file_of(figure)
        self.names = [*self._pages, *map(_file_of, papers.figures().values())]
        self.states = len(papers.figures()) + sum(len(page.parts) for page in self._pages.values())

    def write(self, folder: Path, report: Callable[[str], None]) -> int:
        """Returns the bytes written. `report` hears a file's name after each of its states."""
        folder.mkdir(parents=True, exist_ok=True)
        for name in [INDEX, PAPERS, *self.names]:
            _require_replaceable(folder / name)
        size = 0
        for name, contents in self._files(report):
            with replacing(folder / name) as target:
                size += target.write(contents)
        return size

    def _files(self, report: Callable[[str], None]) -> Iterator[tuple[str, bytes]]:
        """The index comes last, so that it leads to nothing that is missing."""

        def whole(name: str, page: file.Page, section: str) -> tuple[str, bytes]:
            around = file.Surroundings(self._live, MENU, section, self._addresses)
            return name, file.whole(page, around, lambda _: report(name))

        yield file.PLOTLY, html_file.PLOTLY_FILE.read_bytes()
        for name, page in self._pages.items():
            yield whole(name, page, INDEX)
        verdicts = {}
        for id, figure in papers.figures().items():
            outcome = papers.reproduce(id, SEED)
            verdicts[id] = outcome.verdict
            report(_file_of(figure))
            yield whole(_file_of(figure), figure_page(figure, SEED, outcome, in_site=True), PAPERS)
        yield whole(PAPERS, overview_page(verdicts, SEED), PAPERS)
        yield whole(INDEX, file.Page(MENU[INDEX], lessons.PURPOSE, lessons.layout({})), INDEX)

    def _add_lesson(self, name: str, stops: int | None) -> None:
        own = f"lesson-{name}.html"
        self._pages[own] = experiment_page(step_link(name, 1), stops=stops)
        for number in range(1, len(find_lesson(name).steps) + 1):
            self._addresses[f"./?{step_link(name, number)}"] = f"{quote(own)}#{step_place(number)}"

    def _add_preset(self, number: int, preset: presets.Preset, stops: int) -> None:
        own = f"preset-{file.file_name(preset.title)}"
        words = write_query({TITLE.key: preset.title, CAPTION.key: preset.remark})
        vary = [key for key in PRESET_SLIDERS if key in variable(opened(preset.link))]
        self._pages[own] = experiment_page(f"{preset.link}&{words}", vary, stops)
        self._addresses[f"./?{preset.link}"] = quote(own)
        thumbnail = presets.thumbnail(number).get_data(as_text=True)
        self._addresses[f"api/preset/{number}.svg"] = bundle.picture_address(thumbnail)


def _file_of(figure: papers.Figure) -> str:
    return f"{figure.id}.html"


def _require_replaceable(path: Path) -> None:
    """The folder may hold a course's own site, with its own index."""
    if path.exists():
        with path.open("rb") as existing:
            if html_file.GENERATOR.encode() not in existing.read(HEAD):
                raise RefusalError(f"{path} is not SGen Lab's; move it, or choose another folder")
