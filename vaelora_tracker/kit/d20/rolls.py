"""Checks, saves and contests, and what every roll of a d20 has in common."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial

from msgspec import Struct

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Lazy, Part, Roll, Term, nothing, total
from vaelora_tracker.engine.stakes import Decision, OpenRoll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.kit.check import Check, resolve
from vaelora_tracker.kit.d20 import conditions, effects
from vaelora_tracker.kit.d20.sheet import ABILITIES, SENSES, SKILLS, Fight, Fighter
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.modifiers import NONE, Modifiers


def ruling(extra: int = 0, *, adv: bool = False, dis: bool = False) -> Modifiers:
    """The modifiers that the GM typed."""
    if not (extra or adv or dis):
        return NONE
    terms = (Term("GM", extra),) if extra else ()
    return Modifiers(terms, (), ("GM",) if adv else (), ("GM",) if dis else ())


def edge(bonus: Modifiers) -> int:
    """Advantage and disadvantage never stack, and any of one cancels all of the other."""
    return bool(bonus.up) - bool(bonus.down)


def edge_notes(bonus: Modifiers) -> list[str]:
    if not (bonus.up or bonus.down):
        return []
    sides = (("advantage", bonus.up), ("disadvantage", bonus.down))
    notes = [f"{word}: {', '.join(reasons)}" for word, reasons in sides if reasons]
    return [*notes, "they cancel"] if len(notes) == 2 else notes


@lru_cache(maxsize=256)
def expr_of(bonus: Modifiers) -> Expr:
    """The d20 and its modifier, without the dice from statuses, which are a roll's `extra`."""
    return die(20, total(bonus.terms), edge(bonus))


def spread(bonus: Modifiers) -> odds.Odds:
    return odds.of_sum(expr_of(bonus), *(dice for _, dice in bonus.dice))


def reaching(bonus: Modifiers, goal: int, sure: int = 20) -> dict[int, float]:
    """The chance of each natural that succeeds, where a 1 fails and `sure` or more never does."""
    added = odds.of_sum(Expr(modifier=total(bonus.terms)), *(dice for _, dice in bonus.dice))
    return {
        natural: p * (1 if natural >= sure else odds.at_least(added, goal - natural))
        for natural, p in odds.distribution(die(20, 0, edge(bonus))).items()
        if natural != 1
    }


def decision(won: bool, value: int, goal: int) -> Decision:
    """A test's decision. One that the total did not decide has no margin."""
    return Decision(won, abs(value - goal) if won == (value >= goal) else 0, goal=goal)


def ability_term(who: Fighter, ability: str) -> Term:
    return Term(ABILITIES[ability].title(), who.modifier(ability))


class Trial(Struct, frozen=True, kw_only=True):
    """A check or a save. Statuses are added as it is rolled, since a retest may find fewer."""

    who: Id
    kind: str
    """`check` or `save`."""
    name: str
    bonus: Modifiers
    words: tuple[str, ...]
    """Its kind, what is tested, and whatever else holds, for `only=` and for triggers."""
    unafraid: bool = False
    notes: tuple[str, ...] = ()
    cause: str = ""
    """The rule that calls for it, if one does."""
    public: str = ""
    """What its player is told that they face."""

    def ruled(self, extra: int = 0, *, adv: bool = False, dis: bool = False) -> "Trial":
        return replace(self, bonus=self.bonus.joined(ruling(extra, adv=adv, dis=dis)))

    def against(self, *words: str) -> "Trial":
        return replace(self, words=(*self.words, *words))


def check(who: Fighter, what: str, *, unafraid: bool = False) -> Trial:
    """A check of an ability, by its three letters, or of a skill."""
    ability = what if what in ABILITIES else SKILLS.get(what, "")
    name = ABILITIES.get(what, what).title()
    if (own := who.skill_bonus(what)) is not None:
        base = Term(name, own)
    else:
        base = ability_term(who, ability) if ability else Term(name, 0)
    words, bonus = ("check", what, ability), Modifiers((base,), down=who.hindrances(what))
    return Trial(who=who.id, kind="check", name=name, bonus=bonus, words=words, unafraid=unafraid)


