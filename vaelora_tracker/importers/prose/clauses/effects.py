"""Reads the clauses that harm, heal or move someone, or make the monster act."""

import re

from vaelora_tracker.importers.prose.clauses import saves
from vaelora_tracker.importers.prose.clauses.clause import Clauses, Found, main_status, subject
from vaelora_tracker.importers.prose.draft import (
    FAIL,
    HIT,
    MISS,
    ORDINARY,
    PASS,
    Draft,
    Lacking,
    NotRead,
)
from vaelora_tracker.importers.prose.wording import (
    ABILITY,
    COUNT,
    DAMAGE,
    DICE,
    SELF_CAN,
    TYPE,
    WHO,
    entry_named,
    number,
    parts,
    summed,
)
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.powers.text import State, YesNo

CLAUSES = clause = Clauses()

TURNS = r"at the (?P<edge>start|end) of each of (?P<whose>its|their|TARGET's|SELF's) turns"


def timing(found: Found) -> str:
    """Return the moment of a turn, as `at=` takes it."""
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
    rf"{WHO}loses? (?P<damage>{DICE}) hit points {TURNS}(?: due to (?:an? )?(?P<cause>[a-z ]+))?",
)
def _ongoing(draft: Draft, found: Found) -> None:
    if subject(draft, found) == "self":
        raise NotRead
    if (cause := found.groupdict().get("cause")) and draft.within is None:
        draft.add("status", "target", cause)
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
    elif draft.is_spell and draft.branches == (HIT,) and draft.steps[-1].verb == "attack":
        for index in range(-max(draft.missiles, 1), 0):
            draft.change(index, {"damage": summed(parts(found["damage"]))})
    elif (
        (found["extra"] or found[0].startswith("plus")) and who == "target" and _is_in_a_blow(draft)
    ):
        add_to_the_blow(draft, found["damage"])
    elif who == "self" or not draft.is_open or not saves.deal(draft, found["damage"]):
        for part in parts(found["damage"]):
            draft.add("damage", who, part)


def _is_in_a_blow(draft: Draft) -> bool:
    return (draft.moment == "would hit" or HIT in draft.branches) and not draft.has("save")


def add_to_the_blow(draft: Draft, damage: str) -> None:
    """Add extra damage to the hit itself, so that a critical hit doubles its dice."""
    for part in parts(damage):
        draft.add("harm", what=f"+{part}")


def _dealt(draft: Draft, found: Found) -> str:
    if draft.targets > 1:
        # `<dealt>` is the sum over all targets.
        raise NotRead
    if not (draft.has("attack") or draft.has("damage") or draft.has("save")):
        raise NotRead
    return f"<dealt {found['type']}>" if found["type"] else "<dealt>"


_THE_DAMAGE = rf"the (?:(?P<type>{TYPE}) )?damage(?: (?:taken|dealt|(?:TARGET|it) (?:takes|took)))?"


@clause(
    r"(?:TARGET's|(?:have )?its) hit point maximum (?:(?:is )?reduced|decreases) by "
    rf"(?:an amount equal to {_THE_DAMAGE}|(?P<dice>{DICE}))",
)
def _drain(draft: Draft, found: Found) -> None:
    if draft.within is not None:
        raise NotRead
    if not draft.is_open and not found["dice"]:
        # After "half as much on a success", it follows the damage, whoever took it.
        draft.branches, draft.is_open = draft.steps[draft.last("save")].branches, True
    draft.add("drain", "target", found["dice"] or _dealt(draft, found))


@clause(
    "(?:this|the) reduction(?: to TARGET's hit point maximum)? lasts until (?:TARGET|it) finishes "
    "a long rest",
    "the reduction lasts until (?P<cure>removed) by [a-z ]+$",
    "TARGET dies if (?:this|the) (?:effect|attack|reduction) reduces its hit point maximum to 0",
)
def _as_drain_does(draft: Draft, found: Found) -> None:
    draft.last("drain")
    if found.groupdict().get("cure"):
        draft.assume("a maximum that only magic restores comes back with `rest`.")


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
    r"^one (?:ally|(?:willing )?creature)(?: SELF can see)?(?: within [0-9]+ feet(?: of it)?)? "
    rf"regains (?P<dice>{DICE}) hit points$"
)
def _heal_another(draft: Draft, found: Found) -> None:
    draft.add("heal", "target", found["dice"])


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
        draft.branches = (*outer, State("target", statuses[ill]))
        draft.add("clear", "target", statuses[ill])
    draft.branches = outer


@clause(r"(?:(?:TARGET|it) )?(?:dies|die)(?=$)")
def _die(draft: Draft, found: Found) -> None:
    if draft.branches != (FAIL,):
        raise NotRead
    draft.add("set", "target", state="dead")


