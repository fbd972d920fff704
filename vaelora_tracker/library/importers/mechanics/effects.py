"""Clauses that harm, heal or move someone, or make the monster act."""

import re

from vaelora_tracker.library.importers.mechanics import saves
from vaelora_tracker.library.importers.mechanics.clause import Clauses, Found, main_status, subject
from vaelora_tracker.library.importers.mechanics.draft import (
    FORMS,
    ORDINARY,
    Draft,
    Lacking,
    NotRead,
    quoted,
)
from vaelora_tracker.library.importers.mechanics.wording import (
    ABILITY,
    COUNT,
    DAMAGE,
    DICE,
    TYPE,
    WHO,
    entry_named,
    number,
    parts,
)

CLAUSES = clause = Clauses()

TURNS = r"at the (?P<edge>start|end) of each of (?P<whose>its|their|TARGET's|SELF's) turns"
_SELF = r"(?:(?:SELF|it) )?(?:can )?(?:then |also |magically |immediately )*"
_DISTANCE = r"(?:up to )?(?:[0-9]+ feet|(?:half )?its (?:\w+ )?speed)"
_WAY = (
    r"(?: (?:straight|horizontally|away|back|toward|towards|from|closer|to|out of|into|in|an?|the"
    r"|unoccupied|space|it|its|itself|can|see|that|of|SELF|SELF's|TARGET's|choice|direction|enemy"
    r"|hostile|creature|within|[0-9]+ feet|without provoking (?:an )?opportunity attacks?)"
    r"(?![\w'])(?! (?:is|has|takes|must|makes)\b))*"
)


def timing(found: Found) -> str:
    """As `at=` takes it."""
    if not found["whose"].startswith("SELF"):
        return "turn" if found["edge"] == "start" else "turnend"
    if found["edge"] == "end":
        raise NotRead
    return "giver"


def _recur(draft: Draft, damage: str, at: str) -> None:
    (part, *more) = parts(damage)
    dice, _, type = part.partition(" ")
    if draft.within is not None:
        index = draft.within
    elif any(step.verb == "status" for step in draft.steps[draft.fresh :]):
        index = main_status(draft)
    else:
        index = draft.add("status", "target", draft.name.lower())
    if more or "damage" in draft.steps[index].keys:
        raise NotRead
    draft.change(
        index,
        {"damage": dice, "type": type, "at": at, **({"from": "self"} if at == "giver" else {})},
    )


@clause(
    rf"{WHO}(?:takes?|taking) (?P<damage>{DAMAGE}) {TURNS}",
    rf"{WHO}loses? (?P<damage>{DICE}) hit points {TURNS}(?: due to [a-z ]+)?",
)
def _ongoing(draft: Draft, found: Found) -> None:
    if subject(draft, found) == "self":
        raise NotRead
    _recur(draft, f"{found['damage'].removesuffix(' damage')} damage", timing(found))


@clause(
    rf"(?:(?P<crowd>{saves.CROWD}) (?=takes)|{WHO})(?:takes?|taking|plus) "
    rf"(?P<extra>an (?:extra|additional) )?(?P<damage>{DAMAGE})(?: from the attack)?",
    rf"(?P<damage>{DAMAGE})(?P<crowd>)(?P<extra>)",
)
def _harm(draft: Draft, found: Found) -> None:
    if found["crowd"]:
        draft.subject = "target"
        draft.assume(ORDINARY)
    who = subject(draft, found)
    if found[0][0].isdigit() and not draft.branches:
        raise NotRead
    if draft.timing:
        _recur(draft, found["damage"], draft.timing)
    elif draft.within is not None:
        raise NotRead
    elif draft.is_spell and draft.branches == ("hit",) and draft.steps[-1].verb == "attack":
        draft.change(len(draft.steps) - 1, {"damage": " + ".join(parts(found["damage"]))})
    elif who == "self" or not draft.is_open or not saves.deal(draft, found["damage"]):
        for part in parts(found["damage"]):
            draft.add("damage", who, part)
    if found["extra"]:
        draft.assume("extra damage that has a condition is dealt apart, and is never doubled.")


