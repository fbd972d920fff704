"""A challenge from the bids to the lost traits: throws, ties, retests and overbids."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct, field

from vaelora_tracker.dice.odds import percent
from vaelora_tracker.engine import reactions
from vaelora_tracker.engine.fight import SCENE, Id, Reaction
from vaelora_tracker.engine.house_rules import takes_best_defence
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option, Part, Term, Throw, total
from vaelora_tracker.engine.stakes import Decision, OpenRoll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, fold, matches
from vaelora_tracker.kit import check
from vaelora_tracker.kit.attack import Attack
from vaelora_tracker.kit.contest import Contest
from vaelora_tracker.powers import modifiers
from vaelora_tracker.systems.garou import actions, health, signs
from vaelora_tracker.systems.garou.sheet import BLIND_FIGHTING, Character, Fight
from vaelora_tracker.systems.garou.stances import Stance, chance_to_win, tie_goes, tie_text

INVISIBLE = "invisible"


class Said(NamedTuple):
    """What the GM gave ahead, in the words that every challenge takes."""

    relent: bool = False
    again: Sequence[str] = ()
    """`retest`, `overbid` or `none`, for each loser in turn."""
    blindness: str = ""
    """`burn` or `allow`."""
    silver: str = ""
    """`endure` or `halve`."""
    call: Sequence[str] = ()
    counter: Sequence[str] = ()


class _Side(Struct):
    stance: Stance
    stake: int
    retested: bool = False
    overbid: bool = False
    had_free: bool = False
    burned: bool = False
    tried: set[tuple[Id, str]] = field(default_factory=set)
    """The powers that have had their go at this side's loss."""


def is_open_to(who: Character, stance: Stance, negative: str) -> bool:
    held = [n for item in ("self", "armor", *stance.items) for n in who.negatives.get(item, ())]
    return bool(matches(negative, held))


