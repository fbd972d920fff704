"""Reading a power's text into its terms and steps. This much is the same in every system."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from msgspec import Struct, field

from vaelora_tracker import limits
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold, read_number, suggest
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.language.tokens import tokenize, unquote
from vaelora_tracker.powers.branches import Branch, read_branches
from vaelora_tracker.powers.triggers import MOMENTS, Trigger, read_trigger

ACTIONS = ("major", "minor", "action", "bonus", "reaction")
"""Every system's words for an action. Each system takes only its own."""
PERIODS = ("turn", "round", "fight", "day")
MODES = ("ask", "auto", "off")
FLAGS = ("free", "concentration", "imported", "magic")
_KEYWORDS = (*ACTIONS, *MODES, *FLAGS, "when", "always", "cooldown", "recharge", "shares")

_PART = re.compile(r'(?:"[^"]*"|[^;])+')
_ALWAYS = re.compile(r"(?:^|,)\s*always\b", re.IGNORECASE)
_LIMIT = re.compile(r"([0-9]+|once|twice) ?(?:(?:/|per |a )\s*(\w+)|uses?)")
_TIMES = {"once": "1", "twice": "2"}
_COST = re.compile(r"([0-9]+) ([^\W\d][\w' -]*)")
_ONE_WORD_COST = re.compile(r"[0-9]+ [^\W\d]{3,}")
_TARGETS = re.compile(r"([0-9]+) targets?")
_WAIT = re.compile(r"(cooldown|recharge) ?[:=]? ?([0-9]+)(?: rounds?|[-–]6|\+)?")
_NAMED_ACTION = re.compile(r"(?:1 )?(major|minor|bonus|free) action")
_COMMA_BEFORE_KEY = re.compile(r'("[^"]*")|,\s*(?=[\w.]+=)')


class Cost(NamedTuple):
    amount: int
    word: str


class Step(NamedTuple):
    branches: tuple[Branch, ...]
    line: str

    @property
    def verb(self) -> str:
        return self.line.partition(" ")[0].lower()

    def __str__(self) -> str:
        return " ".join((*(f"{branch}:" for branch in self.branches), self.line))


class Power(Struct, frozen=True, kw_only=True):
    terms: tuple[str, ...] = ()
    """As they were written."""
    costs: tuple[Cost, ...] = ()
    free: bool = False
    limit: int | None = None
    per: str = ""
    """When the limit comes back; empty for never."""
    cooldown: int = 0
    recharge: int = 0
    concentration: bool = False
    magic: bool = False
    """Its tests are against magic, for `only=magic`."""
    shares: str = ""
    """Powers that share a word are used up and come back together."""
    imported: bool = False
    """It came from a stat block."""
    targets: int = 0
    """How many `go` and the simulator aim it at; 0 if they must judge. The GM names any."""
    triggers: tuple[Trigger, ...] = ()
    mode: Literal["", "ask", "auto", "off"] = ""
    always: Mapping[str, str] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()

    @property
    def is_offer(self) -> bool:
        return self.mode == "ask" or (bool(self.costs) and self.mode != "auto")

    def __str__(self) -> str:
        return "; ".join(filter(None, (", ".join(self.terms), *map(str, self.steps))))


@lru_cache(maxsize=8192)
def read_power(text: str) -> Power:
    parts = [part for found in _PART.findall(text) if (part := found.strip())]
    if not parts:
        raise Malformed("A power needs a text, as in `minor, 2 uses; heal target 2`.")
    power = _read_terms(parts.pop(0)) if is_terms(parts[0]) else Power()
    if power.always and parts:
        raise Malformed(f"`always` has no steps, so `{parts[0][:60]}` needs a power of its own.")
    for part in parts:
        if _is_plainly_a_term(part) or part.lower() in (*ACTIONS, *MODES, *FLAGS):
            raise Malformed(f"`{part[:60]}` is a term: terms come first, with commas between.")
    return replace(power, steps=tuple(Step(*read_branches(part)) for part in parts))


def is_terms(part: str) -> bool:
    """`minor` and `free` are commands too; as the first part of a power they are terms."""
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
    """The two terms that it is, if a comma is missing between them."""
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
        if set(terms) - {"imported"}:
            raise Malformed(f"`always` holds for good, so it cannot go with `{terms[0]}`.")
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
        most = 6 if found[1] == "recharge" else limits.ROUNDS
        return {found[1]: read_number(found[2], f"`{found[1]}`", 1, most)}
    if found := _LIMIT.fullmatch(term):
        if found[2] and found[2] not in PERIODS:
            raise Unknown(f"In `{term}`, a limit is for a turn, a round, a fight or a day.")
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
