"""Parses a note's YAML as plain data, and refuses what is larger than it looks."""

import re
from typing import Any

import yaml

from vaelora_tracker import limits
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers.refusals import FileOverLimit, too_deep

_MOST_FROM_ALIASES = 10_000


def documents(text: str, line: int) -> list[Any]:
    """Return each document, with every scalar as text: `no` is a name, and `1:30` is not 90.

    `line` is the note's line before the first of the text.
    """
    text = text.replace("\t", "  ").replace("\N{NO-BREAK SPACE}", " ")
    # The scanner is slow over a long run of brackets, so that is not left to `_measure`.
    if re.search(rf"(?:[\[{{] ?){{{limits.NESTING + 1}}}", text):
        raise too_deep(f"Line {line + 1}")
    try:
        _measure(text, line)
        # The base loader knows no tags, so it cannot be made to build anything else.
        return [_merged(data) for data in yaml.load_all(text, yaml.BaseLoader) if data]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", "a fault")
        at = line + 1 + (mark.line if mark else 0)
        raise Malformed(f"Line {at}: the block is not YAML: {problem}.") from None


def _measure(text: str, line: int) -> None:
    """Refuse YAML that is too large or deep with every alias written out."""
    anchors: dict[str, tuple[int, int]] = {}
    open_nodes: list[list[Any]] = []
    repeated = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        where = f"Line {line + 1 + (event.start_mark.line if event.start_mark else 0)}"
        anchor = getattr(event, "anchor", None)
        if str(getattr(event, "tag", "")).startswith("tag:yaml.org,2002:python"):
            raise Malformed(
                f"{where}: the block has a `!!python` tag, and only plain YAML is read."
            )
        size = depth = 0
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append([anchor, 1, 0])
            anchor = None
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size, depth = open_nodes.pop()
            depth += 1
        elif isinstance(event, yaml.ScalarEvent):
            size = 1 + len(event.value) // 100
        elif isinstance(event, yaml.AliasEvent):
            (size, depth), anchor = anchors.get(anchor or "", (1, 0)), None
            repeated += size
        if len(open_nodes) + depth > limits.NESTING:
            raise too_deep(where)
        if repeated > _MOST_FROM_ALIASES:
            raise FileOverLimit(
                f"{where}: aliases are over the limit of {_MOST_FROM_ALIASES:,} values."
            )
        if anchor:
            anchors[anchor] = size, depth
        if open_nodes:
            open_nodes[-1][1] += size
            open_nodes[-1][2] = max(open_nodes[-1][2], depth)


def _merged(data: Any) -> Any:
    """Return the data with `<<: *base` carried out, which the base loader leaves alone."""
    if isinstance(data, list):
        return [_merged(item) for item in data]
    if not isinstance(data, dict):
        return data
    own = {key: _merged(item) for key, item in data.items()}
    bases = own.pop("<<", [])
    for base in bases if isinstance(bases, list) else [bases]:
        own |= {k: v for k, v in base.items() if k not in own} if isinstance(base, dict) else {}
    return own