class Challenge:
    """One challenge in progress. `fight` is kept up to date as abilities and traits go.

    `play` throws until nobody has more to say, `losers` reads the last throw, and `settle` takes
    the bids. Its throws belong to a contest, through which powers can change them.
    """

    def __init__(
        self, fight: Fight, table: Table, challenger: Stance, defender: Stance, said: Said
    ) -> None:
        self.fight, self.table, self.said = fight, table, said
        self.challenger = _Side(challenger, challenger.bid)
        self.defender = _Side(defender, defender.bid)
        self.is_unresisted = False
        self._again = list(said.again)
        self._blindness = said.blindness
        self._silver = ""
        self._is_attack = False
        self._last: OpenRoll | None = None
        self._overruled: list[_Side] = []
        """The loser, where a power has turned the result."""

    def _other(self, side: _Side) -> _Side:
        return self.defender if side is self.challenger else self.challenger

    def _who(self, side: _Side) -> Character | None:
        return None if side.stance.who is None else self.fight[side.stance.who]

    def _name(self, side: _Side) -> Part:
        return self._who(side) or side.stance.name

    def burn_to_aim(self, who: Id) -> None:
        """Burn a level of Blind Fighting, which also cancels the opponent's free retest."""
        self.fight = actions.burn(self.fight, self.table, who, BLIND_FIGHTING, "to aim")
        self.challenger.burned = True

    def meet_silver(self) -> None:
        self._silver = self.said.silver or "undecided"

    def play(
        self, contest: Contest[Character], says: Sequence[Part], kind: str, words: Collection[str]
    ) -> None:
        """Throw, and throw again for each retest and overbid."""
        self._is_attack = kind in ("attack", "grapple")
        defender = self._who(self.defender)
        if self.said.relent or (defender and defender.senseless):
            if self.said.again:
                self.table.warn("There is no throw, and so nothing to retest.")
            self.table.say(*says)
            self._give_way()
            return
        self._call(self.challenger, self.said.call)
        self._call(self.defender, self.said.counter)
        for side in (self.challenger, self.defender):
            stance = side.stance
            if stance.who not in (None, SCENE) and side.stake > stance.traits:
                left = counted(stance.traits, f"{stance.category.title()} trait")
                self.table.warn(f"{stance.name} must bid {side.stake}, and has {left}.")
        while True:
            request = self._request(says, kind)
            self.fight, self._last = contest.throw(self.fight, self.table, request, words)
            if self._last.outcome == "relent":
                self._give_way()
                return
            self.fight = contest.offer_rerolls(
                self.fight, self.table, lambda _: self.decision(), self.defender.stance.who
            )
            if signs.result(self._last.outcome) == "tie":
                self._tell_of_tie()
            self.table.judge(self.challenger.stance.who, kind, self.decision().won, defender)
            if not self._goes_again(self.losers()) and not self._power_retests():
                return
            says = ("Again: ", self._name(self.challenger), " against ", self._name(self.defender))
            kind = "retest"

    def losers(self) -> list[_Side]:
        """Return who has lost as things stand: both, on a tie that nothing breaks."""
        if self.is_unresisted or self._last is None:
            return []
        result = signs.result(self._last.outcome)
        verdict = {"win": 1, "lose": -1}.get(result) or tie_goes(*self._stances())
        if self._overruled or verdict:
            return self._overruled or [self.defender if verdict > 0 else self.challenger]
        return [self.challenger, self.defender]

    def decision(self) -> Decision:
        wins = self.challenger not in self.losers()
        return Decision(wins, int(wins), goal=total(self.defender.stance.terms))

    def _power_retests(self) -> bool:
        """Let the losers' powers answer. One may turn the result, or have it thrown again."""
        frame = self.table.chain.frame
        for side in self.losers():
            who, other = side.stance.who, self._other(side)
            if who is None:
                continue
            is_static = other.stance.who is None
            kinds = check.modifier_keys(self.table) if is_static else ("challenge",)
            against = frame.owner if is_static and frame else other.stance.who
            about = (*kinds, side.stance.category)
            self.fight, verdict = check.fail(
                self.fight, self.table, who, about, against, side.tried, Decision(False)
            )
            if verdict:
                self._overruled = [other] if verdict == "succeed" else []
                return verdict == "retest"
        return False

    def _give_way(self) -> None:
        defender = self._who(self.defender)
        how = (
            " cannot resist" if defender and defender.senseless else " relents, and loses no trait"
        )
        self.table.say(self._name(self.defender), how)
        self.is_unresisted = True

    def _call(self, caller: _Side, negatives: Sequence[str]) -> None:
        target = self._other(caller)
        who = self._who(target)
        for negative in {fold(name): name for name in negatives}.values():
            is_right = who is not None and is_open_to(who, target.stance, negative)
            pays = target if is_right else caller
            pays.stake += 1
            self.table.say(
                self._name(caller),
                f" calls {negative}, {'rightly' if is_right else 'wrongly'}: ",
                self._name(pays),
                f" bids {pays.stake}",
                tone="note",
            )

    def _stances(self) -> tuple[Stance, Stance]:
        challenger = replace(self.challenger.stance, bid=self.challenger.stake)
        if self._silver not in ("", "endure"):
            challenger = challenger.halved()
        if self._last and self._last.value:
            challenger = replace(
                challenger, terms=(*challenger.terms, Term("powers", self._last.value))
            )
        return challenger, replace(self.defender.stance, bid=self.defender.stake)

    def _request(self, says: Sequence[Part], kind: str) -> Throw:
        self._last = None
        stances = self._stances()
        return Throw(
            who=self._who(self.challenger),
            against=self._who(self.defender),
            kind=kind,
            says=says,
            read=signs.read,
            throw=signs.throw,
            expects=signs.EXPECTS,
            answers=("win", "tie", "lose"),
            public=f"A {stances[0].category.title()} challenge",
            working=" against ".join(stance.text() for stance in stances),
            odds=lambda: (
                f"{tie_text(*stances)}: {percent(chance_to_win(*stances))} to win the throw"
            ),
        )

    def _tell_of_tie(self) -> None:
        whole, (halved, defender) = self.challenger.stance, self._stances()
        if self._silver == "undecided" and tie_goes(whole, defender) != tie_goes(halved, defender):
            halve, endure = "compare half the traits", "take 1 aggravated"
            choice = Choice(
                text=f"{whole.name} ties against a silver parry",
                options=(
                    Option("halve", lambda: f"{halve}: {tie_text(halved, defender)}", halve),
                    Option("endure", lambda: f"{endure}: {tie_text(whole, defender)}", endure),
                ),
                default="halve",
                who=self._who(self.challenger),
                public="You tie against a silver parry",
            )
            self._silver = self.table.ask(choice)
        challenger, defender = self._stances()
        if challenger.loses_ties == defender.loses_ties:
            self.table.say(f"A tie: {total(challenger.terms)} against {total(defender.terms)}")
        else:
            wounded = self.challenger if challenger.loses_ties else self.defender
            self.table.say("A tie, and ", self._name(wounded), " is too badly hurt to win one")

    def _has_free_retest(self, side: _Side) -> bool:
        other = self._other(side)
        opponent = self._who(other)
        is_left = side.stance.ability and not side.had_free and not other.burned
        own = self._who(side)
        is_unseen = self._is_attack and side is self.challenger and own and own.has(INVISIBLE)
        return bool(is_left and opponent and (opponent.blind or is_unseen))

    def _open_to(self, side: _Side) -> dict[str, str]:
        """Return each word that the loser may say, with its price."""
        who, stance, other = self._who(side), side.stance, self._other(side).stance
        found: dict[str, str] = {}
        if who is None:
            return found
        if self._has_free_retest(side):
            found["retest"] = "free, being unseen"
        elif stance.ability and not side.retested and who.left(stance.ability):
            found["retest"] = f"burns 1 of {who.left(stance.ability)} {stance.ability.title()}"
        if not side.overbid and stance.traits >= max(2 * other.traits, 1):
            found["overbid"] = f"puts {side.stake + stance.bid} traits at stake"
        return found

    def _goes_again(self, losers: Sequence[_Side]) -> bool:
        present = [side for side in losers if side.stance.who is not None]
        able = [side for side in present if self._open_to(side)] or present[:1]
        for side in able:
            is_last = side is able[-1]
            while (word := self._word_of(side, is_last)) != "none":
                if word == "overbid":
                    self._overbid(side)
                    return True
                if self._retest(side):
                    return True
        return False

    def _word_of(self, side: _Side, is_last: bool) -> str:
        open_to = self._open_to(side)
        if self._again:
            is_theirs = is_last or self._again[0] in (*open_to, "none")
            return self._again.pop(0) if is_theirs else "none"
        who = self._who(side)
        if not open_to or who is None:
            return "none"
        if not takes_best_defence(self.fight, who):
            return self.table.ask_or("none", partial(self._choice, side))
        # A foe is not asked, though an old step's record may answer. The GM calls it afterwards.
        choice = Choice(
            text="",
            options=[*map(Option, (*open_to, "none"))],
            default="none",
            who=who,
            is_silent=True,
        )
        if (recorded := self.table.ask(choice)) != "none":
            return recorded
        other = self._other(side).stance.who
        for word in open_to:
            hint = Reaction(
                owner=who.id, name=word, when="fails", about=who.id, other=other, is_hint=True
            )
            if self.table.is_called(hint):
                return word
        return "none"

    def _choice(self, side: _Side) -> Choice:
        open_to = self._open_to(side)
        details = {word: f"{price}; {self._chance(side)}" for word, price in open_to.items()}
        open_to["none"] = details["none"] = f"loses {counted(side.stake, 'trait')}"
        return Choice(
            text=f"{side.stance.name} is losing: throw again?",
            options=[Option(word, partial(str, details[word]), open_to[word]) for word in details],
            default="none",
            fills="next word",
            who=self._who(side),
            public=f"You are losing a {side.stance.category.title()} challenge: throw again?",
        )

    def _chance(self, side: _Side) -> str:
        challenger, defender = self._stances()
        pair = (challenger, defender) if side is self.challenger else (defender, challenger)
        return f"{percent(chance_to_win(*pair))} to win the throw"

    def _overbid(self, side: _Side) -> None:
        stance, other = side.stance, self._other(side).stance
        if side.overbid:
            self.table.warn(f"{stance.name} has overbid once already.")
        elif stance.traits < 2 * other.traits:
            self.table.warn(
                f"An overbid takes twice the traits: {stance.traits} against {other.traits}."
            )
        side.overbid, side.stake = True, side.stake + stance.bid
        self.table.say(self._name(side), f" overbids: {side.stake} traits at stake", tone="note")

    def _retest(self, side: _Side) -> bool:
        """Pay for a retest. Return False if it was the free one, and has been cancelled."""
        stance = side.stance
        assert stance.who is not None
        if self._has_free_retest(side):
            side.had_free = True
            self.table.say(self._name(side), " claims a free retest, being unseen", tone="note")
            return not self._cancels(self._other(side))
        if not stance.ability:
            self.table.warn("There is no retest on a soak.")
            return True
        if side.retested:
            self.table.warn(f"{stance.name} has retested with {stance.ability.title()} already.")
        side.retested = True
        self.fight = actions.burn(self.fight, self.table, stance.who, stance.ability, "to retest")
        return True

    def _cancels(self, side: _Side) -> bool:
        blind = self._who(side)
        assert blind is not None
        if not self._blindness and (levels := blind.left(BLIND_FIGHTING)):
            details = {
                "burn": f"cancel it with 1 of {levels} Blind Fighting",
                "allow": "let the retest stand",
            }
            choice = Choice(
                text=f"{blind.name}: cancel the free retest?",
                options=[Option(word, partial(str, told), told) for word, told in details.items()],
                default="allow",
                who=blind,
                public="Cancel their free retest?",
            )
            self._blindness = self.table.ask(choice)
        if self._blindness == "burn":
            side.burned = True
            self.fight = actions.burn(self.fight, self.table, blind.id, BLIND_FIGHTING, "to cancel")
        return side.burned

    def settle(self, fight: Fight) -> Fight:
        """Take the losers' bids, and the price of enduring silver."""
        if self.is_unresisted:
            return fight
        self.fight, table, losers = fight, self.table, self.losers()
        if left := [word for word in self._again if word != "none"]:
            table.warn(f"Nobody was left to say `{left[0]}`.")
        for side in losers:
            who, category = self._who(side), side.stance.category
            if who is not None and who.id == SCENE:
                continue
            if who is None:
                table.say(
                    self._name(self._other(side)), " succeeds" if len(losers) == 1 else " ties"
                )
                continue
            after = who.spending(category, side.stake)
            lost = counted(who.left(category) - after.left(category), f"{category.title()} trait")
            price = f", and {lost}: {after.left(category)} left" if side.stake else ""
            table.say(who, " loses the challenge", price)
            fight = fight.put(after)
        challenger = self.challenger.stance.who
        if self._silver == "endure" and challenger is not None:
            table.say(fight[challenger], " endures the silver", tone="note")
            source = self.defender.stance.who
            fight = health.damage(fight, table, challenger, [(1, "aggravated")], source)
        return fight


