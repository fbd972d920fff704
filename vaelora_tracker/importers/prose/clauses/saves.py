"""Reads the clauses that call for a saving throw, and say what follows from it."""

import re
from dataclasses import replace

from vaelora_tracker.importers.prose.clauses.clause import Clauses, Found, main_status
from vaelora_tracker.importers.prose.draft import FAIL, ORDINARY, PASS, Draft, NotRead
from vaelora_tracker.importers.prose.wording import ABILITY, CONDITION, DAMAGE, parts, summed
from vaelora_tracker.powers.text import Result, State

CLAUSES = clause = Clauses()

CROWD = (
    r"(?:each|any|every|one|all|an?|up to \w+) (?:[\w-]+ ){0,4}?(?:creatures?|targets?|humanoids?"
    r"|enemy|enemies)\b(?:(?!starts?\b|ends?\b|enters?\b|hits?\b|touches|damage|hit points|fails)"
    r"[^:]){0,200}?"
)
"""Those whom the GM names: "each creature within 10 feet of SELF that can hear it"."""
_SAVE = (
    rf"an? (?:dc (?P<dc>[0-9]{{1,2}}) )?(?P<ability>{ABILITY})(?P<other> or {ABILITY})? save"
    r"(?: \(target's choice\))?(?: against (?P<against>this magic|this spell|disease|poison"
    rf"|being (?:magically )?{CONDITION}))?"
)
_HALF = r"half (?:as much|the|that)(?: [a-z]+)?? damage|half damage|half as much"
_REPEATED = re.compile("(?!start|end)[a-z]+:")
_SUCCESS = "on a success(?:ful (?:one|save))?"


def call_for(draft: Draft, found: Found) -> None:
    if not found["dc"] and not draft.is_spell:
        raise NotRead
    if found.groupdict().get("other"):
        draft.assume("where the target may choose its saving throw, the first is rolled.")
    if draft.has("save") and not draft.is_open:
        raise NotRead
    against = found.groupdict().get("against") or ""
    draft.is_magic |= "magic" in against or "spell" in against
    dc = f"dc{found['dc']}" if found["dc"] else "dc<spell_dc>"
    draft.add("save", "target", f"{found['ability'][:3]} {dc}")
    draft.subject, draft.within = "target", None
    _follow(draft, FAIL)


def _follow(draft: Draft, *outcome: Result) -> None:
    draft.last("save")
    draft.branches, draft.is_open, draft.fresh = outcome, True, len(draft.steps)
    draft.subject, draft.within = "target", None


@clause(
    rf"(?:(?:TARGET|it|(?P<crowd>{CROWD})) )?(?:also |then )?"
    rf"must (?:then )?(?:succeed on|make) {_SAVE}(?:, unless SELF is incapacitated)?"
    "(?P<or>,? or)?",
    rf"SELF can force (?:it|TARGET) to make {_SAVE}(?: if SELF isn't incapacitated"
    r"(?: and can see TARGET)?)?(?P<crowd>)(?P<or>)",
)
def _must_save(draft: Draft, found: Found) -> None:
    is_many = re.match("each|every|all", found["crowd"] or "")
    if is_many and draft.moment in ("harmed", "is hit", "is missed"):
        # At these moments `target` is the attacker alone.
        raise NotRead
    if found["crowd"] and not draft.moment.endswith("is hit"):
        draft.assume(ORDINARY)
    call_for(draft, found)


@clause(
    rf"^(?P<crowd>{CROWD}) (?:that fails|makes) {_SAVE}",
    rf"^whenever SELF enters a creature's space, (?P<crowd>TARGET) must make {_SAVE}",
)
def _saves(draft: Draft, found: Found) -> None:
    draft.assume(ORDINARY)
    call_for(draft, found)


@clause(rf"(?P<ability>{ABILITY}) save: dc (?P<dc>[0-9]{{1,2}})(?:, (?P<crowd>[^:]*))?$")
def _headed_save(draft: Draft, found: Found) -> None:
    crowd = found["crowd"] or ""
    if edge := re.search(r"that (start|end)s its turn", crowd):
        draft.when(f"other turn {edge[1]}s", "ask")
    elif re.search(r"hit points|\(|enters", crowd):
        draft.remind(f"only for {crowd}")
    if crowd:
        draft.assume(ORDINARY)
    call_for(draft, found)


