"""Reads the clauses that begin with "if": taken to hold, read from the fight, or put to the GM."""

import re
from dataclasses import replace

from vaelora_tracker.importers.prose.clauses.clause import Clauses, Found
from vaelora_tracker.importers.prose.draft import OFFERED, ORDINARY, Draft, NotRead
from vaelora_tracker.importers.prose.wording import AND, CONDITION
from vaelora_tracker.powers.text import Branch, State, YesNo

CLAUSES = clause = Clauses()

_SIZE = "(?:medium|large|huge|gargantuan) or smaller|small or medium|medium or small"
_ODD_KIND = r"(?:an? )?(?:undead|construct|elf|fiend|celestial|elemental|ooze|plant|aberration)"
_ORDINARY = (
    rf"(?:TARGET|it) is (?:{_SIZE}|an? (?:(?:{_SIZE}|non-\w+|living) )?(?:creature|humanoid)"
    rf"(?: or (?:a flammable )?object)?(?: (?:other than|that isn't) {_ODD_KIND}"
    rf"(?:{AND}{_ODD_KIND})*)?)"
    r"|(?:TARGET|it) can (?:see|hear) (?:SELF|it)"
    r"|SELF (?:isn't already (?:grappling|constricting) a creature|doesn't (?:already )?have "
    r"(?:two other|another|a) creatures? grappled|isn't incapacitated)"
)
_ASKED = (
    r"(?:SELF|it) (?:moved|has advantage|had advantage|is underwater|is flying)"
    r"|(?:TARGET|it) is (?:an? |small|tiny|wearing)"
)
_STATE = rf"(?P<whose>TARGET|it|SELF) is (?:already )?(?P<state>{CONDITION}|bloodied)"


def state_in(condition: str) -> State | None:
    """Return the branch for a condition, if the fight holds the answer."""
    if found := re.fullmatch(rf"{_STATE}(?: by SELF)?", condition):
        return State("self" if found["whose"] == "SELF" else "target", found["state"])
    return {
        "SELF has half of its hit points or fewer": State("self", "bloodied"),
        "TARGET has half of its hit points or fewer": State("target", "bloodied"),
        "TARGET doesn't have all its hit points": State("target", "hurt"),
        "the attack roll had advantage": State("roll", "adv"),
        "SELF had advantage on the attack roll": State("roll", "adv"),
    }.get(condition)


def branch_for(draft: Draft, condition: str) -> tuple[Branch, ...]:
    """Return the branches for a condition: none for what holds of an ordinary character."""
    if re.fullmatch(_ORDINARY, condition):
        draft.assume(ORDINARY)
        return ()
    if found := re.match(rf"(?:{_ORDINARY}) and (?=SELF|TARGET|it )", condition):
        draft.assume(ORDINARY)
        return branch_for(draft, condition[found.end() :])
    if state := state_in(condition):
        return (state,)
    if not re.match(_ASKED, condition) or len(condition) > 150:
        raise NotRead
    draft.assume(OFFERED)
    question = draft.block.wording.shown(condition).replace('"', "'").replace(";", ",")
    return (YesNo(f"{question}?"),)


@clause(r"if (?P<condition>[^,]*(?:, (?=an? |or )[^,]*)*)(?=, )")
def _if_first(draft: Draft, found: Found) -> None:
    if not draft.is_open:
        if not re.fullmatch(_STATE, found["condition"]):
            raise NotRead
        draft.branches, draft.is_open = draft.steps[draft.last("save")].branches, True
    draft.branches += branch_for(draft, found["condition"])
    draft.subject = "self" if found["condition"].startswith("SELF") else "target"
    draft.fresh = len(draft.steps)


@clause(r"if (?P<condition>[^,]*?)(?=$|,| and the ally)")
def _if_last(draft: Draft, found: Found) -> None:
    if draft.fresh >= len(draft.steps):
        raise NotRead
    branch = branch_for(draft, found["condition"])
    for index in range(draft.fresh, len(draft.steps)):
        step = draft.steps[index]
        draft.steps[index] = replace(step, branches=(*step.branches, *branch))


@clause(
    r"^if SELF (?:jumps|moves) at least [0-9]+ feet as part of its movement, it can then use this "
    r"action to [a-z ]+$"
)
def _after_moving(draft: Draft, found: Found) -> None:
    draft.remind(found[0])


@clause(r"(?:it|TARGET) is subjected to the following effect$", "in addition")
def _leads_on(draft: Draft, found: Found) -> None:
    pass
