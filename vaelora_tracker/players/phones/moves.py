"""What a player may do with a tap: propose a move on their turn, or take an offer."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import counted, fold, listed
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.players.phones.messages import Button
from vaelora_tracker.powers import costs, display
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.text import Power, read_power
from vaelora_tracker.session.offers import Offered
from vaelora_tracker.session.session import Session


class PhoneMove(NamedTuple):
    label: str
    command: str
    detail: str = ""
    targets: tuple[Id, ...] = ()
    """Those among whom the player picks; none if it is aimed at nobody."""
    most: int = 1
    """How many of them the player may pick."""
    ways: tuple[str, ...] = ()
    """For each target, how far off they are, in words."""

    def button(self, names: Mapping[Id, str]) -> Button:
        ways = zip(self.targets, self.ways, strict=True)
        targets = tuple(Button(label=names[who], detail=way) for who, way in ways)
        return Button(label=self.label, detail=self.detail, targets=targets, most=self.most)


END_TURN = PhoneMove("End turn", "go")


class ProposedMove(NamedTuple):
    who: Id
    move: PhoneMove
    targets: tuple[Id, ...]

    def line(self, fight: Fight[Any]) -> str:
        """Return what the GM would type for it."""
        if self.move == END_TURN:
            return self.move.command
        targets = ",".join(fight[who].tag for who in self.targets)
        return f"{fight[self.who].tag}: {self.move.command} {targets}".rstrip()

    def words(self, names: Mapping[Id, str]) -> str:
        targets = listed([names[who] for who in self.targets])
        return f"{self.move.label} → {targets}" if targets else self.move.label

    def is_among(self, moves: tuple[PhoneMove, ...]) -> bool:
        return any(
            move.command == self.move.command and set(self.targets) <= set(move.targets)
            for move in moves
        )


def _price(ruleset: Ruleset[Any], who: Combatant, power: Power) -> str:
    return ", ".join(costs.in_words(ruleset, who, costs.price(ruleset, who, power)))


def _way(ruleset: Ruleset[Any], seen: Fight[Any], who: Combatant, other: Combatant) -> str:
    """Say where the other is, and what it would cost to get there."""
    if other.id in who.engaged:
        return "in melee with you"
    if other.id == who.id or not places.has_zones(seen):
        return ""
    steps = places.steps_to(ruleset, seen, who, other)
    if steps == 0:
        return "here"
    way = "no way there" if steps is None else f"{counted(steps, 'step')} away"
    if steps and (price := ruleset.step_price(seen, who)):
        way += f" (walking: {price}{' each' if steps > 1 else ''})"
    return f"{other.zone}, {way}" if other.zone else way


def moves_of(ruleset: Ruleset[Any], seen: Fight[Any], who: Combatant) -> Iterator[PhoneMove]:
    """Yield what they may propose on their turn, with each side's targets nearest first."""

    def aimed(move: PhoneMove, *sides: list[Combatant]) -> PhoneMove:
        near = [one for side in sides for one in places.nearest_first(ruleset, seen, who, side)]
        ways = tuple(_way(ruleset, seen, who, one) for one in near)
        most = min(move.most, len(near))
        return move._replace(targets=tuple(one.id for one in near), ways=ways, most=most)

    if not ruleset.is_down(who):
        foes = [one for one in seen if not one.in_party and not ruleset.is_down(one)]
        party = [one for one in seen.present if one.in_party]
        powers = list(display.powers_of(who))
        if foes:
            usual, *others = list(ruleset.named_attacks(who)) or [""]
            yield aimed(PhoneMove("Attack", "attack", usual), foes)
            for name in others:
                if name and fold(name) not in (fold(one.name) for one in powers):
                    yield aimed(PhoneMove(name, f"use {quote(name)}", "attack"), foes)
        for one in powers:
            outline = outline_of(ruleset, one.power)
            is_usable = not (one.power.is_passive or one.power.triggers or outline.needs_moment)
            # The first button already runs a power called Attack.
            if is_usable and not one.why_unready and fold(one.name) != "attack":
                detail = ", ".join(filter(None, (_price(ruleset, who, one.power), one.state)))
                move = PhoneMove(one.name, f"use {quote(one.name)}", detail, most=outline.targets)
                sides = (party, foes) if outline.helps else (foes, party)
                yield aimed(move, *sides) if outline.needs_target else move
        for zone in places.zones(seen):
            if len(places.path(seen, who.zone, zone) or ()) == 1:
                line = f"move {places.zone_word(zone)}"
                yield PhoneMove(f"Go to {zone}", line, ruleset.step_price(seen, who))
    yield END_TURN


def offers_to(
    session: Session, who: Combatant, names: Mapping[Id, str]
) -> Iterator[tuple[Offered, Button]]:
    """Yield the offers and reactions that wait for them, except any that a secret has set off."""
    if session.asks_secretly:
        return
    for offer in session.offers:
        others = [one for one in offer.targets if one != who.id]
        is_own = offer.owner == who.id and (offer.is_hint or offer.name in who.all_powers)
        if is_own and set(others) <= names.keys() and not offer.is_secret:
            text = "" if offer.is_hint else who.all_powers[offer.name]
            price = text and _price(session.ruleset, who, read_power(text))
            detail = " · ".join(filter(None, (listed([names[one] for one in others]), price)))
            yield offer, Button(label=offer.name[:1].upper() + offer.name[1:], detail=detail)
