"""The keys of a Vala sheet."""

from collections.abc import Callable, Collection, Iterable

from vaelora_tracker import limits
from vaelora_tracker.engine import fields
from vaelora_tracker.engine.fields import Field, Value
from vaelora_tracker.engine.library import Condition, Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import check_name, fold, pick, read_list, read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.systems.vala import damage_types, weapons
from vaelora_tracker.systems.vala.content import DamageType
from vaelora_tracker.systems.vala.health import HEALING
from vaelora_tracker.systems.vala.sheet import ABILITIES, SKILLS, UNLESS_GIVEN, Fighter

Write = Callable[[Fighter, Value], Fighter]


def _supply(who: Fighter, key: str, now: int, most: int) -> Fighter:
    if key == "hp":
        return replace(who, hp=min(now, most), max_hp=most)
    return replace(who, mana=min(now, most), max_mana=most)


def _write_supply(key: str) -> Write:
    """`hp=12` is what they have now, and the maximum if that was less; `hp=12/20` gives both."""

    def write(who: Fighter, value: Value) -> Fighter:
        if not value.text:
            usual = UNLESS_GIVEN if key == "hp" else 0
            return _supply(who, key, usual, usual)
        first, slash, second = value.text.partition("/")
        now = read_number(first, key)
        most = read_number(second, f"max_{key}") if slash else getattr(who, f"max_{key}")
        if value.is_relative and now > most:
            value.warn(f"That is past the maximum of {most}, which rises with it.")
        return _supply(who, key, now, max(now, most))

    return write


def _write_maximum(key: str) -> Write:
    def write(who: Fighter, value: Value) -> Fighter:
        if not value.text:
            return who
        most = read_number(value.text, f"max_{key}", int(key == "hp"))
        return _supply(who, key, getattr(who, key) if getattr(who, f"max_{key}") else most, most)

    return write


def _remainder(key: str, supply: str, help: str) -> Field:
    def write(who: Fighter, value: Value) -> Fighter:
        most: int = getattr(who, f"max_{supply}")
        now = read_number(value.text, key) if value.text else most
        return _supply(who, supply, now, max(now, most))

    def read(who: Fighter) -> str:
        now = getattr(who, supply)
        return "" if now == getattr(who, f"max_{supply}") else str(now)

    return Field(key, help, write, read, fleeting=True, now=lambda c, _: getattr(c, supply))


def _write_damage(who: Fighter, value: Value) -> Fighter:
    return replace(who, damage=weapons.read_damage(value.text, value.library, value.warn))


def _type_in(value: Value) -> str:
    if fold(value.text) in ("", "none"):
        return ""
    return damage_types.read_type(value.text, value.library, value.warn)


def _write_offhand(who: Fighter, value: Value) -> Fighter:
    if fold(value.text) in ("", "none", "no"):
        return replace(who, offhand=None)
    attack = weapons.read_attack("", value.text, value.library, value.warn)
    if not attack.damage:
        raise Malformed("`offhand` needs the second weapon's damage, as in `offhand=1d6+2`.")
    return replace(who, offhand=attack)


def _write_attack(who: Fighter, value: Value) -> Fighter:
    attacks = {fold(attack.name): attack for attack in who.attacks}
    name = check_name(value.member)
    if value.text:
        attacks[fold(name)] = weapons.read_attack(name, value.text, value.library, value.warn)
    else:
        attacks.pop(fold(name), None)
    return replace(who, attacks=tuple(attacks.values()))


def _bonuses(held: Iterable[tuple[str, int]], name: str, value: Value) -> dict[str, int]:
    bonuses = {other: bonus for other, bonus in held if fold(other) != fold(name)}
    if value.text:
        bonuses[name] = read_number(value.text, name, -limits.NUMBER)
    return bonuses


def _write_save(who: Fighter, value: Value) -> Fighter:
    ability = pick(value.member, ABILITIES, "ability", ABILITIES.__getitem__)
    return replace(who, saves=_bonuses(who.saves.items(), ability, value))


def _save_now(who: Fighter, member: str) -> str:
    ability = pick(member, ABILITIES, "ability", ABILITIES.__getitem__)
    return f"{who.saves.get(ability, who.modifier(ability)):+}"