def _dealt(draft: Draft, found: Found) -> str:
    if not (draft.has("attack") or draft.has("damage") or draft.has("save")):
        raise NotRead
    return f"<dealt {found['type']}>" if found["type"] else "<dealt>"


_THE_DAMAGE = rf"the (?:(?P<type>{TYPE}) )?damage(?: (?:taken|dealt|(?:TARGET|it) (?:takes|took)))?"


@clause(
    r"(?:TARGET's|its) hit point maximum (?:is reduced|decreases) by (?:an amount equal to "
    rf"{_THE_DAMAGE}|(?P<dice>{DICE}))",
)
def _drain(draft: Draft, found: Found) -> None:
    if draft.within is not None:
        raise NotRead
    draft.add("drain", "target", found["dice"] or _dealt(draft, found))


@clause(
    "(?:this|the) reduction(?: to TARGET's hit point maximum)? lasts until (?:TARGET|it) finishes "
    "a long rest",
    "TARGET dies if (?:this|the) (?:effect|attack|reduction) reduces its hit point maximum to 0",
)
def _as_drain_does(draft: Draft, found: Found) -> None:
    draft.last("drain")


@clause(
    rf"{WHO}regains (?:a number of )?hit points equal to (?:(?P<same>that amount)|{_THE_DAMAGE})"
)
def _feed(draft: Draft, found: Found) -> None:
    amount = draft.steps[draft.last("drain")].what if found["same"] else _dealt(draft, found)
    draft.add("heal", subject(draft, found), amount)


@clause(
    rf"{WHO}regains? (?P<dice>{DICE}) hit points(?P<temp>)",
    rf"{WHO}gains? (?P<dice>{DICE}) (?P<temp>temp)orary hit points",
)
def _heal(draft: Draft, found: Found) -> None:
    if draft.within is not None:
        raise NotRead
    draft.add("heal", subject(draft, found), f"{found['dice']} {found['temp']}".strip())


@clause(
    r"^(?:a creature SELF touch|TARGET|(?:a creature|up to \w+ creatures) "
    r"of SELF's choice that SELF "
    r"can see within range|each target) (?:each )?regains? (?:a number of )?hit points equal to "
    rf"(?P<dice>{DICE}) \+ SELF's spellcasting ability modifier$"
)
def _healing_spell(draft: Draft, found: Found) -> None:
    draft.add("heal", "target", f"{found['dice']}+<spell_mod>")


@clause(
    r"(?:(?:TARGET|it) )?is freed from any (?P<ills>[a-z, ]+)$",
    r"the touch removes all (?P<ills>disease)s and neutralizes all "
    r"(?P<more>poison)s afflicting TARGET",
)
def _cure(draft: Draft, found: Found) -> None:
    statuses = {"curse": "cursed", "disease": "diseased", "poison": "poisoned"}
    statuses |= {"blindness": "blinded", "deafness": "deafened"}
    outer = draft.branches
    for ill in re.split(",? or |, ", ", ".join(found.groups())):
        if ill not in statuses:
            raise NotRead
        draft.branches = (*outer, f"if target {statuses[ill]}")
        draft.add("clear", "target", statuses[ill])
    draft.branches = outer


@clause(r"(?:(?:TARGET|it) )?(?:dies|die)(?=$)")
def _die(draft: Draft, found: Found) -> None:
    if draft.branches != ("fail",):
        raise NotRead
    draft.add("set", "target", state="dead")


