"""Challenges that are not attacks: against someone, or against a difficulty."""

from collections.abc import Collection, Sequence
from typing import Any

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.requests import Term, Throw
from vaelora_tracker.engine.stakes import Blow, Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, matches, pick, suggest
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit import attack
from vaelora_tracker.kit.check import Check, modifier_keys, resolve
from vaelora_tracker.language.targets import choose_rival
from vaelora_tracker.powers import modifiers
from vaelora_tracker.systems.garou import challenges, signs, stances
from vaelora_tracker.systems.garou.challenges import Challenge, ChallengeAttack, Said
from vaelora_tracker.systems.garou.sheet import ABILITIES, ABILITIES_FOR, TRAITS, Character, Fight
from vaelora_tracker.systems.garou.stances import Stance


class _SimpleTest(Check[Character]):
    """One bare throw, on which nothing is bid. For a power's branches, a tie passes."""

    def roll(self, fight: Fight, table: Table) -> Fight:
        who = fight[self.tester]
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
        fight, self.signs = self.throw(fight, table, request, self.words)
        return fight

    def judge(self, fight: Fight) -> Decision:
        result = signs.result(self.signs.outcome)
        return Decision(result != "lose", int(result != "tie"))

    def tell(self, fight: Fight, table: Table, decision: Decision) -> Fight:
        verdict = " loses" if not decision.won else " wins" if decision.margin else " ties"
        table.say(fight[self.tester], verdict)
        return fight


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


class _TraitChallenge(ChallengeAttack):
    """A challenge of one kind of trait, which does nothing by itself."""

    can_harm, is_melee, harm_keys = False, False, ()
    category, ability, modifier = "", "", 0

    def words(self, fight: Fight, target: Id) -> Collection[str]:
        return (self.category,)

    def guard(self, fight: Fight, target: Id) -> Stance:
        stance = _plain(fight, fight[target], self.category, self.ability)
        return stance.plus(modifiers.of(fight, fight[target], "defence", (self.category,)))

    def begin(self, fight: Fight, table: Table, target: Id) -> Challenge:
        challenger, defender, category = fight[self.attacker], fight[target], self.category
        self.defence_keys = ("against", "defence", "dice", category)
        own = _plain(fight, challenger, category, self.ability, self.modifier)
        own = own.plus(modifiers.of_attack(fight, challenger, defender, (category,)))
        challenge = Challenge(fight, table, own, self.guard(fight, target), self.said)
        says = (challenger, " challenges ", defender, f" ({category.title()})")
        challenge.play(self, says, "challenge", ("challenge", category))
        return challenge

    def harm(self, fight: Fight, table: Table, blow: Blow, decision: Decision) -> Fight:
        return fight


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
    contest = _TraitChallenge(actor, who, Said(**words), celerity=celerity)
    contest.category, contest.modifier = category, modifier
    contest.ability = _ability(table, ability, fight[actor], fight[who])
    return attack.resolve(fight, table, contest)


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
    """Play a static challenge, or without a difficulty a simple test."""
    tester = fight[who]
    says = (tester, f" tests {category.title()}")
    keys = modifier_keys(table)
    own = _plain(fight, tester, category, _ability(table, ability, tester), modifier)
    own = own.plus(modifiers.of_all(fight, tester, keys, (category,)))
    if difficulty is None:
        if again or ability or modifier:
            raise Malformed("A simple test is one bare throw. Give a difficulty, as in `dr6`.")
        return resolve(fight, table, _SimpleTest(who, (*keys, category)))[0]
    terms = (Term("difficulty", difficulty),)
    against = Stance(who=None, name="the difficulty", traits=difficulty, terms=terms)
    static = Challenge(fight, table, own, against, Said(again=again))
    fight, decision = challenges.resolve(static, says, "check", (*keys, category))
    if frame := table.chain.frame:
        frame.decisions.setdefault("check", {})[who] = decision
    return modifiers.use_up(fight, table, who, (*keys, "dice", category), (category,))
