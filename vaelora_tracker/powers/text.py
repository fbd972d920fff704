"""Parses a power's text into terms, triggers, branches and actions, and prints it again.

This much is the same in every system. `outline.py` finds the actions' verbs in one.
"""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, get_args

from msgspec import Struct, field

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.chain import TestKind
from vaelora_tracker.engine.moments import When
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold, listed, read_number, suggest
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.language.action import Action, read_action
from vaelora_tracker.language.tokens import tokenize, unquote
from vaelora_tracker.powers.counters import PERIODS

ACTIONS = ("major", "minor", "action", "bonus", "reaction")
"""Every system's words for an action. Each system takes only its own."""
MODES = ("ask", "auto", "off")
FLAGS = ("free", "concentration", "imported", "magic")
SUBJECTS = ("self", "target", "ally", "another", "scene", "foes", "party", "roll")
"""Whom or what `if` can be about."""
FLANKED = "flanked"
PLACE_STATES = ("engaged", FLANKED)

Whose = Literal["own", "ally", "enemy", "anyone", "other"]
OF_THE_FIGHT: tuple[When, ...] = ("round starts", "lair acts", "round ends")
OF_SOMEONE: tuple[When, ...] = (
    *("turn starts", "turn ends", "uses", "attacks", "is attacked", "rolls", "would hit"),
    *("would be hit", "would be harmed", "hits", "misses", "is hit", "is missed", "fails"),
    *("harmed", "healed", "bloodied", "falls", "downs"),
)
INSIDE_A_BLOW: tuple[When, ...] = ("rolls", "would hit", "would be hit", "would be harmed", "fails")
"""An offer at one of these never stops play, and is called after the dice."""
MOMENTS = ("fight starts", *OF_THE_FIGHT, *OF_SOMEONE, "other turn ends")
RESULTS: Mapping[str, str] = {
    **dict.fromkeys(("would hit", "would be hit", "hits", "is hit"), "hit"),
    **dict.fromkeys(("misses", "is missed"), "miss"),
    "fails": "fail",
}
"""The branch that holds at each moment that tells how a test came out."""

_KEYWORDS = (*ACTIONS, *MODES, *FLAGS, "when", "always", "cooldown", "recharge", "shares")
_PART = re.compile(r'(?:"[^"]*"|[^;])+')
_ALWAYS = re.compile(r"(?:^|,)\s*always\b", re.IGNORECASE)
_LIMIT = re.compile(r"([0-9]+|once|twice) ?(?:(?:/|per |a )\s*(?:short )?(\w+)|uses?)")
_TIMES = {"once": "1", "twice": "2"}
_COST = re.compile(r"([0-9]+) ([^\W\d][\w' -]*)")
_ONE_WORD_COST = re.compile(r"[0-9]+ [^\W\d]{3,}")
_TARGETS = re.compile(r"([0-9]+) targets?")
_WAIT = re.compile(
    r"(cooldown|recharge) ?[:=]? ?([0-9]*d[0-9]+(?: ?[-+] ?[0-9]+)?|[0-9]+)(?: rounds?|[-–]6|\+)?"
)
_NAMED_ACTION = re.compile(r"(?:1 )?(major|minor|bonus|free) action")
_COMMA_BEFORE_KEY = re.compile(r'("[^"]*")|,\s*(?=[\w.]+=)')

_ROUND = re.compile(r"round ([0-9]+)(?: starts)?")
_FILLER = re.compile(r"\b(?:by|with|on|in|a|an|the) ")

