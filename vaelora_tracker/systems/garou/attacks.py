"""Attacks and their defences."""

from collections.abc import Callable
from functools import partial
from typing import Any

from vaelora_tracker.dice.odds import percent
from vaelora_tracker.engine import trials
from vaelora_tracker.engine.chain import Decision
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.house_rules import defends_unasked
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import listed, matches
from vaelora_tracker.errors import Illegal
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.powers import added_harm, modifiers
from vaelora_tracker.systems.garou import actions, health, signs, stances
from vaelora_tracker.systems.garou.challenges import Challenge, Said
from vaelora_tracker.systems.garou.sheet import (
    DISARMED,
    GRAPPLED,
    KINDS,
    Character,
    Fight,
)
from vaelora_tracker.systems.garou.stances import Stance

MEETS = {
    "melee": ("dodge", "parry", "offparry", "soak"),
    "offhand": ("dodge", "parry", "offparry", "soak"),
    "brawl": ("dodge", "parry", "offparry", "block", "soak"),
    "ranged": ("dodge", "soak"),
    "grapple": ("dodge", "parry", "offparry"),
}
"""The defences that meet each kind of attack."""


_MAIN_WEAPON = ("melee", "ranged")


def usual_mode(who: Character) -> str:
    if not who.armed or who.has(GRAPPLED):
        return "brawl"
    return "ranged" if who.gun else "melee"


def partners(fight: Fight, who: Character) -> list[Id]:
    """Those they grapple with, less anyone who has been deleted from the save by hand."""
    return [one for one in who.holds if one in fight]


def harm_of(who: Character, mode: str) -> tuple[int, str]:
    if mode == "offhand" and who.offhand is None:
        return 1, "bashing"
    if mode != "brawl" and who.armed:
        return 1 if who.damage is None else who.damage, who.type or "bashing"
    return (who.claws, "aggravated") if who.claws and who.form != "homid" else (1, "bashing")


def _threat(attacker: Character, mode: str) -> str:
    """Word what the defender can see of an attack."""
    return mode if mode == "grapple" else f"{mode}, {harm_of(attacker, mode)[1]}"


def _held_to_soak(target: Character, attacker: Character) -> str:
    """Why they have no other defence, if they have none."""
    if target.between and attacker.id in target.between:
        return f"{target.name} stands between two others, and may only soak their attacks."
    return f"{target.name} is surprised, and may only soak." if target.surprised else ""


def _meets_silver(attacker: Character, target: Character, defence: str) -> bool:
    return attacker.garou and target.silver and defence == "parry" and not target.has(DISARMED)


def open_defences(attacker: Character, target: Character, mode: str) -> list[str]:
    """Those worth offering."""
    if _held_to_soak(target, attacker):
        return ["soak"]
    lacks = {
        "offparry": target.offhand is None,
        "parry": not (target.armed or target.left("melee")),
    }
    return [word for word in MEETS[mode] if not lacks.get(word)]


def facing(
    fight: Fight, attacker: Character, target: Character, blow: Stance, defence: str, mode: str
) -> tuple[Stance, Stance]:
    """Both sides as they would stand if this defence were taken."""
    is_halved = _meets_silver(attacker, target, defence)
    return blow.halved() if is_halved else blow, stances.defending(fight, target, defence, mode)


def _merits(
    fight: Fight, attacker: Character, target: Character, blow: Stance, mode: str, defence: str
) -> tuple[int, ...]:
    """Higher is better: how a tie goes, the smaller bid, and having a retest."""
    theirs, own = facing(fight, attacker, target, blow, defence, mode)
    return -stances.tie_goes(theirs, own), -own.bid, bool(target.left(own.ability))


def _choose_defence(
    fight: Fight, table: Table, attacker: Character, target: Character, blow: Stance, mode: str
) -> str:
    if _held_to_soak(target, attacker):
        return "soak"
    if defends_unasked(fight, target):
        merits = partial(_merits, fight, attacker, target, blow, mode)
        return max(open_defences(attacker, target, mode), key=merits)
    return table.ask_or(
        "dodge", lambda: _defence_choice(fight, table, attacker, target, blow, mode)
    )


