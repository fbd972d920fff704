"""A skill roll as a value, so that the rule, its explanation and its odds cannot disagree."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.house_rules import HouseRule
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Lazy, Part, Roll, Term, total
from vaelora_tracker.engine.stakes import Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, fold, matches, pick, read_number, suggest
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.check import Check, modifier_keys, resolve
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.modifiers import NONE, Modifiers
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
    extra: tuple[tuple[str, Expr], ...] = ()
    """The dice from statuses."""

    @property
    def spread(self) -> odds.Odds:
        return odds.of_sum(self.expr, *(dice for _, dice in self.extra))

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
            extra=self.extra,
            odds=chance,
            matters=matters,
        )


def skill_roll(
    fight: Fight, who: Unit, skills: Sequence[str], slant: Slant, changes: Modifiers = NONE
) -> SkillRoll:
    extras = (
        Term("Wounded", -who.wounded),
        *modifiers.dice_terms(fight, who),
        *changes.terms,
        Term("modifier", slant.modifier),
    )
    terms = (
        *(Term(skill.title(), who.skill(skill)) for skill in skills),
        *(term for term in extras if term.value),
    )
    helps = ["GM's call"] if slant.adv else []
    if slant.invoke or who.has(INVOKED):
        helps.append("Inspiration")
    hinders = ["GM's call"] if slant.dis else []
    return SkillRoll(
        sides(fight), terms, (*helps, *changes.up), (*hinders, *changes.down), changes.dice
    )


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


def _read_terms(table: Table, who: Unit, text: str) -> tuple[list[str], int]:
    skills, flat = [], 0
    known = {fold(name): name for name in (*SKILLS, *who.skills)}
    for part in _PARTS.split(plain_minus(text).replace("+-", "-")) if text else ():
        if not part.strip():
            raise Malformed(f"Cannot read `{text[:60]}` as a skill. Try `dexterity+1`.")
        if part.lstrip("-")[:1].isdigit():
            flat += read_number(part, "A modifier", -limits.NUMBER)
        elif matches(part, known.values()):
            skills.append(pick(part, known.values(), "skill"))
        else:
            skills.append(check_name(part).lower())
            near = suggest(part, known.values())
            table.warn(f"{who.name} has no skill `{skills[-1]}`, so it counts as 0.{near}")
    return skills, flat


class _SkillCheck(Check[Unit]):
    def __init__(
        self, who: Id, keys: Sequence[str], skills: Sequence[str], goal: int | None, slant: Slant
    ) -> None:
        super().__init__(who, (*keys, *skills))
        self.keys, self.skills, self.goal, self.slant = keys, skills, goal, slant
        self.is_open = goal is None

    def roll(self, fight: Fight, table: Table) -> Fight:
        unit, skills, goal = fight[self.tester], self.skills, self.goal
        changes = modifiers.of_all(fight, unit, self.keys, self.words)
        roll = skill_roll(fight, unit, skills, self.slant, changes)
        fight = prepare(fight, table, unit.id, skills, self.slant)

        def chance() -> str:
            if goal is None:
                return f"{odds.mean(roll.spread):.1f} on average"
            return f"{odds.percent(odds.at_least(roll.spread, goal))} to reach {goal}"

        says = (unit, f" checks {' + '.join(map(str.title, skills)) or 'their luck'}")
        request = replace(roll.request(unit, "check", says, chance), tested=skills)
        fight, self.dice = self.throw(fight, table, request, self.words)
        return modifiers.use_up(fight, table, unit.id, (*self.keys, "dice", *skills), self.words)

    def judge(self, fight: Fight) -> Decision:
        value, goal = self.dice.value, self.goal
        return Decision(goal is None or value >= goal, abs(value - (goal or 0)), goal=goal)

    def tell(self, fight: Fight, table: Table, decision: Decision) -> Fight:
        if self.goal is not None:
            table.judge(self.tester, "check", decision.won)
            verdict = "Success" if decision.won else "Failure"
            text = f"{verdict}: {self.dice.value} against {self.goal}"
            table.say(text, tone="good" if decision.won else "note")
        return fight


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
    skills, flat = _read_terms(table, fight[who], terms)
    if fight[who].helpless and not table.chain.frames:
        table.warn(f"{fight[who].name} is in no state to act.")
    slant = Slant(adv, dis, invoke, modifier + flat)
    test = _SkillCheck(who, modifier_keys(table), skills, difficulty, slant)
    return resolve(fight, table, test)[0]