_NUMBER = r"(?:<[^<>]+>|-?[0-9]{1,7})"
_COMPARISON = rf"if\s+(not\s+)?({_NUMBER})\s*(<=|>=|<|>|=)\s*({_NUMBER})"
_REPEAT = rf"({_NUMBER})\s+times?"
BRANCH = re.compile(
    rf'({_COMPARISON}|{_REPEAT}|(?:not\s+)?on\s[^:"=]*'
    r'|(?:hit|miss|pass|fail|if)\b(?:"[^"]*"|[^:"=])*)\s*:\s*',
    re.IGNORECASE,
)
_ASTRAY = re.compile(r'(?:"[^"]*"|[^"])*?\b(hit|miss|pass|fail)(?: by [0-9]+)?:\s', re.IGNORECASE)
_NO_COLON = re.compile(r"(?:hit|miss|fail)(?: by [0-9]+)?(?= )", re.IGNORECASE)
_RESULT = re.compile(r"(hit|miss|pass|fail)(?: by ([0-9]+))?")
_MARKED = re.compile(r"(not )?on (.+)")
_CHOSE = re.compile(r"if (not )?chose (.+)")
_QUESTION = re.compile(r'if\s+(not\s+)?(".+")', re.IGNORECASE)
_STATE = re.compile(r"if (not )?(\w+) (?:is |has )?(not )?(.+?)(?: ([0-9]+))?")


class Cost(NamedTuple):
    amount: int
    word: str


class Trigger(NamedTuple):
    when: When
    whose: Whose = "own"
    round: int = 0
    """The one round in which it fires; 0 for any."""
    only: str = ""
    """A filter on the moment's words, such as `fire,acid`."""
    opens_fight: bool = False

    @property
    def is_personal(self) -> bool:
        """Only a moment of its owner's own can set it off."""
        return self.whose == "own" and self.when not in OF_THE_FIGHT

    @property
    def is_timed(self) -> bool:
        """It waits for a turn or a round, and not for something that anyone does."""
        return self.when in OF_THE_FIGHT or self.when.startswith("turn")


def _if(negated: bool) -> str:
    return "if not" if negated else "if"


class Result(Struct, frozen=True):
    """A branch on how a test came out: `hit by 2:`."""

    word: str
    margin: int = 0

    @property
    def test(self) -> TestKind:
        return "attack" if self.word in ("hit", "miss") else "check"

    @property
    def won(self) -> bool:
        return self.word in ("hit", "pass")

    def __str__(self) -> str:
        return f"{self.word} by {self.margin}" if self.margin else self.word


class Marked(Struct, frozen=True):
    """A branch on a marked die that was set off: `on effectful:`."""

    mark: str
    negated: bool = False

    def __str__(self) -> str:
        return f"not on {self.mark}" if self.negated else f"on {self.mark}"


class State(Struct, frozen=True):
    """A branch on how someone stands: `if target prone:`."""

    subject: str
    state: str
    """A status, a word such as `bloodied`, or the name of a counter."""
    negated: bool = False
    least: int | None = None
    """For a counter."""
    is_label: bool = False
    """It is in quotes, as `"flanked"` is when it means only a status of that name."""

    @property
    def is_flanking(self) -> bool:
        return self.state == FLANKED and not self.is_label

    def __str__(self) -> str:
        least = "" if self.least is None else f" {self.least}"
        state = f'"{self.state}"' if self.is_label else self.state
        return f"{_if(self.negated)} {self.subject} {state}{least}"


class Comparison(Struct, frozen=True):
    """A branch on two numbers: `if <target hp> <= 100:`."""

    left: str
    sign: str
    right: str
    negated: bool = False

    def __str__(self) -> str:
        return f"{_if(self.negated)} {self.left} {self.sign} {self.right}"


class Chosen(Struct, frozen=True):
    """A branch on what the step `choose` picked: `if chose shield:`."""

    word: str
    negated: bool = False

    def __str__(self) -> str:
        return f"{_if(self.negated)} chose {self.word}"


class YesNo(Struct, frozen=True):
    """A branch on the GM's answer: `if "Is it in sunlight?":`."""

    text: str
    negated: bool = False

    def __str__(self) -> str:
        return '{} "{}"'.format(_if(self.negated), self.text.replace('"', '""'))


Branch = Result | Marked | State | Comparison | Chosen | YesNo


class Step(Struct, frozen=True):
    """An action, and the branches that say for whom it runs."""

    branches: tuple[Branch, ...]
    action: Action
    times: str = ""
    """How often it runs in all, as a number or a value. Empty for once."""

    @property
    def verb(self) -> str:
        return self.action.verb

    @property
    def minds_flanking(self) -> bool:
        return any(isinstance(one, State) and one.is_flanking for one in self.branches)

    def __str__(self) -> str:
        heads = (*self.branches, f"{self.times} times") if self.times else self.branches
        return " ".join((*(f"{head}:" for head in heads), str(self.action)))