def _hit_now(who: Fighter, member: str) -> int | None:
    """Someone who has only named attacks has no usual one to add to."""
    if who.hit is not None or (who.attacks and not who.damage):
        return who.hit
    return who.modifier("dex" if who.ranged else "str")


def _skill_name(who: Fighter, member: str) -> str:
    """One of their own, else the listed skill that four letters or more begin, else a new one."""
    wanted = fold(member)
    own = [name for name in who.skills if fold(name) == wanted]
    begun = [name for name in SKILLS if len(wanted) > 3 and fold(name).startswith(wanted)]
    return own[0] if own else begun[0] if len(begun) == 1 else member.lower()


def _skill_now(who: Fighter, member: str) -> str:
    name = _skill_name(who, member)
    return f"{who.skills.get(name, who.modifier(SKILLS[name]) if name in SKILLS else 0):+}"


def _write_skill(who: Fighter, value: Value) -> Fighter:
    return replace(who, skills=_bonuses(who.skills.items(), _skill_name(who, value.member), value))


def _types(key: str, help: str, *aliases: str, is_whole: bool = False) -> Field:
    def one(word: str, value: Value) -> str:
        is_effect = fold(word) in (HEALING, "exhaustion") or value.library.get(Condition, word)
        if fold(word) == "all" or (key == "immune" and is_effect):
            return word.lower()
        return damage_types.read_defence(word, value.library, value.warn)

    def write(who: Fighter, value: Value) -> Fighter:
        types = tuple(dict.fromkeys(one(word, value) for word in read_list(value.text)))
        return replace(who, **{key: types})  # type: ignore[arg-type]

    def options(library: Library) -> list[str]:
        return damage_types.names(library) + (library.names(Condition) if key == "immune" else [])

    return Field(
        key,
        help,
        write,
        lambda c: ",".join(getattr(c, key)),
        aliases=aliases,
        options=options,
        is_list=True,
        is_whole=is_whole,
    )


def _elements(library: Library) -> list[str]:
    return [type.name.lower() for type in library.all(DamageType) if fold(type.family) == "spirit"]


def _signed(bonuses: Iterable[tuple[str, int]]) -> dict[str, str]:
    return {name: f"{bonus:+}" for name, bonus in bonuses}


