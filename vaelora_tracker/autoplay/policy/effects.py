"""What a command is expected to do, found by playing it through the rules on stand-ins.

A stand-in is a rested copy of someone, alone with the one or two others that matter. Those with the
same sheet and statuses share one result, so a fight needs few trials however long it lasts.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from vaelora_tracker.autoplay.policy.even_dice import TRIALS, trial_table
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.engine.fight import Combatant, Fight, Id, Status
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.parsing import Command, parse
from vaelora_tracker.language.shared import turns
from vaelora_tracker.language.step import perform, step
from vaelora_tracker.language.verb import Verbs
from vaelora_tracker.powers.text import read_power

Shape = Literal["well", "bloodied", "down"]
TAGS = ("x1", "x2", "x3")
"""Of the actor, the target and a bystander, in the line that is tried."""
_FIRST_ID = 1_000_000
_MOST_KEPT = 5_000


class Effect(NamedTuple):
    """On one combatant."""

    harms: tuple[int, ...] = (0,)
    """The health lost in each trial. Healing is negative."""
    gained: Mapping[Status, float] = {}
    """Each with its chance, as are the next two."""
    lost: Mapping[Status, float] = {}
    leaves: float = 0

    @property
    def harm(self) -> float:
        return sum(self.harms) / len(self.harms)


class Outcome(NamedTuple):
    effects: tuple[Effect, ...]
    """On each of those in the trial, in order."""
    joined: float = 0
    """The health of those whom it adds to the actor's side."""


class Role(NamedTuple):
    who: Combatant
    statuses: tuple[Status, ...]
    """Those that their stand-in has."""
    shape: Shape = "well"


def role_of(who: Combatant, shape: Shape = "well", text: str = "") -> Role:
    """Passing statuses are left out, unless `text` minds them: each mix would need new trials."""
    if not who.statuses:
        return Role(who, (), shape)
    kept = [s for s in who.statuses if _is_lasting(s) or s.name in text or "clear " in text]
    return Role(who, tuple(map(_timeless, kept)), shape)


def _is_lasting(status: Status) -> bool:
    if "resist" in status.effects or "immune" in status.effects:
        return True
    is_timed = status.rounds or status.until or status.ends not in ((), ("fight",))
    return not (is_timed or status.damage or status.holds)


@lru_cache(maxsize=8192)
def command_for(ruleset: Ruleset[Any], line: str) -> Command:
    return parse(_verbs(ruleset), line)


@lru_cache
def _verbs(ruleset: Ruleset[Any]) -> Verbs:
    return Verbs((*turns.VERBS, *ruleset.powers.verbs))


@lru_cache(maxsize=4096)
def _bare(status: Status) -> Status:
    """Without its place in this fight's order, and those whom it names."""
    kept = ("name", "rounds", "until", "damage", "type", "heal", "at", "dice", "effects", "powers")
    return Status(**{key: getattr(status, key) for key in (*kept, "ends")})


@lru_cache(maxsize=4096)
def _timeless(status: Status) -> Status:
    return replace(_bare(status), rounds=None, until=None)


