"""Who goes when: by one roll or number, by a fresh roll each round, by sides, or by cards."""

import re
from random import Random

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.engine.house_rules import HouseRule
from vaelora_tracker.engine.mobs import shared_initiative
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll, Throw
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.game import formulas
from vaelora_tracker.kit.game.figure import Fight, Figure
from vaelora_tracker.kit.game.format import Game

_RANKS, _SUITS = (*"23456789", "10", *"JQKA"), "♣♦♥♠"
DECK = (*(rank + suit for rank in _RANKS for suit in _SUITS), "black joker", "red joker")
"""From the lowest card to the highest. A card's initiative is its place here, counted from 1."""


def usual_initiative(game: Game) -> str:
    return game.initiative or ("0" if game.order in ("sides", "cards") else "1d20")


def house_rule(game: Game) -> HouseRule:
    def read(text: str) -> str:
        example = formulas.rolled(text, lambda name: "1")
        return "".join(text.split()) if formulas.names_in(text) else str(example)

    values = tuple(dict.fromkeys((read(usual_initiative(game)), "2d6")))
    return HouseRule("initiative", values, "The dice for anyone without `init=`.", read)


def _dice(fight: Fight, who: Figure) -> Expr:
    formula = who.init_dice or fight.rules.get("initiative") or usual_initiative(who.rules.game)
    return formulas.rolled(formula, who.value)


def initiative(fight: Fight, who: Figure) -> float | None:
    if who.init is not None:
        return who.init
    if who.init_roll is not None or who.rules.game.order == "cards":
        return who.init_roll
    dice = _dice(fight, who)
    if dice.groups:
        return None
    return 1 + who.in_party if who.rules.game.order == "sides" else dice.modifier


def tiebreak(who: Figure) -> tuple[int, ...]:
    """Between sides the party wins a tie, and within one, a fixed initiative gives the order."""
    game = who.rules.game
    if game.order != "sides":
        return ()
    dice = formulas.rolled(usual_initiative(game), who.value)
    return who.in_party, 0 if dice.groups else dice.modifier


def shown(fight: Fight, who: Figure) -> str:
    number = initiative(fight, who)
    is_dealt = who.rules.game.order == "cards" and who.init is None and not who.init_dice
    if is_dealt and number and 1 <= number <= len(DECK):
        card = DECK[int(number) - 1]
        return "Joker" if card.endswith("joker") else card
    return "" if number is None else str(number)


def place_newcomers(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Roll or draw for everyone in a running fight who has no place in the order."""
    for who in fight if fight.running else ():
        if not who.out and initiative(fight, who) is None:
            shared = _shared(fight, table, who)
            number = _draw_or_roll(fight, table, who) if shared is None else int(shared)
            fight = fight.put(replace(fight[who.id], init_roll=number))
    return fight


def place_anew(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Make a new order for each round after the first. The beaten keep their old places."""
    if fight.round == 1:
        return fight
    again = [who for who in fight if who.init_roll is not None and who.state in ("up", "dying")]
    fight = fight.put(*(replace(who, init_roll=None, place=()) for who in again))
    return place_newcomers(fight, table, moment)


def _shared(fight: Fight, table: Table, who: Figure) -> float | None:
    """Return what their side or their mob has already rolled."""
    if who.rules.game.order == "sides" and not who.init_dice:
        side = (c for c in fight if c.in_party == who.in_party and not c.init_dice)
        return next((c.init_roll for c in side if c.init_roll is not None), None)
    standing = {c.id: c for c in fight if c.id == who.id or not c.is_down}
    return shared_initiative(table.ruleset, replace(fight, combatants=standing), who)


def _draw_or_roll(fight: Fight, table: Table, who: Figure) -> int:
    order = who.rules.game.order
    if order != "cards" or who.init_dice:
        whose = " for their side" if order == "sides" and not who.init_dice else ""
        says = (who, f" rolls initiative{whose}")
        return table.roll(Roll(who=who, kind="initiative", says=says, expr=_dice(fight, who))).value
    held = {c.init_roll for c in fight if not c.is_down}
    left = [card for place, card in enumerate(DECK, 1) if place not in held] or DECK

    def deal(random: Random) -> str:
        return random.choice(left)

    expects = "a card, such as `KS`, `10h` or `joker`"
    says = (who, " is dealt a card")
    request = Throw(
        who=who, kind="card", says=says, read=read_card, throw=deal, expects=expects, by_app=True
    )
    return DECK.index(table.throw(request)) + 1


def read_card(text: str) -> str:
    word = " ".join(text.lower().split())
    if word.endswith("joker"):
        return "black joker" if word.startswith("b") else "red joker"
    if found := re.fullmatch(r"(10|[2-9jqka]) ?([cdhs♣♦♥♠])", word):
        return found[1].upper() + found[2].translate(str.maketrans("cdhs", _SUITS))
    raise Malformed(
        f"Cannot read `{text[:40]}` as a card. Type one such as `KS`, `10h` or `joker`."
    )
