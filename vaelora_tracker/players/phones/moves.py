"""What a player may do with a tap: propose a move on their turn, or take an offer."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold, listed
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.players.phones.messages import Button, PublicQuestion
from vaelora_tracker.powers import costs, display
from vaelora_tracker.powers.outline import helps, needs_target
from vaelora_tracker.powers.text import Power, read_power


class Move(NamedTuple):
    label: str
    command: str
    detail: str = ""
    targets: tuple[Id, ...] = ()
    """Those among whom the player picks; none if it is aimed at nobody."""
    several: bool = False

    def button(self, names: Mapping[Id, str]) -> Button:
        targets = tuple(names[who] for who in self.targets)
        return Button(label=self.label, detail=self.detail, targets=targets, several=self.several)


END_TURN = Move("End turn", "go")


class Proposal(NamedTuple):
    who: Id
    move: Move
    targets: tuple[Id, ...]

    def line(self, fight: Fight[Any]) -> str:
        """What the GM would type for it."""
        if self.move == END_TURN:
            return self.move.command
        targets = ",".join(fight[who].tag for who in self.targets)
        return f"{fight[self.who].tag}: {self.move.command} {targets}".rstrip()

    def words(self, names: Mapping[Id, str]) -> str:
        targets = listed([names[who] for who in self.targets])
        return f"{self.move.label} → {targets}" if targets else self.move.label

    def is_among(self, moves: tuple[Move, ...]) -> bool:
        return any(
            move.command == self.move.command and set(self.targets) <= set(move.targets)
            for move in moves
        )


def _price(ruleset: Ruleset[Any], who: Combatant, power: Power) -> str:
    return ", ".join(costs.in_words(ruleset, who, costs.price(ruleset, who, power)))


def moves_of(ruleset: Ruleset[Any], seen: Fight[Any], who: Combatant) -> Iterator[Move]:
    if not ruleset.is_down(who):
        foes = tuple(one.id for one in seen if not one.in_party and not ruleset.is_down(one))
        party = tuple(one.id for one in seen.present if one.in_party)
        powers = list(display.powers_of(who))
        if foes:
            usual, *others = list(ruleset.named_attacks(who)) or [""]
            yield Move("Attack", "attack", usual, foes)
            for name in others:
                if name and fold(name) not in (fold(one.name) for one in powers):
                    yield Move(name, f"use {quote(name)}", "attack", foes)
        for one in powers:
            if not (one.power.always or one.power.triggers or one.why_unready):
                detail = ", ".join(filter(None, (_price(ruleset, who, one.power), one.state)))
                anyone = (*party, *foes) if helps(ruleset, one.power) else (*foes, *party)
                targets = anyone if needs_target(ruleset, one.power) else ()
                yield Move(one.name, f"use {quote(one.name)}", detail, targets, several=True)
    yield END_TURN


def offers_to(
    ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant, names: Mapping[Id, str]
) -> Iterator[tuple[display.Waiting, PublicQuestion]]:
    """Those that wait for them, but for any that someone out of sight has set off."""
    for waiting in display.waiting_offers(ruleset, fight):
        offer = waiting.offer
        involved = {*offer.targets, offer.ally} - {None, who.id}
        if offer.owner == who.id and offer.power in who.all_powers and involved <= names.keys():
            price = _price(ruleset, who, read_power(who.all_powers[offer.power]))
            others = listed([names[one] for one in offer.targets if one != who.id])
            options = (Button(label=offer.power, detail=price), Button(label="Pass"))
            about = others and f"Against {others}"
            yield waiting, PublicQuestion(about=about, text=f"Use {offer.power}?", options=options)