def _defence_choice(
    fight: Fight, table: Table, attacker: Character, target: Character, blow: Stance, mode: str
) -> Choice | None:
    """A player is always asked; for anyone else, only if dodging is not plainly the best."""
    words = open_defences(attacker, target, mode)
    pair = partial(facing, fight, attacker, target, blow, mode=mode)

    merits = partial(_merits, fight, attacker, target, blow, mode)

    def detail(word: str) -> str:
        theirs, own = pair(word)
        retest = f", {own.ability.title()} retests" if target.left(own.ability) else ""
        return f"{own.text()}{retest}, {percent(stances.chance_to_win(theirs, own))} to be hit"

    is_player = target.side == "pc" and table.real_dice != "app"
    has_rival = any(
        other > usual
        for word in words
        for other, usual in zip(merits(word), merits("dodge"), strict=True)
    )
    if not is_player and not has_rival:
        return None
    options = [Option(word, partial(detail, word)) for word in words]
    relents = "takes the hit, and loses no trait"
    return Choice(
        text=f"{attacker.name} attacks with {blow.text()}. {target.name}: which defence?",
        options=[*options, Option("relent", lambda: relents, public=relents)],
        default="dodge",
        takes_result=True,
        rollers=(attacker,),
        who=target,
        public=f"Choose your defence in a Physical challenge ({_threat(attacker, mode)})",
        result_words=signs.FIRST_WORDS,
    )


def _warn_of_defence(
    table: Table, attacker: Character, target: Character, defence: str, mode: str
) -> None:
    if defence == "offparry" and not target.off_item:
        raise Illegal(f"{target.name} has nothing in the off hand; `offhand=` is a second weapon.")
    if reason := _held_to_soak(target, attacker):
        if defence != "soak":
            table.warn(reason)
    elif defence not in MEETS[mode]:
        met_by = listed([word for word in MEETS[mode] if word != "offparry"], "or")
        table.warn(f"That attack is met by {met_by}, not by {defence}.")


def _warn_of_attack(
    fight: Fight, table: Table, attacker: Character, target: Character, mode: str
) -> None:
    is_close = mode in ("brawl", "grapple")
    if target.dead:
        table.warn(f"{target.name} is already dead.")
    held = partners(fight, attacker)
    if held and (target.id not in held or not is_close):
        names = listed([fight[one].name for one in held], "or")
        table.warn(f"{attacker.name} is in a grapple, and may only brawl with {names}.")
    elif attacker.has(GRAPPLED) and not is_close:
        table.warn(f"{attacker.name} is in a grapple, and may only brawl.")
    if attacker.has(DISARMED) and not is_close:
        table.warn(f"{attacker.name} is disarmed.")
    if mode != "ranged" and (guard := protector(fight, attacker, target)):
        table.warn(f"{guard.name} is in the way; `pass` is the challenge to get by.")


def protector(fight: Fight, one: Character, other: Character) -> Character | None:
    """Find whoever stands between these two."""
    pair = {one.id, other.id}
    return next((guard for guard in fight if guard.between and set(guard.between) == pair), None)


