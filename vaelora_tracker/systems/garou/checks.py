"""Challenges that are not attacks: against someone, or against a difficulty."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from vaelora_tracker.engine import trials
from vaelora_tracker.engine.chain import Decision
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.requests import Term, Throw
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, matches, pick, suggest
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language.targets import choose_rival
from vaelora_tracker.powers import modifiers
from vaelora_tracker.systems.garou import actions, signs, stances
from vaelora_tracker.systems.garou.challenges import Challenge, Said
from vaelora_tracker.systems.garou.sheet import ABILITIES, ABILITIES_FOR, TRAITS, Character, Fight
from vaelora_tracker.systems.garou.stances import Stance


def _simple_test(fight: Fight, table: Table, who: Character) -> tuple[Fight, Decision]:
    """For a power's branches, a tie passes."""
    request = Throw(
        who=who,
        kind="check",
        says=(who, " throws a simple test"),
        read=signs.read,
        throw=signs.throw,
        expects=signs.EXPECTS,
        answers=("win", "tie", "lose"),
        public="A simple test",
        odds=lambda: "33% each to win, tie and lose",
    )
    verdict = {"lose": " loses", "tie": " ties"}.get(signs.result(table.throw(request)), " wins")
    table.say(who, verdict)
    return fight, Decision(verdict != " loses", int(verdict != " ties"))


def _ability(table: Table, word: str, *involved: Character) -> str:
    """Return the ability that a word means. One that no sheet has is taken with a warning."""
    known = dict.fromkeys((*ABILITIES, *(name for who in involved for name in who.abilities)))
    if not word or matches(word, known):
        return word and pick(word, known, "ability")
    table.warn(f"{involved[0].name} has no ability `{word[:60]}`.{suggest(word, known)}")
    return check_name(word).lower()


def _plain(fight: Fight, who: Character, category: str, ability: str, modifier: int = 0) -> Stance:
    ability = ability or stances.first_with_levels(who, ABILITIES_FOR[category])
    return stances.stance(fight, who, ability, Term("modifier", modifier), category=category)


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
    about = (category,)
    fight = trials.before_attack(fight, table, actor, [who], about)
    challenger, defender = fight[actor], fight[who]
    ability = _ability(table, ability, challenger, defender)
    own = _plain(fight, challenger, category, ability, modifier)
    own = own.plus(modifiers.of_attack(fight, challenger, defender, about))
    other = _plain(fight, defender, category, ability)
    other = other.plus(modifiers.of(fight, defender, "defence", about))
    says = (challenger, " challenges ", defender, f" ({category.title()})")
    fight, wins = Challenge(fight, table, own, other, Said(**words)).play(says, "challenge")
    fight = modifiers.use_up(fight, table, actor, ("attack", "dice", category), about)
    fight = modifiers.use_up(fight, table, who, ("against", "defence", "dice", category), about)
    return trials.after_attack(fight, table, actor, who, Decision(wins, int(wins)), about)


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
    keys = trials.check_keys(table)
    own = _plain(fight, tester, category, _ability(table, ability, tester), modifier)
    own = own.plus(modifiers.of_all(fight, tester, keys, (category,)))
    if difficulty is None:
        if again or ability or modifier:
            raise Malformed("A simple test is one bare throw. Give a difficulty, as in `dr6`.")
        attempt = partial(_simple_test, table=table, who=tester)
        return trials.decide(fight, table, who, attempt, (*keys, category))[0]
    terms = (Term("difficulty", difficulty),)
    against = Stance(who=None, name="the difficulty", traits=difficulty, terms=terms)
    fight, wins = Challenge(fight, table, own, against, Said(again=again)).play(says, "check")
    trials.note_check(table, who, Decision(wins, int(wins)))
    return modifiers.use_up(fight, table, who, (*keys, "dice", category), (category,))
