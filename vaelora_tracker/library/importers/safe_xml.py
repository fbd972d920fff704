"""XML from outside: no entities, and no deeper or larger than the limits."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from vaelora_tracker import limits
from vaelora_tracker.library.importers.refusals import FileMalformed, FileOverLimit, too_deep

MOST_TAGS = 1_000_000


def elements(data: str | bytes) -> Iterator[Element]:
    """Each element as it is closed, so the root comes last."""
    from defusedxml import DefusedXmlException, ElementTree

    if (data.count("<") if isinstance(data, str) else data.count(b"<")) > MOST_TAGS:
        raise FileOverLimit(f"It is over the limit of {MOST_TAGS:,} XML tags.")
    source = io.StringIO(data) if isinstance(data, str) else io.BytesIO(data)
    depth = 0
    try:
        for event, element in ElementTree.iterparse(source, ("start", "end")):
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
    # Nothing may stand before the declaration, and the text is decoded already.
    blank = "\n" * text[: len(text) - len(text.lstrip())].count("\n")
    body = text.lstrip()
    *_, root = elements(blank + (body.partition("?>")[2] if body.startswith("<?xml") else body))
    return root
