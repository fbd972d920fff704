"""The verbs that add, remove, hide and show combatants."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine import roster, rounds, sheet_changes
from vaelora_tracker.engine.changes import split_sign, value_now
from vaelora_tracker.engine.fields import find_field
from vaelora_tracker.engine.fight import SCENE, SIDES, C, Fight, Id, Side
from vaelora_tracker.engine.library import Creature, Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.report import sheet_rows, sheet_title
from vaelora_tracker.engine.requests import Part
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, fold, matches, pick, suggest
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, Unknown
from vaelora_tracker.language import args, roles
from vaelora_tracker.language.names import find_many, is_exactly
from vaelora_tracker.language.shared.sheets import edit, outright
from vaelora_tracker.language.tokens import items, quote, unquote
from vaelora_tracker.language.verb import Scope, Suggestion, Verb


def add(
    fight: Fight[C],
    table: Table,
    *,
    name: str,
    sheet: Mapping[str, str],
    count: int | None = None,
    side: Side | None = None,
    hidden: bool = False,
    out: bool = False,
) -> Fight[C]:
    changes = {key: text for key, text in sheet.items() if split_sign(key)[1]}
    sheet = {key: text for key, text in sheet.items() if key not in changes}
    has_stats = any(find_field(key, table.ruleset.fields)[0].stat for key in sheet)
    is_literal = side == "pc" or has_stats or (side is not None and name.startswith('"'))
    name = check_name(unquote(name))
    known = table.library.get(Creature, name)
    names = [] if known else table.library.names(Creature)
    # A power's text was spelled out when it was given, and a growing library must not change it.
    is_literal |= bool(table.chain.frames) and not table.chain.frames[-1].is_draft
    if side is not None:
        # With a side it may well be someone new: Cur is not the Moon-Cursed Hunter.
        names = [one for one in matches(name, names) if _is_named_by(name, one)]
    if not is_literal and (alike := matches(name, names)):
        known = table.library.get(Creature, pick(name, alike, "creature"))
    if not known and side is None and not has_stats:
        raise Unknown(
            f"The library has no `{name}`.{suggest(name, names)} "
            "For someone new, add `pc`, `ally`, `foe` or a stat."
        )
    base = known or Creature(name=name)
    if table.chain.frames and table.chain.frames[-1].is_draft:
        # Checking its powers too would never end, for one that adds its own kind.
        own = {key: text for key, text in base.sheet.items() if not key.startswith("power.")}
        base = replace(base, sheet=own)
    sheet = {key: _outright(table, base, key, text) for key, text in sheet.items()}
    creature = replace(
        base,
        count=count or 1,
        side=side or base.side,
        hidden=hidden or base.hidden,
        out=out or base.out,
        sheet={**{k: v for k, v in base.sheet.items() if k not in sheet}, **sheet},
    )
    logged, last = len(table.events), fight.last_id
    typed = {find_field(key, table.ruleset.fields)[0].key for key in sheet}
    fight = roster.add(fight, table, [creature], numbered=count is not None, typed=typed)
    log_added(fight, table, last, "from the library" if known else "")
    table.events.insert(logged, table.events.pop())
    new = [who.id for who in fight if who.id > last]
    fight = edit(fight, table, who=new, sheet=changes) if changes else fight
    if new and not table.chain.frames:
        _read_back(fight, table, fight[new[0]])
    return fight


def _is_named_by(typed: str, name: str) -> bool:
    """Whether this is the start of a name, or whole words of it."""
    words = [fold(word) for word in name.replace("-", " ").split()]
    runs = {"".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)}
    return fold(name).startswith(fold(typed)) or fold(typed) in runs


def _outright(table: Table, base: Creature, key: str, text: str) -> str:
    """A newcomer's value. `str=+3` is refused, since it could be `str=3` or `str+=3`."""
    field, member = find_field(key, table.ruleset.fields)
    if text[:1] not in ("+", "-", "−", "="):
        return text
    blank = roster.build(table, Creature(name=base.name))
    if field.key == "init" and text[0] == "+" and args.is_signed(text):
        ways = [f"`init={text[1:]}` for an initiative of {text[1:]}"]
        if any(one.key == "init_bonus" for one in table.ruleset.fields):
            ways.append(f"`init_bonus={text}` to add to the roll")
        elif sheet_changes.accepts(table, blank, field, "", f"d20{text}"):
            ways.append(f"`init=d20{text}` to roll it")
        raise Ambiguous(f"`init={text}` reads as a bonus. Type {', or '.join(ways)}.")
    usual = value_now(field, blank, member) if isinstance(blank, field.of) else ""
    old = base.sheet.get(field.key, usual if text[0] == "+" else "")
    return outright(table, blank, field, member, text, old)


