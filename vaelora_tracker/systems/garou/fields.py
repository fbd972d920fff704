"""The keys of a Garou sheet that do more than hold a value."""

from collections.abc import Callable, Collection, Mapping

from vaelora_tracker.engine import fields
from vaelora_tracker.engine.fields import Field, Value
from vaelora_tracker.engine.records import defaults, replace
from vaelora_tracker.engine.text import check_name, fold, pick, read_list, read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.sheet import Number, Slot, fields_of
from vaelora_tracker.systems.garou import health
from vaelora_tracker.systems.garou.sheet import ABILITIES, KINDS, TRAITS, Character

_POOLS = (*TRAITS, "rage")
_ABILITY_ALIASES = {"firearms": ("ranged",)}
_ITEM_ALIASES = {"armor": ("armour",)}


def _pool(key: str, help: str) -> Field:
    """Return the key of a trait or of Rage. Setting it outright gives back what was lost."""
    (plain,) = Number(help).fields(Slot(key, defaults(Character)[key]))

    def write(who: Character, value: Value) -> Character:
        after: Character = plain.write(who, value)
        if value.is_relative and key == "rage":
            most = max(who.rage, after.rage)
            return replace(who, rage=most).with_spent(key, most - after.rage)
        if value.is_relative:
            return after.with_spent(key, who.spent.get(key, 0))
        if key == "physical":
            after = replace(after, drained=0)
        return after.with_spent(key, 0)

    field = replace(plain, write=write, read=lambda who: str(getattr(who, key) or plain.read(who)))
    return (
        replace(field, now=lambda who, _: who.left(key), in_status="maxrage")
        if key == "rage"
        else field
    )


def _write_most_rage(who: Character, value: Value) -> Character:
    most, left = read_number(value.text or "0", "maxrage"), who.left("rage")
    if not who.tag:
        return replace(who, rage=most)
    return replace(who, rage=most).with_spent("rage", most - min(left, most))


def _write_ability(name: str) -> Callable[[Character, Value], Character]:
    def write(who: Character, value: Value) -> Character:
        typed = name or value.member.lower()
        if fold(typed) in _POOLS:
            raise Malformed(f"{typed.title()} is not an ability: type `{fold(typed)}=`.")
        ability = next((a for a in (*ABILITIES, *who.abilities) if fold(a) == fold(typed)), typed)
        levels = {**who.abilities, ability: read_number(value.text or "0", ability)}
        who = replace(who, abilities={key: level for key, level in levels.items() if level})
        return who.with_spent(ability, who.spent.get(ability, 0) if value.is_relative else 0)

    return write


def _ability(name: str) -> Field:
    return Field(
        fold(name),
        "Ability: each level is one retest",
        _write_ability(name),
        lambda who: str(who.abilities.get(name, "")),
        aliases=_ABILITY_ALIASES.get(name, ()),
        now=lambda who, _: who.abilities.get(name, 0),
    )


def _count(counts: Mapping[str, int], member: str) -> int:
    return next((count for name, count in counts.items() if fold(name) == fold(member)), 0)


def _other_abilities(who: Character) -> Mapping[str, str]:
    return {name: str(level) for name, level in who.abilities.items() if name not in ABILITIES}


def _negatives(item: str, whose: str) -> Field:
    def write(who: Character, value: Value) -> Character:
        names = tuple(check_name(name).lower() for name in read_list(value.text))
        every = {**who.negatives, item: names}
        return replace(who, negatives={key: held for key, held in every.items() if held})

    stems = ("",) if item == "self" else (item, *_ITEM_ALIASES.get(item, ()))
    key, *aliases = [f"{stem}{end}" for stem in stems for end in ("negatives", "negative")]
    return Field(
        key,
        f"Negative traits of {whose}, between commas",
        write,
        lambda who: ", ".join(who.negatives.get(item, ())),
        aliases=tuple(aliases),
        is_list=True,
    )


def _write_shield(who: Character, value: Value) -> Character:
    shield = 0 if fold(value.text) in ("", "none") else read_number(value.text, "shield")
    if who.fighting and (shield != who.shield or who.dents):
        value.warn("A shield cannot be put on, changed or taken off during a fight.")
    return replace(who, shield=shield, dents=0)


def _lost(who: Character) -> Mapping[str, str]:
    """Return what is spent, of what they have just now: a status may have lowered that."""
    lost = {name: who.full(name) - who.left(name) for name in who.spent}
    return {name: str(count) for name, count in lost.items() if count}


def _write_lost(who: Character, value: Value) -> Character:
    name = pick(value.member, (*_POOLS, *who.abilities), "trait or ability")
    return who.with_spent(name, read_number(value.text or "0", name, 0, who.full(name)))


def _write_permanent(who: Character, value: Value) -> Character:
    left = read_number(value.text or str(who.physical), "permanent", 0, who.physical)
    return replace(who, drained=who.physical - left)


FIELDS = (
    _pool("physical", "Base Physical traits, 3 if not given"),
    _pool("social", "Base Social traits"),
    _pool("mental", "Base Mental traits"),
    _pool("rage", "Rage: one for each action after a round's first"),
    Field(
        "maxrage",
        "Rage when full, which gives none back",
        _write_most_rage,
        lambda who: "",
        now=lambda who, _: who.rage,
    ),
    *fields_of(Character),
    Field(
        "shield",
        "The shield's bonus traits",
        _write_shield,
        lambda c: str(c.shield or ""),
        now=lambda c, _: c.shield,
        is_bonus=True,
    ),
    fields.INIT,
    _negatives("self", "the character"),
    _negatives("weapon", "the weapon"),
    _negatives("offhand", "the second weapon"),
    _negatives("shield", "the shield"),
    _negatives("armor", "the armour"),
    *map(_ability, ABILITIES),
    Field(
        "ability",
        "Any other ability",
        _write_ability(""),
        _other_abilities,
        aliases=("skill",),
        now=lambda who, member: _count(who.abilities, member),
        family=True,
    ),
    Field(
        "permanent",
        "Permanent Physical traits left",
        _write_permanent,
        lambda who: str(who.permanent) if who.drained else "",
        now=lambda who, _: who.permanent,
        fleeting=True,
    ),
    Field(
        "lost",
        "How much of a trait, Rage or an ability is gone until `refresh`",
        _write_lost,
        _lost,
        aliases=("spent",),
        now=lambda who, member: _count(who.spent, member),
        family=True,
        fleeting=True,
    ),
)


def completed(after: Character, keys: Collection[str]) -> Character:
    if after.marked > after.boxes and any(kind in keys for kind in KINDS):
        raise Malformed(f"{after.name}'s track has {after.boxes} boxes, not {after.marked}.")
    if "permanent" in keys and after.drained and not after.permanent:
        after = replace(after, dead=True)
    return health.with_clocks(after.with_marks(after.marks), after.clocks)
