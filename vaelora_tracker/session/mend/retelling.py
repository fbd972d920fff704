"""Plays the mended step, and then each later one, into a new end of the story."""

from contextlib import suppress
from random import Random
from typing import Any

from vaelora_tracker.autoplay.policy.go import stop_of
from vaelora_tracker.engine.fight import Fight, Id, Reaction
from vaelora_tracker.engine.records import replace
from vaelora_tracker.errors import Ambiguous, Illegal, Refusal
from vaelora_tracker.language.names import find_many
from vaelora_tracker.language.parsing import Command, parse, read_head
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.session.mend.amendment import Amendment, with_modifier
from vaelora_tracker.session.mend.differences import differences
from vaelora_tracker.session.mend.past import Past, action_for, faithful_record, reread, with_actor
from vaelora_tracker.session.mend.replay import Replay, renumbered
from vaelora_tracker.session.mend.sense import ThenAndNow, is_action, match_newcomers
from vaelora_tracker.session.pending import TURN_VERBS
from vaelora_tracker.session.work import Attempt, Finished, played
from vaelora_tracker.storage.saves import steps
from vaelora_tracker.storage.saves.history import Mending, Played
from vaelora_tracker.storage.saves.step_record import StepRecord


def _without_plans(record: StepRecord) -> StepRecord:
    """Returns the record of a `go` that only moves on."""
    return replace(record, plans=(), names={}, choices=())