def _read_back(fight: Fight[C], table: Table, who: C) -> None:
    """Tell the GM what follows from a newcomer's sheet, such as their pools."""
    if derived := table.ruleset.derived(fight, who):
        table.show(f"{who.base_name}: {' · '.join(f'{label} {text}' for label, text in derived)}")


def log_added(fight: Fight[C], table: Table, after: Id, origin: str) -> None:
    """Log those who were added after this id."""
    new = [c for c in fight if c.id > after]
    parts: list[Part] = []
    for who in new[:8]:
        parts += [", " if parts else "Added ", who, f" ({who.tag})"]
    more = f" and {len(new) - 8} more" if len(new) > 8 else ""
    sides = "/".join(dict.fromkeys(who.side for who in new))
    table.say(*parts, f"{more}: {sides}", origin and f", {origin}")


def remove(fight: Fight[C], table: Table, *, who: Sequence[Id]) -> Fight[C]:
    for gone in [one for one in fight.remembered if one.id in who]:
        table.say(gone, " is forgotten")
        fight = roster.forget(fight, gone)
    here = [one for one in who if one in fight]
    for one in here:
        table.say(fight[one], " is removed")
    return rounds.dismiss(fight, table, here)


def go_out(fight: Fight[C], table: Table, *, who: Sequence[Id], why: str = "") -> Fight[C]:
    tags = {other.tag for other in fight}
    if why and tags.issuperset(why.lower().split()):
        raise Ambiguous(f"`{why}` is someone's tag, and no reason. A list takes commas.")
    for one in who:
        table.say(fight[one], f" is out{': ' if why else ''}{why}")
    return rounds.dismiss(fight, table, who, out=why or "away")


def come_back(fight: Fight[C], table: Table, *, who: Sequence[Id]) -> Fight[C]:
    for fled in [one for one in fight.remembered if one.id in who]:
        fight = roster.recall(fight, table, fled)
    away = [one for one in who if fight[one].out]
    if not away:
        raise Illegal(f"{fight[who[0]].name} is not out.")
    for one in away:
        table.say(fight[one], " is back")
    return rounds.admit(fight.put(*(replace(fight[one], out="") for one in away)), table, away)


def hide(fight: Fight[C], table: Table, *, who: Sequence[Id]) -> Fight[C]:
    for one in who:
        table.say(fight[one], " is hidden from the players")
    return fight.put(*(replace(fight[one], hidden=True) for one in who))


def reveal(fight: Fight[C], table: Table, *, who: Sequence[Id]) -> Fight[C]:
    for one in [fight[one] for one in who]:
        table.say(one, " is revealed" if one.hidden else " is shown to the players")
        fight = fight.put(replace(one, hidden=False, met=one.met or not one.out))
    return fight