FIELDS = (
    Field(
        "hp",
        "Hit points, 10 unless given. `set` changes what is left; `12/20` gives the maximum too",
        _write_supply("hp"),
        lambda c: str(c.max_hp),
        now=lambda c, _: c.hp,
        in_status="max_hp",
        is_rolled=True,
    ),
    fields.number("ac", "Armour Class, 10 unless given"),
    *(
        fields.number(key, f"{name.title()} score, 10 unless given", attr=name, aliases=(name,))
        for key, name in ABILITIES.items()
    ),
    fields.number("level", "Level, added to Roll with a Punch; 1 unless given"),
    fields.number("speed", "Feet a turn, 30 unless given"),
    Field(
        "mana",
        "Mana. `set` changes what is left; `3/8` gives the maximum too",
        _write_supply("mana"),
        lambda c: str(c.max_mana or ""),
        now=lambda c, _: c.mana,
        in_status="max_mana",
    ),
    fields.number("spell_dc", "The DC of their spells, for `dc<spell_dc>`", is_whole=True),
    *(
        fields.number(key, help, -limits.NUMBER, is_bonus=True, is_whole=True)
        for key, help in (
            ("spell_hit", "The whole bonus of their spell attacks"),
            ("spell_mod", "The modifier of the ability that they cast with"),
        )
    ),
    fields.number("cantrip_dice", "Their cantrips' dice, 1 unless given", 1, 100, is_whole=True),
    fields.INIT,
    fields.number(
        "init_bonus", "Added to initiative on top of Dexterity", -limits.NUMBER, is_bonus=True
    ),
    fields.number(
        "hit",
        "The usual attack's whole bonus, such as +5",
        -limits.NUMBER,
        is_bonus=True,
        now=_hit_now,
    ),
    Field(
        "damage",
        "The usual attack's damage, such as 1d8+3",
        _write_damage,
        lambda c: weapons.write_damage(c.damage),
        aliases=("dmg",),
    ),
    Field(
        "type",
        "The usual attack's damage type",
        lambda c, value: replace(c, type=_type_in(value)),
        lambda c: c.type,
        options=damage_types.names,
    ),
    fields.flag("ranged", "The usual attack is ranged"),
    Field(
        "offhand",
        "A second weapon's damage, before halving. Holding it costs 1 AC",
        _write_offhand,
        lambda c: weapons.write_attack(c.offhand) if c.offhand else "",
    ),
    Field(
        "attack",
        'A named attack: attack.Bite="+5 1d8+3 piercing + 1d6 fire"; add `ranged` or `spell`',
        _write_attack,
        lambda c: {attack.name: weapons.write_attack(attack) for attack in c.attacks},
        family=True,
    ),
    fields.number("attacks", "Attacks in one Attack action", 1, 100, attr="attacks_per_action"),
    Field(
        "save",
        "A saving throw's whole bonus: save.dex=+5",
        _write_save,
        lambda c: _signed(c.saves.items()),
        now=_save_now,
        is_bonus=True,
        family=True,
    ),
    Field(
        "skill",
        "A skill's whole bonus: skill.stealth=+6",
        _write_skill,
        lambda c: _signed(c.skills.items()),
        now=_skill_now,
        is_bonus=True,
        family=True,
    ),
    _types("resist", "Damage types that are halved", "resistance", "resistant"),
    _types("weak", "Damage types that are doubled", "weakness", "vulnerable"),
    _types("immune", "Damage types and conditions that do nothing, or `healing`", "immunity"),
    _types("absorb", "Damage types that heal them instead", is_whole=True),
    Field(
        "element",
        "Their spirit element, for the element table",
        lambda c, value: replace(c, element=_type_in(value)),
        lambda c: c.element,
        options=_elements,
    ),
    fields.flag("seismic", "Their great hits roll on the seismic table"),
    _remainder("current", "hp", "Hit points left"),
    _remainder("mana_left", "mana", "Mana left"),
    Field(
        "max_hp",
        "Change the maximum alone",
        _write_maximum("hp"),
        lambda c: "",
        fleeting=True,
        now=lambda c, _: c.max_hp,
        in_status="max_hp",
        is_rolled=True,
    ),
    Field(
        "max_mana",
        "Change the maximum alone",
        _write_maximum("mana"),
        lambda c: "",
        fleeting=True,
        now=lambda c, _: c.max_mana,
        in_status="max_mana",
    ),
    fields.number("temp", "Temporary hit points, lost first", fleeting=True, is_rolled=True),
    fields.choice(
        "state", "up, dying, stable or dead", ("up", "dying", "stable", "dead"), fleeting=True
    ),
    fields.number("successes", "Death saves made", 0, 2, fleeting=True),
    fields.number("failures", "Death saves failed", 0, 2, fleeting=True),
    fields.flag("action", "The action is unspent", fleeting=True),
    fields.flag("bonus", "The bonus action is unspent", fleeting=True),
    fields.flag("interaction", "The interaction is unspent", fleeting=True),
    fields.flag("reaction", "The reaction is unspent", fleeting=True),
    fields.number("moved", "Feet of movement spent", attr="movement_spent", fleeting=True),
)


def completed(before: Fighter | None, who: Fighter, keys: Collection[str]) -> Fighter:
    """Bring the parts of a sheet into agreement, once its keys are set."""
    if not who.max_hp:
        if before is not None or "hp" in keys:
            raise Malformed("The maximum hp must be 1 or more. For someone down, type `hp=0/12`.")
        who = replace(who, hp=UNLESS_GIVEN, max_hp=UNLESS_GIVEN)
    if "state" in keys:
        who = replace(who, hp=0 if who.down else max(who.hp, 1))
    if "init" in keys and who.init is not None and who.init_roll is not None:
        # Mending this fight's roll must not fix their initiative for every fight to come.
        who = replace(who, init=None, init_roll=who.init)
    if "moved" in keys:
        who = replace(who, moved=who.movement_spent)
    return who
