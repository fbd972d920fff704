"""The fight screen's bindings, how `config.toml` remaps them, and what terminals really send."""

from textual import events
from textual.binding import Binding, BindingType

from vaelora_tracker.storage.settings.config import DEFAULT_KEYS, Settings

_LABELS = {"pageup": "PgUp", "pagedown": "PgDn", "escape": "Esc", "enter": "Enter", "tab": "Tab"}
_LONE_MODIFIERS = ("shift", "control", "alt", "super", "hyper", "meta", "lock")


def _control(name: str, *values: object) -> str:
    """Return the action that calls this method of `Controls`."""
    return f"app.control({', '.join(map(repr, (name, *values)))})"


def _command(name: str, label: str = "", action: str = "") -> Binding:
    """Bind a key that `config.toml` can remap. By default it runs the command of its name."""
    action = action or _control("command", name)
    return Binding(DEFAULT_KEYS[name], action, label, show=bool(label), priority=True, id=name)


def _fixed(keys: str, action: str, label: str = "") -> Binding:
    return Binding(keys, action, label, show=bool(label), priority=True)


QUIT = _command("quit", "quit", "app.quit")
FIGHT_BINDINGS: list[BindingType] = [
    # The footer shows them in this order. A key's first binding that is enabled wins.
    _fixed("enter", _control("submit"), "answer"),
    _fixed("escape", _control("drop"), "drop it"),
    _fixed("ctrl+c", _control("copy")),
    _fixed("escape,ctrl+c", _control("cancel")),
    _command("next", "next"),
    _command("undo", "undo"),
    _command("redo", "redo"),
    _fixed("tab", _control("complete", 1), "complete"),
    _fixed("shift+tab", _control("complete", -1)),
    _fixed("up", "recall(1)"),
    _fixed("down", "recall(-1)"),
    _command("palette", "commands"),
    _command("help", "help"),
    QUIT,
    _command("edit", "edit"),
    _command("browse", "browse"),
    _command("saves", "saves"),
    _command("take", "", _control("phones.take")),
    _command("decline", "", _control("phones.decline")),
    _command("log_up", "", "turn_page('log', -1)"),
    _command("log_down", "", "turn_page('log', 1)"),
    _command("roster_up", "", "turn_page('roster', -1)"),
    _command("roster_down", "", "turn_page('roster', 1)"),
]


def keymap(settings: Settings) -> dict[str, str]:
    """Return each action's keys, if the GM changed any.

    One with none gets a key that nobody has.
    """
    keys = {
        action: ",".join(key for key, to in settings.keys.items() if to == action) or f"no_{action}"
        for action in DEFAULT_KEYS
    }
    return {} if keys == DEFAULT_KEYS else keys


def label(key: str) -> str:
    if key[:1] == "f":
        return key.upper()
    return _LABELS.get(key, key).replace("ctrl+", "^").replace("+up", "+↑").replace("+down", "+↓")


def key_label(settings: Settings, action: str) -> str:
    """Return the action's first key; empty if it has none."""
    return label(next((key for key, bound in settings.keys.items() if bound == action), ""))


def as_pressed(event: events.Key, previous: str) -> list[events.Key]:
    """Return what the GM pressed, as far as a terminal lets that be told."""
    name = event.key.rpartition("+")[2]
    if event.key == "ctrl+@" or ("_" in name and name.rpartition("_")[2] in _LONE_MODIFIERS):
        # Kitty's protocol reports Shift and its kin by themselves; Windows sends NUL for them.
        return []
    if event.key == "ctrl+j":
        # A line feed is Enter, unless it only completes a carriage return.
        keys = [] if previous == "enter" else [events.Key("enter", None)]
    elif event.key.startswith("alt+") and event.is_printable:
        # Esc and a quick next key arrive as one. Alt itself is never bound.
        keys = [events.Key("escape", None), events.Key(event.key[4:], event.character)]
    else:
        return [event]
    for key in keys:
        key.time = event.time
    return keys
