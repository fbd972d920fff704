"""Help on one page of 80 by 24."""

from collections.abc import Callable

from vaelora_tracker.commands.shared import SHARED_VERBS
from vaelora_tracker.session.session import Session
from vaelora_tracker.settings.config import Settings
from vaelora_tracker.tui.keys import key_label
from vaelora_tracker.tui.lines import Line, Piece, pad, ticked, wrap

_LABELS = 7
_ACTIONS = ("next", "undo", "redo", "help", "edit", "browse", "saves", "palette", "quit")
_BASICS = (
    ("Set up", "`add Ana pc` · `+3 NAME` from the library · `set WHO key=value` · `start`"),
    ("Turns", "`n` next · `delay` then `act WHO` · `ready TEXT` then `trigger WHO` · `end`"),
    ("Harm", "`a WHO` attack · `d WHO 2` damage · `h WHO 2` heal · `s WHO prone 2` status"),
    ("Dice", "`7` · `2d6+3` · real dice ahead: `a WHO = 3 / 2` · Enter alone rolls"),
    ("WHO", "a tag (`b2`), a name's start, `b1,b2`, `foes` · `b2: a t` acts out of turn"),
)


def help_page(session: Session, settings: Settings) -> Callable[[int], list[Line]]:
    told = " ".join(text for _, text in _BASICS)
    shared = {verb.name for verb in SHARED_VERBS}
    own = {verb.name for verb in session.save.system.verbs} - shared
    rest = [
        verb.name
        for verb in session.verbs
        if verb.name not in (*own, *_ACTIONS)
        and f"`{verb.name} " not in told
        and f"`{verb.name}`" not in told
    ]
    keys = [f"`{key}` {action}" for action in _ACTIONS if (key := key_label(settings, action))]
    keys += ["`Tab` complete", "`↑↓` history", "`^u` clear", "`Esc` cancel"]
    if pages := " ".join(filter(None, (key_label(settings, a) for a in ("log_up", "log_down")))):
        keys.append(f"`{pages}` scroll")
    sections = [
        *_BASICS,
        ("Marks", session.ruleset.legend),
        ("Game", " ".join(sorted(own))),
        ("More", " ".join(sorted(rest))),
        ("Keys", " · ".join(key.replace(" ", "\N{NO-BREAK SPACE}") for key in keys)),
        ("", ""),
        ("Ask", "`? WORD` explains any command, rule or item · `? keys` · `look WHO`"),
    ]

    lines = [(Piece(pad(label, _LABELS), "bold"), *ticked(text)) for label, text in sections]
    return lambda width: [row for line in lines for row in wrap(line, width, _LABELS)]
