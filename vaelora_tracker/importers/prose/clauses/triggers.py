"""Reads the clauses that say when a trait or a reaction happens, and one-clause traits."""

import re

from vaelora_tracker.importers.prose.clauses import effects
from vaelora_tracker.importers.prose.clauses.clause import Clauses, Found
from vaelora_tracker.importers.prose.draft import OFFERED, ORDINARY, Draft, NotRead
from vaelora_tracker.importers.prose.wording import AND, DAMAGE, DICE, TYPE, parts
from vaelora_tracker.powers.text import FLANKED, Comparison, State, YesNo

CLAUSES = clause = Clauses()

TYPES = rf"{TYPE}(?: damage)?(?:{AND}{TYPE})* damage"


_BESIDE_AN_ALLY = re.compile(
    r"(?P<adv>has advantage on the attack roll[,;]? or (?:when|if) )?(?:TARGET|it) is within 5 "
    r"feet of an ally of (?:SELF|it)(?:,? that (?:ally )?isn't incapacitated,?)?"
    r"(?P<dis> and (?:SELF|it) doesn't have disadvantage on the attack roll)?"
)


def only_types(text: str) -> str:
    return f"by {' or '.join(re.findall(TYPE, text))}" if re.search(TYPE, text) else ""


def _passive(draft: Draft) -> None:
    """Refuse a trigger in an action, where "if it takes damage" is about the target."""
    if not {"free", "reaction"} & set((draft.earlier[0] if draft.earlier else draft).terms):
        raise NotRead


def _offer(draft: Draft, moment: str, *terms: str, only: str = "") -> None:
    _passive(draft)
    draft.when(moment, "ask", *terms, only=only)
    draft.assume(OFFERED)


@clause(r"^as a bonus action(?: on (?:each of )?its turns?)?")
def _bonus_action(draft: Draft, found: Found) -> None:
    if draft.steps or "free" not in draft.terms:
        raise NotRead
    draft.terms[draft.terms.index("free")] = "bonus"
    draft.subject = "self"


@clause(
    r"^at the (start|end) of (?:each of (?:SELF's|its) turns|its turn)(?=, (?P<crowd>each|any)?)"
)
def _each_turn(draft: Draft, found: Found) -> None:
    if draft.has("status"):
        raise NotRead
    _passive(draft)
    draft.when(f"turn {found[1]}s")
    draft.subject = "self"
    if found["crowd"]:
        draft.terms.append("ask")
        draft.assume(OFFERED)


@clause(r"^(?:when|if) SELF dies, it explodes(?: in an? [a-z ]+)?", "^SELF explodes when it dies")
def _explodes(draft: Draft, found: Found) -> None:
    _offer(draft, "falls")


@clause(
    r"^(?:a|any) creature that touches (?:SELF|it) or (?:that )?hits it with a melee attack"
    r"(?: while within [0-9]+ feet of it)?"
)
def _when_struck(draft: Draft, found: Found) -> None:
    _passive(draft)
    draft.when("is hit", only="in melee")
    draft.subject = "target"
    draft.assume(ORDINARY)


@clause(
    r"^(?:(?:if|when) an?|any|each) (?:\w+ )?(?:creature|humanoid) "
    r"(?:SELF can see |hostile to SELF "
    r"|that can see SELF's eyes )?"
    r"(?:that )?(start|end)s its turn (?:within [0-9]+ feet of (?:SELF|it)|in that area)"
    r"(?: and (?:can (?:hear|see) (?:the \w+|SELF's true form|SELF)|the two "
    r"of them can see each other))?"
)
def _when_near(draft: Draft, found: Found) -> None:
    said, draft.steps = draft.steps, []
    if any(step.verb != "say" for step in said):
        draft.steps, said = said, []
    _offer(draft, f"other turn {found[1]}s")
    draft.steps += said
    draft.subject = "target"


@clause(
    r"^if SELF (?:moves|is flying and dives|flies) at least (?P<feet>[0-9]+) feet straight "
    r"toward a (?:target|creature) and then hits it with (?:an? |its )(?P<name>[a-z ]+?)"
    r"(?: attack)?(?: on the same turn)?(?=,)"
)
def _charge(draft: Draft, found: Found) -> None:
    name = "melee" if "melee" in found["name"] else effects.entry(draft, found["name"]).lower()
    if " extra " not in found.string:
        _offer(draft, "hits", only=f"with {name}")
        return
    _offer(draft, "would hit", only=f"with {name}")
    # Without a question, a foe would take the offer whenever it helps.
    draft.branches = (YesNo(f"Did it move {found['feet']} feet straight at the target?"),)


@clause(
    r"^if SELF surprises a creature and hits it with an attack during the first round of combat"
)
def _surprise(draft: Draft, found: Found) -> None:
    _passive(draft)
    draft.when("would hit")
    draft.branches = (State("target", "surprised"),)


