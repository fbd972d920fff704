"""`content`: the library."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict

from vaelora_tracker import rulesets
from vaelora_tracker.storage.content import load_library


def content(options: Namespace) -> int:
    library = load_library(rulesets.load(options.ruleset or rulesets.DEFAULT).ruleset)
    if options.json:
        print(json.dumps([{"kind": kind, **asdict(entry)} for kind, entry in library]))
    else:
        for kind, entry in library:
            print(f"{kind:<12} {entry.name:<24} {entry.facts()}".rstrip())
    for fault in library.faults:
        print(fault, file=sys.stderr)
    return 0