class Effects:
    def __init__(self, ruleset: Ruleset[Any], library: Library, rules: Mapping[str, str]) -> None:
        self.ruleset, self.library, self.rules = ruleset, library, rules
        self._kinds: dict[tuple[object, ...], int] = {}
        self._stand_ins: list[Combatant] = []
        self._kind_of: dict[Id, int] = {}
        self._outcomes: dict[tuple[object, ...], Outcome | None] = {}

    def meet(self, who: Combatant) -> int:
        """Take their sheet as it is now, until they are met again."""
        sheet = sheet_of(who, self.ruleset.fields)
        key = (type(who), who.in_party, *sheet.items())
        if key not in self._kinds:
            self._kinds[key] = len(self._stand_ins)
            self._stand_ins.append(self._rested(who))
        kind = self._kind_of[who.id] = self._kinds[key]
        return kind

    def introduce(self, everyone: Iterable[Combatant]) -> None:
        """Meet them all now, so that no result depends on the state in which one is first seen."""
        for who in everyone:
            self.meet(who)

    def forget_who_is_who(self) -> None:
        self._kind_of.clear()
        if len(self._outcomes) > _MOST_KEPT:
            self._outcomes.clear()

    def _rested(self, who: Combatant) -> Combatant:
        who = replace(who, statuses=(), out="", surprised=False, expended={}, hidden=False)
        table = trial_table(self.ruleset, self.library)
        alone = announce(self._stage([who]), table, Moment("fight ends"))
        alone = announce(alone, table, Moment("changed"))
        left, full = self.ruleset.health(alone[who.id])
        try:
            alone = (
                self.ruleset.heal(alone, table, who.id, full - left, "") if left < full else alone
            )
        except Refusal:
            return who
        rested: Combatant = replace(alone[who.id], statuses=())
        return rested

    def _stage(self, cast: list[Any]) -> Fight[Any]:
        ids = {who.id: who for who in cast}
        return Fight(rules=self.rules, last_id=max(ids), combatants=ids)

    def key(self, role: Role) -> tuple[object, ...]:
        who, statuses, shape = role
        kind = self._kind_of.get(who.id)
        return self.meet(who) if kind is None else kind, who.zone, statuses, shape

    def of(self, line: str, *roles: Role, counts: bool = False) -> Outcome | None:
        """None if it cannot be played among these alone. `counts` if it reads their counters."""
        state = counts and tuple([tuple(role.who.counters.items()) for role in roles])
        key = (line, state, *map(self.key, roles))
        if key not in self._outcomes:
            try:
                self._outcomes[key] = self._try(line, roles, counts)
            except Refusal:
                self._outcomes[key] = None
        return self._outcomes[key]

    def stand_in(self, role: Role, place: int = 0, counts: bool = False) -> Combatant:
        who = role.who
        model = self._stand_ins[self._kind_of[who.id]]
        # What another's triggers would answer with is no reason to leave them alone.
        powers = {
            n: text for n, text in model.powers.items() if not place or read_power(text).always
        }
        return replace(
            model,
            id=_FIRST_ID + place,
            name=TAGS[place],
            tag=TAGS[place],
            added_as="",
            zone=who.zone,
            powers=powers,
            counters=(who if counts else model).counters,
            statuses=role.statuses,
        )

    def _try(self, line: str, roles: tuple[Role, ...], counts: bool) -> Outcome:
        ruleset = self.ruleset
        cast = [self.stand_in(role, place, counts) for place, role in enumerate(roles)]
        stage = self._stage(cast)

        def prepare(fight: Fight[Any], table: Table) -> Fight[Any]:
            for who, (*_, shape) in zip(cast, roles, strict=True):
                left = ruleset.health(who)[0]
                if amount := {"well": 0, "bloodied": left * 3 // 4, "down": left}[shape]:
                    fight = ruleset.damage(fight, table, who.id, amount, "", None)
            table.chain.hurts.clear()
            table.chain.seen = fight
            return replace(fight)

        stage = perform(stage, prepare, trial_table(ruleset, self.library))
        command, afters = command_for(ruleset, f"{TAGS[0]}: {line}"), []
        for trial in range(TRIALS):
            table = trial_table(ruleset, self.library, trial)
            afters.append(step(stage, command, table))
            if not table.results:
                break
        joined = sum(
            ruleset.health(who)[0]
            for after in afters
            for who in after
            if who.id not in stage and who.in_party == cast[0].in_party
        )
        effects = [effect_on(ruleset, stage[who.id], afters) for who in cast]
        return Outcome(tuple(effects), joined / len(afters))


def effect_on(ruleset: Ruleset[Any], before: Combatant, afters: list[Fight[Any]]) -> Effect:
    left, had = max(ruleset.health(before)[0], 0), {status.name for status in before.statuses}
    harms, leaves = [], 0
    gained: Counter[Status] = Counter()
    lost: Counter[Status] = Counter()
    for after in afters:
        now = after.combatants.get(before.id)
        leaves += now is None or bool(now.out)
        now = now or before
        harms.append(left - max(ruleset.health(now)[0], 0))
        if not ruleset.is_down(now):
            gained.update(_bare(status) for status in now.statuses if status.name not in had)
            lost.update(_timeless(status) for status in before.statuses if not now.has(status.name))
    trials = len(afters)
    return Effect(
        tuple(harms),
        {status: count / trials for status, count in gained.items()},
        {status: count / trials for status, count in lost.items()},
        leaves / trials,
    )