def exchange(
    fight: Fight,
    table: Table,
    actor: Id,
    target: Id,
    mode: str,
    land: Callable[[Fight], Fight],
    *,
    defence: str = "",
    thrown: bool = False,
    celerity: bool = False,
    modifier: int = 0,
    at_shield: bool = False,
    **words: Any,
) -> Fight:
    """The challenge of any attack. `land` does what a win does."""
    said = Said(**words)
    fight = actions.spend(fight, table, actor, celerity)
    was_down, about = fight[actor].down, words_for(fight[actor], mode)
    fight = trials.before_attack(fight, table, actor, [target], about)
    attacker, victim = fight[actor], fight[target]
    if attacker.down > was_down or attacker.out or victim.out:
        return fight
    _warn_of_attack(fight, table, attacker, victim, mode)
    is_aiming_blind = mode == "ranged" and attacker.blind
    if is_aiming_blind and said.blindness != "burn":
        table.warn(f"{attacker.name} is blind: shooting takes a reason, or `burn` Blind Fighting.")
    style = "brawl" if mode == "grapple" else mode
    blow = stances.attacking(fight, attacker, style, thrown=thrown, modifier=modifier)
    blow = blow.plus(modifiers.of_attack(fight, attacker, victim, about))

    is_met = not (said.relent or victim.senseless)
    if is_met and not defence:
        defence = _choose_defence(fight, table, attacker, victim, blow, mode)
    if defence == "relent":
        said, is_met = said._replace(relent=True), False
    if is_met:
        _warn_of_defence(table, attacker, victim, defence, mode)
    guard = stances.defending(fight, victim, defence, mode)
    if at_shield:
        guard = replace(guard, items=(*guard.items, "shield"))

    challenge = Challenge(fight, table, blow, guard, said)
    if is_aiming_blind and said.blindness == "burn":
        challenge.burn_to_aim(actor)
    if is_met and _meets_silver(attacker, victim, defence):
        challenge.meet_silver()
    elif said.silver and not (attacker.garou and victim.silver):
        raise Illegal(f"`{said.silver}` is for a Garou who is parried by silver.")
    named = "off-hand parry" if defence == "offparry" else defence
    says = (
        *(attacker, " grapples " if mode == "grapple" else " attacks ", victim),
        "'s shield" if at_shield else "",
        f" ({style} against {named})" if is_met else f" ({style})",
    )
    fight, lands = challenge.play(says, "grapple" if mode == "grapple" else "attack")
    fight = modifiers.use_up(fight, table, actor, ("attack", "dice", "physical"), about)
    keys = ("against", stances.defence_key(defence), "dice", "physical") if is_met else ("against",)
    about += (defence,)
    fight = modifiers.use_up(fight, table, target, keys, about)
    fight = land(fight) if lands else fight
    return trials.after_attack(fight, table, actor, target, Decision(lands, int(lands)), about)


def words_for(who: Character, mode: str) -> tuple[str, ...]:
    """What triggers, and statuses with `only=`, may ask of an attack."""
    is_armed = who.armed and mode in _MAIN_WEAPON
    return (mode, "physical", "silver" * (is_armed and who.silver), who.weapon * is_armed)


def attack(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Id | None = None,
    mode: str = "",
    offhand: bool = False,
    at_shield: bool = False,
    **words: Any,
) -> Fight:
    attacker = fight[actor]
    if offhand and not attacker.off_item and words.get("defence") == "parry":
        words["defence"] = "offparry"
    elif offhand:
        if not attacker.off_item or mode in ("brawl", "ranged"):
            raise Illegal("`offhand` is a melee attack with a second weapon or a shield.")
        mode = "offhand"
    mode = mode or usual_mode(attacker)
    if who is None and len(held := partners(fight, attacker)) == 1:
        who = held[0]
    target = fight[choose_target(fight, table, actor, who)]
    if at_shield and not target.shield_bonus:
        raise Illegal(f"{target.name} has no shield{' left' if target.shield else ''} to destroy.")
    if at_shield and not (attacker.destroying and mode != "brawl"):
        table.warn(f"{attacker.name} needs a weapon that destroys shields (`destroying=yes`).")
    land = partial(
        _dent if at_shield else _wound, table=table, actor=actor, target=target.id, mode=mode
    )
    return exchange(fight, table, actor, target.id, mode, land, at_shield=at_shield, **words)


def _wound(fight: Fight, *, table: Table, actor: Id, target: Id, mode: str) -> Fight:
    attacker = fight[actor]
    about = words_for(attacker, mode)
    amount, usual = harm_of(attacker, mode)
    harm = {usual: amount}
    for name, more, kind in modifiers.extra_harm(fight, attacker, about):
        kind = next(iter(matches(kind, KINDS)), usual)
        harm[kind] = harm.get(kind, 0) + added_harm.thrown_alone(table, [(name, more)])
    for kind, points in harm.items():
        fight = health.damage(fight, table, target, max(points, 0), kind, actor)
    if amount and fight[target].garou and "silver" in about:
        reminder = ": Garou are vulnerable to silver, but the rules set no damage for it"
        table.say(fight[target], reminder, tone="note")
    return modifiers.use_up(fight, table, actor, ("harm", "damage"), about)


def _dent(fight: Fight, *, table: Table, actor: Id, target: Id, mode: str) -> Fight:
    bearer = replace(fight[target], dents=fight[target].dents + 1)
    fate = f"takes hit {bearer.dents} of {bearer.shield_hits}" if bearer.shield_bonus else ""
    table.say(bearer, f"'s shield {fate or 'is destroyed'}", tone="harm")
    return fight.put(bearer)