class Retelling:
    def __init__(self, run: Attempt, start: Fight[Any]) -> None:
        self.fight = start
        self.ids: dict[Id, Id] = {who.id: who.id for who in start}
        """From each id in the fight as it went to the same combatant's now."""
        self.steps: list[Played] = []
        self.warnings: list[str] = []
        """Only those that the steps did not give the first time."""
        self.notes: list[str] = []
        self.done = 0
        """How many of the old steps have been dealt with."""
        self._run, self._state = run, run.state
        self._is_in_step = True
        """The GM has not changed how far the turns had come."""

    def amend(self, past: Past, amendment: Amendment) -> None:
        if amendment.line:
            self._check_is_no_result(past, amendment)
            record = past.step.record or faithful_record(self._state, past)
            command = parse(
                self._state.verbs, amendment.line, Scope(self.fight, self._state.table())
            )
            self._play(past, command, record or StepRecord(command=""), is_new=True)
            if is_action(command):
                self._end_played_turn(past)
        elif not amendment.drops:
            self._change_results(past, amendment)
        elif stop_of(self._state.fight) != stop_of(past.after):
            self._end_played_turn(past)
        if not amendment.keeps_command:
            self._is_in_step = self._compared_to(past.after).is_same_turn

    def react(self, past: Past, reaction: Reaction, so_far: StepRecord | None = None) -> None:
        """Play a step again with a reaction called, from the record `so_far` if it is under way."""
        record = so_far or faithful_record(self._state, past) or self._doubtful_record(past)
        command = with_actor(reread(self._state, past, record), record, self.fight)
        self._play(past, command, record, reaction=reaction)

    def finish(self, line: str, first: Past, heading: str) -> Finished:
        """Returns the new steps in place of those from `first` on, and says what has changed."""
        state, unused = self._state, self._run.source.unused(0)
        left = [f"No roll took the result `{text}`." for text in unused if text != "-"]
        changed = "; ".join(differences(state.ruleset, state.fight, self.fight, self.ids))
        return Finished(
            Played(self.fight, line),
            [event for step in self.steps for event in step.events],
            list(dict.fromkeys(self.warnings + left)),
            [f"{heading} {changed}.", *self.notes],
            Mending(first.step.id, first.before, self.steps),
        )

    def _check_is_no_result(self, past: Past, amendment: Amendment) -> None:
        """Refuses `mend 3 5`, which would put a quick roll in the place of an attack."""
        verbs, number, line = self._state.verbs, amendment.number, amendment.line
        was = read_head(verbs, past.step.line, past.before).verb
        if amendment.is_like_results and was is not verbs.get("roll"):
            raise Ambiguous(
                f"Type `mend {number} = {line}` for its results, "
                f"or `mend {number} roll {line}` for a quick roll in its place."
            )

    def _end_played_turn(self, past: Past) -> None:
        """Ends a foe's turn that `go` played, so that later turns stay whose they were."""
        record = past.step.record
        if record and record.plans and stop_of(self.fight) == stop_of(past.before):
            self._play(past, parse(self._state.verbs, "go"), _without_plans(record))

    def _change_results(self, past: Past, amendment: Amendment) -> None:
        record, step = faithful_record(self._state, past), past.step
        has_results = any(result != "-" for result in amendment.results)
        if has_results and record and not (record.results or amendment.modifier):
            raise Illegal(f"`{step.line[:60]}` rolled nothing. `mend` lists the steps.")
        if record is None and step.record and not (has_results or amendment.modifier):
            self._keep(past, past.after)
            return
        record = record or self._doubtful_record(past)
        command = reread(self._state, past, record)
        if amendment.modifier and record.plans:
            plans = tuple(self._modified(line, amendment.modifier) for line in record.plans)
            if plans == record.plans:
                raise Illegal(f"`{step.line[:60]}` made no attack or check.")
            record = replace(record, plans=plans)
        elif amendment.modifier:
            is_roll = command.verb.name == "roll"
            forms = {arg.form for arg in command.verb.args}
            if not (is_roll or command.verb.rolls_text or forms & {"modifier", "dice", "words"}):
                raise Illegal(f"`{step.line[:60]}` takes no modifier.")
            text = with_modifier(command.text, amendment.modifier, is_quick_roll=is_roll)
            command = reread(self._state, past, replace(record, command=text))
        command = with_actor(command, record, self.fight)
        self._play(past, command._replace(results=amendment.results), record)

    def _modified(self, plan: str, modifier: str) -> str:
        verb = parse(self._state.verbs, plan).verb
        return f"{plan} {modifier}" if verb.test or verb.name == "use" else plan

    def play_again(self, past: Past) -> None:
        """Plays a later step again, or drops it if it no longer makes sense."""
        self._catch_up(past)
        is_same_cast = all(old == new for old, new in self.ids.items())
        if is_same_cast and self.fight == past.before:
            self._keep(past, past.after)
            return
        record = faithful_record(self._state, past)
        if record is None and is_same_cast:
            with suppress(Refusal):
                self._keep(
                    past, steps.apply(self._state.ruleset, self.fight, past.step, back=False)
                )
                return
        shift = self.fight.last_id - past.before.last_id
        newcomers = {who.id: who.id + shift for who in past.after if who.id not in past.before}
        record = renumbered(record or self._doubtful_record(past), self._present_ids() | newcomers)
        self._play_or_drop(past, record)

    def _play_or_drop(self, past: Past, record: StepRecord) -> None:
        run, compared = self._run, self._compared_to(past.before)
        answered, may_move_on = run.source.taken, False
        try:
            command = reread(self._state, past, record)
            if command.verb.name in TURN_VERBS:
                compared.check_turn(is_in_step=self._is_in_step)
                may_move_on = bool(record.plans)
            compared.check_offer(command, past.after)
            compared.check_action(command, record)
            self._play(past, with_actor(command, record, self.fight), record)
        except Refusal as refusal:
            if run.source.taken > answered and run.table and run.table.is_reading:
                # It is the GM's answer that is refused, and not the step.
                raise
            self.warnings.append(f"{self._title(past)} is dropped: {str(refusal).rstrip('.')}.")
            if may_move_on:
                self._play_or_drop(past, _without_plans(record))

    def _catch_up(self, past: Past) -> None:
        """Passes any turn that has now come before the step that was made next."""
        for _ in range(len(self.fight.combatants) + len(self._state.ruleset.phases)):
            if not (self._is_in_step and self._compared_to(past.before).has_new_stop):
                return
            if (active := self.fight.active) is not None:
                self.warnings.append(
                    f"{self.fight[active].name} now has a turn in round {self.fight.round}, "
                    "which is passed."
                )
            self._play(None, parse(self._state.verbs, "next"), StepRecord(command=""))

    def _doubtful_record(self, past: Past) -> StepRecord:
        line = past.step.line[:60]
        if past.step.record is None:
            raise Illegal(
                f"`{line}` was played in release 1.0, and cannot be played again faithfully. "
                "`undo` still takes it back."
            )
        self.warnings.append(
            f"`{line}` may go differently: a sheet, file or rule has changed since."
        )
        return past.step.record

    def _play(
        self,
        past: Past | None,
        command: Command,
        record: StepRecord,
        *,
        is_new: bool = False,
        reaction: Reaction | None = None,
    ) -> None:
        run, part = self._run, f"/step{len(self.steps)}"
        dice = None if run.seed is None else Random(f"{run.seed}{part}")
        named_now = self._named_now if is_new else None
        source = Replay(
            record, run.source, dice, command.results, named_now=named_now, reaction=reaction
        )
        table = run.new_table(source, part)
        after = action_for(self._state, command)(self.fight, table)
        if reaction and not source.has_reacted:
            raise Illegal(f"{reaction.name} no longer fits into `{command.text[:60]}`.")
        if not table.events and after is self.fight:
            raise Illegal(f"`{command.text[:60]}` changes nothing.")
        said = {event.words for event in past.step.events} if past else set()
        self.warnings += [one for one in (*table.warnings, *source.doubts) if one not in said]
        self.notes += source.notes
        self._append(past, played(after, command.text, table, asked=source.asks))

    def _keep(self, past: Past, after: Fight[Any]) -> None:
        self._append(past, Played(after, past.step.line, past.step.events, past.step.record))

    def _append(self, past: Past | None, step: Played) -> None:
        if past:
            self.ids |= match_newcomers((past.before, past.after), (self.fight, step.fight))
        self.steps.append(step)
        self.fight = step.fight

    def _present_ids(self) -> dict[Id, Id]:
        return {old: new for old, new in self.ids.items() if new in self.fight}

    def _compared_to(self, then: Fight[Any]) -> ThenAndNow:
        return ThenAndNow(self._state.ruleset, then, self.fight, self._present_ids())

    def _named_now(self, word: str) -> tuple[Id, ...]:
        with suppress(Refusal):
            return tuple(who for who in find_many(self._state.fight, word) if who in self.fight)
        return ()

    def _title(self, past: Past) -> str:
        """Names a step for the GM, as `Bo's attack`, or else by its line."""
        record = past.step.record
        with suppress(Refusal):
            if record and record.actor in past.before:
                command = reread(self._state, past, record)
                if (command.verb.acts or record.plans) and record.actor is not None:
                    what = "action" if record.plans else command.verb.name
                    return f"{past.before[record.actor].name}'s {what}"
        return f"`{past.step.line[:60]}`"
