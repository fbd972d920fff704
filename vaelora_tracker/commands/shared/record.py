"""`journal` and `title`: what the GM puts on record for the campaign's story."""

from vaelora_tracker.commands import args
from vaelora_tracker.commands.verb import Verb
from vaelora_tracker.core.events import Event, Title
from vaelora_tracker.core.fight import C, Fight
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import check_name
from vaelora_tracker.errors import Malformed


def journal(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    if not (text := text.strip()):
        raise Malformed("The entry is empty. Usage: journal TEXT")
    entry = Event(spans=(f"Journal: {text}",), tone="note", journal=text, secret=table.secret)
    table.events.append(entry)
    return fight


def title(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    is_next = not fight.running and (not fight.number or any(not who.in_party for who in fight))
    named = Title(fight=fight.number + is_next, text=check_name(text))
    words = f"Fight {named.fight} is called {named.text}"
    table.events.append(Event(spans=(words,), tone="note", title=named, secret=table.secret))
    return fight


VERBS = (
    Verb(
        "journal",
        journal,
        "Note something for the record: it goes in the log and the story, not to the players.",
        (args.text(),),
        example="journal The captain swears revenge",
        aside=True,
    ),
    Verb(
        "title",
        title,
        "Name this fight for the story. After `end` it names the last one, until foes are added.",
        (args.text(shown="NAME"),),
        example="title Blood at the ford",
    ),
)
