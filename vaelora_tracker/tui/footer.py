"""The bottom line: the keys that matter just now."""

from collections.abc import Iterable

from vaelora_tracker.settings.config import Settings
from vaelora_tracker.tui.lines import Line, Piece, fit, marked, width_of

_SHORT = {"pageup": "PgUp", "pagedown": "PgDn"}


def key_label(settings: Settings, action: str) -> str:
    """The action's first key; empty if it has none."""
    key = next((key for key, bound in settings.keys.items() if bound == action), "")
    if key[:1] == "f":
        return key.upper()
    return _SHORT.get(key, key).replace("ctrl+", "^").replace("+up", "+↑").replace("+down", "+↓")


def key_bar(entries: Iterable[tuple[str, str, str]], width: int) -> Line:
    """Each entry is a key, its meaning and its target. Those that do not fit are left off."""
    line: list[Piece] = []
    for key, meaning, target in entries:
        gap = Piece("  " if line else " ")
        entry = (gap, Piece(key, "typed", target), Piece(f" {meaning}", "muted", target))
        if key and width_of((*line, *entry)) <= width:
            line += entry
    return marked(fit(line, width), "bar")


def footer(settings: Settings, width: int, *, is_asking: bool) -> Line:
    def bound(action: str, meaning: str = "") -> tuple[str, str, str]:
        return key_label(settings, action), meaning or action, f"action:{action}"

    if is_asking:
        entries = [("Enter", "answer", ""), ("Esc", "drop the command", "")]
        entries += [
            bound("undo", "last answer"),
            ("Tab", "options", ""),
            ("?", "help", "action:help"),
        ]
    else:
        entries = [bound("next"), bound("undo"), bound("redo"), ("Tab", "complete", "")]
        entries += [("↑↓", "history", ""), ("?", "help", "action:help"), bound("quit")]
        entries += [bound("edit"), bound("browse"), bound("saves"), bound("log_up", "log")]
    return key_bar(entries, width)
