"""A status as people say it: `stunned until end of next turn`, `prone and dazed for 1d4 rounds`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.fight import Edge, Fight, Id, Status
from vaelora_tracker.engine.library import Condition, Library
from vaelora_tracker.engine.text import check_name, counted, fold, misspelled, pick, read_number
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, Unknown
from vaelora_tracker.language import args, roles
from vaelora_tracker.language.amounts import is_type, read_type, without_units
from vaelora_tracker.language.tokens import quote, tokenize, unquote
from vaelora_tracker.language.verb import Scope

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"a": "1", "an": "1"} | {word: str(number) for number, word in enumerate(_NUMBERS, 1)}
_DICE = r"[0-9]*d[0-9]+(?: ?[-+] ?[0-9]+)?"
_UNIT = r"(?:rounds?|turns?|rds?|rnds?|r)"
_ROUNDS = re.compile(
    rf",? \(?(?:for )?(?:(?P<count>[-+]?[0-9]+|{_DICE}) ?(?:more )?{_UNIT}"
    rf"|(?P<word>(?<=for )a|{'|'.join(_NUMBERS)}) (?:rounds?|turns?))\)?$"
    rf"| for (?P<after_for>[0-9]+|{_DICE})$| (?P<bare>[-+]?[0-9]+)$",
    re.IGNORECASE,
)
_SPAN = re.compile(
    rf",? \(?(?:for )?(?P<count>[0-9]+|an?|{'|'.join(_NUMBERS)}) ?"
    r"(?P<unit>sec(?:ond)?|min(?:ute)?|h(?:ou)?r)s?\)?$",
    re.IGNORECASE,
)
_SECONDS = {"s": 1, "m": 60, "h": 3600}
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
_MINUS = re.compile(r"(?:^|[\s,]+)[-−–!]\s*")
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
    clears: str = ""
    """What is to be taken off instead, as after the minus of `-prone`."""


def split_list(text: str) -> list[str]:
    return [part for part in re.split(r"(?i)\s*(?:,|&|\+|\band\b)\s*", text) if part]


def read_wording(scope: Scope, raw: str) -> Wording:
    library = scope.table.library
    if raw[:1] in "-−–!" and re.match(r'\s*(?:[^\W\d]|")', raw[1:]):
        return Wording(clears=unquote(_MINUS.sub(lambda found: "," if found.start() else "", raw)))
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
    if (seconds := scope.table.ruleset.round_seconds) and (span := _SPAN.search(text)):
        units = read_number(_COUNTS.get(span["count"].lower(), span["count"]), "The time", 1)
        length = max(units * _SECONDS[span["unit"][0].lower()] // seconds, 1)
        rounds = Expr(modifier=read_number(str(length), "Rounds", 1, limits.ROUNDS))
        return text[: span.start()], Wording(rounds=rounds)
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
        return _with_bare_dice(conditions, amount)
    type = without_units(_EACH_ROUND.sub("", words))
    # Where any word is a type, `3 minutes` must not be read as 3 damage.
    is_listed = type and scope.table.ruleset.damage_types(scope.table)
    if not (is_listed or "d" in amount.lower() or type != words.strip()):
        return None
    if type and (_TIME.fullmatch(type) or not is_type(scope, type)):
        return None
    type = type and read_type(scope, type)
    return wording._replace(conditions=conditions, damage=parse_expr(amount), type=type)


def _with_bare_dice(conditions: tuple[Condition, ...], dice: str) -> Wording:
    """`stunned 1d4` lasts that long, but `burning 1d4` could as well be its harm."""
    if harmful := next((one for one in conditions if one.harms or one.damage), None):
        name = harmful.name.lower()
        raise Ambiguous(f"Type `{name} damage={dice}` for harm, or `{name} {dice} rounds`.")
    return Wording(conditions, rounds=parse_expr(dice))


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


def _further_bearers(scope: Scope, words: Sequence[str]) -> int:
    """How many of a label's first words more likely name bearers, as in `status o g prone`.

    A name may also begin a label, as in `status orc Ana sworn foe`.
    """
    if len(words) == 2 and any(who.tag == words[0].lower() for who in scope.fight):
        return 1
    for count, word in enumerate(words[:-1], 1):
        if not roles.is_anyone(scope.fight, word):
            break
        rest = " ".join(words[count:])
        if any(fold(one).startswith(fold(rest)) for one in scope.table.library.names(Condition)):
            return count
    return 0


def _check_not_a_slip(scope: Scope, name: str, words: Sequence[str]) -> None:
    """Refuse an unquoted label that more likely means something else."""
    known = [one.lower() for one in scope.table.library.names(Condition)]
    as_label = f'For a label with no effects, type `"{name}"`.'
    if count := _further_bearers(scope, words):
        line = f"WHO,{','.join(words[:count])} {' '.join(words[count:])}"
        raise Ambiguous(f"A list takes commas, as in `{line}`. {as_label}")
    parts = [part for part in split_list(name) if part.lower() not in known]
    for part in parts:
        begins = [one for one in known if fold(part).startswith(fold(one))]
        if meant := misspelled(part, known) or next(iter(begins), ""):
            raise Ambiguous(f"Did you mean {meant}? {as_label}")
    if len(parts) < len(split_list(name)):
        raise Ambiguous(f"`{parts[0]}` is no condition, so give it on its own line. {as_label}")
    if any(map(str.isdigit, name)):
        raise Ambiguous(f"For a timer, end with `3 rounds`; for harm, `damage=1d4`. {as_label}")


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
        _check_not_a_slip(scope, name, words)
    return Condition(name=name)


def write_status(fight: Fight[Any], status: Status) -> str:
    """What would follow `status WHO` to give this status again."""

    def name_of(who: Id | None) -> str:
        return quote(fight[who].name) if who is not None and who in fight else ""

    is_own_turn = status.owner is None or status in fight[status.owner].statuses
    edge = (
        status.until if is_own_turn else status.until and f"{status.until}:{name_of(status.owner)}"
    )
    keys = {
        "until": ",".join(filter(None, (edge, *status.ends))),
        "damage": status.damage and quote(status.damage),
        "heal": status.heal and quote(status.heal),
        "type": status.type and f'"{status.type}"',
        "at": status.at if status.damage or status.heal else "",
        "dice": f"{status.dice:+}" if status.dice else "",
        "from": name_of(status.source),
        **{quote(key): quote(text) for key, text in status.effects.items()},
        **{quote(f"power.{name}"): quote(text) for name, text in status.powers.items()},
    }
    words = ['"' + status.name.replace('"', '""') + '"']
    if status.rounds is not None:
        words.append(counted(status.rounds, "round"))
    words += [f"{key}={text}" for key, text in keys.items() if text]
    return " ".join([*words, "secret"] if status.secret and not status.giveaways else words)