@clause(
    rf"^SELF (?:can deal|deals) an extra (?P<damage>{DAMAGE}) (?:to a "
    r"creature it hits|when it hits a target) with a weapon attack (?:if|and) (?P<proviso>.*)$"
)
def _extra_damage(draft: Draft, found: Found) -> None:
    proviso = found["proviso"]
    if not (beside := _BESIDE_AN_ALLY.fullmatch(proviso)):
        _offer(draft, "would hit", only="not spell")
        draft.branches = (YesNo(f"{draft.block.wording.shown(proviso)[:150]}?"),)
        effects.add_to_the_blow(draft, found["damage"])
        return
    _passive(draft)
    draft.when("would hit", "auto", only="not spell and not dis" if beside["dis"] else "not spell")
    if beside["adv"]:
        draft.branches = (State("roll", "adv"),)
        effects.add_to_the_blow(draft, found["damage"])
        draft.branches = (State("roll", "adv", negated=True),)
    draft.branches += (State("target", FLANKED),)
    effects.add_to_the_blow(draft, found["damage"])


@clause(
    r"^when SELF reduces a creature to 0 hit points with a melee attack on its turn, SELF can take "
    r"a bonus action to"
)
def _when_it_downs(draft: Draft, found: Found) -> None:
    _passive(draft)
    draft.when("downs", "bonus")
    draft.subject = "self"


@clause(
    rf"^whenever SELF is subjected to (?P<types>{TYPES}), it (?:takes no damage and (?:instead )?)?"
    rf"regains a number of hit points equal to the {TYPE} damage dealt$"
)
def _absorb(draft: Draft, found: Found) -> None:
    _passive(draft)
    draft.always = {"absorb": ",".join(re.findall(TYPE, found["types"]))}


@clause(
    rf"^SELF regains (?P<dice>{DICE}) hit points at the start of (?:each of its turns|its turn)"
    r"(?: if it has at least 1 hit point)?(?P<unless> and isn't in [a-z ]+)?$"
)
def _regenerate(draft: Draft, found: Found) -> None:
    _passive(draft)
    draft.when("turn starts")
    draft.add("heal", "self", found["dice"])
    if found["unless"]:
        where = found["unless"].removeprefix(" and isn't ")
        _unless(draft, where)
        draft.assume(f"it is not {where}, until you give it the status “{where}”.")


def _unless(draft: Draft, status: str) -> None:
    heal = draft.steps.pop(draft.last("heal"))
    draft.branches = (*heal.branches, State("self", status, negated=True))
    draft.add("heal", "self", heal.what)


@clause(
    rf"^if (?:SELF|it) takes (?P<types>{TYPES})(?P<other> or damage from [a-z ]+)?, "
    r"this trait doesn't function (?:at the start of|on) (?:SELF's|its) next turn$"
)
def _unless_burned(draft: Draft, found: Found) -> None:
    _unless(draft, "regeneration stopped")
    draft.when("harmed", only=only_types(found["types"]))
    draft.add("status", "self", "regeneration stopped", until="end")
    if found["other"]:
        draft.assume(f"after{found['other'][3:]}, `use {draft.name}` stops it.")


@clause(rf"^(?:if|when|whenever) SELF takes (?P<types>{TYPES}|damage)(?=,)")
def _when_harmed(draft: Draft, found: Found) -> None:
    _passive(draft)
    draft.when("harmed", only=only_types(found["types"]))
    draft.subject = "self"


@clause(r"^if SELF fails a save, it can choose to succeed instead$")
def _legendary_resistance(draft: Draft, found: Found) -> None:
    draft.when("fails", "ask", only="a save")
    draft.add("succeed")


@clause(
    r"^if damage reduces SELF to 0 hit points, it (?:must make|makes) a "
    r"constitution save (?:with a "
    r"dc of |\(dc )(?P<dc>[0-9]+) ?(?:\+|plus) ?the damage taken\)?,? unless the damage is "
    rf"(?P<type>{TYPE}) or from a critical hit$"
)
def _fortitude(draft: Draft, found: Found) -> None:
    draft.when("falls", only=f"not {found['type']} and not critical")
    draft.add("save", "self", f"con dc<taken+{found['dc']}>")


@clause(r"SELF drops to 1 hit point instead$")
def _stays_up(draft: Draft, found: Found) -> None:
    if draft.moment != "falls":
        raise NotRead
    draft.add("set", "self", state="up")


@clause(
    r"^if SELF takes (?P<most>[0-9]+) damage or less that would reduce it to 0 hit points, it is "
    r"reduced to 1 hit point instead$"
)
def _relentless(draft: Draft, found: Found) -> None:
    draft.when("falls")
    draft.branches = (Comparison("<taken>", "<=", found["most"]),)
    draft.add("set", "self", state="up")


