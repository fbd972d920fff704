"""Checks that a fight holds together, which a hand edit, or an undo across one, may spoil."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import report
from vaelora_tracker.engine.fight import SETUP, TURNS, Combatant, Fight, Id, Status
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold, listed, printable, suggest
from vaelora_tracker.errors import Malformed, Refusal
from vaelora_tracker.powers.checker import check_stored

TURN_LISTS = ("passed", "late", "delayed", "waiting", "called", "sharing")


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put the place of a mistake before its message."""
    try:
        yield
    except Refusal as refusal:
        raise type(refusal)(f"{place}: {refusal}") from None


def fight_type(ruleset: Ruleset[Any]) -> Any:
    """Return the type of a fight whose combatants are this system's, to read one as."""
    generic: Any = Fight
    return generic[ruleset.combatant_type]


def label(who: Combatant) -> str:
    return f"combatant {who.name[:60]}"


def check(ruleset: Ruleset[Any], fight: Fight[Any]) -> None:
    """Refuse, naming the field, unless the fight and its combatants agree."""
    phases = list(dict.fromkeys((SETUP, "start", *ruleset.phases, "end")))
    with naming("[fight]"):
        _check_round(fight, phases)
        _check_rules(ruleset, fight)
        check_stored(ruleset, fight.scene)
    taken: dict[tuple[str, str], Combatant] = {}
    for who in fight:
        for key, value in (("name", fold(who.name)), ("tag", who.tag)):
            if (other := taken.setdefault((key, value), who)) is not who:
                raise Malformed(f"{label(who)}: `{key}` is the same as that of {other.name}.")
        with naming(label(who)):
            check_stored(ruleset, who)
        for number, status in enumerate(who.statuses, 1):
            with naming(label(who)):
                _check_status(fight, status, f"statuses[{number}]", phases)


def _check_ids(fight: Fight[Any], key: str, ids: Iterable[Id | None]) -> None:
    for who in ids:
        if who is not None and who not in fight:
            raise Malformed(f"`{key}` refers to id {who}, which no combatant has.")


def _check_word(key: str, word: str, words: Iterable[str]) -> None:
    if word not in words:
        allowed = listed([f'"{one}"' for one in words], "or")
        raise Malformed(f'`{key}` must be {allowed}, not "{word[:40]}".')


def _check_round(fight: Fight[Any], phases: list[str]) -> None:
    _check_word("phase", fight.phase, phases)
    if fight.running == (fight.phase == SETUP):
        raise Malformed(
            f'`round` is {fight.round} but `phase` is "{fight.phase}". '
            f'Round 0 goes with "{SETUP}", and no other round does.'
        )
    _check_ids(fight, "active", [fight.active])
    _check_ids(fight, "triggered", [fight.triggered])
    for key in TURN_LISTS:
        _check_ids(fight, key, getattr(fight, key))
    if fight.active is not None and fight.phase != TURNS:
        raise Malformed(f'`active` is set, but nobody has a turn in the phase "{fight.phase}".')


def _check_rules(ruleset: Ruleset[Any], fight: Fight[Any]) -> None:
    known = {rule.key: rule for rule in ruleset.house_rules}
    for key, value in fight.rules.items():
        if key not in known:
            raise Malformed(f"`rules`: no house rule is called `{key[:60]}`.{suggest(key, known)}")
        if read := known[key].read:
            with naming(f"`rules.{key}`"):
                read(value)
        else:
            _check_word(f"rules.{key}", value, known[key].values)


def _check_status(fight: Fight[Any], status: Status, key: str, phases: list[str]) -> None:
    _check_ids(fight, f"{key}.owner", [status.owner])
    _check_ids(fight, f"{key}.source", [status.source])
    _check_word(f"{key}.phase", status.phase, phases)
    if status.damage:
        with naming(f"`{key}.damage`"):
            parse_expr(status.damage).checked()


def try_out(ruleset: Ruleset[Any], fight: Fight[Any], among: Iterable[Combatant]) -> None:
    """Have the rules draw these sheets once, since only they know what their own fields mean."""
    place = "[fight]"
    try:
        for who in among:
            place = label(who)
            report.combatant_json(ruleset, fight, who)
            ruleset.row(fight, who)
            ruleset.sheet(fight, who)
            ruleset.glance(fight, who)
        place = "[fight]"
        ruleset.clock_text(fight)
        if fight.running:
            ruleset.hint(fight)
            ruleset.queued_attacks(fight)
    except Refusal as refusal:
        raise Malformed(f"{place}: {refusal}") from None
    except Exception as error:
        if isinstance(error, KeyError) and isinstance(error.args[0], int):
            raise Malformed(f"{place}: it refers to id {error}, which no combatant has.") from None
        detail = printable(repr(error)[:100])
        raise Malformed(f"{place}: it holds a value that the rules cannot use: {detail}.") from None
