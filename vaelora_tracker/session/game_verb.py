"""`game`: which version of a game file a save plays by, and taking the file's."""

from vaelora_tracker.errors import Illegal
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb, Verbs
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.storage import games


def game(session: SessionState, *, action: str = "") -> None:
    ruleset, path = session.ruleset, games.path_of(session.ruleset.name)
    if not ruleset.source:
        raise Illegal(f"{ruleset.title} is built in, and has no game file.")
    if action:
        _update(session)
        return
    place = f"Its file is {path}." if path else "This computer has no file of it."
    lines = [*ruleset.source.rstrip().split("\n"), "", games.notice(ruleset) or place]
    session.reply.shown += [line.replace("\t", " ") for line in lines]


def _update(session: SessionState) -> None:
    old, new = session.save.system, games.newer(session.ruleset)
    if new is None:
        raise Illegal(f"There is no other version of {old.ruleset.title} to take.")
    session.save.adopt_game(new.ruleset.source)
    system = session.save.system
    anew = {verb.name: verb for verb in system.verbs}
    session.verbs = Verbs(anew[v.name] if v in old.verbs else v for v in session.verbs)
    session.ruleset, session.library = system.ruleset, load_library(system.ruleset)
    session.reply.shown.append(f"This save now plays by the file of {system.ruleset.title}.")


GAME = Verb(
    "game",
    game,
    "Show the game file that this save plays by. `update` takes the file as it now is.",
    (args.optional(args.one_of("action", "update")),),
    app=True,
)
