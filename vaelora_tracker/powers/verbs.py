"""The commands of powers: `power`, `count`, `use`, and the steps `say`, `succeed` and `retest`."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from vaelora_tracker.engine.fields import Value
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.sight import giveaways
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, fold, matches, pick, suggest
from vaelora_tracker.errors import Illegal, Malformed, Unknown
from vaelora_tracker.language import args, roles
from vaelora_tracker.language.step import run_command
from vaelora_tracker.language.tokens import items, quote, tokenize, unquote
from vaelora_tracker.language.verb import Arg, Scope, Suggestion, Verb
from vaelora_tracker.powers import (
    borrowing,
    completion,
    counters,
    display,
    doubts,
    redirects,
    sentences,
    text_completion,
)
from vaelora_tracker.powers.fields import write_power
from vaelora_tracker.powers.limits import as_part, with_spent
from vaelora_tracker.powers.steps import command_of
from vaelora_tracker.powers.text import read_power

_NAMED = re.compile(r'((?:"[^"]*"|[^:"])*):(.*)', re.DOTALL)
_COUNT = re.compile(r'("[^"]*"|.+?)\s+([-+−]?[0-9].*|none)', re.IGNORECASE)


def _read_holders(scope: Scope, raw: str) -> tuple[Id, ...]:
    """The scene too, unless a combatant has the better claim to that word."""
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
        near = suggest(text, table.library.names(PowerEntry))
        raise Unknown(
            f"The library has no power `{text[:60]}`.{near} "
            "Your own takes a colon: `power WHO NAME: TEXT`."
        )
    else:
        entry = table.library.find(PowerEntry, unquote(text))
        name, text = entry.name, entry.does
    for owner in who:
        fight = _give(fight, table, owner, name, text)
    return fight


def _warn_if_shown(fight: Fight[C], table: Table, who: Combatant, name: str) -> None:
    """Only a status can be secret, and the party's powers and counters are on the players' view."""
    if who.in_party and not table.chain.frames and (table.secret or giveaways(fight, name)):
        table.warn(
            f"The players see {who.name}'s `{name}`. To keep it from them, give it to `scene`, "
            "or lend a power with a `secret` status."
        )


def _give(fight: Fight[C], table: Table, owner: Id, name: str, text: str) -> Fight[C]:
    before = fight.holder(owner)
    if fold(text) == "none":
        name = pick(name, before.powers, f"power of {before.name}")
    after = write_power(table.ruleset, before, Value(text, name, table.library, table.warn))
    if name in after.powers:
        after = with_spent(after, name)
        about = sentences.describe(table.ruleset, after, read_power(after.powers[name]))
        _warn_if_shown(fight, table, after, name)
        is_new = len(after.powers) > len(before.powers)
        table.say(
            as_part(after),
            f" gains {name}" if is_new else f"'s {name} is replaced",
            f". {about}",
            tone="note",
        )
        table.show(*doubts.of_strangers(table.ruleset, fight, read_power(after.powers[name])))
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
        if (
            name is None
            and value[0] == "+"
            and (near := suggest(typed, one.counters, 0.8)).startswith(" Did")
        ):
            table.warn(f"`{typed}` is a new counter.{near}")
        after = counters.counted(one, name or typed, value)
        name = name or check_name(typed).lower()
        if name in after.counters and (table.secret or name not in one.counters):
            _warn_if_shown(fight, table, one, name)
        was = f"{one.counters[name].left} → " if name in one.counters else ""
        now = (
            counters.figures(after.counters[name])
            if name in after.counters
            else "no longer counted"
        )
        table.say(as_part(after), f": {name} {was}{now}", tone="note")
        fight = fight.put_holder(after)
    return fight


def say(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    table.say(text, tone="note")
    return fight


def _turn_failure(
    fight: Fight[C], table: Table, *, change: Literal["succeed", "retest"]
) -> Fight[C]:
    if table.chain.failure is None:
        raise Illegal(f"`{change}` changes a test as it fails, in a power that fires `when fails`.")
    table.chain.failure.change = change
    table.say("It succeeds instead" if change == "succeed" else "It is made again", tone="good")
    return fight


def go_to_zone(fight: Fight[C], table: Table, text: str) -> Fight[C] | None:
    """`move @ford`. The system's own `move` then takes its price, if it has what it needs."""
    tokens = tokenize(text, partial=True)
    zone = next((token for token in tokens if unquote(token.raw).startswith("@")), None)
    if zone is None or table.actor is None or table.actor == SCENE or len(unquote(zone.raw)) < 2:
        return None
    fight = move(fight, table, actor=table.actor, zone=unquote(zone.raw))
    command = command_of(table.ruleset, f"move {text[: zone.start]}{text[zone.end :]}")
    if not command.rest.strip() and any(not arg.optional for arg in command.verb.args):
        return fight
    return run_command(fight, command._replace(secret=table.secret), table, redirects=False)


def move(fight: Fight[C], table: Table, *, actor: Id, zone: str) -> Fight[C]:
    if not zone.startswith("@"):
        raise Malformed("Name a zone, as in `move @ford`.")
    name, known = check_name(zone[1:]), roles.zones(fight)
    if not table.chain.frames and len(matches(name, known)) == 1:
        name = pick(name, known, "zone")
    table.say(fight[actor], f" goes to {name}")
    return fight.put(replace(fight[actor], zone=name))


def _raw(shown: str, **more: Any) -> Arg:
    return replace(args.text(shown=shown), read=lambda scope, raw: raw, **more)


_HOLDERS = Arg(
    name="who",
    shown="WHO|scene",
    form="place",
    read=_read_holders,
    options=lambda scope: (*args.anyone(scope), Suggestion("scene", "The place itself")),
)
_ZONE = args.value(
    "zone", "@ZONE", options=lambda scope: [f"@{zone}" for zone in roles.zones(scope.fight)]
)

USE = Verb(
    "use",
    redirects.use,
    "Use a power or a named attack, or take an offer. Leftover words go to its first test.",
    (_raw("NAME [WHO] [WORDS]", complete=completion.in_use),),
    example="use breath t,o",
    rolls_text=True,
)
MOVE = Verb("move", move, "Go to a zone. Only those in one zone are nearby.", (_ZONE,), acts=True)
POWER = Verb(
    "power",
    power,
    "Give a power of your own or from the library; `NAME: none` takes it away. Alone, list theirs. "
    "`help terms` begins the language.",
    (_HOLDERS, _raw("NAME[: TEXT]", optional=True, complete=text_completion.in_power)),
    example="power tam Draught: minor, 2 uses; heal target 2",
)
COUNT = Verb(
    "count",
    count,
    "Make a counter, or change it by ±N. `per=` says when it fills; `none` takes it away.",
    (_HOLDERS, _raw("NAME N[/MAX] [per=turn|round|fight|day]", complete=completion.in_count)),
    example="count drake legendary 3 per=turn",
)
STEPS = (
    Verb("say", say, "Tell the GM what the tracker cannot do.", (args.text(),)),
    Verb(
        "like",
        borrowing.like,
        "Do what the library's power of that name does.",
        (replace(args.text(), complete=text_completion.in_library),),
    ),
    Verb("succeed", partial(_turn_failure, change="succeed"), "Turn the failure into a success."),
    Verb("retest", partial(_turn_failure, change="retest"), "Make the failed test again."),
)
"""Only for a power's steps."""
