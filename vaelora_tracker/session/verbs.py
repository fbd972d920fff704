"""Declares the verbs that act on the session instead of the fight."""

from vaelora_tracker.language import args
from vaelora_tracker.language import help as manual
from vaelora_tracker.language.verb import Scope, Verb
from vaelora_tracker.session.state import SessionState


def undo(session: SessionState) -> None:
    step = session.save.undo()
    session.reply.shown.append(f"Undid `{step.line}`")
    session.reply.rewound = True


def redo(session: SessionState) -> None:
    step = session.save.redo()
    session.reply.shown.append(f"Redid `{step.line}`")
    session.reply.events += step.events
    session.reply.rewound = bool(step.replaces)


def explain(session: SessionState, *, word: str = "") -> None:
    known = (session.verbs, session.ruleset, session.library)
    present = (*session.fight, session.fight.scene)
    lines = manual.explain(*known, word, present) if word else manual.overview(*known)
    session.reply.shown += lines


def _topics(scope: Scope) -> list[str]:
    return [entry.name.lower() for _, entry in scope.table.library]


HELP = Verb(
    "help",
    explain,
    "Explain a command, rule, trait, item, creature or condition.",
    (args.optional(args.phrase("word", "WORD", options=_topics)),),
    ("?",),
    "help wounded",
    aside=True,
    app=True,
)
VERBS = (
    Verb("undo", undo, "Take back the last step.", aliases=("u",), app=True),
    Verb("redo", redo, "Bring back what was undone, with the same dice.", app=True),
    HELP,
)
