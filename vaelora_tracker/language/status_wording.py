"""A status as people say it: `stunned until end of next turn`, `prone and dazed for 1d4 rounds`."""

import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.fight import Edge, Id
from vaelora_tracker.engine.library import Condition, Library
from vaelora_tracker.engine.text import check_name, fold, pick, read_number
from vaelora_tracker.errors import Illegal, Malformed, Unknown
from vaelora_tracker.language import args, roles
from vaelora_tracker.language.amounts import is_type, read_type, without_units
from vaelora_tracker.language.names import is_exactly
from vaelora_tracker.language.tokens import tokenize, unquote
from vaelora_tracker.language.verb import Scope

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"a": "1"} | {word: str(number) for number, word in enumerate(_NUMBERS, 1)}
_DICE = r"[0-9]*d[0-9]+(?: ?[-+] ?[0-9]+)?"
_UNIT = r"(?:rounds?|turns?|rds?|rnds?|r)"
_ROUNDS = re.compile(
    rf",? \(?(?:for )?(?:(?P<count>[-+]?[0-9]+|{_DICE}) ?(?:more )?{_UNIT}"
    rf"|(?P<word>(?<=for )a|{'|'.join(_NUMBERS)}) (?:rounds?|turns?))\)?$"
    rf"| for (?P<after_for>[0-9]+|{_DICE})$| (?P<bare>[-+]?[0-9]+)$",
    re.IGNORECASE,
)
_UNTIL = re.compile(
    r",? \(?(?:until|till?) (?:the )?(?:(?P<edge>start|beginning|end)(?: of (?:the )?|$))?"
    r"(?:(?:(?P<own>its|their|his|her)|(?P<actor>my|your)|(?P<owner>.+?)['’]s?) )?"
    r"(?:(?P<which>next|this) )?(?:turn\)?|(?<=start)|(?<=end))$",
    re.IGNORECASE,
)
_ENDING = re.compile(
    r",? (?:(?:until|till?) (?:the )?(?:end of (?:the |this )?(?P<edge>round|fight)"
    r"|(?P<event>used|harmed|healed))|this round)$",
    re.IGNORECASE,
)
_AMOUNT = re.compile(rf" (?P<amount>{_DICE}|[0-9]+)(?P<words>(?: [^\W\d]+)*)$", re.IGNORECASE)
_TIME = re.compile(r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day)s?", re.IGNORECASE)
_EACH_ROUND = re.compile(r" (?:a|per|each|every) (?:round|turn)$", re.IGNORECASE)


class Wording(NamedTuple):
    conditions: tuple[Condition, ...] = ()
    rounds: Expr | None = None
    until: tuple[Edge, Id | None] | None = None
    ends: str = ""
    """As `until=` would give it, if it is no edge of a turn."""
    counts_this_turn: bool = False
    """A turn under way is the one meant, since the word `next` was not said."""
    damage: Expr | None = None
    type: str = ""


def split_list(text: str) -> list[str]:
    return [part for part in re.split(r"(?i)\s*(?:,|&|\+|\band\b)\s*", text) if part]


def read_wording(scope: Scope, raw: str) -> Wording:
    library = scope.table.library
    if raw[:1] in "-−–!" and raw[1:].lstrip()[:1].isalpha():
        scope.table.warn(f"`{raw[:60]}` gives the status. To take one off, type `clear WHO NAME`.")
    if known := library.get(Condition, unquote(raw)):
        return Wording((known,))
    ending = _ENDING.search(raw)
    name, wording = _take_duration(scope, raw[: ending.start()] if ending else raw)
    if ending:
        wording = wording._replace(ends=(ending["edge"] or ending["event"] or "round").lower())
    frame = scope.table.chain.frame
    if frame and not frame.is_draft and not _is_whole(library, name):
        # A power's text was spelled out when it was given, so what is left is a label.
        return _with_amount(scope, wording, name) or wording._replace(
            conditions=(Condition(name=check_name(unquote(name))),)
        )
    if conditions := _known(library, name):
        return wording._replace(conditions=conditions)
    return _with_amount(scope, wording, name) or wording._replace(conditions=(_label(scope, name),))


def _is_whole(library: Library, text: str) -> bool:
    return any(library.get(Condition, unquote(name)) for name in (text, *split_list(text)))


def _take_duration(scope: Scope, text: str) -> tuple[str, Wording]:
    """The text before its duration, and what that says."""
    found = _ROUNDS.search(text)
    if found and not re.search(r"[0-9] [-+]$", text[: found.start()]):
        count = found["count"] or found["bare"] or found["after_for"]
        count = count or _COUNTS[found["word"].lower()]
        if "d" in count.lower():
            return text[: found.start()], Wording(rounds=parse_expr(count))
        rounds = Expr(modifier=read_number(count, "Rounds", 1, limits.ROUNDS))
        return text[: found.start()], Wording(rounds=rounds)
    if found := _UNTIL.search(text):
        with suppress(Unknown):
            return text[: found.start()], _read_until(scope, found)
    return text, Wording()