def resolve(
    challenge: Challenge, says: Sequence[Part], kind: str, words: Collection[str]
) -> tuple[Fight, Decision]:
    """Play and settle a challenge that is no attack."""
    who = challenge.challenger.stance.who
    assert who is not None
    challenge.play(Contest(who), says, kind, words)
    decision, fight = challenge.decision(), challenge.settle(challenge.fight)
    return announce(fight, challenge.table, Moment("after test", who)), decision


def call_late(fight: Fight, table: Table, *, name: str, which: str = "") -> Fight:
    """Retest or overbid for a foe who has just lost. The step is then played again."""
    reactions.call(fight, table, table.actor if table.chain.names_actor else None, name, which)


class ChallengeAttack(Attack[Character]):
    """An attack that a challenge decides. A subclass sets it up, and says what a win does."""

    def __init__(self, attacker: Id, target: Id, said: Said, *, celerity: bool) -> None:
        super().__init__(attacker, [target])
        self.said, self.celerity = said, celerity
        self.attack_keys = ()

    @abstractmethod
    def begin(self, fight: Fight, table: Table, target: Id) -> Challenge:
        """Set the challenge against this target up, and `play` it."""

    @abstractmethod
    def guard(self, fight: Fight, target: Id) -> Stance:
        """Return what the defender brings, as the fight stands."""

    def pay(self, fight: Fight, table: Table) -> Fight:
        return actions.spend(fight, table, self.attacker, self.celerity)

    def defend(self, fight: Fight, table: Table, target: Id) -> Fight:
        self.challenge = self.begin(fight, table, target)
        # What was said ahead is not for someone who steps in afterwards.
        self.said = Said()
        return self.challenge.fight

    def judge(self, fight: Fight, target: Id) -> Decision:
        defender = self.challenge.defender
        defender.stance = replace(defender.stance, terms=self.guard(fight, target).terms)
        return self.challenge.decision()

    def tell(self, fight: Fight, table: Table, target: Id, decision: Decision) -> Fight:
        self.judge(fight, target)
        fight = self.challenge.settle(fight)
        keys = ("attack", "dice", self.challenge.challenger.stance.category)
        return modifiers.use_up(fight, table, self.attacker, keys, self.words(fight, target))
