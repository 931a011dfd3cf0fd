"""The dialog that hands a page on: its link, a QR code, an embed snippet and a lesson's step."""

from html import escape
from typing import Any
from urllib.parse import SplitResult

from dash import html
from dash.development.base_component import Component
from flask import Blueprint

from sgen_core.charts.figure import markup
from sgen_core.errors import RefusalError
from sgen_core.models.link_keys import FIRST_KEYS, PAGE_KEYS
from sgen_core.models.links import read_query, short_enough, write_query
from sgen_core.models.parameters import PARAMETERS

from .addresses import NOT_A_LINK, qr_code, reach_of_links, reach_of_this_server, split_address
from .explore import fixed
from .explore.answers import ANSWERS
from .explore.catalogue import HIDE, SHOWN, shown_panels
from .explore.controls import native_input
from .explore.explorer import open_link
from .explore.heading import CAPTION, LONGEST, TITLE, shortened
from .explore.lesson_link import LESSON, outside_lessons
from .explore.scene import Scene
from .explore.toolbar import DISPLAY
from .lessons import BUILT_IN, lesson_files
from .posted import Posted, posted
from .saved import form as saving
from .view import attributes, dialog

ONLY_HERE = (
    "For anyone else, save it as a web page. For a class on the same network, start SGen Lab with "
    "“sgen serve --classroom”."
)

routes = Blueprint("share", __name__)
routes.register_blueprint(saving.routes)


def layout(address: str, is_explore: bool) -> list[Component]:
    """The dialog, and the note that follows "Copy link"."""

    def copyable(name: str, label: str) -> Component:
        copy = attributes(data_copy=f"share-{name}", aria_label=f"Copy: {label}")
        parts = [html.Code(id=f"share-{name}", tabIndex=0), html.Button("Copy", **copy)]
        return html.Div(parts, className="copyable")

    def folded(name: str, label: str) -> Component:
        return html.Details([html.Summary(label), copyable(name, label)])

    def box(name: str, label: str, **native: Any) -> list[Component]:
        field = native_input(id=f"share-{name}", type="text", autocomplete="off", **native)
        return [html.Label(label, htmlFor=f"share-{name}"), field]

    def ticks(name: str, legend: str) -> Component:
        return html.Fieldset([html.Legend(legend), html.Div(id=f"share-{name}")])

    choices = [
        *box("own-title", TITLE.label, maxlength=LONGEST[TITLE.key]),
        *box("own-caption", CAPTION.label, maxlength=LONGEST[CAPTION.key]),
        ticks("controls", "Controls to show"),
        ticks("panels", "Panels to show"),
        ticks("answers", "Answers"),
    ]
    label, field = box("paste", "Open a link from another server")
    paste = html.Form(
        [
            label,
            html.Div([field, html.Button("Open")], className="copyable"),
            html.Div(id="share-pasted"),
        ],
        id="share-form",
    )
    sharing = dialog(
        "share",
        "Share",
        html.Div(id="share-alerts"),
        html.Div(id="share-code"),
        html.H3("Link"),
        copyable("link", "Link"),
        html.P(id="share-audience"),
        html.Div(choices, id="share-choices", hidden=not is_explore),
        *([saving.layout()] if is_explore else []),
        folded("embed", "Embed in a page"),
        *([folded("step", "Use as a lesson's step")] if is_explore else []),
        paste,
    )
    offer = html.Button("Save as a web page", id="copied-offer", hidden=True)
    base = attributes(data_base=reach_of_links(address).base)
    return [sharing, html.Div([html.P(role="status"), offer], id="copied", hidden=True, **base)]


@routes.post("/share/audience")
@posted
def audience(sent: Posted) -> dict[str, Any]:
    return _audience(split_address(sent.one("address", str)))


@routes.post("/share/describe")
@posted
def describe(sent: Posted) -> dict[str, Any]:
    """All that the dialog shows. Without the form's values, they are those of the address."""
    address = split_address(sent.one("address", str))
    page, query = _page(address), address.query
    embedded = query
    own: dict[str, Any] = {}
    if not page:
        scene = open_link(query)[0].with_option(DISPLAY, DISPLAY.default)
        own = {"form": _form(scene)}
        scene = _as_chosen(scene, sent) if "controls" in sent else scene
        query, embedded = short_enough(scene.link), scene.with_option(DISPLAY, "embed").link
        own["step"] = as_step(scene)
    place = reach_of_links(address.geturl()).base + page
    link, framed = (f"{place}?{text}" if text else place for text in (query, embedded))
    snippet = (
        f'<iframe src="{escape(framed)}" title="SGen Lab" width="100%" height="720" '
        'style="border:0" allow="fullscreen"></iframe>'
    )
    return {"link": link, "code": qr_code(link), "embed": snippet, **own, **_audience(address)}