def best_check(who: Fighter, options: Iterable[str]) -> Trial:
    return max((check(who, one) for one in options), key=lambda trial: total(trial.bonus.terms))


def save(who: Fighter, ability: str) -> Trial:
    name = ABILITIES[ability].title()
    bonus = Modifiers((Term(name, who.save_bonus(ability)),))
    return Trial(who=who.id, kind="save", name=name, bonus=bonus, words=("save", ability))


def with_sense(fight: Fight, trial: Trial, sense: str) -> Trial:
    """Not knowing which sense a check needs, remind the GM of those that they lack."""
    if sense:
        return trial.against(sense)
    lacks = {one: effects.failing(fight, fight[trial.who], "check", (one,)) for one in SENSES}
    notes = [f"{status}: fails if it needs {one}" for one, status in lacks.items() if status]
    return replace(trial, notes=(*trial.notes, *notes))


def bonus_now(fight: Fight, trial: Trial) -> Modifiers:
    who = fight[trial.who]
    own = conditions.on_roll(fight, who, trial.kind, trial.words, unafraid=trial.unafraid)
    if trial.kind == "check" and None in conditions.sources(who, conditions.ASSISTED):
        own = own._replace(up=(*own.up, conditions.HELP))
    return trial.bonus.joined(own)


def doom(fight: Fight, trial: Trial) -> str:
    """The status that makes it fail whatever is rolled; empty if none does."""
    return effects.failing(fight, fight[trial.who], trial.kind, trial.words)


class D20Check(Check[Fighter]):
    """A check or a save against a DC. Without one, only a status can make it fail."""

    die: OpenRoll
    doomed_by = ""

    def __init__(
        self, trial: Trial, dc: int | None, *, opponent: Id | None = None, is_asked_for: bool = True
    ) -> None:
        super().__init__(trial.who, trial.words, opponent=opponent, is_asked_for=is_asked_for)
        self.trial, self.dc, self.is_open = trial, dc, dc is None

    def roll(self, fight: Fight, table: Table) -> Fight:
        trial = self.trial = replace(self.trial, words=tuple(self.words))
        self.doomed_by = doom(fight, trial)
        why = () if self.dc is None else (f", DC {self.dc}",)
        fight, self.die = self.throw_trial(fight, table, trial, why, partial(self.chances, fight))
        return fight

    def chances(self, fight: Fight) -> str:
        results = spread(bonus_now(fight, self.trial))
        if self.dc is None:
            return f"{odds.mean(results):.1f} on average"
        return f"{odds.percent(odds.at_least(results, self.dc))} to succeed"

    def throw_trial(
        self, fight: Fight, table: Table, trial: Trial, why: Sequence[Part], chances: Lazy
    ) -> tuple[Fight, OpenRoll]:
        """Throw someone's d20, and use up what waited for it."""
        who, bonus, doomed_by = fight[trial.who], bonus_now(fight, trial), doom(fight, trial)
        expr, in_power = expr_of(bonus), bool(table.chain.frames)
        # A power may branch on the margin, and a reaction may change the result.
        is_open = self.dc is None or 1 < self.dc - expr.modifier <= 20
        is_open = is_open or bool(bonus.dice or in_power or who.all_powers)
        failing = f"fails by itself: {doomed_by}" if doomed_by else ""
        request = Roll(
            who=who,
            kind=trial.kind,
            says=(who, f": {trial.name} {trial.kind}", *why),
            expr=expr,
            tested=(trial.name,),
            terms=bonus.terms,
            extra=bonus.dice,
            notes=(*edge_notes(bonus), *trial.notes, failing),
            odds=nothing if doomed_by else chances,
            goal=failing if in_power else "",
            matters=is_open and not doomed_by,
            cause=trial.cause,
            public=trial.public,
        )
        fight, roll = self.throw(fight, table, request, trial.words)
        if conditions.HELP in bonus.up:
            fight = fight.put(conditions.spend(fight[who.id], conditions.ASSISTED, None))
        tested, family = trial.words[1], "save" if trial.kind == "save" else "skill"
        keys = (trial.kind, "dice", tested, f"{family}.{tested}")
        return modifiers.use_up(fight, table, who.id, keys, trial.words), roll

    def judge(self, fight: Fight) -> Decision:
        if self.dc is None:
            return Decision(not self.doomed_by)
        value = self.die.value
        return decision(not self.doomed_by and value >= self.dc, value, self.dc)

    def tell(self, fight: Fight, table: Table, decision: Decision) -> Fight:
        who = fight[self.tester]
        if self.doomed_by:
            table.say(who, f" fails: {self.doomed_by}", tone="note")
        elif self.dc is not None:
            verdict = "succeeds" if decision.won else "fails"
            text = f" {verdict}: {self.die.value} against DC {self.dc}"
            table.say(who, text, tone="good" if decision.won else "note")
        if self.dc is not None:
            table.judge(who.id, self.trial.kind, decision.won)
        return fight


