"""The names that the server answers to.

Another site can point its own name at this machine, and its scripts may then read the replies. So
a name is accepted only if no outside site can own it, or if it is set in SGEN_HOSTS or
SGEN_PUBLIC_URL.
"""

import ipaddress
import os
import re
from urllib.parse import urlsplit

from flask import Response, request

PUBLIC_URL = "SGEN_PUBLIC_URL"
# Never given out in the public DNS, and neither is a name with no dot.
PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".home.arpa")
REFUSAL = (
    "SGen Lab does not answer to this name. Open it by its numeric address, or have the name "
    "added to the setting SGEN_HOSTS where it runs."
)


def refuse_foreign_name() -> Response | None:
    if is_accepted(request.headers.get("Host", "")):
        return None
    return Response(REFUSAL, status=400, mimetype="text/plain")


def is_accepted(host: str) -> bool:
    name, listed = _name(host), os.environ.get("SGEN_HOSTS", "").split(",")
    listed.append(urlsplit(os.environ.get(PUBLIC_URL, "")).netloc)
    if is_private_name(name) or name in map(_name, listed):
        return True
    try:
        ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return False
    return True


def is_private_name(name: str) -> bool:
    return "." not in name or name.endswith(PRIVATE_ENDINGS)


def _name(host: str) -> str:
    return re.sub(r":\d*$", "", host.strip().lower())
