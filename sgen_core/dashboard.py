"""Opening the dashboard from Python. The web packages load only when this is called."""

import importlib
import importlib.util
import sys
import threading
import webbrowser
from functools import cache

from .models.links import from_link, to_link
from .models.model import Model


def explore(model: Model | str = "", *, browser: bool = True, wait: bool | None = None) -> str:
    """Open the Explore page on a model, served to this machine only.

    Parameters
    ----------
    model : a model, or a link, which may have the page's own keys too.
    browser : whether to open the page in the browser.
    wait : whether to go on serving until Ctrl-C. By default a script waits, since the server
        ends with it, and a notebook or a prompt does not.

    Returns
    -------
    The page's address. Every call in one process uses the same server.

    Examples
    --------
    >>> address = sg.explore(sg.Perceptron(N=80, K=9), browser=False, wait=False)
    >>> "N=80&K=9" in address
    True
    """
    if isinstance(model, str):
        from_link(model)  # refuses a faulty link here, where the caller sees it
        query = model.rpartition("?")[2]
    else:
        query = to_link(model)
    address = f"{_served()}?{query}"
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    if not _is_interactive() if wait is None else wait:
        print(f"SGen Lab is at {address} (Ctrl-C stops it)", flush=True)
        _wait_for_ctrl_c()
    return address


@cache
def _served() -> str:
    # The checkout's root is `sgen_app` once it is installed.
    name = "sgen_app.app" if importlib.util.find_spec("sgen_app") else "app"
    return importlib.import_module(name).serve_in_background()


def _is_interactive() -> bool:
    return hasattr(sys, "ps1") or bool(sys.flags.interactive) or "ipykernel" in sys.modules


def _wait_for_ctrl_c() -> None:
    never = threading.Event()
    try:
        while not never.wait(0.5):  # on Windows, a wait with no end cannot be interrupted
            pass
    except KeyboardInterrupt:
        return
