"""Reads the clauses that give a condition or another status, and say how long it lasts."""

import re
from collections.abc import Mapping

from vaelora_tracker import limits
from vaelora_tracker.importers.prose.clauses import effects
from vaelora_tracker.importers.prose.clauses.clause import Clauses, Found, main_status, subject
from vaelora_tracker.importers.prose.draft import Draft, DraftStep, NotRead
from vaelora_tracker.importers.prose.wording import (
    CONDITION,
    COUNT,
    DICE,
    PLIGHT,
    WHO,
    number,
)

CLAUSES = clause = Clauses()

_SOURCED = ("charmed", "frightened", "grappled", "swallowed", "engulfed")
_SPAN = rf"(?P<count>[0-9]{{1,3}}|{COUNT}) (?P<unit>round|minute|hour|day)s?"
_ESCAPE = r"(?: \(escape dc (?P<escape>[0-9]{1,2})\))?"
_UNTIL_CLEARED = "what lasts until it is cured, or for hours after that, lasts until `clear`."


def give(draft: Draft, who: str, name: str, **keys: str) -> int:
    if name in _SOURCED and who == "target":
        keys["from"] = "self"
    if draft.within is not None and name != "prone":
        keys["with"] = draft.steps[draft.within].what
    return draft.add("status", who, name, **keys)


def modify(draft: Draft, who: str, **keys: str) -> None:
    """Put status keys on the status that is spoken of, or on one named for the entry."""
    last = draft.steps[-1] if draft.steps else DraftStep((), "")
    is_same = (last.verb, last.who, last.branches) == ("status", who, draft.branches)
    if draft.within is not None and who == "target" and "only" not in keys:
        index = draft.within
    elif is_same and last.what == draft.name.lower() and not _has_timer(last.keys):
        index = len(draft.steps) - 1
        draft.fresh = min(draft.fresh, index)
    else:
        index = give(draft, who, draft.name.lower())
    had = draft.steps[index].keys
    if "only" in had or (had.keys() & keys.keys()) - {"without"}:
        raise NotRead
    draft.change(index, {k: ",".join(filter(None, (had.get(k), v))) for k, v in keys.items()})


@clause(
    rf"{WHO}(?:(?:is|are|be|being|becomes?|falls?|falling|lands?|turns?) )?(?:also |instantly )?"
    rf"(?P<magic>magically )?(?:knocked )?(?P<name>{CONDITION}|{PLIGHT})"
    r"(?: by (?:SELF|it|you|webbing|the \w+)| with (?P<curse>[a-z ]*"
    rf"(?:lycanthropy|rot)))?{_ESCAPE}"
    r"(?: (?:from|by) (?:one|both|all) of (?:its )?\w+ \w+)?"
)
def _condition(draft: Draft, found: Found) -> None:
    draft.is_magic |= "magically" in found[0]
    if not (re.fullmatch(PLIGHT, found["name"]) or draft.block.game.has_condition(found["name"])):
        raise NotRead
    keys = {"escape": found["escape"]} if found["escape"] else {}
    give(draft, subject(draft, found), found["name"], **keys)
    if found["name"] == "poisoned" and draft.block.game.poison_harms:
        draft.assume("poisoned is this game's condition, which also deals damage each turn.")
    if found["curse"]:
        draft.remind(f"the curse is {found['curse']}")


@clause(rf"{WHO}(?:contracts? a disease|(?P<alight>starts? burning|ignites|catches fire))")
def _affliction(draft: Draft, found: Found) -> None:
    name = "burning" if "burning" in found[0] else "alight" if found["alight"] else "diseased"
    index = give(draft, subject(draft, found), name)
    if name == "burning" and not draft.block.game.has_condition(name):
        draft.change(index, {"damage": "1d4", "type": "fire", "at": "turn"})
    if name == "alight":
        # Its own harm follows, and is not that of the condition Burning.
        draft.within = main_status(draft)


@clause(rf"{WHO}(?:can't|can neither) regain hit points")
def _cannot_heal(draft: Draft, found: Found) -> None:
    modify(draft, subject(draft, found), immune="healing")


