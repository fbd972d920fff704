"""`content` lists the library."""

import json
from argparse import Namespace

from msgspec import to_builtins

from vaelora_tracker.cli.saves import tell
from vaelora_tracker.engine.text import printable
from vaelora_tracker.library.loading import key_of, load_content
from vaelora_tracker.storage import games
from vaelora_tracker.storage.settings import folders


def content(options: Namespace) -> int:
    ruleset = games.load(options.ruleset or games.DEFAULT).ruleset
    loaded = load_content(ruleset)
    rows = [(kind, entry, loaded.origins.get(key_of(entry))) for kind, entry in loaded.library]
    if options.schema:
        from vaelora_tracker.library.schema import json_schema

        print(json.dumps(json_schema(ruleset, loaded.library), indent=2))
    elif options.json:
        data = [
            {**to_builtins(entry), "kind": kind, "file": source and str(source.path)}
            for kind, entry, source in rows
        ]
        print(json.dumps(data))
    else:
        for kind, entry, source in rows:
            origin = f"[{source.path.relative_to(folders.content())}]" if source else ""
            facts = " ".join(filter(None, (entry.facts(), origin)))
            print(printable(f"{kind:<12} {entry.name:<24} {facts}".rstrip()))
        print(printable(f"Your own files go in {folders.content() / ruleset.name}"))
    tell(loaded.library.faults)
    return 0