@clause(
    r"^(?:response: )?SELF adds (?P<bonus>[0-9]+) to its ac against (?:one "
    r"(?P<melee>melee )?attack "
    r"that would hit it|that attack, possibly causing it to miss)$"
)
def _parry(draft: Draft, found: Found) -> None:
    draft.only = "in melee" if found["melee"] else draft.only
    draft.moment = "would be hit"
    draft.add("status", "self", draft.name.lower(), defence=f"+{found['bonus']}", until="used")


@clause(r"^to do so, (?:SELF|it) must see the attacker(?: and be wielding a melee weapon)?$")
def _armed(draft: Draft, found: Found) -> None:
    draft.last("status")


@clause(
    r"^trigger: SELF is (?P<moment>hit|missed) by an? (?P<kind>melee |ranged )?attack(?: roll)?"
    r"(?: while holding a weapon)?$"
)
def _triggered_by_attack(draft: Draft, found: Found) -> None:
    draft.when(f"is {found['moment']}", only=f"in {found['kind']}".strip() if found["kind"] else "")


@clause(
    r"^(?:when|whenever|if) an? (?:creature|enemy)(?: SELF can see)? (?P<moment>hit|miss)e?s SELF "
    r"with an? (?P<kind>melee |ranged )?(?:weapon )?attack(?=,)"
)
def _when_attacked(draft: Draft, found: Found) -> None:
    _passive(draft)
    moment = "is hit" if found["moment"] == "hit" else "is missed"
    draft.when(moment, only=f"in {found['kind']}".strip() if found["kind"] else "")
    draft.subject = "self"


@clause(
    rf"^trigger: SELF (?:takes|is subjected to) (?P<types>{TYPES}|damage)"
    r"(?: from a creature(?: (?:it|SELF) can see)?(?: within [0-9]+ feet(?: of it(?:self)?)?)?)?$"
)
def _triggered_by_harm(draft: Draft, found: Found) -> None:
    draft.when("harmed", only=only_types(found["types"]))


@clause("^response(?::| —)")
def _response(draft: Draft, found: Found) -> None:
    draft.subject = "self"


@clause(
    r"(?:^on each of its turns, |^(?P<where>while in [a-z ]+), )?SELF "
    r"(?:can take|takes|can use a bonus action to take) the "
    rf"(?P<ways>(?:dash|disengage|hide|dodge)(?:{AND}(?:dash|disengage|hide|dodge))*) action"
    r"(?: as a bonus action)?(?: on each of its turns)?$"
)
def _quick_action(draft: Draft, found: Found) -> None:
    if draft.steps:
        raise NotRead
    if found["where"]:
        draft.assume(f"it uses this only {found['where']}, which is for you to keep to.")
    if "bonus action" in found[0]:
        draft.terms = ["bonus" if term == "free" else term for term in draft.terms]
    ways, name = re.findall("dash|disengage|hide|dodge", found["ways"]), draft.name
    for way in ways:
        if draft.steps:
            draft.earlier.append(draft.copy())
            draft.name, draft.steps = f"{name} ({way})", []
        draft.add("sneak" if way == "hide" else way)


@clause(rf"^(?:it|SELF) takes (?P<damage>{DAMAGE}) if it ends its turn inside an object$")
def _inside_an_object(draft: Draft, found: Found) -> None:
    _offer(draft, "turn ends")
    for part in parts(found["damage"]):
        draft.add("damage", "self", part)


@clause(r"^SELF's weapon attacks are magical$")
def _magic_weapons(draft: Draft, found: Found) -> None:
    draft.arms_with_magic = True


@clause(
    r"^if SELF is subjected to an effect that allows it to make a dexterity save to take only half "
    r"damage, (?:SELF|it) instead takes no damage if it succeeds on the save,? and only half "
    r"damage if it fails(?:, provided it isn't incapacitated)?$"
)
def _evasion(draft: Draft, found: Found) -> None:
    draft.sheet["evasion"] = "yes"


@clause(r"^SELF is invisible$")
def _unseen(draft: Draft, found: Found) -> None:
    _passive(draft)
    draft.when("fight starts")
    draft.add("status", "self", "invisible")


@clause(r"^SELF can't regain hit points or gain temporary hit points$")
def _never_heals(draft: Draft, found: Found) -> None:
    _passive(draft)
    draft.always["immune"] = "healing"


@clause(rf"SELF deals (?P<damage>{DAMAGE}) to any creature grappling it$")
def _barbs(draft: Draft, found: Found) -> None:
    if draft.moment != "turn starts":
        raise NotRead
    draft.terms.append("ask")
    draft.branches = (State("self", "grappled"),)
    for part in parts(found["damage"]):
        draft.add("damage", "target", part)
