"""Texts that the GM wants shown at the start or the end of a round."""

from vaelora_tracker import limits
from vaelora_tracker.engine.fight import C, Fight, Reminder
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, pick, read_number
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb

_MOMENTS = ("start", "end", "none")


def remind(fight: Fight[C], table: Table, *, when: str = "", text: str = "") -> Fight[C]:
    if not when:
        table.show(*([_worded(reminder) for reminder in fight.reminders] or ["No reminders."]))
        return fight
    if when[:1].isdigit():
        number = read_number(when, "The round", 1, limits.ROUNDS)
        if number < fight.round or (number == fight.round and fight.phase == "end"):
            raise Illegal(f"Round {number} has gone by.")
        reminder = Reminder(text=text, round=number, at="end" if number == fight.round else "start")
        alike = [one for one in fight.reminders if one.round == number]
    elif (word := pick(when, _MOMENTS, "moment")) == "none":
        if text:
            raise Malformed(f"`{text[:60]}` is left over: `remind none` drops every reminder.")
        return _without(fight, table, list(fight.reminders))
    else:
        reminder = Reminder(text=text, at="start" if word == "start" else "end")
        alike = [one for one in fight.reminders if (one.round, one.at) == (None, word)]
    if not text:
        raise Malformed("Remind you of what? Usage: remind start|end|ROUND TEXT")
    if text.lower() == "none":
        if not alike:
            raise Illegal(f"There is no reminder for `{when}`. `remind` lists them.")
        return _without(fight, table, alike)
    table.say(_worded(reminder), tone="note")
    return replace(fight, reminders=(*fight.reminders, reminder))


def _without(fight: Fight[C], table: Table, dropped: list[Reminder]) -> Fight[C]:
    table.say(f"Dropped {counted(len(dropped), 'reminder')}", tone="note")
    return replace(fight, reminders=tuple(one for one in fight.reminders if one not in dropped))


def _worded(reminder: Reminder) -> str:
    if reminder.round is None:
        return f"Reminder at every round's {reminder.at}: {reminder.text}"
    return f"Reminder at the {reminder.at} of round {reminder.round}: {reminder.text}"


_WHEN = args.value("when", "start|end|ROUND|none", options=lambda scope: _MOMENTS)

VERBS = (
    Verb(
        "remind",
        remind,
        "Show a text at every round's start or end, or in one round. Alone, list them; "
        "`none` drops them all, or after a moment that moment's.",
        (args.optional(_WHEN), args.optional(args.text())),
        example="remind 3 the bridge gives way",
    ),
)
