"""The address under which a page is handed on, and who can open it there."""

import ipaddress
import os
import re
from typing import NamedTuple
from urllib.parse import SplitResult, urljoin, urlsplit

from flask import current_app

from sgen_core.errors import RefusalError

from .hosts import PUBLIC_URL, is_private_name

ADDRESS = re.compile(r"https?://(\[[\da-f:]+\]|[\w.-]+)(:\d+)?(/[^\s?#]*)?")
NOT_A_LINK = "That is not a link of SGen Lab. Paste a whole address, or what follows its “?”."


class Reach(NamedTuple):
    base: str  # ends in a slash
    audience: str  # completes "This link works …"
    is_only_here: bool = False


def public_address() -> str:
    """Of a department's server, with a last slash; empty if none is set."""
    address = os.environ.get(PUBLIC_URL, "").strip()
    if address and not ADDRESS.fullmatch(address):
        example = "https://lab.example.edu/sgen/"
        raise RefusalError(f"{PUBLIC_URL} must be an address such as {example}, not {address!r}")
    return address and f"{address.rstrip('/')}/"


def split_address(address: str) -> SplitResult:
    try:
        return urlsplit(address)
    except ValueError as error:
        raise RefusalError(NOT_A_LINK) from error


def reach_of_links(page: str) -> Reach:
    """`page` is the address at which the visitor sees this server."""
    return reach_at(public_address()) if public_address() else reach_of_this_server(page)


def reach_of_this_server(page: str) -> Reach:
    reach = reach_at(urljoin(split_address(page).geturl(), "."))
    classroom = current_app.config.get("CLASSROOM_ADDRESS")
    return reach_at(classroom) if classroom and reach.is_only_here else reach


def reach_at(base: str) -> Reach:
    host = urlsplit(base).hostname or ""
    try:
        number = ipaddress.ip_address(host)
        is_here, is_near = number.is_loopback or number.is_unspecified, not number.is_global
    except ValueError:
        is_here, is_near = f".{host}".endswith(".localhost"), is_private_name(host)
    if is_here:
        return Reach(base, "only on this computer", is_only_here=True)
    if is_near:
        return Reach(base, f"for anyone on this network, while SGen Lab runs at {host}")
    return Reach(base, f"for anyone who can reach {host}")


def qr_code(address: str) -> str:
    """As a picture's source; empty if the address is too long for one."""
    import segno  # a tenth of a second, which a start should not wait for

    try:
        code = segno.make(address, error="L", micro=False)
    except segno.DataOverflowError:
        return ""
    return code.svg_data_uri(light="white", omitsize=True)
