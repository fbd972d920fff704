"""Reads the clauses that give advantage or disadvantage, for good or as a status."""

import re

from vaelora_tracker.importers.prose.clauses import statuses
from vaelora_tracker.importers.prose.clauses.clause import Clauses, Found, subject
from vaelora_tracker.importers.prose.draft import Draft, NotRead
from vaelora_tracker.importers.prose.wording import ABILITY, AND, CONDITION, WHO
from vaelora_tracker.powers.text import FLANKED, State

CLAUSES = clause = Clauses()

_PLACE = "what depends on light or ground is offered as the fight starts; `use` sets it later."
_ABILITIES = rf"{ABILITY}(?:{AND}{ABILITY})*"
_SUFFERING = rf"(?:knocked )?{CONDITION}"
_MAGIC = "spells and (?:other )?magic(?:al)? effects|magic(?! can)|spells"
_CAUSE = rf"(?:{_MAGIC}|poison|illusions|(?:being )?{_SUFFERING})"
_SENSE = "(?:sight|hearing|smell)"
_ROLL = (
    rf"(?:all )?(?:{ABILITY}-based )?(?:(?:melee|ranged) )?(?:weapon )?attack rolls(?: it makes)?"
    rf"|(?:all )?ability checks|(?:{ABILITY}-based )?d20 tests"
    rf"|{ABILITY}(?: \([a-z ]+\))? checks(?: that rely on {_SENSE}(?:{AND}{_SENSE})*)?"
    rf"|(?:all )?(?:{_ABILITIES} )?saves(?: (?:made )?against (?:{_CAUSE}"
    rf"(?:(?:{AND}|, as well as to resist ){_CAUSE})*|effects that would knock it prone"
    r"|any effect that turns undead|effects that turn undead)| to maintain concentration)?"
)
_ROLLS = rf"(?:{_ROLL})(?:(?:{AND}|,? as well as )(?:on )?(?:{_ROLL}))*"


def _words(roll: str) -> tuple[list[str], list[str]]:
    """Return the status keys for one kind of roll, and the words that such a roll must have."""
    abilities = [name[:3] for name in re.findall(ABILITY, roll)]
    if "attack" in roll:
        return ["attack"], re.findall("melee|ranged", roll) or (["melee"] if abilities else [])
    if "d20" in roll:
        return ["attack", "check", "save"], abilities + (["melee"] if abilities else [])
    if "checks" in roll:
        skills = re.findall(r"\((.*)\)", roll) or abilities
        return ["check"], re.findall(_SENSE, roll) or skills
    causes = re.findall(rf"{CONDITION}|poison\b|illusion|turn|concentration", roll)
    causes += (["poisoned"] if "poison" in causes else []) + (
        ["magic"] if re.search(_MAGIC, roll) else []
    )
    both = [f"{ability}+{cause}" for ability in abilities for cause in causes]
    return ["save"], both or abilities or causes


def keys_for(rolls: str, edge: str) -> dict[str, str]:
    read = [_words(roll) for roll in re.findall(_ROLL, rolls)]
    keys = {key: edge[:3] for kinds, _ in read for key in kinds}
    if not any(words for _, words in read):
        return keys
    only = [word for kinds, words in read for word in words or kinds]
    if len(keys) > 1:
        # A Wisdom save must not bring Wisdom checks with it.
        only = [
            f"{kinds[0]}+{word}" if len(kinds) == 1 and word else word or ",".join(kinds)
            for kinds, words in read
            for word in words or [""]
        ]
    return {**keys, "only": ",".join(dict.fromkeys(only))}


def _is_passive(draft: Draft) -> bool:
    return "free" in draft.terms and not (draft.moment or draft.branches or draft.steps)


