"""Parses XML from outside: without entities, and no deeper or larger than the limits."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, iterparse

from vaelora_tracker import limits
from vaelora_tracker.importers.refusals import FileMalformed, FileOverLimit, too_deep

_MOST_TAGS = 1_000_000


def check_tags(count: int) -> None:
    if count > _MOST_TAGS:
        raise FileOverLimit(f"It is over the limit of {_MOST_TAGS:,} XML tags.")


def elements(data: str | bytes) -> Iterator[Element]:
    """Yield each element as it is closed, so the root comes last."""
    from defusedxml import DefusedXmlException, ElementTree

    source = io.StringIO(data) if isinstance(data, str) else io.BytesIO(data)
    depth = 0
    try:
        # Entities can be defined only before the root, and the standard parser is much quicker.
        next(iter(ElementTree.iterparse(source, ("start",))))
        source.seek(0)
        for event, element in iterparse(source, ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > limits.NESTING:
                raise too_deep()
            if event == "end":
                yield element
    except DefusedXmlException:
        raise FileOverLimit(
            "Its XML defines entities, which could grow past any limit or read other files."
        ) from None
    except (ParseError, LookupError, ValueError) as error:
        raise FileMalformed(f"That is not sound XML: {error}.") from None


def root_of(text: str) -> Element:
    check_tags(text.count("<"))
    # Nothing may stand before the declaration, and the text is decoded already.
    blank = "\n" * text[: len(text) - len(text.lstrip())].count("\n")
    body = text.lstrip()
    *_, root = elements(blank + (body.partition("?>")[2] if body.startswith("<?xml") else body))
    return root
