"""`prep` at the prompt: the open fight waits while an encounter is built in its place."""

from vaelora_tracker.engine.records import replace
from vaelora_tracker.errors import Illegal, Malformed, Unavailable
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.library.party import named_party, usual_party
from vaelora_tracker.library.preparing import Preparation
from vaelora_tracker.session.loading import bare_text, split_option
from vaelora_tracker.session.state import SessionState

_USAGE = "Usage: prep NAME [--party SAVE]"


def prep(session: SessionState, *, name: str = "") -> None:
    current = session.save
    draft = current if isinstance(current, Preparation) else None
    waiting = draft.waiting if draft else current
    if draft:
        draft.flush()
        if draft.problem:
            raise Unavailable(f"{draft.group.name} is NOT STORED: {draft.problem}")
    library = load_library(session.ruleset)
    name, whose = split_option(name, "party")
    if name.startswith("--"):
        raise Malformed(f"NAME is missing. {_USAGE}")
    if name:
        party = (
            named_party(session.ruleset, library, whose)
            if whose
            else usual_party(session.ruleset, library, waiting.fight if waiting else None)
        )
        session.save = Preparation(session.ruleset, library, bare_text(name), party, waiting)
    elif draft and waiting:
        session.save = waiting
    elif draft:
        raise Illegal("No fight waits behind this encounter. It is stored, and `quit` leaves.")
    else:
        raise Illegal(f"Prepare what? {_USAGE}")
    session.library, reply = library, session.reply
    reply.rewound = True
    reply.shown += [draft.summary()] if draft else []
    if name:
        way_back = " `prep` alone goes back to the fight." if waiting else ""
        reply.shown.append(f"Preparing {session.fight.title}: each line is stored.{way_back}")
        reply.shown += session.save.notices
        session.save.notices = []


VERBS = (
    Verb(
        "prep",
        prep,
        "Build an encounter for `load`, beside a copy of the party. Alone, go back to the fight.",
        (args.optional(replace(args.text("name", "NAME"), read=lambda scope, raw: raw)),),
        example="prep Ambush",
        app=True,
    ),
)
