"""Checks, saves and contests, as values built before any die is rolled (rule 4)."""

from collections.abc import Sequence
from dataclasses import dataclass

from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Lazy, Part, Roll, Term, nothing, total
from vaelora_tracker.core.table import Table
from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.systems.vala import conditions
from vaelora_tracker.systems.vala.conditions import Slant
from vaelora_tracker.systems.vala.sheet import ABILITIES, SKILLS, Fight, Fighter


def reaches(natural: int, modifier: int, goal: int) -> bool:
    """For attacks and death saves, where a 1 always fails and a 20 always succeeds."""
    return natural == 20 or (natural != 1 and natural + modifier >= goal)


def with_extra(terms: Sequence[Term], extra: int) -> tuple[Term, ...]:
    return (*terms, Term("GM", extra)) if extra else tuple(terms)


def ability_term(who: Fighter, ability: str) -> Term:
    return Term(ABILITIES[ability].title(), who.modifier(ability))


@dataclass(frozen=True, kw_only=True)
class Trial:
    who: Id
    kind: str
    """`check` or `save`."""
    name: str
    terms: tuple[Term, ...]
    slant: Slant
    doomed: str = ""
    """The condition that makes it fail, whatever is rolled."""
    notes: tuple[str, ...] = ()

    @property
    def expr(self) -> Expr:
        return die(20, total(self.terms), self.slant.edge)

    def ruled(self, extra: int = 0, *, adv: bool = False, dis: bool = False) -> "Trial":
        slant = self.slant.ruled(adv=adv, dis=dis)
        return replace(self, terms=with_extra(self.terms, extra), slant=slant)


def check(fight: Fight, who: Fighter, what: str, *, unafraid: bool = False) -> Trial:
    """`what` is an ability's three letters, or a skill."""
    ability = what if what in ABILITIES else SKILLS.get(what, "")
    name = ABILITIES.get(what, what).title()
    if what in who.skills:
        base = Term(name, who.skills[what])
    else:
        base = ability_term(who, ability) if ability else Term(name, 0)
    return Trial(
        who=who.id,
        kind="check",
        name=name,
        terms=(base, *conditions.roll_terms(who)),
        slant=conditions.check_slant(fight, who, ability, unafraid),
    )


def save(who: Fighter, ability: str) -> Trial:
    name = ABILITIES[ability].title()
    terms = [Term(name, who.saves.get(ability, who.modifier(ability))), *conditions.roll_terms(who)]
    if ability == "dex" and who.has("impaired"):
        terms.append(Term("impaired", -2))
    helpless = conditions.among(who, conditions.HELPLESS) if ability in ("str", "dex") else ()
    return Trial(
        who=who.id,
        kind="save",
        name=name,
        terms=tuple(terms),
        slant=Slant(down=("restrained",) * (ability == "dex" and who.has("restrained"))),
        doomed=next(iter(helpless), ""),
    )


def _roll(
    fight: Fight,
    table: Table,
    trial: Trial,
    why: Sequence[Part],
    chances: Lazy,
    is_open: bool = True,
) -> tuple[Fight, int]:
    who = fight[trial.who]
    doom = [f"fails by itself: {trial.doomed}"] if trial.doomed else []
    request = Roll(
        who=who,
        kind=trial.kind,
        says=(who, f": {trial.name} {trial.kind}", *why),
        expr=trial.expr,
        terms=trial.terms,
        notes=(*trial.slant.notes(), *trial.notes, *doom),
        odds=nothing if trial.doomed else chances,
        matters=is_open and not trial.doomed,
    )
    value = table.roll(request).value
    if "Help" in trial.slant.up:
        fight = fight.put(conditions.spend(who, conditions.ASSISTED, None))
    return fight, value


def attempt(fight: Fight, table: Table, trial: Trial, dc: int | None) -> tuple[Fight, bool]:
    """Roll it, and say whether it succeeded. Without a DC, that is for the GM to judge."""

    def chances() -> str:
        results = odds.distribution(trial.expr)
        if dc is None:
            return f"{odds.mean(results):.1f} on average"
        return f"{odds.percent(odds.at_least(results, dc))} to succeed"

    is_open = dc is None or 1 < dc - trial.expr.modifier <= 20
    why = () if dc is None else (f", DC {dc}",)
    fight, value = _roll(fight, table, trial, why, chances, is_open)
    if trial.doomed:
        table.say(fight[trial.who], f" fails: {trial.doomed}", tone="note")
    elif dc is not None:
        verdict = f" {'succeeds' if value >= dc else 'fails'}: {value} against DC {dc}"
        table.say(fight[trial.who], verdict, tone="good" if value >= dc else "note")
    is_met = not trial.doomed and dc is not None and value >= dc
    if dc is not None:
        table.judge(trial.who, trial.kind, is_met)
    return fight, is_met


def contest(fight: Fight, table: Table, first: Trial, second: Trial) -> tuple[Fight, int]:
    """By how much the first wins. At 0 it is a tie, and things stay as they were."""

    def chances() -> str:
        wins = odds.beats(odds.distribution(first.expr), odds.distribution(second.expr))
        return f"{odds.percent(wins)} to win"

    fight, own = _roll(fight, table, first, (" against ", fight[second.who]), chances)
    fight, other = _roll(fight, table, second, (f" against {own}",), nothing)
    margin = min(own - other, -1) if first.doomed else own - other
    if margin:
        table.judge(first.who, first.kind, margin > 0, fight[second.who])
        winner = fight[first.who if margin > 0 else second.who]
        table.say(winner, f" wins the contest by {abs(margin)}", tone="note")
    else:
        table.say("The contest is tied, and nothing changes", tone="note")
    return fight, margin