@clause(
    rf"{WHO}(?:is|be) (?:pushed|pulled|flung|thrown)(?: {_DISTANCE})?{_WAY}",
    rf"SELF (?:can )?(?:pushes|pulls|push|pull) TARGET {_DISTANCE}{_WAY}",
    rf"{_SELF}(?:moves?|fly|flies|swims?|jumps?|leaps?|teleports?|burrows?)"
    rf"(?:, along with any equipment it is wearing or carrying,)? {_DISTANCE}{_WAY}",
    rf"{WHO}(?:has|have) total cover against attacks and other effects outside SELF",
    r"(?:if|when) SELF moves, (?:BEARER|TARGET) moves with it",
    r"(?:SELF|it) can't (?:use (?:its |this )?[a-z ]{1,30}?|make [a-z ]{1,30} attacks|[a-z]+)"
    r"(?: on| against)? (?:another|other|a different) (?:target|creature)s?",
    rf"SELF has {COUNT} [a-z]+, each of which can grapple (?:only )?one (?:target|creature)",
    rf"SELF can (?:have only {COUNT} (?:target|creature)s? [a-z]+|grapple [a-z ]{{1,80}}?)"
    r" at (?:a|one) time",
    rf"{WHO}(?:can't breathe|(?:is )?(?:unable to breathe|at risk of suffocating|suffocating))"
    r"(?: unless it can breathe water)?",
    r"(?:SELF|it) can't make both attacks against the same target",
    r"the (?:webbing|web|net|rope) (?:can also be attacked and destroyed \(|has ac ).*$",
    r"the effect ends if the (?:webbing|web|net|rope) is destroyed",
    r"dealing [0-9]+ slashing damage to the (?:webbing|web|net|rope) \(ac [0-9]+\) .*$",
    r"until the (?:webbing|web|net|rope) is destroyed \(.*\)$",
    r"(?:SELF|it) (?:and up to \w+ willing creatures within 5 feet of it )?(?:can )?(?:magically )?"
    r"(?:enters?|shifts?) (?:from )?the \w+ plane (?:from|to) the \w+ plane, or vice versa",
    rf"being underwater doesn't grant resistance (?:against|to) this (?:{TYPE} )?damage",
)
def _for_the_gm(draft: Draft, found: Found) -> None:
    is_own = not re.match("SELF|TARGET|BEARER|if|when|being|the|dealing|until", found[0])
    words = re.sub("^(?:it|they) ", "", found[0]) if is_own else found[0]
    if re.match(r"SELF (?:can )?(?:then |magically )*(?:mov|fl|swim|jump|leap|tele|bur)", words):
        draft.subject = "self"
        if not draft.is_open:
            draft.branches, draft.is_open = (), True
    lead = f"{'SELF' if draft.subject == 'self' else 'TARGET'} " * is_own
    words = re.sub("^(?=(?:move|fly)\\b)", "can ", words)
    draft.remind(lead + re.sub("^be |^(?=unable|at risk|suffoc)", "is ", words))


@clause(
    r"(?:(?:the \w+|it) ignites (?:any )?|an? )?flammable objects? [a-z' ]*(?:ignites?|are ignited"
    r"|worn or carried)",
    r"it destroys SELF's weapons",
    r"if TARGET is a flammable object[a-z' ]*, it (?:also )?(?:catches fire|starts burning)",
    r"the \w+ spreads? around corners",
    r"this spell has no effect on (?:undead or constructs|constructs or undead)",
)
def _scenery(draft: Draft, found: Found) -> None:
    draft.assume(
        ORDINARY if "no effect" in found[0] else "objects and scenery are yours to tell of."
    )


def entry(draft: Draft, words: str) -> str:
    if name := entry_named(words, draft.block.actions):
        return name
    raise Lacking


def use(draft: Draft, name: str) -> None:
    if name in draft.block.attacks:
        draft.add("attack", "target", quoted(name))
    else:
        draft.add("use", quoted(name), "target")


@clause(r"^SELF makes one (?P<one>[a-z ]+?)(?: attack)? or (?:one )?(?P<other>[a-z ]+) attack$")
def _either_attack(draft: Draft, found: Found) -> None:
    one, other = entry(draft, found["one"]), entry(draft, found["other"])
    twin = draft.copy()
    twin.name = f"{draft.name} ({other})"
    use(twin, other)
    use(draft, one)
    draft.earlier.append(twin)