@clause(
    rf"{WHO}can't (?:take|use) (?P<reaction>reactions)",
    r"(?:TARGET's|its) speed is (?P<halved>halved)",
    rf"(?:(?:TARGET's|its) speed is|{WHO}have its speed)(?: reduced to)? (?P<stopped>0)",
    rf"{WHO}can't make more than (?P<once>one) attack on its turn",
    rf"{WHO}can (?:take|use) (?P<either>either) an action or a bonus action on its turn, (?:but )?"
    "not both",
)
def _hinder(draft: Draft, found: Found) -> None:
    hindrances = {
        "reaction": ("without", "reaction"),
        "either": ("without", "both"),
        "once": ("without", "multiattack"),
        "halved": ("speed", "half"),
        "stopped": ("speed", "none"),
    }
    key, value = hindrances[next(name for name in hindrances if name in found.groupdict())]
    modify(draft, subject(draft, found), **{key: value})


@clause(rf"{WHO}subtracts (?P<dice>{DICE}) from its damage rolls")
def _weaker_blows(draft: Draft, found: Found) -> None:
    who = subject(draft, found)
    main = draft.steps[main_status(draft)]
    draft.add("status", who, "weaker blows", harm=f"-{found['dice']}", **{"with": main.what})


@clause(rf"{WHO}begins to turn to stone", r"it partially freezes")
def _turns_to_stone(draft: Draft, found: Found) -> None:
    subject(draft, found)


@clause(
    rf"{WHO}takes? an? (?P<by>-[0-9]) penalty to (?:its )?(?P<key>ac)",
    rf"{WHO}gains? an? (?P<by>\+[0-9]) bonus to (?:its )?(?P<key>ac)",
    r"(?:TARGET's|its) (?P<key>speed) (?:is reduced|decreases) by (?P<by>[0-9]+) feet",
)
def _sheet_change(draft: Draft, found: Found) -> None:
    who = "target" if found[0].startswith("TARGET") else subject(draft, found)
    modify(draft, who, **{found["key"]: found["by"] if found["key"] == "ac" else f"-{found['by']}"})


def _lasting(draft: Draft) -> list[int]:
    """Return the statuses that a duration is for: those just given, or else the main one."""
    given = [
        index
        for index, step in enumerate(draft.steps)
        if index >= draft.fresh and step.verb == "status" and step.what != "prone"
        if not step.keys.keys() & {"", "with", "escape"}
    ]
    return given or [main_status(draft)]


def _has_timer(keys: Mapping[str, str]) -> bool:
    return bool(keys.get("") or re.search(r"\b(start|end)\b", keys.get("until", "")))


def _time(draft: Draft, keys: dict[str, str]) -> None:
    for index in _lasting(draft):
        had = draft.steps[index].keys
        if _has_timer(had) and _has_timer(keys):
            raise NotRead
        until = ",".join(filter(None, (had.get("until"), keys.get("until"))))
        draft.change(index, {**keys, **({"until": until} if until else {})})


@clause(
    rf"(?:(?:these|this|the) (?:effects?|\w+) lasts? )?for (?:up to )?{_SPAN}",
    rf"after {_SPAN}, it succeeds automatically",
)
def _for_a_time(draft: Draft, found: Found) -> None:
    rounds = draft.block.game.rounds(number(found["count"]), found["unit"])
    if not 0 < rounds <= limits.ROUNDS:
        _lasting(draft)
        draft.assume(_UNTIL_CLEARED)
        return
    _time(draft, {"": str(rounds)})


@clause("for (?P<dice>[1-9]d[0-9]{1,2}) rounds")
def _for_some_rounds(draft: Draft, found: Found) -> None:
    _time(draft, {"": f"{found['dice']} rounds"})


@clause("for [0-9]+d[0-9]+ (?:hours|days)")
def _past_the_fight(draft: Draft, found: Found) -> None:
    _lasting(draft)
    draft.assume(_UNTIL_CLEARED)


@clause("for the (?:spell's )?duration|until the spell ends")
def _for_the_spell(draft: Draft, found: Found) -> None:
    if not draft.duration:
        raise NotRead
    _time(draft, {"": draft.duration})


@clause(
    r"(?:(?:these|this) effects? lasts? )?"
    r"(?:until|before) the (?P<edge>start|end) of (?P<whose>its|their|TARGET's|SELF's) next turn"
)
def _until_a_turn(draft: Draft, found: Found) -> None:
    _time(draft, {"until": found["edge"] + (":self" if found["whose"].startswith("SELF") else "")})


@clause("until the end of (?:its|that|the current) turn")
def _for_this_turn(draft: Draft, found: Found) -> None:
    if draft.moment != "other turn starts":
        raise NotRead
    _time(draft, {"until": "turn"})


