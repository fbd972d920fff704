"""Recovers the steps to be played again, each with the fight before and after it."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from random import Random
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import SCENE, Fight
from vaelora_tracker.engine.records import defaults, replace
from vaelora_tracker.engine.report import state_json
from vaelora_tracker.engine.sources import Asked, DryRun, Script
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Illegal, Refusal
from vaelora_tracker.language.parsing import Command, parse
from vaelora_tracker.language.step import Change
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.session.mend.listing import last_steps
from vaelora_tracker.session.mend.replay import Replay
from vaelora_tracker.session.mend.sense import is_action
from vaelora_tracker.session.pending import TURN_VERBS
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.session.work import Work, prepare
from vaelora_tracker.storage.saves import migrations, steps
from vaelora_tracker.storage.saves.step_record import StepRecord
from vaelora_tracker.storage.saves.steps import StoryStep


class Past(NamedTuple):
    step: StoryStep
    before: Fight[Any]
    after: Fight[Any]


def walk_back(state: SessionState, number: int) -> list[Past]:
    """Returns the last so many steps, oldest first. A hand edit is carried back through them."""
    found, after = [], state.fight
    recent = last_steps(state.save, number)
    if not state.save.is_whole_since(recent[-1].id):
        raise Illegal("The journal lacks some of those steps, so they cannot be played again.")
    for step in recent:
        before = steps.apply(state.ruleset, after, step, back=True, verb="mended")
        found.append(Past(step, before, after))
        after = before
    return found[::-1]


def action_for(state: SessionState, command: Command) -> Change:
    if command.verb.app and command.verb.name != "load":
        raise Illegal(f"`{command.verb.name}` is not a step of the fight.")
    # `load` reads the library afresh, and has its say about that; a preview must change neither.
    scratch = copy(state)
    scratch.reply = Reply()
    action = prepare(scratch, command)
    assert action is not None and not isinstance(action, Work)
    return action


def reread(state: SessionState, past: Past, record: StepRecord) -> Command:
    """Parses the recorded command into the words that it had then, whatever the names are now."""
    command = parse(state.verbs, record.command, Scope(past.before, state.table()))
    rest = command.rest
    if '"' not in rest:
        for name in record.names:
            if " " in name and ('"' in name or "," not in name):
                rest = rest.replace(name.replace('"', ""), name if '"' in name else f'"{name}"', 1)
    return command._replace(rest=rest)


def with_actor(command: Command, record: StepRecord, fight: Fight[Any]) -> Command:
    """Returns the command as made by whoever made it then.

    A named actor is among the record's names.
    """
    actor = record.actor
    is_up = actor == (fight.active if fight.triggered is None else fight.triggered)
    if actor is None or actor == SCENE or is_up or command.actor or command.verb.name in TURN_VERBS:
        return command
    if actor not in fight:
        if is_action(command):
            raise Illegal("whoever did it is not in the fight")
        return command
    if any(offer.owner == actor for offer in fight.offers) and command.verb.name == "use":
        return command
    who = fight[actor]
    word = who.name if who.tag in record.names else who.tag
    text = f"{quote(word)}: {command.text}" if is_action(command) else command.text
    return command._replace(actor=word, text=text)


def faithful_record(state: SessionState, past: Past) -> StepRecord | None:
    """Returns the step's record, if playing it again as things stood gives what it gave.

    A hand edit, a changed file or a corrected rule can spoil that. A step of format 1 has no
    record, but its line holds its results, and playing that makes one.
    """
    step, record = past.step, past.step.record
    with suppress(Refusal, Asked):
        if record:
            command = with_actor(reread(state, past, record), record, past.before)
            after, _ = _play(state, past, command, Replay(record, DryRun(), None), Random)
            is_same = _as_kept_by(state, step, after) == _as_kept_by(state, step, past.after)
            return record if is_same else None
        command = parse(state.verbs, step.line, Scope(past.before, state.table()))
        # Its lots came from its number, which is one below its id if it asked a question.
        for number in (step.id, step.id - 1):
            dice = _seeded(f"{state.save.header.seed}/{number}")
            after, table = _play(state, past, command, Script(command.results), dice)
            is_all_known = all(given.typed or not given.text for _, given in table.results)
            if is_all_known and _comes_to_the_same(state, past, after):
                return StepRecord.of(command.text, table, asked=False)
    return None


def _as_kept_by(state: SessionState, step: StoryStep, fight: Fight[Any]) -> Fight[Any]:
    """Returns the fight without what the format of this step did not keep track of."""
    if step.format >= 3:
        return fight
    added = migrations.added_fields(state.ruleset)
    for who in fight:
        of_type: Any = type(who)
        fight = fight.put(replace(who, **{key: defaults(of_type)[key] for key in added}))
    return replace(fight, reactions=())


def _seeded(seed: str) -> Callable[[int], Random]:
    return lambda place: Random(f"{seed}/{place}")


def _play(
    state: SessionState, past: Past, command: Command, source: Script, dice: Callable[[int], Random]
) -> tuple[Fight[Any], Table]:
    table = Table(state.ruleset, state.library, dice, source)
    return action_for(state, command)(past.before, table), table


def _comes_to_the_same(state: SessionState, past: Past, after: Fight[Any]) -> bool:
    """Whether a step of format 1 gave this fight, apart from what it kept no track of."""
    changes = steps.diff(past.before, after)
    for key, (_, wanted) in past.step.changes.items():
        got = changes.get(key, (None, None))[1] or {}
        if any(got.get(name) != value for name, value in (wanted or {}).items()):
            return False
    return state_json(state.ruleset, _as_kept_by(state, past.step, after)) == state_json(
        state.ruleset, _as_kept_by(state, past.step, past.after)
    )
