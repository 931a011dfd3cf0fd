"""A panel's numbers outside the page: as CSV, and through a script."""

from flask import Blueprint, Response, abort, request

from sgen_core.charts import View
from sgen_core.charts.table import view_to_csv

from .api import explained, in_turn, json_response
from .discovery import declared
from .view import SOURCES

routes = Blueprint("export", __name__)


def compute(source: str, /, **query: str) -> View:
    """A panel's view in full, exactly as the page comes to show it."""
    declared(f"{__package__}.pages", "PAGE")  # each page registers its sources
    while (view := SOURCES[source](query)).progress < 1:
        pass
    return view


@routes.get("/export/<name>.<any(csv, py, toml):kind>")
def export(name: str, kind: str) -> Response:
    if name not in SOURCES:
        abort(404)
    query = request.args.to_dict()

    def text_and_note() -> tuple[str, str]:
        view = explained(SOURCES[name], query)
        return _as_file(view, kind), view.note

    text, note = in_turn(text_and_note)
    if not text:
        return json_response({"failed": f"There is nothing to save. {note}".strip()})
    if kind == "csv":
        # The mark tells spreadsheets that the Greek letters are UTF-8.
        return Response(text.encode("utf-8-sig"), mimetype="text/csv")
    return Response(text, mimetype="text/plain")


def _as_file(view: View, kind: str) -> str:
    if kind == "csv" and kind not in view.files and (view.charts or view.readings):
        return view_to_csv(view)
    return {"py": view.script, **view.files}.get(kind, "")
