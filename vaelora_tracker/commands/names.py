"""Finding who is meant."""

import re

from vaelora_tracker.commands.tokens import items
from vaelora_tracker.core.fight import C, Fight, Id
from vaelora_tracker.core.roster import LISTS
from vaelora_tracker.core.text import fold, listed, matches, suggest
from vaelora_tracker.errors import Refusal


def find_one(fight: Fight[C], word: str) -> Id:
    """A tag, else a whole name, else the start of a name, else the start of any word in it."""
    wanted = fold(word)
    for who in fight:
        if who.tag == wanted:
            return who.id
    if wanted in LISTS:
        raise Refusal(f"`{word}` is a list; name one combatant here.")
    found = matches(word, fight, lambda who: who.name)
    if len(found) == 1:
        return found[0].id
    if found:
        raise Refusal(f"`{word}` could be {listed([f'{c.name} ({c.tag})' for c in found], 'or')}.")
    raise Refusal(f"Nobody is called `{word[:60]}`.{suggest(word, (c.name for c in fight))}")


def find_many(fight: Fight[C], raw: str, *, absent: bool = False) -> tuple[Id, ...]:
    """Names between commas. `party`, `foes` and `all` take in those who are out if `absent`."""
    found: list[Id] = []
    for word in items(raw):
        wanted = fold(word)
        if wanted not in LISTS:
            found.append(find_one(fight, word))
            continue
        pool = fight if absent else fight.present
        found += [c.id for c in pool if wanted == "all" or c.in_party == (wanted == "party")]
    if not found:
        raise Refusal(f"`{raw[:60]}` names nobody who is here.")
    return tuple(dict.fromkeys(found))


def quote_names(fight: Fight[C], text: str) -> str:
    """Put quotes round whole names that were typed with their spaces, as in `a bonejackal 2`."""
    names = [who.name for who in fight if " " in who.name and who.name.lower() in text.lower()]
    if not names or '"' in text:
        return text
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<![^\s,=])({any_name})(?![^\s,])", r'"\1"', text, flags=re.IGNORECASE)


def is_exactly(fight: Fight[C], word: str) -> bool:
    return any(fold(word) in (who.tag, fold(who.name)) for who in fight)