@clause(
    "(?:first )?failure:|on a fail(?:ure|ed save)|if (?:the save fails|(?:it|TARGET) fails"
    "(?: the save)?)(?! by)|otherwise, a creature that fails the save"
)
def _on_failure(draft: Draft, found: Found) -> None:
    if any(_REPEATED.match(step.keys.get("until", "")) for step in draft.steps):
        # After a repeated save, the failure that is meant is that one's.
        raise NotRead
    _follow(draft, FAIL)


@clause(
    r"(?:if (?:the save fails|(?:it|TARGET) fails(?: the save)?)|failure"
    r"|(?:TARGET|an?y? creature) that fails (?:the|this) save) by ([0-9]+) or more:?"
)
def _on_bad_failure(draft: Draft, found: Found) -> None:
    _follow(draft, Result("fail", int(found[1])))


@clause(r"if its save result is ([0-9]+) or lower")
def _on_low_result(draft: Draft, found: Found) -> None:
    dc = re.search("dc([0-9]+)", draft.steps[draft.last("save")].what)
    if not dc or int(dc[1]) <= int(found[1]):
        raise NotRead
    _follow(draft, Result("fail", int(dc[1]) - int(found[1])))


@clause(
    r"(?:if (?:a creature's|a target's|TARGET's|the) save is successful,? or (?:if )?the effect "
    r"ends (?:for|on) it)",
    "failure or success:",
)
def _either_way(draft: Draft, found: Found) -> None:
    branches = draft.steps[draft.last("save")].branches
    _follow(draft)
    draft.branches = branches


@clause(
    rf"success:|{_SUCCESS}|if (?:a creature's|a target's|TARGET's|the) save (?:is successful"
    r"|succeeds)|(?:TARGET|a creature) that (?:succeeds on the save|successfully saves)"
)
def _on_success(draft: Draft, found: Found) -> None:
    _follow(draft, PASS)


@clause(r"on a fail(?:ed save|ure)(?=,? or |,? and |$)")
def _was_on_failure(draft: Draft, found: Found) -> None:
    if draft.branches != (FAIL,):
        raise NotRead


def deal(draft: Draft, damage: str) -> bool:
    """Put damage on the save itself, if it is for all who fail, so that it is rolled once."""
    if draft.branches != (FAIL,) or "damage" in draft.steps[draft.last("save")].keys:
        return False
    first, *more = parts(damage)
    dice, _, type = first.partition(" ")
    keys = {"damage": summed((first, *more))} if more else {"damage": dice, "type": type}
    draft.change(draft.last("save"), {**keys, "": "negates"})
    return True


@clause(
    rf"(?:or |and )?(?:(?:it|TARGET) )?(?:takes? )?(?:only )?(?:{_HALF})(?: only)?"
    rf"(?P<then> {_SUCCESS})?"
)
def _half(draft: Draft, found: Found) -> None:
    index = draft.last("save")
    if "damage" not in draft.steps[index].keys or not (found["then"] or PASS in draft.branches):
        raise NotRead
    if any(step.verb == "damage" and FAIL in step.branches for step in draft.steps[index:]):
        # Only the damage on the save itself is halved.
        raise NotRead
    draft.change(index, {"": ""})


_MOVED = f"(?:(?:knocked )?{CONDITION}|(?:pushed|pulled|flung)(?: away)?)"


@clause(rf"(?:it |TARGET )?(?:isn't|is not) {_MOVED}(?: or {_MOVED})?(?: by th(?:e|is) \w+)?")
def _spared(draft: Draft, found: Found) -> None:
    if draft.branches != (PASS,):
        raise NotRead