class Power(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    terms: tuple[str, ...] = ()
    """As they were written."""
    costs: tuple[Cost, ...] = ()
    free: bool = False
    limit: int | None = None
    per: str = ""
    """When the limit comes back; empty for never."""
    cooldown: Expr | None = None
    recharge: int = 0
    concentration: bool = False
    magic: bool = False
    """Its tests are against magic, for `only=magic`."""
    shares: str = ""
    """Powers that share a word are used up and come back together."""
    imported: bool = False
    """It came from a stat block."""
    targets: int = 0
    """What its term `N targets` says; 0 without one."""
    triggers: tuple[Trigger, ...] = ()
    mode: Literal["", "ask", "auto", "off"] = ""
    always: Mapping[str, str] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()

    @property
    def is_offer(self) -> bool:
        return self.mode == "ask" or (bool(self.costs) and self.mode != "auto")

    @property
    def is_passive(self) -> bool:
        """It only holds status keys, and there is nothing to use."""
        return bool(self.always) and not self.steps

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        return tuple(branch for step in self.steps for branch in step.branches)

    @cached_property
    def minds_flanking(self) -> bool:
        return any(step.minds_flanking for step in self.steps)

    def __str__(self) -> str:
        return "; ".join(filter(None, (", ".join(self.terms), *map(str, self.steps))))


@lru_cache(maxsize=8192)
def read_power(text: str) -> Power:
    parts = split_parts(text)
    if not parts:
        raise Malformed("A power needs a text, as in `minor, 2 uses; heal target 2`.")
    power = _read_terms(parts.pop(0)) if is_terms(parts[0]) else Power()
    if power.always and parts and not power.triggers:
        raise Malformed(
            f"`always` has steps only with a trigger, so `{parts[0][:60]}` needs a power of its "
            "own."
        )
    for part in parts:
        if _is_plainly_a_term(part) or part.lower() in (*ACTIONS, *MODES, *FLAGS):
            raise Malformed(f"`{part[:60]}` is a term: terms come first, with commas between.")
    return replace(power, steps=tuple(map(read_step, parts)))


def split_parts(text: str) -> list[str]:
    """Returns what stands between the semicolons."""
    return [part for found in _PART.findall(text) if (part := found.strip())]


# Terms


def is_terms(part: str) -> bool:
    """Whether a first part lists terms. `minor` and `free` are commands too, but terms here."""
    items = [" ".join(item.lower().split()) for item in part.split(",")]
    may_hold_colon = items[0].startswith(("when ", "always ")) or _WAIT.fullmatch(items[0])
    if ":" in part and not may_hold_colon and not _ALWAYS.search(part):
        return False
    if _run_together(items[0]):
        return True
    if items[0] in _KEYWORDS or _NAMED_ACTION.fullmatch(items[0]) or _COST.fullmatch(items[0]):
        return True
    return _is_plainly_a_term(items[0]) or (len(items) > 1 and _is_plainly_a_term(items[-1]))


def _is_plainly_a_term(text: str) -> bool:
    first = text.lower().partition(" ")[0]
    starters = ("when", "always", "cooldown", "recharge", "concentration", "shares")
    return first in starters or any(form.fullmatch(text.lower()) for form in (_LIMIT, _WAIT))


def _run_together(term: str) -> tuple[str, str] | None:
    """Returns the two terms that it is, if a comma is missing between them."""
    if _NAMED_ACTION.fullmatch(term):
        return None
    words = term.split()
    for cut in range(1, len(words)):
        first, second = " ".join(words[:cut]), " ".join(words[cut:])
        # `1 legendary action` is one cost, and `when fails concentration` one trigger.
        goes_on = ("action", "magic", "concentration") if words[0] == "when" else ("action",)
        # So is `1 level 1 slot`.
        is_cost = _COST.fullmatch(second) and not _ONE_WORD_COST.fullmatch(first)
        is_second = is_cost or second in _KEYWORDS or _is_plainly_a_term(second)
        if is_second and second not in goes_on and _is_whole_term(first):
            return first, second
    return None


def _is_whole_term(text: str) -> bool:
    if text.startswith("when "):
        return text.endswith(MOMENTS)
    forms = (_NAMED_ACTION, _LIMIT, _WAIT, _ONE_WORD_COST)
    return text in (*ACTIONS, *MODES, *FLAGS) or any(form.fullmatch(text) for form in forms)


def _read_terms(part: str) -> Power:
    part, *always = _ALWAYS.split(part, maxsplit=1)
    terms = [term for item in part.split(",") if (term := " ".join(item.lower().split()))]
    power = Power(terms=tuple(terms))
    for term in terms:
        changes = _read_term(power, term)
        if any(getattr(power, key) and key not in ("costs", "triggers") for key in changes):
            raise Malformed(f"`{term}` cannot go with an earlier term of its kind.")
        power = replace(power, **changes)
    if power.free and (taken := [cost.word for cost in power.costs if cost.word in ACTIONS]):
        raise Malformed(f"`free` takes no action, so it cannot go with `{taken[0]}`.")
    if power.mode and not power.triggers:
        raise Malformed(f"`{power.mode}` goes with a trigger, such as `when is hit`.")
    if always:
        others = [term for term in terms if term != "imported" and not _LIMIT.fullmatch(term)]
        if others and not power.triggers:
            raise Malformed(f"`always` holds for good, so it cannot go with `{others[0]}`.")
        keys = _read_keys(always[0])
        power = replace(power, always=keys, terms=(*terms, f"always {always[0].strip()}"))
    return power


def _read_term(power: Power, term: str) -> dict[str, Any]:
    if two := _run_together(term):
        raise Malformed(f"Terms need commas between them, as in `{', '.join(two)[:60]}`.")
    if named := _NAMED_ACTION.fullmatch(term):
        term = named[1]
    if term in FLAGS:
        return {term: True}
    if term in MODES:
        return {"mode": term}
    if term in ACTIONS:
        return {"costs": (*power.costs, Cost(1, term))}
    if term.startswith("when "):
        return {"triggers": (*power.triggers, read_trigger(term.removeprefix("when ")))}
    if term.startswith("shares "):
        return {"shares": fold(term.removeprefix("shares "))}
    if found := _WAIT.fullmatch(term):
        return {found[1]: _read_wait(found[1], found[2])}
    if found := _LIMIT.fullmatch(term):
        if found[2] and found[2] not in PERIODS:
            periods = listed([f"a {period}" for period in PERIODS], "or")
            raise Unknown(f"In `{term}`, a limit is for {periods}.")
        times = read_number(_TIMES.get(found[1], found[1]), f"The limit `{term}`", 1)
        return {"limit": times, "per": found[2] or ""}
    if found := _TARGETS.fullmatch(term):
        return {"targets": read_number(found[1], f"`{term}`", 1, limits.COMBATANTS)}
    if found := _COST.fullmatch(term):
        cost = Cost(read_number(found[1], f"The cost `{term}`"), found[2])
        return {"costs": (*power.costs, cost)}
    word = term.partition(" ")[0]
    if word in _KEYWORDS:
        usual = {"cooldown": "cooldown 2", "recharge": "recharge 5", "when": "when is hit"}
        usual["shares"] = "shares breath"
        raise Malformed(f"Cannot read the term `{term[:60]}`. Try `{usual.get(word, word)}`.")
    near = suggest(word, _KEYWORDS) or " `help terms` lists them; a step follows a `;`."
    raise Unknown(f"No term is called `{term[:60]}`.{near}")


def _read_wait(word: str, amount: str) -> int | Expr:
    if word == "recharge":
        return read_number(amount, "`recharge`", 1, 6)
    if "d" in amount:
        return parse_expr(amount).checked()
    return Expr(modifier=read_number(amount, "`cooldown`", 1, limits.ROUNDS))


def _read_keys(text: str) -> dict[str, str]:
    keys: dict[str, str] = {}
    for token in tokenize(_COMMA_BEFORE_KEY.sub(lambda found: found[1] or " ", text)):
        if token.setting is None:
            raise Malformed(f"`always` takes keys, as in `attack=+1`, and not `{token.raw[:60]}`.")
        key, value = token.setting
        if fold(key) in map(fold, keys):
            raise Malformed(f"`{key}` is given twice.")
        keys[key] = unquote(value)
    if not keys:
        raise Malformed("`always` needs a key, as in `always attack=+1`.")
    return keys


# Triggers


def read_trigger(text: str) -> Trigger:
    """Reads what follows `when`."""
    moment, colon, _ = text.partition(":")
    if colon:
        raise Malformed(f"A `;` comes between `when {moment[:60]}` and its steps, and not a `:`.")
    if text == "fight starts":
        return Trigger("round starts", round=1, opens_fight=True)
    if found := _ROUND.fullmatch(text):
        return Trigger("round starts", round=read_number(found[1], "The round", 1, limits.ROUNDS))
    for when in OF_THE_FIGHT:
        if text == when:
            return Trigger(when)
    others = [word for word in get_args(Whose) if word != "own"]
    whose: Whose = next((word for word in others if text.startswith(f"{word} ")), "own")
    rest = text.removeprefix(f"{whose} ")
    for when in OF_SOMEONE:
        if rest == when:
            return Trigger(when, whose)
        if rest.startswith(f"{when} ") and not when.startswith("turn"):
            return Trigger(when, whose, only=_read_filter(rest.removeprefix(when).strip()))
    near = suggest(f"is {rest}" if f"is {rest}" in MOMENTS else rest, MOMENTS)
    near = near or " `help triggers` lists them."
    raise Unknown(f"No moment is called `{text[:60]}`.{near}")


def _read_filter(text: str) -> str:
    """Reads `by fire or acid`, `in melee and not magic`."""
    text = _FILLER.sub("", text.replace("-", " "))
    return re.sub(r"\bnot ", "-", text.replace(" or ", ",").replace(" and ", "+"))


# Steps


def read_step(part: str) -> Step:
    branches, times = [], ""
    while found := BRANCH.match(part):
        head, part = found[1].strip(), part[found.end() :]
        if not part:
            raise Malformed(f"A step is missing after `{head[:60]}:`.")
        if not (repeat := re.fullmatch(_REPEAT, head, re.IGNORECASE)):
            branches.append(_read_branch(head))
        elif times:
            raise Malformed("A step takes `times:` once.")
        elif (times := repeat[1])[0] != "<":
            read_number(times, f"`{head}`", 1, limits.REPEATS)
    if found := _NO_COLON.match(part):
        raise Malformed(f"In `{part[:60]}`, the branch needs a colon: `{found[0]}:`.")
    if not part.lower().startswith(("say ", "note")) and (found := _ASTRAY.match(part)):
        raise Malformed(
            f"In `{part[:60]}`, `{found[1]}:` must begin its step, straight after a `;`."
        )
    return Step(tuple(branches), read_action(part), times)


def _read_branch(head: str) -> Branch:
    if found := _QUESTION.fullmatch(head):
        return YesNo(unquote(found[2]), bool(found[1]))
    words = " ".join(head.lower().split())
    if found := _RESULT.fullmatch(words):
        return Result(found[1], read_number(found[2] or "0", "A margin"))
    if found := re.fullmatch(_COMPARISON, words):
        return Comparison(found[2], found[3], found[4], bool(found[1]))
    if found := _MARKED.fullmatch(words):
        return Marked(found[2], bool(found[1]))
    if found := _CHOSE.fullmatch(words):
        return Chosen(unquote(found[2]), bool(found[1]))
    if not (found := _STATE.fullmatch(words)):
        raise Malformed(
            f'Cannot read the branch `{head[:60]}:`. Try `hit by 2:`, `if target prone:` or `if "A '
            'question?":`.'
        )
    if found[2] not in SUBJECTS:
        raise Unknown(f"In `{head[:60]}:`, say whom it is about: {', '.join(SUBJECTS)}.")
    least = read_number(found[5], "A count") if found[5] else None
    state, negated = unquote(found[4]), bool(found[1]) != bool(found[3])
    is_label = state != found[4] and (state in PLACE_STATES or ":" in state)
    return State(found[2], state, negated, least, is_label)
