"""Which rolls are public, and how much of each."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, islice

from msgspec import Struct

from vaelora_tracker.engine.events import OPEN_ROLLS, Event, Name, Thrown
from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.names import find_many
from vaelora_tracker.language.parsing import read_head
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.language.verb import Verbs
from vaelora_tracker.players.past import Past, PastStep
from vaelora_tracker.players.sight import sees, shown_names
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.saves.steps import Step

MOST_ROLLS = 8
_MOST_FACES = 24


class Die(Struct, frozen=True, kw_only=True):
    face: int
    counts: bool
    """In a pool, a success; in a sum, a die that was kept."""


class PublicRoll(Struct, frozen=True, kw_only=True):
    who: str
    kind: str
    dice: tuple[Die, ...]
    result: str
    against: tuple[str, ...] = ()
    outcome: str = ""
    """Such as `hit`, `lost` or `passed`; empty where the rules gave no verdict."""


def public_rolls(save: Save, past: Past, names: Mapping[Id, str]) -> tuple[PublicRoll, ...]:
    """Newest first. A roll that was public when it was made stays so."""
    kinds = {*OPEN_ROLLS, *save.system.ruleset.open_rolls}

    def rolls() -> Iterator[PublicRoll]:
        for then in past.of(save, _has_open_roll):
            yield from reversed(list(_of_step(then, names, kinds)))

    return tuple(islice(rolls(), MOST_ROLLS))


def _has_open_roll(step: Step) -> bool:
    return any(event.roll and not event.secret for event in step.events)


def _passages(events: Iterable[Event]) -> Iterator[list[Event]]:
    """One `next` may run through several turns and rounds, which have their own secrets."""
    passage: list[Event] = []
    for event in events:
        if event.tone in ("turn", "heading"):
            yield passage
            passage = []
        if not event.secret:
            passage.append(event)
    yield passage


def _named(event: Event) -> list[Name]:
    harmed = (event.harm.target, event.harm.source) if event.harm else ()
    rolled = (event.roll.who, *(one.against for one in event.roll.verdicts)) if event.roll else ()
    return [
        name
        for name in (*event.spans, *harmed, *rolled)
        if isinstance(name, Name) and name.id != SCENE
    ]


def _passes_turn(then: PastStep) -> bool:
    before, after = then.before, then.after
    return (before.round, before.phase, before.active) != (after.round, after.phase, after.active)


def _is_unseen_upkeep(event: Event) -> bool:
    """What the passing of time does to the hidden alone has no bearing on others' rolls."""
    named = _named(event)
    return event.tone != "turn" and bool(named) and all(name.hidden for name in named)


def _actors(then: PastStep) -> Collection[Id]:
    """Who the command was for: they may be in none of its events, as when healing another."""
    before = then.before
    if word := read_head(Verbs(()), then.step.line).actor:
        kept = then.step.record
        if not (kept and kept.actor):
            return find_many(before, word)
        # Of several who act in turn, the log has marked what the unseen did as secret.
        is_mob = any(len(ids) > 1 and unquote(one) == word for one, ids in kept.names.items())
        return () if is_mob else {kept.actor} - {SCENE}
    if _passes_turn(then):
        return ()
    actor = before.active if before.triggered is None else before.triggered
    return () if actor is None else (actor,)


def _of_step(
    then: PastStep, today: Mapping[Id, str], kinds: Collection[str]
) -> Iterator[PublicRoll]:
    try:
        actors = _actors(then)
    except Refusal:
        return
    events: Iterable[Event] = then.step.events
    if _passes_turn(then):
        events = filterfalse(_is_unseen_upkeep, events)
    for passage in _passages(events):
        named = [name for event in passage for name in _named(event)]
        involved = {name.id for name in named}.union(actors)
        stood = {who: then.before if who in then.before else then.after for who in involved}
        if any(name.hidden for name in named) or not all(sees(stood[w], w) for w in involved):
            continue
        names = today
        if not involved <= today.keys():
            names = {**shown_names(then.after), **shown_names(then.before), **today}
        foes = {who for who in involved if not stood[who][who].in_party}
        is_scenes = any(
            event.tone == "power" and not isinstance(event.spans[0], Name) for event in passage
        )
        rolls = [(place, event.roll) for place, event in enumerate(passage) if event.roll]
        for count, (place, roll) in enumerate(rolls):
            # Nobody's roll may be made for a foe, and so may the second half of `7 vs 5`.
            own = roll.who.id if roll.who else None
            is_foes = own in (*foes, SCENE) if own else bool(foes or count or is_scenes)
            # The order tells all that initiative does, and a gap among those rolls would tell more.
            if roll.kind != "initiative" and (roll.kind in kinds or not is_foes):
                yield PublicRoll(
                    who=names.get(own or SCENE, ""),
                    kind=roll.kind,
                    dice=() if is_foes else _dice(roll),
                    result=_result(roll),
                    against=tuple(names[who] for who in _against(roll, passage, place)),
                    outcome=_outcome(roll),
                )


def _against(roll: Thrown, passage: Sequence[Event], place: int) -> list[Id]:
    """Damage is against whoever it then harms, and a test against whoever's power called for it."""
    named = _named(passage[place])
    is_alone = len({name.id for name in named}) <= 1
    if is_alone and roll.kind in ("check", "save"):
        owners = [event.spans[0] for event in passage[:place] if event.tone == "power"]
        named += [owner for owner in owners[-1:] if isinstance(owner, Name)]
    if is_alone and roll.kind == "damage":
        for event in passage[place + 1 :]:
            if event.roll and event.roll.kind != "damage":
                break
            if event.harm:
                named.append(event.harm.target)
                if roll.who:
                    break
    own = roll.who and roll.who.id
    return list(dict.fromkeys(name.id for name in named if name.id != own))


def _outcome(roll: Thrown) -> str:
    if not roll.verdicts:
        return ""
    if roll.kind == "attack":
        good, bad = "hit", "missed"
    else:
        good, bad = ("won", "lost") if roll.verdicts[0].against else ("passed", "failed")
    wins = sum(verdict.won for verdict in roll.verdicts)
    if 0 < wins < len(roll.verdicts):
        return f"{good} {wins} of {len(roll.verdicts)}"
    return good if wins else bad


def own_roll(roll: Thrown) -> PublicRoll:
    """For the player who made it: their dice and result, and nothing of anyone else."""
    return PublicRoll(who="", kind=roll.kind, dice=_dice(roll), result=_result(roll))


def _result(roll: Thrown) -> str:
    return roll.result.replace(",", ", ")


def _dice(roll: Thrown) -> tuple[Die, ...]:
    """Never for a foe: they would give away its pool, or with the total its modifier."""
    faces = roll.faces or ()
    if len(faces) > _MOST_FACES:
        return ()
    counted = (*roll.counted, *[roll.successes is None] * len(faces))
    return tuple(Die(face=face, counts=kept) for face, kept in zip(faces, counted, strict=False))
