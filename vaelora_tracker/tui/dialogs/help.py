"""Help: the basics at a glance, and below them what each verb does."""

from collections.abc import Callable

from textual.content import Content

from vaelora_tracker.language.shared import SHARED_VERBS
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.settings.config import Settings
from vaelora_tracker.tui.keys import key_label
from vaelora_tracker.tui.text import (
    BLANK,
    pad,
    ticked,
    wrap,
)

_LABELS = 7
_ACTIONS = ("next", "undo", "redo", "help", "edit", "browse", "saves", "palette", "quit")
_BASICS = (
    ("Set up", "`add Ana pc` · `+3 NAME` from the library · `set WHO key=value` · `start`"),
    ("Turns", "`Enter` plays a foe's turn, or goes on · `n` next · `Tab` lists moves"),
    ("Wait", "`delay` then `act WHO` · `ready TEXT` then `trigger WHO` · `end` the fight"),
    ("Harm", "`a WHO` attack · `b2-3` damage · `b2+3` heal · `s WHO prone 2` status"),
    ("Powers", "`use NAME WHO` · `power` builds one in a form · `count WHO arrows 20`"),
    ("Slips", "`u` undo · `mend 3 = 5` corrects a roll three steps back, or click it"),
    ("Dice", "`7` · `2d6+3` · real dice ahead: `a WHO = 3 / 2` · Enter alone rolls"),
    ("WHO", "a tag (`b2`), a name's start, `b1,b2`, `foes` · `b2: a t` acts out of turn"),
)


def help_page(session: Session, settings: Settings) -> Callable[[int], list[Content]]:
    keys = [f"`{key}` {action}" for action in _ACTIONS if (key := key_label(settings, action))]
    keys += ["`Tab` complete", "`↑↓` history", "`^u` clear", "`Esc` cancel"]
    basics = [
        *_BASICS,
        ("Marks", session.ruleset.legend),
        ("Keys", " · ".join(key.replace(" ", "\N{NO-BREAK SPACE}") for key in keys)),
        ("Ask", "`? WORD` explains any command, rule or item · `? keys` · `look WHO`"),
    ]
    rows = [
        (Content.assemble((pad(label, _LABELS), "bold"), ticked(text)), _LABELS)
        for label, text in basics
        if text
    ]
    own = {verb.name for verb in session.save.system.verbs} - {verb.name for verb in SHARED_VERBS}
    verbs = sorted(session.verbs, key=lambda verb: verb.name)
    names = max(len(verb.name) for verb in verbs) + 1
    for title, is_own in ((session.ruleset.title, True), ("Every game", False)):
        if group := [verb for verb in verbs if (verb.name in own) == is_own]:
            rows += [(BLANK, 0), (Content.styled(title, "bold"), 0)]
            rows += [
                (Content.assemble((pad(v.name, names), "$typed"), ticked(v.help)), names)
                for v in group
            ]
    return lambda width: [row for line, indent in rows for row in wrap(line, width, indent)]