def _read_until(scope: Scope, found: re.Match[str]) -> Wording:
    edge: Edge = "end" if (found["edge"] or "").lower() == "end" else "start"
    which = (found["which"] or "").lower()
    owner = roles.find_one(scope, unquote(found["owner"])) if found["owner"] else None
    if found["actor"] or which == "this":
        owner = scope.fight.active if which == "this" else scope.table.actor
        if owner is None:
            raise Illegal(f"It is nobody's turn, so `{found[0].strip()}` needs a name.")
    is_this_turn = edge == "end" and which != "next" and "turn" in found[0].lower()
    return Wording(until=(edge, owner), counts_this_turn=is_this_turn)


def _with_amount(scope: Scope, wording: Wording, text: str) -> Wording | None:
    """An amount after a condition: harm, if the words say so."""
    found = _AMOUNT.search(text)
    if not found or not (conditions := _known(scope.table.library, text[: found.start()])):
        return None
    amount, words = found["amount"], found["words"]
    if not words and wording == Wording():
        return _with_bare_dice(scope, conditions, amount)
    type = without_units(_EACH_ROUND.sub("", words))
    # Where any word is a type, `3 minutes` must not be read as 3 damage.
    is_listed = type and scope.table.ruleset.damage_types(scope.table)
    if not (is_listed or "d" in amount.lower() or type != words.strip()):
        return None
    if type and (_TIME.fullmatch(type) or not is_type(scope, type)):
        return None
    type = type and read_type(scope, type)
    return wording._replace(conditions=conditions, damage=parse_expr(amount), type=type)


def _with_bare_dice(scope: Scope, conditions: tuple[Condition, ...], dice: str) -> Wording:
    """`stunned 1d4` lasts that long, but `burning 1d4` must not go out after a round."""
    warn, amount = scope.table.warn, parse_expr(dice)
    if harmful := next((one for one in conditions if one.harms), None):
        warn(
            f"`{dice}` is not used: {harmful.name} harms by its own rule. "
            f"For more, type `damage={dice}`; for a timer, `{dice} rounds`."
        )
        return Wording(conditions)
    if any(one.damage for one in conditions):
        warn(f"`{dice}` is read as harm. For a timer, type `{dice} rounds`.")
        return Wording(conditions, damage=amount)
    warn(f"`{dice}` is read as rounds. For harm, type `damage={dice}`.")
    return Wording(conditions, rounds=amount)


def _known(library: Library, text: str) -> tuple[Condition, ...]:
    """The system's conditions that the text lists, if it holds nothing else."""
    if one := _condition(library, text):
        return (one,)
    found = [] if '"' in text else [_condition(library, part) for part in split_list(text)]
    return tuple(dict.fromkeys(filter(None, found))) if all(found) else ()


def _condition(library: Library, raw: str) -> Condition | None:
    """Three letters or more may begin it, unless they are quoted."""
    if known := library.get(Condition, unquote(raw)):
        return known
    if '"' in raw or len(fold(raw)) < 3:
        return None
    begun = [c for c in library.all(Condition) if fold(c.name).startswith(fold(raw))]
    found = [condition for condition in begun if not condition.whole]
    return pick(raw, found, "condition", lambda condition: condition.name) if found else None


def _is_second_bearer(scope: Scope, first: str, *rest: str) -> bool:
    """`status o g prone`. A name may also begin a label, as in `status orc Ana sworn foe`."""
    is_tag = any(who.tag == first.lower() for who in scope.fight)
    is_condition = bool(scope.table.library.get(Condition, " ".join(rest)))
    return (is_tag and len(rest) == 1) or (is_condition and is_exactly(scope.fight, first))


def _misspelled(library: Library, name: str) -> str:
    """The condition that has the same letters, or one more, in nearly that order."""
    typed = fold(name)
    for known in library.names(Condition) if len(typed) > 3 else ():
        whole = fold(known)
        is_like = whole[0] == typed[0] and len(whole) - len(typed) in (0, 1)
        if is_like and Counter(typed) <= Counter(whole) and not whole.startswith(typed):
            return known
    return ""


def _label(scope: Scope, raw: str) -> Condition:
    words = [token.raw for token in tokenize(raw)]
    if number := next(filter(args.is_number, words[1:]), None):
        rest = " ".join(words[words.index(number, 1) :])
        raise Malformed(
            f"`{rest[:60]}` is left over. A status lasts `3 rounds` or `until end of next turn`, "
            "and harms with `damage=`; quotes make a name literal."
        )
    name = check_name(unquote(raw))
    if '"' not in raw:
        begins = [c for c in scope.table.library.names(Condition) if fold(name).startswith(fold(c))]
        if begins or any(map(str.isdigit, name)):
            lacks = f"the effects of {begins[0].lower()}" if begins else "a timer or `damage=`"
            scope.table.warn(f"`{name}` is only a label, without {lacks}. Quote it if so meant.")
        elif len(words) > 1 and _is_second_bearer(scope, *words):
            scope.table.warn(f"`{words[0]}` is taken as part of the name. A list takes commas.")
        elif slip := _misspelled(scope.table.library, name):
            scope.table.warn(f"`{name}` is only a label. Did you mean {slip.lower()}?")
    return Condition(name=name)
