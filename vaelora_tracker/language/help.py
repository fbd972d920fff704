"""Explaining commands, content, house rules and sheet keys."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from vaelora_tracker.engine.fields import Field
from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.library import Creature, Entry, Group, Library, Topic
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold, listed, matches, read_list, suggest
from vaelora_tracker.errors import Unknown
from vaelora_tracker.language import power_help
from vaelora_tracker.language.entry_rows import description_rows, sheet_rows
from vaelora_tracker.language.parsing import SHELL_COMMANDS
from vaelora_tracker.language.power_topics import TOPICS
from vaelora_tracker.language.verb import Verb, Verbs

_LONGEST_LINE = 100


class Article(NamedTuple):
    name: str
    lines: Iterable[str]


def _name(article: Article) -> str:
    return article.name


def _spelled(field: Field) -> str:
    return f"{field.key}.NAME" if field.family else field.key


def verb_lines(verb: Verb) -> list[str]:
    aliases = f"  (also {', '.join(verb.aliases)})" if verb.aliases else ""
    example = [f"Example: {verb.example}"] if verb.example else []
    return [f"{verb.usage}{aliases}", verb.help, *example]


def entry_lines(library: Library, kind: str, entry: Entry) -> list[str]:
    """The entry, and then each other entry that its facts name and that has help of its own."""
    facts = entry.facts()
    lines = [f"{entry.name} ({kind}){': ' if facts else ''}{facts}"]
    rows = description_rows(entry.help) if isinstance(entry, Creature) else [("", entry.help)]
    lines += [f"{label}: {text}" if label else text for label, text in rows]
    items = read_list(facts.replace("·", ","))
    # A fact may be a name, or a key and then a name.
    named = {fold(name) for item in items for name in (item, item.partition(" ")[2])}
    for _, other in library:
        is_part = other.help and not isinstance(other, Creature | Group | Topic)
        if is_part and fold(other.name) in named and other is not entry:
            lines.append(f"  {other.name}: {other.help}")
    return [line for line in lines if line]


def _entry_article(library: Library, kind: str, entry: Entry) -> Iterator[str]:
    """Worded only if it is the one asked for, since that goes through the whole library."""
    first, *rest = entry_lines(library, kind, entry)
    if isinstance(entry, Creature) and len(first) > _LONGEST_LINE:
        # Its entries in their own words are what a GM looks up; the powers' texts can wait.
        rows = sheet_rows(entry)
        powers = [row for row in rows if row.startswith("power.")]
        numbers = [row for row in rows if row not in powers]
        yield from (f"{entry.name} ({kind})", *numbers, *rest, *powers)
    else:
        yield from (first, *rest)


def articles(verbs: Verbs, ruleset: Ruleset[Any], library: Library) -> Iterator[Article]:
    for verb in verbs:
        yield Article(verb.name, verb_lines(verb))
    for kind, entry in library:
        yield Article(entry.name, _entry_article(library, kind, entry))
    for rule in ruleset.house_rules:
        yield Article(rule.key, [f"rule {rule.key}={'|'.join(rule.values)}", rule.help])
    for field in ruleset.fields:
        yield Article(field.key, [f"{_spelled(field)}= (sheet key): {field.help}"])
    yield from (Article(name, lines) for name, lines in TOPICS.items())
    for name in SHELL_COMMANDS:
        yield Article(name, [f"`vaelora {name}` is a command of the shell; add `--help` there."])
    yield Article(
        "secret", ["`secret` before a command keeps its rolls and statuses from players."]
    )
    keys = ", ".join(map(_spelled, ruleset.fields))
    yield Article("keys", [f"Keys for `add` and `set`: {keys}."])
    for kind in ruleset.kinds:
        if names := [entry.name for other, entry in library if other == kind]:
            yield Article(f"{kind}s".replace("_", " "), [", ".join(names)])


def overview(verbs: Verbs, ruleset: Ruleset[Any], library: Library) -> list[str]:
    kinds = [f"{kind}s".replace("_", " ") for kind in dict.fromkeys(k for k, _ in library)]
    return [
        f"Commands: {', '.join(verb.name for verb in verbs)}.",
        "`WHO: command` acts for someone else, and ` = 3 / 2` gives real dice ahead.",
        f"`help WORD` explains a command or anything in {ruleset.title}; "
        f"these list what there is: {', '.join(('keys', *kinds))}.",
    ]


def explain(
    verbs: Verbs,
    ruleset: Ruleset[Any],
    library: Library,
    word: str,
    present: Iterable[Combatant] = (),
) -> list[str]:
    if verb := verbs.get(word):
        word = verb.name
    every = list(articles(verbs, ruleset, library))
    # An article may be named in the plural.
    found = matches(word, every, _name) or matches(word.removesuffix("y") + "ies", every, _name)
    names = list({fold(article.name): article.name for article in found}.values())
    if not found and (lines := power_help.explain(ruleset, library, present, word)):
        return lines
    if not found:
        raise Unknown(f"No help on `{word[:60]}`.{suggest(word, (a.name for a in every))}")
    if len(names) > 1:
        return [f"`{word}` could be {listed(names, 'or', most=20)}."]
    return [line for article in found for line in article.lines]
