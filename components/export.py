"""A panel's numbers outside the page: as CSV, and through a script."""

import textwrap

from flask import Blueprint, Response, abort, request

from sgen_core.charts import View
from sgen_core.charts.table import to_csv

from .api import explained, in_turn, json_response
from .discovery import declared
from .view import SOURCES

routes = Blueprint("export", __name__)

SCRIPT = '''"""The numbers of one panel of SGen Lab. Run it where sgen-lab is installed."""

from sgen_app.components.export import compute

view = compute(
{arguments}
)
for reading in view.readings:
    print(*reading, sep="\\t")
print(view.note)
# The data are NumPy arrays: view.charts[0].traces[0].x, and so on.
'''


def compute(source: str, /, **query: str) -> View:
    """A panel's view in full, exactly as the page comes to show it."""
    declared(f"{__package__}.pages", "PAGE")  # each page registers its sources
    while (view := SOURCES[source](query)).progress < 1:
        pass
    return view


@routes.get("/export/<name>.<any(csv, py):kind>")
def export(name: str, kind: str) -> Response:
    if name not in SOURCES:
        abort(404)
    query = request.args.to_dict()
    view = in_turn(lambda: explained(SOURCES[name], query))
    if not (view.charts if kind == "csv" else view.charts or view.readings):
        return json_response({"failed": f"There is nothing to save. {view.note}".strip()})
    if kind == "csv":
        # The mark tells spreadsheets that the Greek letters are UTF-8.
        return Response(to_csv(view.charts).encode("utf-8-sig"), mimetype="text/csv")
    arguments = [repr(name), *(f"{key}={query[key]!r}" for key in query if key.isidentifier())]
    script = SCRIPT.format(arguments=textwrap.indent(",\n".join(arguments) + ",", "    "))
    return Response(view.script or script, mimetype="text/plain")
