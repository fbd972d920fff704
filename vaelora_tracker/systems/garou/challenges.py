"""A challenge from the bids to the lost traits: throws, ties, retests and overbids."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct, field

from vaelora_tracker.dice.odds import percent
from vaelora_tracker.engine import trials
from vaelora_tracker.engine.chain import Failure
from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option, Part, Throw, total
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, fold, matches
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
    failure: Failure = field(default_factory=Failure)


def is_open_to(who: Character, stance: Stance, negative: str) -> bool:
    held = [n for item in ("self", "armor", *stance.items) for n in who.negatives.get(item, ())]
    return bool(matches(negative, held))


class Challenge:
    """One challenge in progress. `fight` is kept up to date as abilities and traits go."""

    def __init__(
        self, fight: Fight, table: Table, challenger: Stance, defender: Stance, said: Said
    ) -> None:
        self.fight, self.table, self.said = fight, table, said
        self.challenger = _Side(challenger, challenger.bid)
        self.defender = _Side(defender, defender.bid)
        self._again = list(said.again)
        self._blindness = said.blindness
        self._silver = ""
        self._is_attack = False

    def _other(self, side: _Side) -> _Side:
        return self.defender if side is self.challenger else self.challenger

    def _who(self, side: _Side) -> Character | None:
        return None if side.stance.who is None else self.fight[side.stance.who]

    def _name(self, side: _Side) -> Part:
        return self._who(side) or side.stance.name

    def burn_to_aim(self, who: Id) -> None:
        """The blind challenger's level also cancels their opponent's free retest."""
        self.fight = actions.burn(self.fight, self.table, who, BLIND_FIGHTING, "to aim")
        self.challenger.burned = True

    def meet_silver(self) -> None:
        self._silver = self.said.silver or "undecided"

    def play(self, says: Sequence[Part], kind: str) -> tuple[Fight, bool]:
        """The fight once the bids are paid, and whether the challenger won."""
        self._is_attack = kind in ("attack", "grapple")
        defender = self._who(self.defender)
        if self.said.relent or (defender and defender.senseless):
            if self.said.again:
                self.table.warn("There is no throw, and so nothing to retest.")
            self.table.say(*says)
            return self._give_way(), True
        self._call(self.challenger, self.said.call)
        self._call(self.defender, self.said.counter)
        for side in (self.challenger, self.defender):
            stance = side.stance
            if stance.who not in (None, SCENE) and side.stake > stance.traits:
                left = counted(stance.traits, f"{stance.category.title()} trait")
                self.table.warn(f"{stance.name} must bid {side.stake}, and has {left}.")
        while True:
            result = self._throw(says, kind)
            if result == "relent":
                return self._give_way(), True
            verdict = {"win": 1, "lose": -1}.get(result) or self._break_tie()
            self.table.judge(self.challenger.stance.who, kind, verdict > 0, defender)
            losers = [self.defender if verdict > 0 else self.challenger]
            if not verdict:
                losers.append(self.defender)
            if not self._goes_again(losers) and (final := self._after_powers(losers)):
                return self._settle(final), self.challenger not in final
            says = ("Again: ", self._name(self.challenger), " against ", self._name(self.defender))
            kind = "retest"

    def _after_powers(self, losers: Sequence[_Side]) -> Sequence[_Side]:
        """Who loses, once powers have had their say; nobody if it is to be thrown again."""
        frame = self.table.chain.frame
        for side in losers:
            who, other = side.stance.who, self._other(side)
            if who is None:
                continue
            is_static = other.stance.who is None
            kinds = trials.check_keys(self.table) if is_static else ("challenge",)
            against = frame.owner if is_static and frame else other.stance.who
            about = (*kinds, side.stance.category)
            self.fight = trials.second_chance(
                self.fight, self.table, who, side.failure, about, against
            )
            if side.failure.change:
                return [other] if side.failure.change == "succeed" else []
        return losers

    def _give_way(self) -> Fight:
        defender = self._who(self.defender)
        how = (
            " cannot resist" if defender and defender.senseless else " relents, and loses no trait"
        )
        self.table.say(self._name(self.defender), how)
        return self.fight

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
        return challenger, replace(self.defender.stance, bid=self.defender.stake)

    def _throw(self, says: Sequence[Part], kind: str) -> str:
        stances = self._stances()
        request = Throw(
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
        return signs.result(self.table.throw(request))

    def _break_tie(self) -> int:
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
        return tie_goes(challenger, defender)

    def _has_free_retest(self, side: _Side) -> bool:
        other = self._other(side)
        opponent = self._who(other)
        is_left = side.stance.ability and not side.had_free and not other.burned
        own = self._who(side)
        is_unseen = self._is_attack and side is self.challenger and own and own.has(INVISIBLE)
        return bool(is_left and opponent and (opponent.blind or is_unseen))

    def _open_to(self, side: _Side) -> dict[str, str]:
        """Each word that the loser may say, and its price."""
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
        return self.table.ask_or("none", partial(self._choice, side)) if open_to else "none"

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
        """False if it was the free one, and Blind Fighting cancelled it."""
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

    def _settle(self, losers: Sequence[_Side]) -> Fight:
        fight, table = self.fight, self.table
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
            fight = health.damage(
                fight, table, challenger, 1, "aggravated", self.defender.stance.who
            )
        return fight
