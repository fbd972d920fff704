"""Write docs/reference.md from the verbs' own declarations. A test keeps it current."""

from collections.abc import Iterable
from importlib import import_module
from itertools import groupby
from pathlib import Path

from vaelora_tracker.engine.fields import COMMON_FIELDS, Field
from vaelora_tracker.engine.house_rules import ROLLS, HouseRule
from vaelora_tracker.kit.game.verbs import verbs_of
from vaelora_tracker.language.shared import SHARED_VERBS
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.powers import blows, verbs
from vaelora_tracker.session.verb_table import SESSION_VERBS
from vaelora_tracker.storage import games
from vaelora_tracker.systems import PACKAGES

POWER_VERBS = (verbs.POWER, verbs.COUNT, verbs.USE, verbs.CAST, *verbs.STEPS, *blows.STEPS)
PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"


def _table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> list[str]:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return [f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *lines, ""] if lines else []


def _section(
    title: str, verbs: Iterable[Verb], fields: Iterable[Field], rules: Iterable[HouseRule]
) -> list[str]:
    def usage(verb: Verb) -> str:
        return " · ".join(f"`{text}`" for text in (verb.usage, *verb.aliases))

    keys = [
        (" ".join(f"`{field.key}{'.NAME' if field.family else ''}`" for field in alike), help)
        for help, alike in groupby(fields, lambda field: field.help)
    ]
    return [
        f"## {title}",
        "",
        *_table(("Command", "Does"), ((usage(verb), verb.help) for verb in verbs)),
        *_table(("Sheet key", "Is"), keys),
        *_table(
            ("House rule, default first", "Means"),
            ((f"`{rule.key}={'|'.join(rule.values)}`", rule.help) for rule in rules),
        ),
    ]


def page() -> str:
    lines = [
        "<!-- Written by scripts/reference.py. -->",
        "# Reference",
        "",
        "Every command, sheet key and house rule, as `help` gives them. [Commands](commands.md)",
        "explains the language. The commands that only the screen has are in",
        "[The screen](screen.md#keys), and `share` in [Players' view](players.md).",
        "",
        *_section(
            "Every system", (*SHARED_VERBS, *POWER_VERBS, *SESSION_VERBS), COMMON_FIELDS, (ROLLS,)
        ),
    ]
    for name in games.BUILT_IN:
        ruleset = games.load(name).ruleset
        own = (
            import_module(PACKAGES[name]).SYSTEM.verbs
            if name in PACKAGES
            else verbs_of(ruleset.rules)
        )
        lines += _section(ruleset.title, own, ruleset.own_fields, ruleset.own_rules)
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
