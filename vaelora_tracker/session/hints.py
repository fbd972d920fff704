"""What to suggest typing next, and whom a half-typed line is about."""

import re

from vaelora_tracker.engine.events import Name
from vaelora_tracker.engine.fight import Combatant, Id
from vaelora_tracker.engine.library import Condition, Creature, Entry, Group
from vaelora_tracker.engine.order import standing
from vaelora_tracker.engine.requests import Choice
from vaelora_tracker.engine.text import fold, matches
from vaelora_tracker.language.parsing import read_head
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.language.verb import Suggestion
from vaelora_tracker.session.go_verb import moves
from vaelora_tracker.session.session import Session

_ABOUT_NEXT = re.compile(r"(^|, )`n` (ends|goes on|begins)[^,;]*$")
_FIRST_WORD = re.compile(r'"([^"]*)|([^\s,]+)')


def hint(session: Session) -> str:
    ruleset, fight = session.ruleset, session.fight
    if session.save.read_only:
        return "This view follows the save and changes nothing; `quit` leaves."
    if fight.running:
        if not standing(ruleset, fight, party=False):
            return "No foe stands: `end` sums up the fight"
        if any(who.in_party for who in fight) and not standing(ruleset, fight, party=True):
            return "None of the party stands: `end` sums up the fight"
        # The line below this one says what Enter does, which is mostly what `n` does.
        return _ABOUT_NEXT.sub("", ruleset.hint(fight)) or "`Tab` lists what can be done"
    if not any(who.in_party for who in fight):
        return f"Add the party: `{ruleset.example or 'add NAME pc'}`, or `edit` for a form"
    if all(who.in_party for who in fight):
        names = session.library.names(Creature)
        example = f"`+3 {fold(names[0])}`" if names else "`add NAME foe`"
        return f"Add foes: {example}, or `browse` the library. Then `start`"
    return "`start` begins the fight; `start surprised=foes` if one side is caught out"


def move_list(session: Session) -> list[Suggestion]:
    """Return what whoever is up can do, each with its cost and odds, or with why they cannot."""
    found = []
    for move in moves(session) if session.fight.running else ():
        if not move.has_chance:
            continue
        name = "" if fold(move.name) in fold(move.line) else move.name
        facts = (name, f"not now: {move.why_not}") if move.why_not else (move.cost, move.odds, name)
        found.append(Suggestion(move.line, " · ".join(filter(None, facts))))
    return found


def line_using(session: Session, entry: Entry) -> tuple[str, str]:
    """Return the command for an entry of the library.

    What comes before its count or WHO, and after.
    """
    name = quote(entry.name)
    if isinstance(entry, Creature):
        return "add ", f" {name}"
    if isinstance(entry, Group):
        return f"load {name}", ""
    if isinstance(entry, Condition):
        return "status ", f" {name}"
    for field in session.ruleset.fields:
        if not field.family and entry.name in field.options(session.library):
            return "set ", f" {field.key}={name}"
    return f"help {name}", ""


def asked_about(session: Session) -> list[Id]:
    """Return whom the waiting question concerns: those whom it names, or else the last event."""
    if not (request := session.request):
        return []
    says = () if isinstance(request, Choice) else request.says
    named = [who.id for who in (*says, request.who) if isinstance(who, Combatant)]
    for event in reversed(session.unfinished):
        if len(set(named)) > 1:
            break
        named += [span.id for span in event.spans if isinstance(span, Name)][:2]
    return named if session.actor is None else [*named, session.actor]


def named_in(session: Session, line: str) -> Id | None:
    if not line:
        return None
    head = read_head(session.verbs, line, session.fight)
    words = [head.actor]
    if head.verb and any(arg.shown == "WHO" for arg in head.verb.args[:1]):
        words[:0] = ["".join(groups) for groups in _FIRST_WORD.findall(line, head.end)[:1]]
    for word in filter(None, words):
        wanted = fold(word)
        found = [who for who in session.fight if who.tag == wanted]
        if len(found := found or matches(word, session.fight, lambda who: who.name)) == 1:
            who: Id = found[0].id
            return who
    return None
