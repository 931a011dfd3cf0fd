"""A lab book as one file to hand in."""

from collections.abc import Mapping
from html import escape

from ..charts.figure import markup
from ..html_report import charts, report, table
from ..version import VERSION
from .book import NO_FIT, Book

LINKS = (
    "Each opens its row while that server runs. Any other copy of SGen Lab opens it too: "
    "paste it into the last box of Share."
)


def handout(book: Book, wanted: Mapping[str, str], site: str) -> str:
    """`wanted` has the title, the remarks and the choice of chart; `site` is Explore's address."""
    remarks = (f"<p>{escape(line)}</p>" for line in wanted.get("remarks", "").splitlines())
    sections = [*remarks, _chart(book, wanted), _rows(book), _links(book, site), _unread(book)]
    ending = f'<p class="soft">Written by SGen Lab {VERSION}. Errors are one standard error.</p>'
    return report(wanted.get("title", "").strip() or "Lab book", "\n".join([*sections, ending]))


def _chart(book: Book, wanted: Mapping[str, str]) -> str:
    view, menus = book.view(wanted), book.menus(wanted)
    if not view.charts:
        return ""
    y, x, law = (markup(menus[key].titles[menus[key].chosen]) for key in ("y", "x", "fit"))
    head, *rows = ([markup(cell) for cell in row] for row in view.table)
    parts = [f"<h2>{y} against {x}</h2>", charts(view.charts)]
    if menus["fit"].chosen != NO_FIT:
        parts += [f"<h2>{law}</h2>", table(head, rows) if rows else ""]
    return "".join([*parts, f"<p>{markup(view.note)}</p>"])


def _unbroken(text: str) -> str:
    return f'<span style="white-space: nowrap">{markup(text)}</span>'


def _rows(book: Book) -> str:
    columns = {
        markup(title): list(map(_unbroken, cells)) for title, cells in book.listing().items()
    }
    entries = book.entries.values()
    columns = {"Row": [str(number) for number in range(1, len(entries) + 1)]} | columns
    columns["Note"] = [escape(entry.note) for entry in entries]
    listed = table(list(columns), list(zip(*columns.values(), strict=True)))
    return f'<h2>Readings</h2>{listed}<p class="soft">{markup(book.common())}</p>'


def _links(book: Book, site: str) -> str:
    rows = []
    for number, entry in enumerate(book.entries.values(), 1):
        address = escape(f"{site}?{entry.link}")
        link = f'<a href="{address}"><code>{address}</code></a>' if entry.link else ""
        rows.append([str(number), _unbroken(entry.recorded[:16].replace("T", " ")), link])
    return f'<h2>Links</h2><p class="soft">{LINKS}</p>{table(["Row", "Time (UTC)", "Link"], rows)}'


def _unread(book: Book) -> str:
    rows = [[one.problem, f"<code>{escape(one.text)}</code>"] for one in book.unread.values()]
    return (
        f"<h2>Rows that could not be read</h2>{table(['Why', 'As stored'], rows)}" if rows else ""
    )
