"""Stabilising, untreated wounds, recovery checks and downtime (rules 24 to 27)."""

from collections.abc import Sequence
from functools import partial

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Part, Roll, Term
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.errors import Illegal
from vaelora_tracker.systems.vaelora import actions, checks, pools
from vaelora_tracker.systems.vaelora.conditions import BLEEDING, without_momentary
from vaelora_tracker.systems.vaelora.injuries import afflict, deal, heal
from vaelora_tracker.systems.vaelora.odds import needs
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, character, characters

DAY = 24 * 60 * 60


def _passes(
    fight: Fight, table: Table, who: Id, pool: Pool, kind: str, *says: Part, matters: bool = True
) -> tuple[Fight, bool]:
    words = (kind, *[term.name for term in pool.base])
    if kind == "stabilize":
        words += ("action",)
    check = checks.PoolCheck(who, pool, says, words, kind=kind, matters=matters)
    return checks.passes(fight, table, check)


def _living(fight: Fight, ids: Sequence[Id]) -> list[Character]:
    living = [who for one in ids if not (who := character(fight, one)).dead]
    if not living:
        who = character(fight, ids[0])
        raise Illegal(f"{who.name} is dead; `clear {who.tag} dead` overrules that.")
    return living


def stabilize(
    fight: Fight, table: Table, *, actor: Id, who: Id, magic: bool = False, modifier: int = 0
) -> Fight:
    healer, patient = character(fight, actor), _living(fight, [who])[0]
    wounds = [
        s.name for s in patient.statuses if s.name == BLEEDING or (s.damage and "healed" in s.ends)
    ]
    if not wounds:
        raise Illegal(f"{patient.name} is not bleeding out.")
    if actor == who and BLEEDING in wounds:
        table.warn("It takes someone else to stop the bleeding.")
    spell = "magic" if healer.given("spirit magic") is None else "spirit magic"
    pool = pools.of_stats(healer, ("spirit", spell) if magic else ("wit", "medicine"))
    pool = pools.as_action(pools.hampered(pool, healer, physical=False), healer)
    pool = pool.plus(Term("modifier", modifier))
    fight = actions.spend(fight.put(healer.without(*pools.NEXT_ACTION)), table, actor, "major")
    says = (healer, " stabilises ", patient)
    fight, is_stopped = _passes(fight, table, actor, pool, "stabilize", *says)
    if not is_stopped:
        table.say(patient, f" is still {wounds[0]}", tone="harm")
        return fight
    table.say(patient, " stops bleeding", tone="good")
    for name in wounds:
        fight = statuses.clear(fight, table, who, name)
    return fight


def untreated(fight: Fight, table: Table, *, who: Sequence[Id]) -> Fight:
    for patient in _living(fight, who):
        pool = pools.outright("Fortitude check", 2)
        says = (patient, " goes an hour untreated")
        request = Roll(
            who=patient,
            kind="untreated",
            says=says,
            expr=pool.expr,
            terms=pool.terms,
            odds=partial(needs, pool, 1),
        )
        successes = table.roll(request).value
        fight = fight.put(fight[patient.id].without("stable", "recovering"))
        if successes:
            outcome = "stable" if successes == 1 else "recovering"
            fight = afflict(fight, table, patient.id, outcome, "untreated")
        else:
            fight = deal(fight, table, patient.id, 1, "untreated")
    return fight


def _warn_if_fighting(fight: Fight, table: Table, what: str) -> None:
    if fight.running and not table.chain.frames:
        table.warn(f"The fight is still on, and {what}. `end` ends it.")


def _tend(fight: Fight, table: Table, patient: Character) -> Fight:
    if patient.tended:
        table.warn(f"{patient.name} has had a recovery check or rest today; `day` begins the next.")
    return fight.put(replace(character(fight, patient.id), tended=True))


def recover(
    fight: Fight,
    table: Table,
    *,
    who: Sequence[Id],
    safe: bool = False,
    salve: bool = False,
    modifier: int = 0,
    aid: Id | None = None,
) -> Fight:
    _warn_if_fighting(fight, table, "a recovery check takes a night's rest")
    for patient in _living(fight, who):
        fight = _tend(fight, table, patient)
        if patient.subdued and aid is None:
            table.warn(f"{patient.name} is Subdued, and needs an aide (`aid=WHO`) to recover.")
        if patient.state == "overwhelmed":
            table.say(patient, " is Overwhelmed, and needs uninterrupted rest", tone="note")
        is_aided, is_hurt = False, patient.injuries > 0
        if aid is not None:
            aide = character(fight, aid)
            skill = pools.of_stats(aide, ("wit", "medicine"))
            says = (aide, " tends ", patient)
            fight, is_aided = _passes(fight, table, aid, skill, "aid", *says, matters=is_hurt)
        pool = pools.of_stats(patient, ("fortitude", "spirit")).plus(
            Term("safe place", int(safe)),
            Term("salve", int(salve)),
            Term("aid", int(is_aided)),
            Term("modifier", modifier),
            Term("Injuries", -patient.injuries if patient.wounded else 0),
        )
        fight, mends = _passes(
            fight, table, patient.id, pool, "recovery", patient, " recovers", matters=is_hurt
        )
        if mends:
            fight = heal(fight, table, patient.id, 1)
        else:
            table.say(patient, " does not mend today")
    return fight


def rest(
    fight: Fight,
    table: Table,
    *,
    who: Sequence[Id],
    days: int,
    care: bool = False,
    sacred: bool = False,
) -> Fight:
    _warn_if_fighting(fight, table, "a rest takes days")
    for patient in _living(fight, who):
        table.say(patient, f" rests for {counted(days, 'day')}", " with care" if care else "")
        fight = _tend(fight.put(without_momentary(patient)), table, patient)
        if patient.subdued and not care:
            table.say(patient, " is Subdued, and heals nothing without `care`", tone="note")
        else:
            fight = heal(fight, table, patient.id, days + (care and days >= 3))
        if patient.has("corrupted"):
            table.say(patient, "'s corrupted dice are cleansed", tone="good")
            fight = statuses.clear(fight, table, patient.id, "corrupted")
        if sacred and days >= 7:
            fight = _mend_minor_critical(fight, table, character(fight, patient.id))
    return announce(fight, table, Moment("new day", others=tuple(who)))


def _mend_minor_critical(fight: Fight, table: Table, patient: Character) -> Fight:
    critical = patient.status("minor critical")
    if critical is None:
        return fight
    table.say(patient, " is rid of a minor critical", tone="good")
    left = (replace(critical, count=critical.count - 1),) if critical.count > 1 else ()
    return fight.put(replace(patient, statuses=patient.without(critical.name).statuses + left))


def day(fight: Fight, table: Table, *, days: int = 1) -> Fight:
    _warn_if_fighting(fight, table, "a day goes by")
    fight = replace(fight, clock=fight.clock + days * DAY)
    table.say(f"Day {fight.clock // DAY + 1}", tone="heading")
    for who in characters(fight):
        knocked = who.status("unconscious")
        if knocked and knocked.minutes:
            table.say(who, " has woken", tone="good")
            who = who.without("unconscious")
        fight = fight.put(replace(without_momentary(who), tended=False))
    return announce(fight, table, Moment("new day"))