@clause(r"(?:(?:TARGET|it) )?drops? to 0 hit points$")
def _fell(draft: Draft, found: Found) -> None:
    if draft.branches != (FAIL,):
        raise NotRead
    draft.add("set", "target", hp="0")


def entry(draft: Draft, words: str) -> str:
    if name := entry_named(words, draft.block.actions):
        return name
    raise Lacking


def use(draft: Draft, name: str, *, is_thrown: bool = False) -> None:
    if name in draft.block.attacks:
        draft.add("attack", "target", quote(name) + (" ranged" if is_thrown else ""))
    else:
        draft.add("use", quote(name), "enemies" if name in draft.block.at_all_enemies else "target")


@clause(
    r"^SELF makes one (?:attack with )?(?P<one>[a-z ]+?)(?: attack)? or (?:one |uses )?"
    r"(?P<other>[a-z ]+?)(?: attack)?$"
)
def _either_attack(draft: Draft, found: Found) -> None:
    one, other = entry(draft, found["one"]), entry(draft, found["other"])
    twin = draft.copy()
    twin.name = f"{draft.name} ({other})"
    use(twin, other)
    use(draft, one)
    draft.earlier.append(twin)


@clause(
    rf"{SELF_CAN}makes? (?P<count>{COUNT}) (?:attacks? with (?P<with>its [a-z]+(?: [a-z]+)??)"
    r"|(?P<name>[a-z]+(?: [a-z]+){0,2}?)(?: attacks?|(?<=strike)))(?: against "
    r"(?:it|TARGET|the same target|the attacker"
    r"|(?P<whom>an? [a-z ]*?(?:target|creature) it is grappling)))?(?P<bonus> as a bonus action)?"
    r"(?=$|,| and)",
    rf"{SELF_CAN}uses (?P<name>(?:its )?[a-z]+(?: [a-z]+){{0,3}}?)(?: attack| action)?(?: on it)?$"
    "(?P<count>)(?P<with>)(?P<whom>)(?P<bonus>)",
)
def _act(draft: Draft, found: Found) -> None:
    if found["bonus"] and "bonus" not in draft.terms:
        draft.branches = (*draft.branches, YesNo("Spend the bonus action on another attack?"))
        draft.add("bonus")
    if found["whom"]:
        draft.assume(ORDINARY)
    for _ in range(number(found["count"] or "one")):
        use(draft, entry(draft, found["with"] or found["name"]))


@clause(r"^before or after (?:teleporting|moving), SELF can make one (?P<name>[a-z ]+) attack$")
def _may_attack(draft: Draft, found: Found) -> None:
    name = entry(draft, found["name"])
    draft.branches = (YesNo(f"Make the {name} attack?"),)
    use(draft, name)


@clause(r"SELF can automatically hit TARGET with its (?P<name>[a-z]+)")
def _sure_hit(draft: Draft, found: Found) -> None:
    attack = draft.block.attacks.get(entry(draft, found["name"]))
    if draft.within is None or not attack:
        raise NotRead
    held = draft.beside("held")
    for part in re.findall(rf" ({DICE}(?: {TYPE})?)", attack):
        held.add("damage", "target", part)


@clause(r"(?:it|TARGET) must succeed on a strength contest against SELF or")
def _contest(draft: Draft, found: Found) -> None:
    draft.add("check", "target", "str", vs="self")
    draft.branches = (FAIL,)


@clause(r"if (?:the|that) attack hits|on a hit")
def _on_hit(draft: Draft, found: Found) -> None:
    draft.last("attack")
    draft.branches, draft.is_open = (HIT,), True


@clause(r"^(?P<either>hit or )?miss:")
def _on_miss(draft: Draft, found: Found) -> None:
    draft.last("attack")
    draft.branches, draft.is_open = () if found["either"] else (MISS,), True
    draft.subject, draft.fresh = "target", len(draft.steps)


@clause(r"TARGET takes the \w+'s damage")
def _its_own_damage(draft: Draft, found: Found) -> None:
    if draft.branches != (HIT,) or draft.steps[-1].verb != "attack":
        raise NotRead
    draft.subject = "target"


@clause(
    r"^a creature that hears the sounds can tell they are imitations with a successful "
    rf"dc (?P<dc>[0-9]+) {ABILITY} \((?P<skill>[a-z ]+)\) check$"
)
def _seen_through(draft: Draft, found: Found) -> None:
    draft.add("check", "target", f"{found['skill']} dc{found['dc']}")
    draft.branches = (PASS,)
    draft.say("They can tell that the sounds are imitations.")


@clause(rf"SELF makes an? {ABILITY} \((?P<skill>[a-z ]+)\) check")
def _check(draft: Draft, found: Found) -> None:
    draft.add("check", "self", found["skill"])
