"""What an action is expected to do, found by playing it through the rules on stand-ins.

A stand-in is a rested copy of someone, alone with the one or two others that matter. Those with the
same sheet and statuses share one result, so a fight needs few trials however long it lasts.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from vaelora_tracker.autoplay.policy.even_dice import TRIALS, trial_table
from vaelora_tracker.autoplay.policy.orders import Usable, command_for
from vaelora_tracker.engine import fight as records
from vaelora_tracker.engine import places
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.engine.fight import Combatant, Fight, Id, Status
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.action import Action
from vaelora_tracker.language.step import perform, step
from vaelora_tracker.powers.text import read_power

Shape = Literal["well", "bloodied", "down"]
TAGS = ("x1", "x2", "x3")
"""The tags of the actor, the target and a bystander in the action that is tried."""
_FIRST_ID = 1_000_000
_MOST_KEPT = 5_000


class Effect(NamedTuple):
    """What the trials of an action did to one combatant."""

    harms: tuple[int, ...] = (0,)
    """The health lost in each trial. Healing is negative."""
    gained: Mapping[Status, float] = {}
    """The statuses that they gained, each with its chance."""
    lost: Mapping[Status, float] = {}
    leaves: float = 0
    """The chance that they are put out of the fight."""

    @property
    def harm(self) -> float:
        return sum(self.harms) / len(self.harms)


class Trials(NamedTuple):
    """What the trials of an action did in all."""

    effects: tuple[Effect, ...]
    """One for each role, in order."""
    joined: float = 0
    """The health of those whom it adds to the actor's side."""


class Role(NamedTuple):
    """Someone in a trial, with all that their stand-in takes from their present state."""

    who: Combatant
    statuses: tuple[Status, ...] = ()
    shape: Shape = "well"
    zone: str = ""
    is_engaged: bool = False
    """They are in melee with the actor."""
    counters: tuple[tuple[str, records.Counter], ...] = ()


def lasting_statuses(who: Combatant, power: Usable | None = None) -> tuple[Status, ...]:
    """Leave out passing statuses, unless a power minds them, as each mix needs new trials."""
    if not who.statuses:
        return ()
    kept = [one for one in who.statuses if _is_lasting(one) or (power and _minds(power, one))]
    return tuple(map(_timeless, kept))


def _minds(power: Usable, status: Status) -> bool:
    name, outline, _ = power
    return name in status.powers or status.name in outline.statuses or outline.has_verb("clear")


def _is_lasting(status: Status) -> bool:
    if "resist" in status.effects or "immune" in status.effects:
        return True
    is_timed = status.rounds or status.until or status.ends not in ((), ("fight",))
    return not (is_timed or status.damage or status.holds)


@lru_cache(maxsize=4096)
def _bare(status: Status) -> Status:
    """Return a status without its place in this fight's order, and those whom it names."""
    kept = ("name", "rounds", "until", "damage", "type", "heal", "at", "dice", "effects", "powers")
    return Status(**{key: getattr(status, key) for key in (*kept, "ends")})


@lru_cache(maxsize=4096)
def _timeless(status: Status) -> Status:
    return replace(_bare(status), rounds=None, until=None)


