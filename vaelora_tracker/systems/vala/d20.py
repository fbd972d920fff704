"""Checks, saves and contests (rule 4), and what every roll of a d20 has in common."""

from collections.abc import Sequence
from functools import lru_cache, partial

from msgspec import Struct

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.engine import trials
from vaelora_tracker.engine.chain import Decision, Failure
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Lazy, Part, Roll, Rolled, Term, nothing, total
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.modifiers import NONE, Modifiers
from vaelora_tracker.systems.vala import conditions, effects
from vaelora_tracker.systems.vala.sheet import ABILITIES, SENSES, SKILLS, Fight, Fighter


def ruling(extra: int = 0, *, adv: bool = False, dis: bool = False) -> Modifiers:
    """What the GM typed."""
    if not (extra or adv or dis):
        return NONE
    return Modifiers((Term("GM", extra),) * bool(extra), (), ("GM",) * adv, ("GM",) * dis)


def edge(bonus: Modifiers) -> int:
    """Advantage and disadvantage never stack, and any of one cancels all of the other."""
    return bool(bonus.up) - bool(bonus.down)


def edge_notes(bonus: Modifiers) -> list[str]:
    sides = (("advantage", bonus.up), ("disadvantage", bonus.down))
    notes = [f"{word}: {', '.join(reasons)}" for word, reasons in sides if reasons]
    return [*notes, "they cancel"] if len(notes) == 2 else notes


@lru_cache(maxsize=256)
def expr_of(bonus: Modifiers) -> Expr:
    """Without the dice from statuses, which are a roll's `extra`."""
    return die(20, total(bonus.terms), edge(bonus))


def spread(bonus: Modifiers) -> odds.Odds:
    return odds.of_sum(expr_of(bonus), *(dice for _, dice in bonus.dice))


def reaching(bonus: Modifiers, goal: int) -> dict[int, float]:
    """The chance of each natural that succeeds, where a 1 always fails and a 20 never does."""
    added = odds.of_sum(Expr(modifier=total(bonus.terms)), *(dice for _, dice in bonus.dice))
    return {
        natural: p * (1 if natural == 20 else odds.at_least(added, goal - natural))
        for natural, p in odds.distribution(die(20, 0, edge(bonus))).items()
        if natural != 1
    }


def reaches(rolled: Rolled, goal: int) -> bool:
    return rolled.natural == 20 or (rolled.natural != 1 and rolled.value >= goal)


def decision(won: bool, value: int, goal: int) -> Decision:
    """A result that the total did not decide has no margin."""
    return Decision(won, abs(value - goal) if won == (value >= goal) else 0)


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

    def ruled(self, extra: int = 0, *, adv: bool = False, dis: bool = False) -> "Trial":
        return replace(self, bonus=self.bonus.joined(ruling(extra, adv=adv, dis=dis)))

    def against(self, *words: str) -> "Trial":
        return replace(self, words=(*self.words, *words))


def check(who: Fighter, what: str, *, unafraid: bool = False) -> Trial:
    """`what` is an ability's three letters, or a skill."""
    ability = what if what in ABILITIES else SKILLS.get(what, "")
    name = ABILITIES.get(what, what).title()
    if what in who.skills:
        base = Term(name, who.skills[what])
    else:
        base = ability_term(who, ability) if ability else Term(name, 0)
    words, bonus = ("check", what, ability), Modifiers((base,))
    return Trial(who=who.id, kind="check", name=name, bonus=bonus, words=words, unafraid=unafraid)


def save(who: Fighter, ability: str) -> Trial:
    name = ABILITIES[ability].title()
    bonus = Modifiers((Term(name, who.saves.get(ability, who.modifier(ability))),))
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


def _doom(fight: Fight, trial: Trial) -> str:
    return effects.failing(fight, fight[trial.who], trial.kind, trial.words)


