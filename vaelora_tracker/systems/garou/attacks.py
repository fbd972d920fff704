"""Attacks and their defences."""

from collections.abc import Collection
from functools import partial
from typing import Any

from vaelora_tracker.dice.odds import percent
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.harm import Amounts, plus
from vaelora_tracker.engine.house_rules import defends_unasked
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option
from vaelora_tracker.engine.stakes import Blow, Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import listed, matches
from vaelora_tracker.errors import Illegal
from vaelora_tracker.kit.attack import resolve
from vaelora_tracker.kit.damage import added_points
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.powers import modifiers
from vaelora_tracker.systems.garou import health, signs, stances
from vaelora_tracker.systems.garou.challenges import Challenge, ChallengeAttack, Said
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
    """Return those whom they grapple, less anyone who has been deleted from the save by hand."""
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
    """Say why they have no other defence, if they have none."""
    if target.between and attacker.id in target.between:
        return f"{target.name} stands between two others, and may only soak their attacks."
    return f"{target.name} is surprised, and may only soak." if target.surprised else ""


def _meets_silver(attacker: Character, target: Character, defence: str) -> bool:
    return attacker.garou and target.silver and defence == "parry" and not target.has(DISARMED)


def open_defences(attacker: Character, target: Character, mode: str) -> list[str]:
    """Return the defences that are worth offering."""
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
    """Return both sides as they would stand if this defence were taken."""
    is_halved = _meets_silver(attacker, target, defence)
    return blow.halved() if is_halved else blow, stances.defending(fight, target, defence, mode)


def _merits(
    fight: Fight, attacker: Character, target: Character, blow: Stance, mode: str, defence: str
) -> tuple[int, ...]:
    """Rate a defence, higher being better: by how a tie goes, its bid, and having a retest."""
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
    """Put the question to a player always, and for others only if dodging is not plainly best."""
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


class PhysicalAttack(ChallengeAttack):
    """An attack that wounds, met by one of the defences."""

    at_shield = False

    def __init__(
        self,
        attacker: Id,
        target: Id,
        mode: str,
        *,
        defence: str = "",
        thrown: bool = False,
        celerity: bool = False,
        modifier: int = 0,
        **words: Any,
    ) -> None:
        super().__init__(attacker, target, Said(**words), celerity=celerity)
        self.mode, self.thrown, self.modifier = mode, thrown, modifier
        self.is_melee = mode != "ranged"
        self.typed_defence, self.defence = defence, ""

    def words(self, fight: Fight, target: Id) -> Collection[str]:
        return (*words_for(fight[self.attacker], self.mode), self.defence)

    def guard(self, fight: Fight, target: Id) -> Stance:
        guard = stances.defending(fight, fight[target], self.defence, self.mode)
        return replace(guard, items=(*guard.items, "shield")) if self.at_shield else guard

    def begin(self, fight: Fight, table: Table, target: Id) -> Challenge:
        attacker, victim, mode, said = fight[self.attacker], fight[target], self.mode, self.said
        _warn_of_attack(fight, table, attacker, victim, mode)
        is_aiming_blind = mode == "ranged" and attacker.blind
        if is_aiming_blind and said.blindness != "burn":
            table.warn(
                f"{attacker.name} is blind: shooting takes a reason, or `burn` Blind Fighting."
            )
        style, about = "brawl" if mode == "grapple" else mode, words_for(attacker, mode)
        blow = stances.attacking(fight, attacker, style, thrown=self.thrown, modifier=self.modifier)
        blow = blow.plus(modifiers.of_attack(fight, attacker, victim, about))
        defence, self.typed_defence = self.typed_defence, ""
        is_met = not (said.relent or victim.senseless)
        if is_met and not defence:
            defence = _choose_defence(fight, table, attacker, victim, blow, mode)
        if defence == "relent":
            said, is_met = said._replace(relent=True), False
        self.defence, self.defence_keys = defence, ("against",)
        if is_met:
            _warn_of_defence(table, attacker, victim, defence, mode)
            self.defence_keys = ("against", stances.defence_key(defence), "dice", "physical")
        challenge = Challenge(fight, table, blow, self.guard(fight, target), said)
        if is_aiming_blind and said.blindness == "burn":
            challenge.burn_to_aim(attacker.id)
        if is_met and _meets_silver(attacker, victim, defence):
            challenge.meet_silver()
        elif said.silver and not (attacker.garou and victim.silver):
            raise Illegal(f"`{said.silver}` is for a Garou who is parried by silver.")
        named = "off-hand parry" if defence == "offparry" else defence
        says = (
            *(attacker, " grapples " if mode == "grapple" else " attacks ", victim),
            "'s shield" if self.at_shield else "",
            f" ({style} against {named})" if is_met else f" ({style})",
        )
        words = ("attack", "defence", "challenge", *self.words(fight, target))
        challenge.play(self, says, "grapple" if mode == "grapple" else "attack", words)
        return challenge

    def harm(self, fight: Fight, table: Table, blow: Blow, decision: Decision) -> Fight:
        attacker, words = fight[self.attacker], self.words(fight, blow.target)
        before = fight[blow.target]
        amounts: Amounts = [harm_of(attacker, self.mode)]
        for _, points, kind in added_points(table, attacker, blow):
            amounts = plus(amounts, points, next(iter(matches(kind, KINDS)), ""))
        amounts = [(max(points, 0), kind) for points, kind in amounts]
        fight = health.damage(fight, table, before.id, amounts, attacker.id, words)
        if fight[before.id].marks != before.marks and before.garou and "silver" in words:
            reminder = ": Garou are vulnerable to silver, but the rules set no damage for it"
            table.say(before, reminder, tone="note")
        return fight


class _ShieldAttack(PhysicalAttack):
    """An attack that dents a shield, and does not harm its bearer."""

    at_shield, can_harm, harm_keys = True, False, ()

    def harm(self, fight: Fight, table: Table, blow: Blow, decision: Decision) -> Fight:
        bearer = replace(fight[blow.target], dents=fight[blow.target].dents + 1)
        fate = f"takes hit {bearer.dents} of {bearer.shield_hits}" if bearer.shield_bonus else ""
        table.say(bearer, f"'s shield {fate or 'is destroyed'}", tone="harm")
        return fight.put(bearer)


def words_for(who: Character, mode: str) -> tuple[str, ...]:
    """Return what triggers, and statuses with `only=`, may ask of an attack."""
    is_armed = who.armed and mode in _MAIN_WEAPON
    weapon = (who.weapon, "silver" if who.silver else "") if is_armed else ()
    return (mode, "physical", *weapon)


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
    kind = _ShieldAttack if at_shield else PhysicalAttack
    return resolve(fight, table, kind(actor, target.id, mode, **words))
