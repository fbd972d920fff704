"""The keys of a sheet, as a game file makes them."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import plain_notation
from vaelora_tracker.engine import fields
from vaelora_tracker.engine.fields import Field, Value
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold, read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit import sheet
from vaelora_tracker.kit.game import formulas
from vaelora_tracker.kit.game.figure import Figure
from vaelora_tracker.kit.game.format import TrackRule, label
from vaelora_tracker.kit.game.rules import Rules


def fields_of(rules: Rules) -> Iterator[Field]:
    for name, track in rules.game.track.items():
        yield from _counting_up(name, track) if track.up else _counting_down(name, track)
    yield Field("init", "A number, or dice", _write_init, _read_init, aliases=("initiative",))
    yield from (_known_key(rules, name) for name in rules.keys)
    yield Field(
        "key",
        "Any other key",
        _write_any,
        _other_keys,
        family=True,
        takes_any=True,
        now=lambda who, member: who.text(member),
        rows=lambda who: _other_keys(who).items(),
    )


def check_formulas(who: Figure) -> None:
    """Refuse a sheet on which one of the game's formulas cannot be worked out."""
    game = who.rules.game
    for name in game.key:
        who.text(name)
    for name, track in game.track.items():
        for formula in filter(None, (track.harm, track.penalty)):
            who.work_out(formula, harm=1, lost=who.usual_maximum(name) - who.left(name))
        who.usual_maximum(name)
    if game.actions:
        who.work_out(game.actions)
    if game.initiative:
        formulas.rolled(game.initiative, who.value)


# Tracks


class _Left(sheet.Slot):
    def get(self, who: Figure) -> int:
        return who.shown(self.name)

    def put(self, who: Figure, value: Any) -> Figure:
        return who.showing(self.name, value)


class _Maximum(sheet.Slot):
    def get(self, who: Figure) -> int:
        return who.maximum(self.name.removeprefix("max_"))

    def put(self, who: Figure, value: Any) -> Figure:
        return who.with_maximum(self.name.removeprefix("max_"), value)


def _or_the_formula(
    name: str, write: Callable[[Figure, Value], Figure], who: Figure, value: Value
) -> Figure:
    """Write a maximum, which without a value goes back to the game's formula."""
    return write(who, replace(value, text=value.text or str(who.usual_maximum(name))))


def _counting_down(name: str, track: TrackRule) -> list[Field]:
    part = sheet.Track(track.title or label(name), least=int(track.down), is_rolled=True)
    left, most = part.fields(_Left(name, 0), _Maximum(f"max_{name}", 0))
    # A maximum may follow from other keys, so those are set first.
    return [
        replace(left, is_late=True, read=lambda who: str(who.maxima.get(name, ""))),
        replace(most, is_late=True, write=partial(_or_the_formula, name, most.write)),
    ]


def _counting_up(name: str, track: TrackRule) -> list[Field]:
    title, max_key = track.title or label(name), f"max_{name}"

    def write(who: Figure, value: Value) -> Figure:
        taken, slash, most = value.text.partition("/")
        who = write_most(who, replace(value, text=most)) if slash else who
        count = read_number(taken or "0", name)
        if count > who.maximum(name):
            raise Malformed(f"`{name}` counts up to {who.maximum(name)}; `{max_key}=` raises that.")
        return who.showing(name, count)

    def write_most(who: Figure, value: Value) -> Figure:
        return who.with_maximum(name, read_number(value.text, max_key, int(track.down)))

    return [
        Field(
            max_key,
            f"{title} at most",
            partial(_or_the_formula, name, write_most),
            lambda who: str(who.maxima.get(name, "")),
            now=lambda who, _: who.maximum(name),
            is_late=True,
        ),
        Field(
            name,
            f"{title} taken so far",
            write,
            lambda who: str(who.shown(name) or ""),
            now=lambda who, _: who.shown(name),
            fleeting=True,
            is_late=True,
            in_status=max_key,
            rows=lambda who: [(title, f"{who.shown(name)}/{who.maximum(name)}")],
            facts=lambda who: {name: who.shown(name), max_key: who.maximum(name)},
        ),
    ]


# Keys


def read_key(name: str, text: str) -> str:
    """Return a number or a roll in its standard form."""
    if formulas.has_dice(text) and "=" in text:
        formulas.own_dice(text)
        return "".join(plain_notation(text).split())
    if not any(map(str.isdigit, text)):
        raise Malformed(f"`{name}` must be a number or dice, not `{text[:40]}`.")
    return str(formulas.dice_in(text))


def _known_key(rules: Rules, name: str) -> Field:
    declared = rules.game.key.get(name)

    def facts(who: Figure) -> dict[str, object]:
        text = who.text(name)
        return {name: int(text) if formulas.is_number(text) else text}

    return Field(
        name,
        (declared and declared.help) or "A number, or dice",
        lambda who, value: _write_any(who, replace(value, member=name)),
        lambda who: who.keys.get(name, ""),
        now=lambda who, _: who.text(name),
        is_bonus=not declared or declared.default.startswith(("+", "-")),
        is_rolled=name in rules.whole_keys,
        rows=lambda who: [(label(name), who.text(name))],
        facts=facts if declared else None,
    )


def _other_keys(who: Figure) -> Mapping[str, str]:
    return {name: text for name, text in who.keys.items() if name not in who.rules.keys}


def _write_any(who: Figure, value: Value) -> Figure:
    name, text, game = who.spelling(value.member), value.text, who.rules.game
    if text and name in who.rules.whole_keys:
        least = 0 if int(game.key[name].default) else -limits.NUMBER
        text = str(read_number(text, f"`{name}`", least))
    if text and name in who.rules.keys:
        text, default = read_key(name, text), game.key[name].default if name in game.key else "<>"
        text = "" if "<" not in default and text == read_key(name, default) else text
    if fold(name) in map(fold, game.track):
        raise Malformed(f"`{name}` is a track. Type `{name}=` without `key.`.")
    after = replace(who, keys={key: t for key, t in {**who.keys, name: text}.items() if t})
    if value.is_new:
        return after
    check_formulas(after)
    for track in [name for name, track in game.track.items() if not track.up]:
        # Only `set` keeps someone full: a status that comes and goes must heal nobody.
        stays_full = value.beside and who.left(track) == who.maximum(track)
        after = after.with_left(track, after.maximum(track) if stays_full else who.left(track))
    return after


def _write_init(who: Figure, value: Value) -> Figure:
    if formulas.has_dice(value.text):
        roll = who.init_roll if value.is_relative else None
        return replace(who, init_dice=str(formulas.dice_in(value.text)), init=None, init_roll=roll)
    return replace(who, init=fields.INIT.write(who, value).init, init_dice="", place=())


def _read_init(who: Figure) -> str:
    return who.init_dice or fields.as_typed(who.init)