@clause(
    r"(?:^in the first round of a combat, )?"
    rf"{WHO}(?:has|have) (?P<edge>advantage|disadvantage) on (?:an|the|all|its|melee|\b) ?"
    r"(?P<melee>melee )?attack rolls? against (?:a|any) creature "
    r"(?:if (?P<ally>at least one of SELF's allies is within 5 feet of TARGET and the ally "
    r"isn't incapacitated)"
    r"|that (?P<hurt>doesn't have all its hit points)|(?P<surprised>it has surprised))"
)
def _against_some(draft: Draft, found: Found) -> None:
    draft.when("attacks", only="in melee" if "melee" in found[0] else "")
    state = FLANKED if found["ally"] else "hurt" if found["hurt"] else "surprised"
    draft.branches = (State("target", state),)
    draft.add("status", "self", draft.name.lower(), attack=found["edge"][:3], until="used")


@clause(
    rf"{WHO}(?:has|have) (?P<edge>advantage|disadvantage) on (?:the|its) next attack roll"
    "(?: it makes)?"
)
def _next_attack(draft: Draft, found: Found) -> None:
    who = subject(draft, found)
    statuses.give(draft, who, draft.name.lower(), attack=found["edge"][:3], until="used")


@clause(
    rf"{WHO}(?:has|have|(?P<choice>can gain)) (?P<edge>advantage|disadvantage) on "
    rf"(?P<rolls>{_ROLLS})(?P<turn> during (?:that|this) turn)?"
)
def _edge(draft: Draft, found: Found) -> None:
    who, keys = subject(draft, found), keys_for(found["rolls"], found["edge"])
    if "-based" in found["rolls"]:
        draft.assume("a melee attack is taken to be based on Strength, and no other.")
    if found["choice"]:
        draft.terms.append("ask")
    if who == "self" and _is_passive(draft):
        if draft.always:
            raise NotRead
        draft.always = keys
    else:
        statuses.modify(draft, who, **keys, **({"until": "turn"} if found["turn"] else {}))


@clause(
    rf"^SELF has advantage on {ABILITY} \((?P<skill>stealth)\) checks made (?:to hide )?"
    r"(?P<where>(?:in|while) [a-z ]+)$"
)
def _camouflage(draft: Draft, found: Found) -> None:
    name = found["where"].removeprefix("while ")
    draft.when("fight starts", "ask")
    draft.add("status", "self", name, check="adv", only=found["skill"], until="fight")
    draft.assume(_PLACE)


@clause(
    r"^while bloodied, SELF has (?P<edge>advantage|disadvantage) on (?P<melee>melee )?attack rolls"
    r"(?P<saves> and saves)?$"
)
def _while_bloodied(draft: Draft, found: Found) -> None:
    if found["saves"]:
        draft.when("bloodied")
        draft.add("status", "self", "bloodied saves", save=found["edge"][:3], until="fight")
        draft.assume("what it gains on saves while bloodied lasts until `clear`, though it heals.")
    draft.when("attacks", only="in melee" if found["melee"] else "")
    draft.branches = (State("self", "bloodied"),)
    draft.add("status", "self", draft.name.lower(), attack=found["edge"][:3], until="used")


@clause("magic can't put (?:SELF|it) to sleep")
def _sleepless(draft: Draft, found: Found) -> None:
    if not draft.always:
        raise NotRead
    draft.always["immune"] = "sleep"


@clause(r"attack rolls against (?:it|SELF) have (advantage|disadvantage)")
def _exposed(draft: Draft, found: Found) -> None:
    if not draft.has("status"):
        raise NotRead
    draft.fresh = len(draft.steps)
    name = "exposed" if found[1] == "advantage" else "guarded"
    draft.add("status", draft.subject, name, against=found[1][:3])


@clause(
    r"(?:while|when) in (?P<where>sunlight|bright light|dim light or darkness), (?:SELF|it) has "
    rf"(?P<edge>advantage|disadvantage) on (?P<rolls>{_ROLLS})$"
)
def _in_the_light(draft: Draft, found: Found) -> None:
    if draft.moment or draft.does_something:
        raise NotRead
    keys = keys_for(found["rolls"], found["edge"])
    name = f"in {found['where']}"
    draft.when("fight starts", "ask")
    draft.add("status", "self", name, **keys, until="fight")
    draft.assume(_PLACE)
