"""The keys of a five-actions sheet."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine import fields
from vaelora_tracker.engine.fields import Field, Value
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import check_name, fold, read_number
from vaelora_tracker.systems.five_actions import weapons, wounds
from vaelora_tracker.systems.five_actions.sheet import FATAL_STACKS, SKILLS, Unit


def _with(who: Unit, **values: Any) -> Unit:
    return replace(who, **values)


def _resource(key: str, title: str, least: int) -> tuple[Field, Field]:
    """The most that they can have, and what they have now."""
    most = f"max_{key}"

    def write_most(who: Unit, value: Value) -> Unit:
        default = getattr(Unit, most)
        limit = read_number(value.text, f"max{key}", least) if value.text else default
        now = getattr(who, key)
        return _with(
            who, **{most: limit, key: limit if now == getattr(who, most) else min(now, limit)}
        )

    def write_now(who: Unit, value: Value) -> Unit:
        now = read_number(value.text, key) if value.text else getattr(who, most)
        if value.is_relative and now > getattr(who, most):
            value.warn(f"That is past the maximum of {getattr(who, most)}, which rises with it.")
        return _with(who, **{key: now, most: max(now, getattr(who, most))})

    def read_now(who: Unit) -> str:
        return "" if getattr(who, key) == getattr(who, most) else str(getattr(who, key))

    return (
        Field(
            f"max{key}",
            f"{title} when full",
            write_most,
            lambda c: str(getattr(c, most) or ""),
            now=lambda c, _: getattr(c, most),
            is_rolled=key == "hp",
        ),
        Field(
            key,
            f"{title} now; with `add`, when full too",
            write_now,
            read_now,
            fleeting=True,
            in_status=f"max{key}",
            now=lambda c, _: getattr(c, key),
            is_rolled=key == "hp",
        ),
    )


def _write_skill(name: str) -> Callable[[Unit, Value], Unit]:
    def write(who: Unit, value: Value) -> Unit:
        skill = name or value.member.lower()
        skill = fold(skill) if fold(skill) in SKILLS else skill
        skills = {other: rank for other, rank in who.skills.items() if fold(other) != fold(skill)}
        if value.text:
            skills[skill] = read_number(value.text, skill, -limits.NUMBER)
        return replace(who, skills=skills)

    return write


def _skill(name: str, help: str) -> Field:
    return Field(
        name,
        help,
        _write_skill(name),
        lambda who: str(who.skills.get(name, "")),
        now=lambda who, _: who.skill(name),
    )


def _other_skills(who: Unit) -> Mapping[str, str]:
    return {name: str(rank) for name, rank in who.skills.items() if name not in SKILLS}


def _write_weapon(who: Unit, value: Value) -> Unit:
    held = {fold(weapon.name): weapon for weapon in who.weapons}
    name = check_name(value.member)
    if value.text:
        held[fold(name)] = weapons.read_weapon(name, value.text)
    else:
        held.pop(fold(name), None)
    return replace(who, weapons=tuple(held.values()))


def _write_stacks(who: Unit, value: Value) -> Unit:
    return who.with_stacks(read_number(value.text or "0", "wounded", 0, FATAL_STACKS))


FIELDS = (
    *_resource("hp", "Hit points", 1),
    *_resource("stamina", "Stamina", 0),
    *_resource("inspiration", "Inspiration", 0),
    _skill("fight", "Attacks in melee, and parries"),
    _skill("shoot", "Attacks at range"),
    _skill("dexterity", "Dodges"),
    Field(
        "skill",
        "Any other skill, for `check`",
        _write_skill(""),
        _other_skills,
        family=True,
        now=lambda who, member: who.skill(member.lower()),
    ),
    fields.INIT,
    fields.dice("damage", "The weapon's damage, 1 if not given"),
    fields.number("size", "The weapon's size"),
    fields.number("cost", "Stamina for each attack"),
    fields.dice("offhand", "The second weapon's damage"),
    fields.number("offsize", "The second weapon's size"),
    Field(
        "attack",
        'A named weapon: attack.Bow="1d8+1 shoot size 2 cost 1"; `+3` first replaces the skill',
        _write_weapon,
        lambda c: {weapon.name: weapons.write_weapon(weapon) for weapon in c.weapons},
        family=True,
    ),
    Field(
        "wounded",
        "Wounded stacks",
        _write_stacks,
        lambda c: str(c.wounded or ""),
        fleeting=True,
        now=lambda c, _: c.wounded,
    ),
    fields.flag("stable", "At 0 hp, but no longer dying", fleeting=True),
    fields.number("actions", "Actions or reactions left", fleeting=True, aliases=("reactions",)),
    fields.number("moves", "Moves made this turn", fleeting=True),
    fields.number("attacks", "Attacks made this turn", fleeting=True),
)


def completed(before: Unit | None, after: Unit, keys: Collection[str]) -> Unit:
    """Hit points that were typed fell or wake someone, as damage and healing do."""
    if before is None and "maxhp" not in keys and after.hp:
        after = replace(after, max_hp=after.hp)
    if after.hp:
        return wounds.woken(after) if before and not before.hp else replace(after, stable=False)
    if before and not before.hp:
        return after
    after = wounds.knocked_out(after)
    return after if "wounded" in keys else after.with_stacks(after.wounded + 1)
