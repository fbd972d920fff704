"""Declares `power` and `count`, their sheet keys, and the steps that only a power has."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from vaelora_tracker import limits as sizes
from vaelora_tracker.engine.fields import Field, Value
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id, Spent
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sight import giveaways
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import (
    check_name,
    fold,
    matches,
    nearest,
    pick,
    read_number,
    suggest,
)
from vaelora_tracker.errors import Illegal, Malformed, OverLimit, Unknown
from vaelora_tracker.language import args, roles
from vaelora_tracker.language.action import Action
from vaelora_tracker.language.tokens import items, quote, unquote
from vaelora_tracker.language.verb import Arg, Scope, Suggestion, Verb
from vaelora_tracker.powers import completion, counters, display, sentences, use_verb
from vaelora_tracker.powers.branches import PowerFrame
from vaelora_tracker.powers.checker import Checker, strangers_in
from vaelora_tracker.powers.limits import as_part, with_spent
from vaelora_tracker.powers.text import read_power

_NAMED = re.compile(r'((?:"[^"]*"|[^:"])*):(.*)', re.DOTALL)
_COUNT = re.compile(r'("[^"]*"|.+?)\s+([-+−]?[0-9].*|none)', re.IGNORECASE)


def _read_holders(scope: Scope, raw: str) -> tuple[Id, ...]:
    """Reads who is named, the scene included, unless a combatant is so called."""
    found: list[Id] = []
    frame = scope.table.chain.frame
    for word in items(raw):
        is_own = frame is not None and frame.owner == SCENE and fold(word) == "self"
        if is_own or (fold(word) == "scene" and (frame or not roles.is_anyone(scope.fight, word))):
            found.append(SCENE)
        else:
            found += roles.find(scope, quote(word), absent=True)
    return tuple(dict.fromkeys(found))


def power(fight: Fight[C], table: Table, *, who: Sequence[Id], text: str = "") -> Fight[C]:
    if not text:
        for one in map(fight.holder, who):
            rows = display.sheet_rows(table.ruleset, one)
            table.show(f"{one.name}{':' if rows else ' has no powers.'}")
            table.show(*(f"  {name}: {about}" for name, about in rows))
            table.show(
                *(
                    f"  power {one.tag or 'scene'} {name}: {text}"
                    for name, text in one.powers.items()
                )
            )
        return fight
    if named := _NAMED.fullmatch(text):
        name, text = check_name(unquote(named[1].strip())), named[2].strip()
        if not text:
            raise Malformed(f"What does {name} do? Try `minor, 2 uses; heal target 2`, or `none`.")
    elif ";" in text or not matches(unquote(text), table.library.names(PowerEntry)):
        near = suggest(text, table.library.names(PowerEntry)) or " Tab lists those that it has."
        raise Unknown(
            f"The library has no power `{text[:60]}`.{near} "
            "Your own takes a colon: `power WHO NAME: TEXT`."
        )
    else:
        entry = table.library.find(PowerEntry, unquote(text))
        name, text = entry.name, entry.does
    for owner in who:
        fight = _give(fight, table, owner, name, text, bool(named))
    return fight


def _is_secret(fight: Fight[C], table: Table, who: Combatant, name: str) -> bool:
    """Whether a new power or counter is kept from the players, as one that names the unseen is."""
    if table.secret or not (who.in_party and giveaways(fight, name)):
        return table.secret
    table.show(f"`{name}` names someone unseen, so it is kept from the players.")
    return True


def _give(
    fight: Fight[C], table: Table, owner: Id, name: str, text: str, is_typed: bool
) -> Fight[C]:
    before = fight.holder(owner)
    if fold(text) == "none":
        name = pick(name, before.powers, f"power of {before.name}")
    after = write_power(
        table.ruleset, before, Value(text, name, table.library, table.warn, is_typed=is_typed)
    )
    if name in after.powers:
        after = with_spent(after, name)
        about = sentences.describe(table.ruleset, after, read_power(after.powers[name]))
        if _is_secret(fight, table, after, name) and name not in after.secret_powers:
            after = replace(after, secret_powers=(*after.secret_powers, name))
        is_new = len(after.powers) > len(before.powers)
        table.say(
            as_part(after),
            f" gains {name}" if is_new else f"'s {name} is replaced",
            f". {about}",
            tone="note",
        )
        table.show(*strangers_in(table.ruleset, fight, read_power(after.powers[name])))
    else:
        table.say(as_part(after), f" loses {name}", tone="note")
    return fight.put_holder(after)


def count(fight: Fight[C], table: Table, *, who: Sequence[Id], text: str) -> Fight[C]:
    found = _COUNT.fullmatch(text)
    if not found:
        raise Malformed("Give a name and a number, as in `count ana arrows 20` or `arrows -1`.")
    typed, value = unquote(found[1]), found[2]
    is_change = value[0] in "+-−" or fold(value) == "none"
    for one in map(fight.holder, who):
        name = counters.find(one, typed, whole=not is_change)
        if name is None and is_change and value[0] != "+" and not table.chain.frames:
            raise Unknown(
                f"{one.name} has no counter `{typed[:60]}`.{suggest(typed, one.counters)}"
            )
        is_new = name is None and value[0] == "+" and not table.chain.frames
        if is_new and '"' not in text and (near := nearest(typed.lower(), one.counters, 0.75)):
            raise Unknown(
                f"{one.name} has no counter `{typed[:60]}`. Did you mean {near}? "
                f"`count {one.tag or 'scene'} {quote(typed[:60])} {value[1:]}` makes a new one."
            )
        after = counters.counted(one, name or typed, value)
        name = name or check_name(typed).lower()
        is_given = name in after.counters and (table.secret or name not in one.counters)
        if is_given and _is_secret(fight, table, one, name):
            after = counters.with_counter(after, name, replace(after.counters[name], secret=True))
        was = f"{one.counters[name].left} → " if name in one.counters else ""
        now = (
            counters.figures(after.counters[name])
            if name in after.counters
            else "no longer counted"
        )
        table.say(as_part(after), f": {name} {was}{now}", tone="note")
        fight = fight.put_holder(after)
    return fight


def _count_in_words(action: Action) -> str:
    *name, value = [unquote(word) for word in action.bare_words[1:]] or [""]
    counter = " ".join(name)
    if value[:1] in ("+", "-"):
        return f"{{who}} {'gain' if value[0] == '+' else 'lose'}{{s}} {value[1:]} {counter}"
    if value == "none":
        return f"{{who}} {{be}} rid of {counter}"
    fills = f", filled each {action.keys['per']}" if "per" in action.keys else ""
    return f"{{who}} count{{s}} {value.replace('/', ' of ')} {counter}{fills}"


def say(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    table.say(text, tone="note")
    return fight


def like(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    """Says that the library had no such power when the text was given."""
    table.say(f"The library had no {unquote(text)}, so its effect is yours to play.", tone="note")
    return fight


def choose(fight: Fight[C], table: Table, *, options: Sequence[str], word: str = "") -> Fight[C]:
    frame = table.chain.frame
    assert isinstance(frame, PowerFrame)
    if len(options) < 2 or (word and frame.is_draft):
        raise Malformed("List what to choose from with commas, as in `choose prone,dazed`.")
    who = fight.holder(frame.owner)
    choice = Choice(
        text=f"{who.name}, {frame.name}: which?",
        options=list(map(Option, options)),
        default=options[0],
        who=None if who.id == SCENE else who,
        public=f"{frame.name}: which?",
    )
    frame.choice = pick(word, options, "option") if word else table.ask(choice)
    table.say(as_part(who), f" chooses {frame.choice}", tone="note")
    return fight


def negate(fight: Fight[C], table: Table) -> Fight[C]:
    """Stops the power that is being declared, or else the attack."""
    chain = table.chain
    frame = next((one for one in reversed(chain.frames[:-1]) if isinstance(one, PowerFrame)), None)
    if frame and frame.is_declared:
        frame.is_negated = True
        table.say(f"{frame.name} is negated", tone="good")
    elif chain.stake and chain.stake.blow and not chain.stake.judge:
        chain.stake.blow.is_negated = True
        table.say("The attack is negated", tone="good")
    else:
        raise Illegal(
            "`negate` answers a power or an attack as it is declared, as `when enemy uses`."
        )
    return fight


# The sheet keys


def write_power(ruleset: Ruleset[Any], who: Combatant, value: Value) -> Combatant:
    """Gives, replaces or removes a power. One that is replaced starts fresh.

    The text `library` copies the library's.
    """
    name = check_name(value.member)
    if '"' in name or "=" in name:
        raise Malformed(f"A power's name cannot hold a quote or `=`, as `{name}` does.")
    old = next((other for other in who.powers if fold(other) == fold(name)), name)
    brought = {other: powers for other, powers in who.brought.items() if other != old}
    if fold(value.text) in ("", "none"):
        left = {other: text for other, text in who.powers.items() if other != old}
        secret = tuple(other for other in who.secret_powers if other != old)
        return replace(with_spent(who, old), powers=left, brought=brought, secret_powers=secret)
    text = (
        value.library.find(PowerEntry, name).does if fold(value.text) == "library" else value.text
    )
    is_typed = value.is_typed and text is value.text
    text = Checker(ruleset, value.library, who, value.warn, is_typed=is_typed).spelled_out(
        name, text
    )
    if who.powers.get(name) == text:
        return who
    if old not in who.powers and len(who.powers) >= sizes.POWERS:
        raise OverLimit(f"{who.name} is at the limit of {sizes.POWERS} powers.")
    texts = {**who.powers, old: text}
    renamed = {name if other == old else other: text for other, text in texts.items()}
    if powers := ruleset.powers_brought(value.library, read_power(text).always):
        brought[name] = powers
    secret = tuple(name if other == old else other for other in who.secret_powers)
    return replace(with_spent(who, old), powers=renamed, brought=brought, secret_powers=secret)


def _count_now(who: Combatant, member: str) -> int | None:
    name = counters.find(who, member)
    return None if name is None else who.counters[name].left


def _used(who: Combatant) -> dict[str, str]:
    """Returns how much is gone of each limit that never comes back."""
    return {
        name: str(spent.times)
        for name, spent in who.expended.items()
        if spent.times and name in who.powers and not read_power(who.powers[name]).per
    }


def _write_used(who: Combatant, value: Value) -> Combatant:
    name = pick(value.member, who.all_powers, f"power of {who.name}")
    limit = read_power(who.all_powers[name]).limit
    if limit is None:
        raise Illegal(f"{name} has no limit, so no uses of it are counted.")
    times = read_number(value.text or "0", f"used.{name}", 0, limit)
    return with_spent(who, name, replace(who.expended.get(name, Spent()), times=times))


def power_fields(ruleset: Ruleset[Any]) -> tuple[Field, ...]:
    return (
        Field(
            "counter",
            "A counter: `3`, `2/3`, or `3 per=turn`, `round`, `fight`, `rest` or `day`",
            lambda who, value: counters.counted(who, value.member, value.text),
            counters.as_typed,
            family=True,
            stat=False,
            now=_count_now,
            is_bonus=True,
        ),
        Field(
            "power",
            "A power's text, or `library` for the library's power of that name",
            partial(write_power, ruleset),
            lambda who: who.powers,
            family=True,
            stat=False,
            is_late=True,
        ),
        Field(
            "used",
            "How many uses of a power are gone",
            _write_used,
            _used,
            family=True,
            stat=False,
            is_late=True,
        ),
    )


# The declarations


def _raw(shown: str, **more: Any) -> Arg:
    return replace(args.text(shown=shown), read=lambda scope, raw: raw, **more)


_HOLDERS = Arg(
    name="who",
    shown="WHO|scene",
    form="place",
    read=_read_holders,
    options=lambda scope: (*args.anyone(scope), Suggestion("scene", "The place itself")),
)
_NAME_AND_WORDS = _raw("NAME [WHO] [WORDS]", complete=completion.in_use)
USE = Verb(
    "use",
    use_verb.use,
    "Use a power or a named attack, or take an offer. Other words go to its steps.",
    (_NAME_AND_WORDS,),
    example="use breath t,o",
    rolls_text=True,
)
CAST = Verb(
    "cast",
    use_verb.cast,
    "As `use`. A spell that is no power of theirs is logged, and takes the main action.",
    (_NAME_AND_WORDS,),
    rolls_text=True,
)
POWER = Verb(
    "power",
    power,
    "Give a power of your own or from the library; `NAME: none` takes it away. Alone, list theirs. "
    "`help terms` begins the language.",
    (_HOLDERS, _raw("NAME[: TEXT]", optional=True, complete=completion.in_power)),
    example="power tam Draught: minor, 2 uses; heal target 2",
)
COUNT = Verb(
    "count",
    count,
    "Make a counter, or change it by ±N. `per=` says when it fills; `none` takes it away.",
    (_HOLDERS, _raw("NAME N[/MAX] [per=turn|round|fight|rest|day]", complete=completion.in_count)),
    example="count drake legendary 3 per=turn",
    sentence=_count_in_words,
)
_OPTIONS = Arg(
    name="options",
    shown="WORD,WORD…",
    form="place",
    read=lambda scope, raw: [word.lower() for word in items(raw)],
)
STEPS = (
    Verb("say", say, "Tell the GM what the tracker cannot do.", (args.text(),), sentence="{text}"),
    Verb(
        "like",
        like,
        "Do what the library's power of that name does.",
        (replace(args.text(), complete=completion.in_library),),
        sentence="{text}, played by hand",
    ),
    Verb(
        "choose",
        choose,
        "Ask which of these words `<choice>` and `if chose WORD:` are to mean.",
        (_OPTIONS, args.optional(args.value("word", "WORD"))),
        sentence="choose {options}",
    ),
    Verb("negate", negate, "Stop the power or the attack at hand.", sentence="it comes to nothing"),
)
"""Only for a power's steps."""
