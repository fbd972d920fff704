"""Works out what Tab offers, from the verbs' own declarations."""

import re
from collections.abc import Iterable

from vaelora_tracker.engine.fields import Field, find_field
from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.text import fold, matches
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.args import people
from vaelora_tracker.language.binding import arguments_in, takes_keys
from vaelora_tracker.language.names import find_many
from vaelora_tracker.language.parsing import read_head
from vaelora_tracker.language.tokens import quote, straighten, tokenize, unquote
from vaelora_tracker.language.verb import Completion as Completion
from vaelora_tracker.language.verb import Scope, Suggestion, Verb, Verbs

_USING = re.compile(r'\busing=(?:\S*,)?("[^"]*|[^\s",]*)$', re.IGNORECASE)


def complete(verbs: Verbs, scope: Scope, line: str) -> Completion:
    """Returns the suggestions for a line, which is what stands before the cursor."""
    line = straighten(line)
    head = read_head(verbs, line, scope.fight)
    typed = line[head.start :]
    if " " not in typed and head.word != "+":
        names = [Suggestion(verb.name, verb.help) for verb in verbs]
        found = [name for name in names if name.text.startswith(typed.lower())]
        if typed and not head.actor:
            actors = narrow(typed, people(scope), by_detail=True)
            found += [Suggestion(f"{tag}:", f"{name} acts") for tag, name in actors]
            if scope.fight.scene.powers and "scene".startswith(typed.lower()):
                found.append(Suggestion("scene:", "The scene acts"))
        return Completion(head.start, found)
    verb = head.verb
    if verb is None:
        return Completion(len(line), [])
    if verb.shares and not line[head.end :]:
        verb = verbs.get(verb.name, "?") or verb
    if head.actor:
        scope.table.actor = _actor(scope, head.actor, verb)
    if using := _USING.search(line, head.end):
        offers = narrow(unquote(using[1]), scope.table.ruleset.powers.offers(scope.fight))
        return Completion(using.start(1), [one._replace(text=quote(one.text)) for one in offers])
    try:
        own = _argument(verb, scope, line, head.end)
    except Refusal:
        own = Completion(len(line), [])
    rest = line[head.end :].lstrip()
    if verb.complete_instead:
        other = verb.complete_instead(scope, rest)
        own = _joined(own, other._replace(start=len(line) - len(rest) + other.start))
    word = line.rpartition(" ")[2]
    if len(word) > 1 and "using=".startswith(word.lower()) and not scope.table.chain.frames:
        if verb.args and verb.args[-1].form == "text" and not verb.rolls_text:
            return own
        has_offers = bool(scope.table.ruleset.powers.offers(scope.fight))
        key = Suggestion("using=", "Take an offer ahead of time")
        own = _joined(own, Completion(len(line) - len(word), [key] if has_offers else []))
    return own


def _actor(scope: Scope, word: str, verb: Verb) -> Id | None:
    try:
        return find_many(scope.fight, quote(word), absent=True)[0]
    except Refusal:
        return SCENE if (fold(word), verb.name) == ("scene", "use") else None


def _joined(first: Completion, second: Completion) -> Completion:
    """Merges two lists. Where they would replace different parts of the line, the first wins."""
    if not first.suggestions:
        return second
    if first.start != second.start:
        return first
    texts = {one.text for one in first.suggestions}
    more = [one for one in second.suggestions if one.text not in texts]
    return Completion(first.start, [*first.suggestions, *more])


def _argument(verb: Verb, scope: Scope, line: str, at: int) -> Completion:
    tokens = tokenize(line[at:], partial=True)
    current = tokens[-1] if tokens and at + tokens[-1].end == len(line) else None
    start = at + current.start if current else len(line)
    typed = current.raw if current else ""
    found = arguments_in(scope, verb, line[at:start], partial=True)
    free = next(
        (arg for arg in (found.open, *found.places[:1]) if arg and arg.form == "text"), None
    )
    if free and free.complete:
        text = line[at:].lstrip() if free is verb.args[0] else line[at + tokens[0].end :].lstrip()
        inner = free.complete(scope, text)
        return inner._replace(start=len(line) - len(text) + inner.start)
    if found.open and found.open.form == "text":
        return Completion(len(line), [])
    sheet = next((arg for arg in verb.args if arg.form == "sheet"), None)
    fields = scope.table.ruleset.fields if sheet else ()
    options: list[Suggestion | str] = []
    if current and (setting := current.setting) and takes_keys(verb):
        key, typed = setting
        if sheet and f"{key.lower()}=" in [_suggestion(one).text for one in sheet.options(scope)]:
            options += scope.table.ruleset.status_values(scope.table.library, key.lower())
        else:
            options += _values(verb, scope, key, fields)
    else:
        for arg in found.places:
            options += arg.options(scope)
            if not arg.optional:
                break
        if not found.wants_place:
            for arg in verb.args:
                if arg.name not in found.raw or arg.form == "modifier":
                    options += arg.options(scope) if arg.is_word else ()
                    options += [Suggestion(f"{arg.key}=", arg.shown)] if arg.key else ()
            options += sheet.options(scope) if sheet else ()
            options += [Suggestion(f"{f.key}{'.' if f.family else '='}", f.help) for f in fields]
    if '"' not in typed:
        typed = typed.rpartition(",")[2].lstrip()
    suggestions = [
        Suggestion(text if "=" in text or text[-1] == "." else quote(text), detail)
        for text, detail in narrow(unquote(typed), options, by_detail=False)
    ]
    if not suggestions:
        tags = {who.tag for who in scope.fight}
        named = [o for o in options if isinstance(o, Suggestion) and o.text in tags]
        suggestions = narrow(unquote(typed), named, by_detail=True)
    return Completion(len(line) - len(typed), suggestions)


def _values(
    verb: Verb, scope: Scope, key: str, fields: Iterable[Field]
) -> Iterable[Suggestion | str]:
    keyed = matches(key, [arg for arg in verb.args if arg.key], lambda arg: arg.key)
    if fields and not keyed:
        return find_field(key, list(fields))[0].options(scope.table.library)
    return keyed[0].options(scope) if len(keyed) == 1 else ()


def narrow(
    typed: str, options: Iterable[Suggestion | str], *, by_detail: bool = False
) -> list[Suggestion]:
    """Returns those that start with what was typed, else those with a word that does."""
    every, wanted = list(map(_suggestion, options)), fold(typed)
    found = [s for s in every if fold(s.text).startswith(wanted)]
    found = found or matches(typed, every, lambda s: s.detail if by_detail else s.text)
    return list({s.text: s for s in found}.values())


def _suggestion(option: Suggestion | str) -> Suggestion:
    return Suggestion(option) if isinstance(option, str) else option