def _read_with_remembered(scope: Scope, raw: str, *, wants_out: bool) -> tuple[Id, ...]:
    """Those in the fight, or failing them, foes who got away from an earlier one."""
    fight = scope.fight
    if not fight.remembered:
        return roles.find(scope, raw, absent=True)
    earlier = replace(fight, combatants={who.id: who for who in fight.remembered})

    def meant(word: str) -> tuple[Id, ...]:
        is_here = roles.is_anyone(fight, word) or not roles.is_anyone(earlier, word)
        if is_here and is_exactly(earlier, word) and roles.is_anyone(earlier, word):
            here = [who for who in fight if fold(word) in (who.tag, fold(who.name))]
            is_here = any(who.out or not wants_out for who in here)
        if is_here or fold(word) in (*roster.LISTS, *roles.ROLES):
            return roles.find(scope, quote(word), absent=True)
        return find_many(earlier, quote(word), absent=True)

    return tuple(dict.fromkeys(who for word in items(raw) for who in meant(word)))


def _absent(scope: Scope) -> list[Suggestion | str]:
    away = [Suggestion(who.tag, who.name) for who in scope.fight if who.out]
    fled = [Suggestion(who.name, f"remembered: {who.out}") for who in scope.fight.remembered]
    return [*away, *fled, *roster.LISTS]


def look(fight: Fight[C], table: Table, *, who: Sequence[Id] = ()) -> Fight[C]:
    if not who and table.actor is None:
        raise Malformed("Look at whom? Usage: look WHO")
    for one in map(fight.holder, who or (table.actor or 0,)):
        table.show(sheet_title(one))
        table.show(*(f"  {label}: {text}" for label, text in sheet_rows(table.ruleset, fight, one)))
    return fight


def _anyone_or_scene(scope: Scope, text: str) -> Any:
    try:
        return _ANYONE.read(scope, text)
    except Unknown:
        if fold(text) != "scene":
            raise
        return (SCENE,)


def _sheets(scope: Scope) -> list[Suggestion | str]:
    scene = scope.fight.scene
    return [*args.anyone(scope), *(["scene"] if scene.powers or scene.counters else [])]


def _creatures(scope: Scope) -> list[Suggestion]:
    return _creatures_in(scope.table.library)


@lru_cache(maxsize=1)
def _creatures_in(library: Library) -> list[Suggestion]:
    return [Suggestion(entry.name, entry.facts()) for entry in library.all(Creature)]


_ANYONE = args.whos(absent=True)
_NAME = replace(args.phrase("name", options=_creatures), read=lambda scope, raw: raw)

VERBS = (
    Verb(
        "add",
        add,
        "Add from the library, or someone new. They are foes unless you say otherwise.",
        (
            args.optional(args.number("count", low=1, high=limits.COMBATANTS)),
            _NAME,
            args.word("side", *SIDES),
            args.flag("hidden"),
            args.flag("out"),
            args.sheet(),
        ),
        aliases=("+",),
        example="add Tamsin pc init=3",
    ),
    Verb(
        "remove",
        remove,
        "Take someone out of the save.",
        (replace(_ANYONE, read=partial(_read_with_remembered, wants_out=False)),),
    ),
    Verb(
        "out",
        go_out,
        "Fled, surrendered or lying in wait: no turn, not a target, timers stopped.",
        (args.whos(), args.optional(args.text("why", "WHY"))),
        sentence="{who} leave{s} the fight",
    ),
    Verb(
        "back",
        come_back,
        "Bring back someone who is out, or a foe who got away from an earlier fight.",
        (replace(_ANYONE, read=partial(_read_with_remembered, wants_out=True), options=_absent),),
        sentence="{who} join{s} the fight",
    ),
    Verb("hide", hide, "Keep someone off the players' view.", (_ANYONE,), sentence="{who} hide{s}"),
    Verb(
        "reveal",
        reveal,
        "Show someone to the players, even before `start`.",
        (_ANYONE,),
        sentence="{who} {be} revealed",
    ),
    Verb(
        "look",
        look,
        "Show a sheet.",
        (args.optional(replace(_ANYONE, read=_anyone_or_scene, options=_sheets)),),
        aside=True,
    ),
)
