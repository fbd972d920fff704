"""Writes fights as a page for the campaign's wiki. Players read it, so it holds nothing secret."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.story_events import journal_in
from vaelora_tracker.engine.text import listed
from vaelora_tracker.session.export import turning_points
from vaelora_tracker.session.export.chronicle import Chronicle, When, entries_of, is_fighting
from vaelora_tracker.session.export.markdown import escaped, heading_for, progress, summary_table
from vaelora_tracker.session.export.summary import Standing
from vaelora_tracker.session.export.turning_points import Transition
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.saves.steps import StoryStep

Changes = Mapping[int, Sequence[Transition]]
"""By the id of the step, newest first."""
Sheets = Mapping[int, Sequence[tuple[int, Combatant]]]
"""By each combatant's id: the steps that changed them, oldest first, and their sheet before it."""


def write(save: Save, chronicles: Iterable[Chronicle], history: Iterable[StoryStep]) -> str:
    ruleset = save.system.ruleset
    changes = turning_points.changes_by_step(ruleset, save.fight, history)
    sheets: dict[int, list[tuple[int, Combatant]]] = {}
    for step in reversed(changes):
        for before, _ in changes[step]:
            if before:
                sheets.setdefault(before.id, []).append((step, before))
    blocks = [f"# {escaped(save.fight.title) or ruleset.title}"]
    for chronicle in chronicles:
        blocks += _blocks(save, chronicle, changes, sheets)
    return "\n\n".join(blocks) + "\n"


def _blocks(save: Save, chronicle: Chronicle, changes: Changes, sheets: Sheets) -> Iterator[str]:
    cast = _cast(save, chronicle, changes, sheets)
    if chronicle.number:
        foes = Counter(who.base_name for who in cast.values() if not who.in_party)
        kinds = [name if count == 1 else f"{name} ×{count}" for name, count in foes.items()]
        name = chronicle.title or (f"Against {listed(kinds, most=4)}" if kinds else "")
        yield f"## Fight {chronicle.number}{f': {escaped(name)}' if name else ''}"
    yield progress(chronicle) + ("" if chronicle.is_whole else " Its beginning is not on record.")
    for when, lines in groupby(_lines(save, chronicle, changes), lambda line: line[0]):
        yield f"### {heading_for(when)}"
        for is_entry, texts in groupby(lines, lambda line: line[1]):
            if is_entry:
                yield from (f"> {escaped(text)}" for *_, text in texts)
            else:
                yield "\n".join(f"- {escaped(text)}" for *_, text in texts)
    ruleset = save.system.ruleset
    rows = [
        Standing(row.who, row.dealt, row.taken, _left_as(save, who))
        for row in chronicle.standings
        if (who := cast.get(row.who.id))
    ]
    if rows and chronicle.number:
        yield "### Summary"
        yield "\n".join(summary_table(ruleset, chronicle, rows))


def _cast(
    save: Save, chronicle: Chronicle, changes: Changes, sheets: Sheets
) -> dict[int, Combatant]:
    """Return those whom the players saw, as the fight left them."""
    fought = [step for step in chronicle.steps if is_fighting(step)]
    last = fought[-1].id if fought else 0
    seen = {
        before.id
        for step in fought
        for before, _ in changes.get(step.id, ())
        if before and not before.hidden
    }
    cast = {}
    for row in chronicle.standings:
        past = sheets.get(row.who.id, ())
        later = bisect_right(past, last, key=lambda pair: pair[0]) if last else len(past)
        if later < len(past):
            who = past[later][1]
        elif row.who.id in save.fight:
            who = save.fight[row.who.id]
        elif past:
            who = past[-1][1]
        else:
            continue
        if who.id in seen or not who.hidden:
            cast[who.id] = who
    return cast


def _left_as(save: Save, who: Combatant) -> str:
    if who.hidden:
        return ""
    state = turning_points.state_of(save.system.ruleset, save.fight, who)
    statuses = (status.name for status in who.statuses if not status.secret)
    return ", ".join(filter(None, (state, *statuses, who.out)))


def _lines(save: Save, chronicle: Chronicle, changes: Changes) -> Iterator[tuple[When, bool, str]]:
    """Yield each line, when it was, and whether it is the GM's own entry."""
    fought = [step for step in chronicle.steps if is_fighting(step)]
    blows = turning_points.blows(fought, from_the_start=chronicle.is_whole)
    for step in chronicle.steps:
        entries = [entry for entry in entries_of(step, chronicle.number) if not entry.event.secret]
        yield from ((when, True, text) for when, event in entries if (text := journal_in(event)))
        if not (entries and step.round):
            continue
        when = next((when for when, event in entries if event.harm), entries[-1].when) or step.round
        if step.id in blows:
            yield when, False, blows[step.id]
        changed = changes.get(step.id, ())
        for fate in turning_points.fates(save.system.ruleset, save.fight, step, changed):
            yield when, False, fate
