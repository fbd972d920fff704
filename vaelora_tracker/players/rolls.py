"""Which rolls are public, and how much of each."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, islice

from msgspec import Struct

from vaelora_tracker.engine.events import OPEN_ROLLS, Event, Harm, Name, Thrown
from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.names import find_many
from vaelora_tracker.language.parsing import read_head
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.language.verb import Verbs
from vaelora_tracker.players.past import PastStep, RecentSteps
from vaelora_tracker.players.sight import sees, shown_names
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.saves.steps import StoryStep

MOST_ROLLS = 8
_MOST_OWN = 3
_MOST_FACES = 24


class Die(Struct, frozen=True, kw_only=True):
    face: int
    counts: bool
    """In a pool, a success; in a sum, a die that was kept."""


class PublicRoll(Struct, frozen=True, kw_only=True):
    who: str
    kind: str
    deed: str
    """The kind with what was tested and why, as in `Constitution save for concentration`."""
    dice: tuple[Die, ...]
    result: str
    against: tuple[str, ...] = ()
    outcome: str = ""
    """Such as `hit`, `lost` or `passed`; empty where the rules gave no verdict."""


def public_rolls(save: Save, past: RecentSteps, names: Mapping[Id, str]) -> tuple[PublicRoll, ...]:
    """Return the latest rolls, newest first. A roll that was public when it was made stays so."""
    steps = past.of(save, lambda step: any(_open_rolls(step)))
    rolls = (roll for then in steps for _, roll in reversed(_of_step(save, then, names)))
    return tuple(islice(rolls, MOST_ROLLS))


def latest_rolls(
    save: Save, past: RecentSteps, names: Mapping[Id, str], who: Id
) -> tuple[PublicRoll, ...]:
    """Return one character's public rolls in the latest step that has any, newest first."""

    def has_one(step: StoryStep) -> bool:
        return any(roll.who and roll.who.id == who for roll in _open_rolls(step))

    for then in past.of(save, has_one):
        if own := [roll for roller, roll in _of_step(save, then, names) if roller == who]:
            return tuple(own[::-1][:_MOST_OWN])
    return ()


def _open_rolls(step: StoryStep) -> Iterator[Thrown]:
    # The order tells all that initiative does, and a gap among those rolls would tell more.
    return (e.roll for e in step.events if e.roll and not e.secret and e.roll.kind != "initiative")


def _passages(events: Iterable[Event]) -> Iterator[list[Event]]:
    """Split a step's open events at each turn and round, since each has its own secrets."""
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
    """Whether it is what time does to the hidden alone, which has no bearing on others' rolls."""
    named = _named(event)
    return event.tone != "turn" and bool(named) and all(name.hidden for name in named)


def _actors(then: PastStep) -> Collection[Id]:
    """Return who the command was for.

    They may be in none of its events, as when healing another.
    """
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
    save: Save, then: PastStep, today: Mapping[Id, str]
) -> list[tuple[Id | None, PublicRoll]]:
    """Return the step's public rolls in the order made, each with its roller."""
    try:
        actors = _actors(then)
    except Refusal:
        return []
    kinds = {*OPEN_ROLLS, *save.system.ruleset.open_rolls}
    events: Iterable[Event] = then.step.events
    if _passes_turn(then):
        events = filterfalse(_is_unseen_upkeep, events)
    found = []
    for passage in _passages(events):
        named = [name for event in passage for name in _named(event)]
        involved = {name.id for name in named}.union(actors)
        stood = {who: then.before if who in then.before else then.after for who in involved}
        unseen = {name.id for name in named if name.hidden}
        unseen |= {who for who in involved if not sees(stood[who], who)}
        leads = [name.id for event in passage if event.tone == "turn" for name in _named(event)]
        if unseen and (unseen.intersection((*actors, *leads)) or involved <= {*unseen, *actors}):
            continue
        names = today
        if not involved - unseen <= today.keys():
            names = {**shown_names(then.after), **shown_names(then.before), **today}
        foes = {who for who in involved - unseen if not stood[who][who].in_party}
        is_scenes = any(
            event.tone == "power" and not isinstance(event.spans[0], Name) for event in passage
        )
        for count, (roll, others) in enumerate(_rolls_in_sight(passage, unseen)):
            # Nobody's roll may be made for a foe, and so may the second half of `7 vs 5`.
            own = roll.who.id if roll.who else None
            is_foes = own in (*foes, SCENE) if own else bool(foes or count or is_scenes)
            if roll.kind != "initiative" and (roll.kind in kinds or not is_foes):
                is_suffered = roll.kind == "damage" and others == [own]
                what = "takes damage" if is_suffered else roll.kind
                public = PublicRoll(
                    who=names.get(own or SCENE, ""),
                    kind=roll.kind,
                    deed=deed(what, roll.tested, "" if is_foes else roll.cause),
                    dice=() if is_foes else _dice(roll),
                    result=_result(roll),
                    against=tuple(names[who] for who in others if who != own),
                    outcome=_outcome(roll),
                )
                found.append((own, public))
    return found