@clause(
    r"(?:(?:TARGET|BEARER|it|a creature|the \w+) )?can (?:also )?"
    r"(?:repeat the|make another(?: \w+)?) save "
    r"(?:at the end of|on) (?:each of its turns|(?P<once>its next turn(?: if it is still \w+)?))"
    r"(?P<sight>, with disadvantage if SELF is within line of sight)?"
    rf"(?:, ending the \w+(?: condition)?(?: on itself)?(?: early)? (?:{_SUCCESS}"
    r"|with a successful save)(?: on itself)?)?",
    r"(?P<once>until the end of its next turn), (?:when|at which point) it can repeat the save"
    "(?P<sight>)",
    r"at the end of each of its turns, (?:TARGET|BEARER|it) can (?:repeat the|make "
    r"another(?: \w+)?)"
    rf" save(?:, ending the (?:effect|spell)(?: on itself)? {_SUCCESS})?(?P<once>)(?P<sight>)",
)
def _repeat(draft: Draft, found: Found) -> None:
    ability, dc = draft.steps[draft.last("save")].what.split()
    main = main_status(draft)
    group = [
        index
        for index, step in enumerate(draft.steps)
        if step.verb == "status" and step.branches == draft.steps[main].branches
        if "with" not in step.keys and step.what != "prone"
    ]
    if draft.steps[main].keys.get("until", "harmed") != "harmed":
        if not found["once"]:
            raise NotRead
        draft.change(main, {"until": ""})
    first = draft.steps[group[0]]
    ends = filter(None, (f"{ability}:{dc.removeprefix('dc')}", draft.steps[main].keys.get("until")))
    draft.change(group[0], {"until": ",".join(ends)})
    for index in group[1:]:
        # One save ends them all.
        keys = {key: value for key, value in draft.steps[index].keys.items() if key}
        draft.steps[index] = replace(draft.steps[index], keys={**keys, "with": first.what})
    if found["sight"]:
        draft.change(group[0], {"save": f"dis if {first.what}"})
        draft.assume("it stays in sight of those who try to shake off its effect.")


def _repeated(draft: Draft) -> int:
    index = main_status(draft)
    if not _REPEATED.match(draft.steps[index].keys.get("until", "")):
        raise NotRead
    return index


@clause(
    rf"{_SUCCESS}, the (?:effect|spell) ends(?: on (?:TARGET|it|itself))?",
    rf"(?:or )?ending the effect(?: on itself)? {_SUCCESS}",
)
def _success_ends_it(draft: Draft, found: Found) -> None:
    _repeated(draft)


@clause(
    rf"(?:on a failure,|second failure:) (?:TARGET|it) is (?P<worse>{CONDITION})"
    rf"(?: instead of the {CONDITION} condition)?"
    r"(?:(?P<long>,? for [0-9]+ hours| until freed by .*)|(?P<more>(?:, and| for) .*))?$",
    rf"becoming (?P<worse>{CONDITION}) on a failure(?P<long>)",
)
def _second_failure(draft: Draft, found: Found) -> None:
    index = _repeated(draft)
    draft.change(index, {"else": found["worse"]})
    if found.groupdict().get("more"):
        draft.branches = draft.steps[index].branches
        draft.leave(draft.block.wording.shown(found[0]))
    if found["long"]:
        draft.assume("what lasts until it is cured, or for hours after that, lasts until `clear`.")


@clause(
    r"(?:(?:TARGET|it) )?is (?:then )?immune to (?!.*damage)(?:.{1,80}?) for (?:the next )?"
    r"[0-9]+ hours"
)
def _immunity(draft: Draft, found: Found) -> None:
    index, label = draft.last("save"), f"immune to {draft.name.lower()}"
    if FAIL in draft.branches:
        raise NotRead
    spared = State("target", label, negated=True)
    draft.steps[index] = replace(
        draft.steps[index], branches=(*draft.steps[index].branches, spared)
    )
    if PASS not in draft.branches:
        draft.branches = draft.steps[index].branches
    draft.change(draft.add("status", "target", label, until="fight"), {"": "secret"})
    draft.assume("“immune for 24 hours” lasts for the fight.")


@clause(rf"(?:(?:TARGET|it|a creature) )?(?:takes|taking) ({DAMAGE}) on a fail(?:ed save|ure)")
def _damage_on_failure(draft: Draft, found: Found) -> None:
    _follow(draft, FAIL)
    if not deal(draft, found[1]):
        raise NotRead