class Effects:
    """Runs the trials, and remembers them by the sheets that took part."""

    def __init__(self, ruleset: Ruleset[Any], library: Library, rules: Mapping[str, str]) -> None:
        self.ruleset, self.library, self.rules = ruleset, library, rules
        self._kinds: dict[tuple[object, ...], int] = {}
        self._stand_ins: list[Combatant] = []
        self._kind_of: dict[Id, int] = {}
        self._trials: dict[tuple[object, ...], Trials | None] = {}
        self._closes_in: dict[tuple[object, ...], bool] = {}

    def meet(self, who: Combatant) -> int:
        """Take their sheet as it is now, until they are met again."""
        sheet = sheet_of(replace(who, zone=""), self.ruleset.fields)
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
        if len(self._trials) > _MOST_KEPT:
            self._trials.clear()

    def _rested(self, who: Combatant) -> Combatant:
        who = replace(who, statuses=(), out="", surprised=False, expended={}, hidden=False)
        who = replace(who, zone="", engaged=(), attacked=(), held_by=None)
        table = trial_table(self.ruleset, self.library)
        alone = announce(self._stage([who]), table, Moment("fight ends"))
        alone = announce(alone, table, Moment("changed"))
        left, full = self.ruleset.health(alone[who.id])
        try:
            if left < full:
                alone = self.ruleset.heal(alone, table, who.id, full - left, "")
        except Refusal:
            return who
        rested: Combatant = replace(alone[who.id], statuses=())
        return rested

    def _stage(self, cast: list[Any]) -> Fight[Any]:
        ids = {who.id: who for who in cast}
        return Fight(rules=self.rules, last_id=max(ids), combatants=ids)

    def key(self, role: Role) -> tuple[object, ...]:
        kind = self._kind_of.get(role.who.id)
        return self.meet(role.who) if kind is None else kind, role[1:]

    def of(self, action: Action, *roles: Role) -> Trials | None:
        """Return None if the action cannot be played among these alone."""
        key = (action, *map(self.key, roles))
        if key not in self._trials:
            try:
                self._trials[key] = self._try(action, roles)
            except Refusal:
                self._trials[key] = None
        return self._trials[key]

    def closes_in(self, action: Action, who: Combatant, foe: Combatant) -> bool:
        """Whether an action on the target takes its actor to the target's zone, as melee does."""
        lending = tuple([_timeless(status) for status in who.statuses if status.powers])
        roles = Role(who, lending, zone="here"), Role(foe, zone="there")
        key = (action, *map(self.key, roles))
        if key not in self._closes_in:
            try:
                after = self._play(self._staged(roles), action, TRIALS // 2)[0]
                self._closes_in[key] = _FIRST_ID in after and after[_FIRST_ID].zone != "here"
            except Refusal:
                self._closes_in[key] = False
        return self._closes_in[key]

    def stand_in(self, role: Role, place: int = 0) -> Combatant:
        model = self._stand_ins[self._kind_of[role.who.id]]
        # What another's triggers would answer with is no reason to leave them alone.
        powers = {
            name: text
            for name, text in model.powers.items()
            if not place or read_power(text).is_passive
        }
        return replace(
            model,
            id=_FIRST_ID + place,
            name=TAGS[place],
            tag=TAGS[place],
            added_as="",
            zone=role.zone,
            powers=powers,
            counters={**model.counters, **dict(role.counters)},
            statuses=role.statuses,
        )

    def _staged(self, roles: Sequence[Role]) -> Fight[Any]:
        """Return a fight of the stand-ins alone, as hurt and as engaged as their roles say."""
        ruleset, cast = self.ruleset, [self.stand_in(role, at) for at, role in enumerate(roles)]

        def prepare(fight: Fight[Any], table: Table) -> Fight[Any]:
            for who, role in zip(cast, roles, strict=True):
                left = ruleset.health(who)[0]
                if amount := {"well": 0, "bloodied": left * 3 // 4, "down": left}[role.shape]:
                    fight = ruleset.damage(fight, table, who.id, amount, "", None)
                if role.is_engaged:
                    fight = places.join(fight, _FIRST_ID, who.id)
            table.chain.hurts.clear()
            table.chain.seen = fight
            return replace(fight)

        return perform(self._stage(cast), prepare, trial_table(ruleset, self.library))

    def _play(self, stage: Fight[Any], action: Action, trial: int) -> tuple[Fight[Any], bool]:
        """Return the fight after one trial, and whether any dice were thrown."""
        table = trial_table(self.ruleset, self.library, trial)
        after = step(stage, command_for(self.ruleset, f"{TAGS[0]}: {action}"), table)
        return after, bool(table.results)

    def _try(self, action: Action, roles: Sequence[Role]) -> Trials:
        ruleset, stage, afters = self.ruleset, self._staged(roles), []
        for trial in range(TRIALS):
            after, has_dice = self._play(stage, action, trial)
            afters.append(after)
            if not has_dice:
                break
        joined = sum(
            ruleset.health(who)[0]
            for after in afters
            for who in after
            if who.id not in stage and who.in_party == roles[0].who.in_party
        )
        effects = [effect_on(ruleset, stage[_FIRST_ID + at], afters) for at in range(len(roles))]
        return Trials(tuple(effects), joined / len(afters))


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