def _rolls_in_sight(
    passage: Sequence[Event], unseen: Collection[Id]
) -> Iterator[tuple[Thrown, list[Id]]]:
    """Yield the rolls as they would be without the unseen, each with whom it is against.

    A roll is left out if it is by the unseen, or against them alone, or follows from such a roll,
    as Ana's soak does from the attack of someone hidden.
    """
    exposed: set[Id] = set()
    """Those whose latest dealings were with the unseen alone."""
    for place, event in enumerate(passage):
        named = list(dict.fromkeys(name.id for name in _named(event)))
        seen = {who for who in named if who not in unseen}
        if len(named) > 1:
            is_dark = named[0] in unseen or len(seen) < 2
            exposed = exposed | seen if is_dark else exposed - seen
        if not (roll := event.roll):
            continue
        own = roll.who.id if roll.who else None
        others, sources = _against(roll, passage, place)
        in_sight = [who for who in others if who not in unseen]
        is_follow_up = own in exposed and in_sight in ([], [own])
        if own in unseen or is_follow_up or (others and not in_sight):
            continue
        if not any(who.id in unseen for who in sources):
            verdicts = [v for v in roll.verdicts if not (v.against and v.against.id in unseen)]
            # An area's damage is rolled by nobody, but it is the doing of its source.
            roller = roll.who or next(iter(sources), None)
            yield replace(roll, who=roller, verdicts=tuple(verdicts)), in_sight


def _against(roll: Thrown, passage: Sequence[Event], place: int) -> tuple[list[Id], list[Name]]:
    """Return whom a roll is against, and whom its harm comes from.

    Damage is against all whom it then harms, and a test against whoever's power called for it.
    """
    own = roll.who.id if roll.who else None
    named = list(dict.fromkeys(name.id for name in _named(passage[place])))
    others = [who for who in named if who != own]
    if roll.kind == "damage":
        harms = list(_harms_after(passage, place, own))
        harmed = [*others, *(harm.target.id for harm in harms)]
        return list(dict.fromkeys(harmed)), [harm.source for harm in harms if harm.source]
    if len(named) <= 1 and roll.kind in ("check", "save") and not roll.cause:
        owners = [event.spans[0] for event in passage[:place] if event.tone == "power"]
        others += [one.id for one in owners[-1:] if isinstance(one, Name) and one.id != own]
    return others, []


def _harms_after(passage: Sequence[Event], place: int, roller: Id | None) -> Iterator[Harm]:
    """Yield what a damage roll did: the harm up to the next attack, power or damage roll."""
    first: Harm | None = None
    for event in passage[place + 1 :]:
        kind = event.roll.kind if event.roll else ""
        if kind == "attack" or (first and (kind == "damage" or event.tone == "power")):
            return
        if harm := event.harm:
            first = first or harm
            if harm.source == first.source:
                yield harm
            if first.target.id == roller:
                return


def deed(kind: str, tested: Sequence[str], cause: str) -> str:
    """Word a roll, as in `Constitution save for concentration` or `takes damage from burning`."""
    what = " + ".join(name[:1].upper() + name[1:] for name in tested)
    why = cause and f"{'from' if kind.endswith(('damage', 'healing')) else 'for'} {cause}"
    return " ".join(filter(None, (what, kind, why)))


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
    """Return a roll as its own player sees it: the dice and the result, and nobody else."""
    what = deed(roll.kind, roll.tested, roll.cause)
    return PublicRoll(who="", kind=roll.kind, deed=what, dice=_dice(roll), result=_result(roll))


def _result(roll: Thrown) -> str:
    return roll.result.replace(",", ", ")


def _dice(roll: Thrown) -> tuple[Die, ...]:
    """Return the faces. A foe's would give away its pool, or with the total its modifier."""
    faces = roll.faces or ()
    if len(faces) > _MOST_FACES:
        return ()
    counted = (*roll.counted, *[roll.successes is None] * len(faces))
    return tuple(Die(face=face, counts=kept) for face, kept in zip(faces, counted, strict=False))