@clause(
    rf"{_SELF}makes? (?P<count>{COUNT}) (?:attacks? with (?P<with>its [a-z]+(?: [a-z]+)??)"
    r"|(?P<name>[a-z]+(?: [a-z]+){0,2}?)(?: attacks?|(?<=strike)))(?: against "
    r"(?:it|TARGET|the same target|the attacker"
    r"|(?P<whom>an? [a-z ]*?(?:target|creature) it is grappling)))?(?P<bonus> as a bonus action)?"
    r"(?=$|,| and)",
    rf"{_SELF}uses (?P<name>(?:its )?[a-z]+(?: [a-z]+){{0,3}}?)(?: attack| action)?(?: on it)?$"
    "(?P<count>)(?P<with>)(?P<whom>)(?P<bonus>)",
)
def _act(draft: Draft, found: Found) -> None:
    if found["bonus"] and "bonus" not in draft.terms:
        draft.branches = (*draft.branches, 'if "Spend the bonus action on another attack?"')
        draft.add("bonus")
    if found["whom"]:
        draft.assume(ORDINARY)
    for _ in range(number(found["count"] or "one")):
        use(draft, entry(draft, found["with"] or found["name"]))


@clause(r"^before or after (?:teleporting|moving), SELF can make one (?P<name>[a-z ]+) attack$")
def _may_attack(draft: Draft, found: Found) -> None:
    name = entry(draft, found["name"])
    draft.branches = (f'if "Make the {name} attack?"',)
    use(draft, name)


@clause(
    r"^SELF (?:can use its action to |magically )?(?:polymorphs?|shape-shifts) into [^.;]*"
    r"(?:back into|returns to) its true(?: \w+)? form(?:, which is \w+)?$"
)
def _change_shape(draft: Draft, found: Found) -> None:
    if "challenge rating" in found[0]:
        raise NotRead
    draft.terms = [term for term in draft.terms if term != "free"]
    draft.remind(found[0].replace("can use its action to polymorph", "polymorphs"))
    draft.assume(FORMS)


@clause(
    r"^(?:other than its size, )?its (?:game )?statistics(?:, other than its "
    r"size,)? are the same in "
    r"each form(?:, except for (?:the speed changes noted|its speed))?$",
    r"^any equipment it is wearing or carrying (?:isn't|is not) transformed$",
    r"^(?:it reverts to its true form if it dies|if SELF dies, it reverts to its true form)$",
)
def _same_in_each_form(draft: Draft, found: Found) -> None:
    if FORMS not in draft.assumed:
        raise NotRead


@clause(r"SELF can automatically hit TARGET with its (?P<name>[a-z]+)")
def _sure_hit(draft: Draft, found: Found) -> None:
    attack = draft.block.attacks.get(entry(draft, found["name"]))
    if draft.within is None or not attack:
        raise NotRead
    held = Draft(f"{draft.name} (held)", draft.block)
    for part in re.findall(rf" ({DICE}(?: {TYPE})?)", attack):
        held.add("damage", "target", part)
    draft.earlier.append(held)


@clause(r"(?:it|TARGET) must succeed on a strength contest against SELF or")
def _contest(draft: Draft, found: Found) -> None:
    draft.add("check", "target", "str", vs="self")
    draft.branches = ("fail",)


@clause(
    r"^make a (?P<kind>melee|ranged) spell attack(?: against (?:TARGET|[a-z ]+))?$",
)
def _spell_attack(draft: Draft, found: Found) -> None:
    draft.add("attack", "target", found["kind"], hit="<spell_hit>")
    draft.branches = ("hit",)


@clause(r"if (?:the|that) attack hits|on a hit")
def _on_hit(draft: Draft, found: Found) -> None:
    draft.last("attack")
    draft.branches, draft.is_open = ("hit",), True


@clause(rf"SELF makes an? {ABILITY} \((?P<skill>[a-z ]+)\) check")
def _check(draft: Draft, found: Found) -> None:
    draft.add("check", "self", found["skill"])


@clause(
    r"SELF can't (?:take|use) this (?:legendary )?action again until the start of its next turn"
)
def _once_a_round(draft: Draft, found: Found) -> None:
    draft.terms.append("1/round")
    draft.assume("“not again until its next turn” is once a round.")
