"""The one page, with its style and script inside it."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from msgspec import to_builtins

from vaelora_tracker.players.view import View


def _part(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode('utf-8')).digest()).decode('ascii')}'"


_STYLE = _part("page.css")
_SCRIPT = "".join(map(_part, ("view.js", "seat.js", "stream.js")))
_HEAD, _TAIL = (
    _part("page.html").replace("/*style*/", _STYLE).replace("/*script*/", _SCRIPT).split("/*view*/")
)

POLICY = (
    f"default-src 'none'; style-src {_digest(_STYLE)}; script-src {_digest(_SCRIPT)}; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
)


def as_json(view: View) -> str:
    """Write the view as one line of JSON that is safe inside a script element."""
    text = json.dumps(to_builtins(view), separators=(",", ":"))
    return text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")


def page(view: View) -> str:
    return _HEAD + as_json(view) + _TAIL
