"""`journal` and `title`: what the GM puts on record for the campaign's story."""

from vaelora_tracker.engine.fight import C, Fight
from vaelora_tracker.engine.story_events import journal_event, title_event
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb


def journal(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    if not (text := text.strip()):
        raise Malformed("The entry is empty. Usage: journal TEXT")
    table.events.append(journal_event(text, secret=table.secret))
    return fight


def title(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    is_next = not fight.running and (not fight.number or any(not who.in_party for who in fight))
    table.events.append(title_event(fight.number + is_next, check_name(text), secret=table.secret))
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
