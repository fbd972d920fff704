"""Challenges that are not attacks: against someone, or against a difficulty."""

from collections.abc import Sequence
from typing import Any

from vaelora_tracker.commands.targets import choose_rival
from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.requests import Term, Throw
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import pick
from vaelora_tracker.errors import Refusal
from vaelora_tracker.systems.garou import actions, signs, stances
from vaelora_tracker.systems.garou.challenges import Challenge, Said
from vaelora_tracker.systems.garou.sheet import ABILITIES, ABILITIES_FOR, TRAITS, Character, Fight
from vaelora_tracker.systems.garou.stances import Stance


def _simple_test(fight: Fight, table: Table, who: Character) -> Fight:
    request = Throw(
        who=who,
        kind="check",
        says=(who, " throws a simple test"),
        read=signs.read,
        throw=signs.throw,
        expects=signs.EXPECTS,
        answers=("win", "tie", "lose"),
        odds=lambda: "33% each to win, tie and lose",
    )
    verdict = {"lose": " loses", "tie": " ties"}.get(signs.result(table.throw(request)), " wins")
    table.say(who, verdict)
    return fight


def _plain(
    who: Character, category: str, ability: str, known: Sequence[str], modifier: int = 0
) -> Stance:
    if ability:
        ability = pick(ability, dict.fromkeys((*ABILITIES, *known)), "ability")
    ability = ability or stances.first_with_levels(who, ABILITIES_FOR[category])
    return stances.stance(who, ability, Term("modifier", modifier), category=category)


def challenge(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Id,
    category: str = TRAITS[0],
    ability: str = "",
    celerity: bool = False,
    modifier: int = 0,
    **words: Any,
) -> Fight:
    choose_rival(fight, table, actor, who)
    fight = actions.spend(fight, table, actor, celerity)
    challenger, defender = fight[actor], fight[who]
    known = (*challenger.abilities, *defender.abilities)
    own = _plain(challenger, category, ability, known, modifier)
    other = _plain(defender, category, ability, known)
    says = (challenger, " challenges ", defender, f" ({category.title()})")
    return Challenge(fight, table, own, other, Said(**words)).play(says, "challenge")[0]


def check(
    fight: Fight,
    table: Table,
    *,
    who: Id,
    category: str = TRAITS[0],
    difficulty: int | None = None,
    ability: str = "",
    modifier: int = 0,
    again: Sequence[str] = (),
) -> Fight:
    """A static challenge; without a difficulty, a simple test on which nothing is bid."""
    tester = fight[who]
    says = (tester, f" tests {category.title()}")
    own = _plain(tester, category, ability, tuple(tester.abilities), modifier)
    if difficulty is None:
        if again or ability or modifier:
            raise Refusal("A simple test is one bare throw. Give a difficulty, as in `dr6`.")
        return _simple_test(fight, table, tester)
    terms = (Term("difficulty", difficulty),)
    against = Stance(who=None, name="the difficulty", traits=difficulty, terms=terms)
    return Challenge(fight, table, own, against, Said(again=again)).play(says, "check")[0]
