"""The events that the GM writes for the story: journal entries and the titles of fights.

Each is told from other events by its first span, so these words are part of the save format.
"""

from vaelora_tracker.engine.events import Event

_JOURNAL = "Journal: "
_TITLE = "Title of fight "


def journal_event(text: str, *, secret: bool) -> Event:
    return Event(spans=(_JOURNAL, text), tone="note", secret=secret)


def journal_in(event: Event) -> str:
    """The entry's text; empty for any other event."""
    match event.spans:
        case (str(lead), str(text)) if lead == _JOURNAL:
            return text
    return ""


def title_event(fight: int, text: str, *, secret: bool) -> Event:
    return Event(spans=(_TITLE, str(fight), ": ", text), tone="note", secret=secret)


def title_in(event: Event) -> tuple[str, str] | None:
    """The fight's number as text, and its title."""
    match event.spans:
        case (str(lead), str(fight), _, str(text)) if lead == _TITLE:
            return fight, text
    return None
