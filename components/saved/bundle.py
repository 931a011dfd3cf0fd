"""The page's own scripts and styles, as text to put inside one file."""

import base64
import re
from pathlib import Path

ASSETS = Path(__file__).parents[2] / "assets"
IMPORT = re.compile(r'^import (?:(\{[^}]*\}) from )?"\./([\w-]+\.mjs)";', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async function|function|const|class) (\w+))", re.MULTILINE)


def script(entry: str) -> str:
    """A module and all that it imports, each in a scope of its own.

    A page that is opened from a disk may not import modules, not even from beside itself.
    """
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = _read(name)
        for _, needed in IMPORT.findall(source):
            if needed not in modules:
                add(needed)
        exports = ", ".join(exported for _, exported in EXPORT.findall(source))
        body = EXPORT.sub(r"\1", IMPORT.sub(_taken, source))
        modules[name] = f'modules["{name}"] = (() => {{\n{body}return {{ {exports} }};\n}})();'

    add(entry)
    return "\n".join(["const modules = {};", *modules.values()])


def _taken(imported: re.Match[str]) -> str:
    names, module = imported.groups()
    return f'const {names.replace(" as ", ": ")} = modules["{module}"];' if names else ""


def style() -> str:
    """In the order in which Dash gives them."""
    sheets = "".join(map(_read, sorted(path.name for path in ASSETS.glob("*.css"))))
    return sheets.replace("url(icon.svg)", f"url({icon()})")


def icon() -> str:
    return picture_address(_read("icon.svg"))


def picture_address(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _read(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