@clause(
    r"(?:or )?until (?:it|TARGET) takes (?:any )?damage",
    r"TARGET wakes up if it takes damage",
    r"(?:(?:this|the) effect|which) ends(?: early)?(?: for (?:a creature|TARGET))? "
    r"if (?:TARGET|it) "
    "takes damage",
)
def _until_harmed(draft: Draft, found: Found) -> None:
    if draft.has("status", "unconscious"):
        index = draft.last("status", "unconscious")
        had = draft.steps[index].keys.get("until")
        draft.change(index, {"until": f"{had},harmed" if had else "harmed"})
    else:
        _time(draft, {"until": "harmed"})


@clause(
    r"(?:or )?(?:until |if )?(?:someone|another creature|a creature(?: within 5 feet of it)?"
    r"|TARGET|a target) (?:uses|takes|can use) an action to (?:shake|wake|douse) [\w ]*?(?=$|,)",
    r"until (?:the (?:disease|curse|poison) is (?:cured|removed|neutralized)|freed by [a-z ]+)$",
    r"the (?:curse|petrification|disease|poison) lasts until (?:(?:TARGET|it) is )?"
    r"(?:removed|lifted|freed|cured)[a-z ]*$",
    r"emptying a \w+ of holy water on TARGET (?:also )?ends the effect (?:on it|early)",
    r"until magic such as [a-z ]+ removes the \w+$",
)
def _until_helped(draft: Draft, found: Found) -> None:
    index = main_status(draft)
    if found.start() == 0 and found[0].startswith("until"):
        draft.speak_of(index)
    draft.assume("what someone can end with an action or a cure lasts until `clear`.")


@clause(
    r"until SELF (?:dies|is destroyed)"
    r"(?: or (?:until it )?is on a different plane of existence from TARGET)?",
    r"^if SELF dies, BEARER is no longer restrained(?: by it)? and can escape from "
    r"the corpse (?:by )?"
    r"using [0-9]+ feet of movement, exiting prone$",
)
def _until_it_dies(draft: Draft, found: Found) -> None:
    if "prone" in found[0]:
        draft.fresh = len(draft.steps)
    _time(draft, {"until": "giverfalls", "from": "self"})
    if "prone" in found[0]:
        draft.branches = draft.steps[main_status(draft)].branches
        draft.remind("whoever leaves its corpse is prone")


@clause(r"^the wound (?:also )?closes if TARGET receives magical healing$")
def _until_healed(draft: Draft, found: Found) -> None:
    _time(draft, {"until": "healed"})
    draft.assume("any healing is taken to be magical.")


@clause("for the same duration")
def _as_long(draft: Draft, found: Found) -> None:
    earlier = [s for s in draft.steps[: draft.fresh] if s.verb == "status" and s.what != "prone"]
    if not earlier:
        raise NotRead
    for index in range(draft.fresh, len(draft.steps)):
        if draft.steps[index].verb == "status":
            draft.change(index, {"with": earlier[-1].what})


@clause(
    r"until (?:this|the) (?P<name>grapple|curse|poison) ends",
    rf"while (?:it is |TARGET is )?(?P<name>{CONDITION}|{PLIGHT})(?: in this way| this way)?",
)
def _while(draft: Draft, found: Found) -> None:
    index = draft.last("status", found["name"])
    later = range(max(index + 1, draft.fresh), len(draft.steps))
    if given := [i for i in later if draft.steps[i].verb == "status"]:
        for one in given:
            draft.change(one, {"with": draft.steps[index].what})
    else:
        draft.speak_of(index)


@clause(effects.TURNS)
def _at_each_turn(draft: Draft, found: Found) -> None:
    index = main_status(draft)
    draft.speak_of(index)
    draft.timing, draft.subject = effects.timing(found), "target"


@clause(r"until it escapes(?: the \w+)?")
def _until_escaped(draft: Draft, found: Found) -> None:
    _lasting(draft)


@clause(
    r"until it attacks(?P<more>(?:(?:,? or|,) (?:casts a spell|uses [a-z ]+?)){0,3}),? "
    r"or until its "
    r"concentration (?:ends|is broken)(?:, up to 1 hour)? \(as if concentrating on a spell\)"
)
def _until_it_attacks(draft: Draft, found: Found) -> None:
    draft.change(main_status(draft), {"until": "attacks"})
    draft.terms.append("concentration")
    if found["more"]:
        draft.remind(f"`clear` it when SELF {re.sub('^(,? or|,) ', '', found['more'])}")


@clause(
    r"any equipment (?:SELF|it) (?:wears or carries|is wearing or carrying) is invisible with it",
    r"^while invisible, it leaves no physical evidence of its passage.*",
)
def _gear_too(draft: Draft, found: Found) -> None:
    draft.last("status", "invisible")
