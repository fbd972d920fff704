"""One row of the log for each target of a power, in place of a line for each roll and wound."""

from collections.abc import Sequence

from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.events import Event, Name, Span, Thrown
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import signed


def fold_by_target(events: list[Event], begun: int, frame: Frame, attacks: Sequence[range]) -> None:
    """Fold the events from `begun` on, if they tell of several. `attacks` are those steps' events.

    The folded events stay in the record, with their whole arithmetic.
    """
    owner, others_own = frame.owner, {place for some in frame.set_off for place in some}
    own = [place for place in range(begun, len(events)) if place not in others_own]
    places: dict[Name, list[int]] = {}
    latest: Name | None = None
    for place in own:
        event = events[place]
        names = [span for span in event.spans if isinstance(span, Name)]
        others = list({name.id: name for name in names if name.id != owner}.values())
        if event.tone in ("warning", "power") or event.folded or len(others) > 1:
            latest = None
            continue
        if others:
            latest = next((name for name in places if name.id == others[0].id), others[0])
        elif (event.roll or names) and not (event.roll and any(place in step for step in attacks)):
            latest = None
        if latest:
            places.setdefault(latest, []).append(place)
    if len(places) < 2 or all(len(some) == 1 for some in places.values()):
        return
    rows = [_row(name, [events[place] for place in some]) for name, some in places.items()]
    for place in [place for some in places.values() for place in some]:
        events[place] = replace(events[place], folded=True)
    # The rows follow any roll that they share, such as the damage, but not what they set off.
    folded = [place for some in places.values() for place in some]
    shared = [p + 1 for p in own if p < max(folded) and events[p].roll and not events[p].folded]
    at = min([max([min(folded), *shared]), *others_own])
    events[at:at] = rows


def _row(target: Name, events: Sequence[Event]) -> Event:
    spans: list[Span] = [target]
    for event in events:
        spans.append("; " if len(spans) > 1 else ": ")
        if event.roll:
            spans.append(_roll_text(event.roll))
            continue
        first, *rest = event.spans
        said = rest if isinstance(first, Name) and first.id == target.id else event.spans
        for place, span in enumerate(said):
            is_opening = not place and isinstance(span, str)
            text = str(span).lstrip(": ")
            spans.append(text[:1].lower() + text[1:] if is_opening else span)
    return Event(
        spans=tuple(spans),
        tone="harm" if any(event.harm and event.harm.amount for event in events) else "plain",
        secret=any(event.secret for event in events),
    )


def _roll_text(roll: Thrown) -> str:
    faces = " ".join(roll.face_texts())
    if faces == str(roll.total):
        return f"{roll.kind} {faces}"
    if roll.total is None or not roll.faces:
        result = roll.result if roll.total is None else roll.total
        return f"{roll.kind} {faces + ' → ' if faces else ''}{result}"
    modifier = roll.total - sum(face for face, counts in zip(roll.faces, roll.counted) if counts)  # noqa: B905
    return f"{roll.kind} {faces}{f' {signed(modifier)}' * bool(modifier)} → {roll.total}"
