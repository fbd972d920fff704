"""A skill roll as a value, so that the rule, its explanation and its odds cannot disagree."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Lazy, Part, Roll, Term, status_terms, total
from vaelora_tracker.core.ruleset import HouseRule
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import fold, pick, read_number
from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.errors import Refusal
from vaelora_tracker.systems.five_actions.sheet import DISARMED, INVOKED, SKILLS, Fight, Unit

DIE = HouseRule(
    "die",
    ("d12", "d4", "d6", "d8", "d10", "d20", "d100"),
    "The die of a skill roll. The roll to stabilise is always a d12.",
)

_PARTS = re.compile(r"\+|(?=-[0-9])")


def sides(fight: Fight) -> int:
    return int(DIE.of(fight)[1:])


class Slant(NamedTuple):
    """What the GM says of one roll."""

    adv: bool = False
    dis: bool = False
    invoke: bool = False
    modifier: int = 0


class SkillRoll(NamedTuple):
    sides: int
    terms: tuple[Term, ...]
    helps: tuple[str, ...]
    hinders: tuple[str, ...]

    @property
    def expr(self) -> Expr:
        return die(self.sides, total(self.terms), bool(self.helps) - bool(self.hinders))

    def hindered(self, reason: str) -> "SkillRoll":
        return self._replace(hinders=(*self.hinders, reason))

    def request(
        self, who: Unit, kind: str, says: Sequence[Part], chance: Lazy, *, matters: bool = True
    ) -> Roll:
        notes = [
            f"{name}: {', '.join(reasons)}"
            for name, reasons in (("advantage", self.helps), ("disadvantage", self.hinders))
            if reasons
        ]
        if len(notes) == 2:
            notes.append("they cancel")
        return Roll(
            who=who,
            kind=kind,
            says=says,
            expr=self.expr,
            terms=self.terms,
            notes=notes,
            odds=chance,
            matters=matters,
        )


def skill_roll(fight: Fight, who: Unit, skills: Sequence[str], slant: Slant) -> SkillRoll:
    extras = (Term("Wounded", -who.wounded), *status_terms(who), Term("modifier", slant.modifier))
    terms = (
        *(Term(skill.title(), who.skill(skill)) for skill in skills),
        *(term for term in extras if term.value),
    )
    helps = ("GM's call",) * slant.adv + ("Inspiration",) * (slant.invoke or who.has(INVOKED))
    return SkillRoll(sides(fight), terms, helps, ("GM's call",) * slant.dis)


def burn_inspiration(fight: Fight, table: Table, who: Id) -> Fight:
    unit = fight[who]
    if not unit.inspiration:
        table.warn(f"{unit.name} has no Inspiration left.")
    unit = replace(unit, inspiration=max(unit.inspiration - 1, 0))
    table.say(unit, f" invokes a trait: {unit.inspiration} Inspiration left", tone="note")
    return fight.put(unit)


def prepare(fight: Fight, table: Table, who: Id, skills: Sequence[str], slant: Slant) -> Fight:
    """Pay for a roll that has been worked out, and warn if it is forbidden."""
    unit = fight[who]
    if unit.has(DISARMED) and ("fight" in skills or "shoot" in skills):
        table.warn(f"{unit.name} is disarmed, and cannot roll Fight or Shoot.")
    if unit.has(INVOKED):
        return fight.put(unit.without(INVOKED))
    return burn_inspiration(fight, table, who) if slant.invoke else fight


def _read_terms(who: Unit, text: str) -> tuple[list[str], int]:
    skills, flat = [], 0
    known = {fold(name): name for name in (*SKILLS, *who.skills)}
    for part in _PARTS.split(plain_minus(text).replace("+-", "-")) if text else ():
        if not part.strip():
            raise Refusal(f"Cannot read `{text[:60]}` as a skill. Try `dexterity+1`.")
        if part.lstrip("-")[:1].isdigit():
            flat += read_number(part, "A modifier", -limits.NUMBER)
        else:
            skills.append(pick(part, known.values(), f"skill of {who.name}"))
    return skills, flat


def check(
    fight: Fight,
    table: Table,
    *,
    who: Id,
    terms: str = "",
    difficulty: int | None = None,
    adv: bool = False,
    dis: bool = False,
    invoke: bool = False,
    modifier: int = 0,
) -> Fight:
    unit = fight[who]
    skills, flat = _read_terms(unit, terms)
    slant = Slant(adv, dis, invoke, modifier + flat)
    roll = skill_roll(fight, unit, skills, slant)
    if unit.helpless:
        table.warn(f"{unit.name} is in no state to act.")
    fight = prepare(fight, table, who, skills, slant)

    def chance() -> str:
        spread = odds.distribution(roll.expr)
        if difficulty is None:
            return f"{odds.mean(spread):.1f} on average"
        return f"{odds.percent(odds.at_least(spread, difficulty))} to reach {difficulty}"

    says = (unit, f" checks {' + '.join(map(str.title, skills)) or 'their luck'}")
    result = table.roll(roll.request(unit, "check", says, chance)).value
    if difficulty is not None:
        is_met = result >= difficulty
        table.judge(who, "check", is_met)
        verdict = f"{'Success' if is_met else 'Failure'}: {result} against {difficulty}"
        table.say(verdict, tone="good" if is_met else "note")
    return fight