def _roll(
    fight: Fight,
    table: Table,
    trial: Trial,
    why: Sequence[Part],
    chances: Lazy,
    dc: int | None = None,
) -> tuple[Fight, int]:
    who, bonus, doom = fight[trial.who], bonus_now(fight, trial), _doom(fight, trial)
    expr = expr_of(bonus)
    # A power may branch on the margin.
    is_open = dc is None or 1 < dc - expr.modifier <= 20 or bool(bonus.dice or table.chain.frames)
    request = Roll(
        who=who,
        kind=trial.kind,
        says=(who, f": {trial.name} {trial.kind}", *why),
        expr=expr,
        tested=(trial.name,),
        terms=bonus.terms,
        extra=bonus.dice,
        notes=(*edge_notes(bonus), *trial.notes, doom and f"fails by itself: {doom}"),
        odds=nothing if doom else chances,
        goal=doom and f"fails by itself: {doom}" * bool(table.chain.frames),
        matters=is_open and not doom,
    )
    value = table.roll(request).value
    if conditions.HELP in bonus.up:
        fight = fight.put(conditions.spend(who, conditions.ASSISTED, None))
    tested = trial.words[1]
    keys = (trial.kind, "dice", tested, f"{'save' if trial.kind == 'save' else 'skill'}.{tested}")
    return modifiers.use_up(fight, table, who.id, keys, trial.words), value


def _try(fight: Fight, table: Table, trial: Trial, dc: int | None) -> tuple[Fight, Decision]:
    def chances() -> str:
        results = spread(bonus_now(fight, trial))
        if dc is None:
            return f"{odds.mean(results):.1f} on average"
        return f"{odds.percent(odds.at_least(results, dc))} to succeed"

    who, doom = fight[trial.who], _doom(fight, trial)
    after, value = _roll(fight, table, trial, () if dc is None else (f", DC {dc}",), chances, dc)
    if doom:
        table.say(who, f" fails: {doom}", tone="note")
    if dc is None:
        return after, Decision(not doom)
    is_met = not doom and value >= dc
    if not doom:
        verdict = f" {'succeeds' if is_met else 'fails'}: {value} against DC {dc}"
        table.say(who, verdict, tone="good" if is_met else "note")
    table.judge(trial.who, trial.kind, is_met)
    return after, decision(is_met, value, dc)


def attempt(
    fight: Fight, table: Table, trial: Trial, dc: int | None, *, is_asked_for: bool = True
) -> tuple[Fight, bool]:
    """Roll it, and say whether it succeeded. Without a DC, only a status can make it fail."""
    at_stake = table.chain.at_stake if is_asked_for else ()
    once = partial(_try, table=table, trial=trial.against(*at_stake), dc=dc)
    fight, result = trials.decide(
        fight, table, trial.who, once, trial.words, is_asked_for=is_asked_for
    )
    return fight, result.won


def _margin(fight: Fight, first: Trial, second: Trial, difference: int) -> int:
    if _doom(fight, first):
        return min(difference, -1)
    return max(difference, 1) if _doom(fight, second) else difference


def contest(
    fight: Fight, table: Table, first: Trial, second: Trial, *, is_asked_for: bool = True
) -> tuple[Fight, int]:
    """By how much the first wins. At 0 it is a tie, and things stay as they were."""
    first = first.against(*table.chain.at_stake) if is_asked_for else first
    other: int | None = None

    def once(fight: Fight) -> tuple[Fight, Decision]:
        nonlocal other

        def chances() -> str:
            theirs = spread(bonus_now(fight, second)) if other is None else {other: 1.0}
            return f"{odds.percent(odds.beats(spread(bonus_now(fight, first)), theirs))} to win"

        after, own = _roll(fight, table, first, (" against ", fight[second.who]), chances)
        if other is None:
            after, other = _roll(after, table, second, (f" against {own}",), nothing)
        failure = Failure()
        while (margin := _margin(after, first, second, own - other)) > 0:
            after = trials.second_chance(after, table, second.who, failure, second.words, first.who)
            if failure.change != "retest":
                margin = -1 if failure.change else margin
                break
            after, other = _roll(after, table, second, (f" against {own}",), nothing)
        if margin:
            table.judge(first.who, first.kind, margin > 0, fight[second.who])
            winner = fight[first.who if margin > 0 else second.who]
            table.say(winner, f" wins the contest by {abs(margin)}", tone="note")
        else:
            table.say("The contest is tied, and nothing changes", tone="note")
        return after, Decision(margin > 0, abs(margin))

    fight, (won, by, *_) = trials.decide(
        fight, table, first.who, once, first.words, against=second.who, is_asked_for=is_asked_for
    )
    return fight, max(by, 1) if won else -by