@routes.post("/share/pasted")
@posted
def pasted(sent: Posted) -> dict[str, str]:
    """Only the page's name and the query are taken from it: the other server is never asked."""
    text = sent.one("text", str).strip()
    is_bare_query = "=" in text.partition("?")[0]
    address = split_address(f"?{text}" if is_bare_query else text)
    page, keys = _page(address), read_query(f"?{address.query}").keys()
    is_state = keys & {*FIRST_KEYS, *PAGE_KEYS, *PARAMETERS} - {"v"}
    if not (page in sent.many("pages", str) and "/" in address.path if page else is_state):
        raise RefusalError(NOT_A_LINK)
    return {"address": f"./{page}?{address.query}"}


def as_step(scene: Scene) -> str:
    """For a lesson's file."""
    state = outside_lessons(scene).with_option(TITLE, "").with_option(CAPTION, "")
    pairs = read_query(state.link)
    del pairs["v"]
    panels = [panel.name for panel in shown_panels(scene)]
    title, caption = (shortened(words.key, scene[words]) for words in (TITLE, CAPTION))
    lines = [
        f"[{title or 'A new step'}]",
        f"link = {write_query(pairs | {SHOWN.key: ','.join(panels)})}",
        f"panel = {panels[0]}",
        f"text = {caption or 'What the student sees.'}",
    ]
    return "\n".join(lines)


def _page(address: SplitResult) -> str:
    return address.path.rpartition("/")[2]


def _audience(address: SplitResult) -> dict[str, Any]:
    reach, pairs = reach_of_links(address.geturl()), read_query(f"?{address.query}")
    sentence = f"This link works {reach.audience}."
    lesson = lesson_files().get(pairs.get(LESSON.key, ""))
    is_elsewhere = reach.base != reach_of_this_server(address.geturl()).base
    if "upload" in pairs:
        sentence = "A link cannot hold your file, so this one works for nobody else."
    elif is_elsewhere and lesson and lesson.parent != BUILT_IN:
        sentence += f" That server needs your lesson {lesson.name} too."
    can_save = reach.is_only_here and not _page(address)
    return {"audience": sentence, "advice": ONLY_HERE if can_save else ""}


def _form(scene: Scene) -> dict[str, Any]:
    """A box to tick is its value, its label and whether it is ticked."""
    hidden = _hidden_by_sender(scene)
    controls = [
        c for c in fixed.offered_controls(scene) if c.key in hidden or c.key not in scene[HIDE]
    ]
    return {
        "title": scene[TITLE],
        "caption": scene[CAPTION],
        "controls": [(c.key, markup(c.parameter.label), c.key not in hidden) for c in controls],
        "panels": [(panel.name, markup(panel.title), True) for panel in shown_panels(scene)],
        "answers": [
            ("hidden", "Hide predictions, formulas and hints", ANSWERS.key in scene.chosen)
        ],
    }


def _hidden_by_sender(scene: Scene) -> tuple[str, ...]:
    """And not by a lesson's step."""
    return fixed.hidden_with(scene.chosen.get(HIDE.key, "").split(","))


def _as_chosen(scene: Scene, sent: Posted) -> Scene:
    form = _form(scene)

    def unticked(name: str) -> list[str]:
        return [value for value, *_ in form[name] if value not in sent.many(name, str)]

    shown = [name for name in scene[SHOWN] if name not in unticked("panels")]
    if not shown_panels(scene.with_option(SHOWN, shown)):
        raise RefusalError("At least one panel must stay.")
    scene = scene.with_option(HIDE, unticked("controls")).with_option(SHOWN, shown)
    for words in (TITLE, CAPTION):
        scene = scene.with_option(words, shortened(words.key, sent.one(words.key, str)))
    return scene.with_option(ANSWERS, ANSWERS.default if unticked("answers") else "hidden")