class _Opposed(D20Check):
    """Two checks, of which the higher wins. A retest is thrown by whoever lost."""

    theirs: OpenRoll | None = None

    def __init__(self, first: Trial, second: Trial, *, is_asked_for: bool) -> None:
        super().__init__(first, None, opponent=second.who, is_asked_for=is_asked_for)
        self.second, self.is_open, self.is_rival_doomed = second, False, False

    def roll(self, fight: Fight, table: Table) -> Fight:
        has_won = self.theirs is not None and self.judge(fight).won
        if not has_won:
            trial = self.trial = replace(self.trial, words=tuple(self.words))
            self.doomed_by = doom(fight, trial)
            why, chances = (" against ", fight[self.second.who]), partial(self.chances, fight)
            fight, self.die = self.throw_trial(fight, table, trial, why, chances)
        if has_won or self.theirs is None:
            self.is_rival_doomed = bool(doom(fight, self.second))
            against = (f" against {self.die.value}",)
            fight, self.theirs = self.throw_trial(fight, table, self.second, against, nothing)
        return fight

    def chances(self, fight: Fight) -> str:
        theirs = {self.theirs.value: 1.0} if self.theirs else spread(bonus_now(fight, self.second))
        return f"{odds.percent(odds.beats(spread(bonus_now(fight, self.trial)), theirs))} to win"

    def judge(self, fight: Fight) -> Decision:
        assert self.theirs is not None
        margin = self.die.value - self.theirs.value
        if self.doomed_by:
            margin = min(margin, -1)
        elif self.is_rival_doomed:
            margin = max(margin, 1)
        return Decision(margin > 0, abs(margin), goal=self.theirs.value)

    def tell(self, fight: Fight, table: Table, decision: Decision) -> Fight:
        if decision.margin:
            table.judge(self.tester, self.trial.kind, decision.won, fight[self.second.who])
            winner = fight[self.tester if decision.won else self.second.who]
            table.say(winner, f" wins the contest by {decision.margin}", tone="note")
        else:
            table.say("The contest is tied, and nothing changes", tone="note")
        return fight

    def opposing_words(self) -> Collection[str]:
        return self.second.words


def attempt(
    fight: Fight, table: Table, trial: Trial, dc: int | None, *, is_asked_for: bool = True
) -> tuple[Fight, bool]:
    """Make a check or a save, and say whether it succeeded."""
    fight, result = resolve(fight, table, D20Check(trial, dc, is_asked_for=is_asked_for))
    return fight, result.won


def contest(
    fight: Fight, table: Table, first: Trial, second: Trial, *, is_asked_for: bool = True
) -> tuple[Fight, int]:
    """Roll a contest, and say by how much the first wins. At 0, things stay as they were."""
    fight, result = resolve(fight, table, _Opposed(first, second, is_asked_for=is_asked_for))
    return fight, max(result.margin, 1) if result.won else -result.margin
