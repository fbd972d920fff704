"""Tries out every part of a game before it is played, so that a fault is named by its key."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from random import Random

from vaelora_tracker.engine import roster, sheet_changes, status_keys
from vaelora_tracker.engine.fields import COMMON_FIELDS
from vaelora_tracker.engine.library import Creature, Library
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, listed, suggest
from vaelora_tracker.errors import Malformed, OverLimit, Refusal, Unknown
from vaelora_tracker.kit.game import conditions, fields, formulas, strikes
from vaelora_tracker.kit.game.format import TICKS, Game
from vaelora_tracker.kit.game.rules import HIT_NAMES, ROLL_NAMES, Rules
from vaelora_tracker.kit.game.ruleset import DYING, FileRuleset
from vaelora_tracker.kit.game.verbs import verbs_of
from vaelora_tracker.language.step import System
from vaelora_tracker.powers.install import with_powers

_NAME = re.compile(r"[^\W\d][\w -]{0,39}")
_RESERVED = (
    *(field.key for field in COMMON_FIELDS),
    *("init", "initiative", "key", "keys", "power", "powers", "counter", "counters", "name"),
    *("hidden", "out", "state", "statuses", "tracks", "actions", "engaged"),
    *("harm", "lost", "value", *HIT_NAMES),
)
"""Every sheet, its JSON or a formula has these already."""
_MOST_PARTS, _MOST_NAMES = 200, 8


class Fault(Exception):
    """A refusal of one part of a game file."""

    def __init__(self, path: tuple[str, ...], refusal: Refusal) -> None:
        self.path, self.refusal = path, refusal


@contextmanager
def at(*path: str) -> Iterator[None]:
    """Make any refusal a fault of this key."""
    try:
        yield
    except Refusal as refusal:
        raise Fault(path, refusal) from None


def system_of(rules: Rules) -> System:
    """Return the game ready to play, or raise its first `Fault`."""
    _check_names(rules.game)
    _check_formulas(rules.game)
    _check_strikes(rules)
    system = with_powers(System(FileRuleset(rules), verbs_of(rules)))
    _try_out(rules, Table(system.ruleset, Library(system.ruleset.own_entries), Random))
    return system


def _check_names(game: Game) -> None:
    taken = dict.fromkeys(map(fold, _RESERVED), "the tracker")
    kinds = {"track": game.track, "key": game.key, "condition": game.condition, "grade": game.grade}
    for kind, names in {**kinds, "power": game.power}.items():
        with at(kind):
            if len(names) > _MOST_PARTS:
                raise OverLimit(f"That is over the limit of {_MOST_PARTS}.")
        for name in names if kind in kinds else ():
            with at(kind, name):
                if not _NAME.fullmatch(name) or (kind == "grade" and " " in name):
                    raise Malformed("A name is up to 40 letters and digits, a letter first.")
                if kind in ("track", "key") and (user := taken.get(fold(name))):
                    raise Malformed(f"That name is taken by {user}. Choose another.")
                taken[fold(name)] = f"`{kind}.{name}`"
    with at("track"):
        if not any(track.down for track in game.track.values()):
            raise Malformed("One track must put one down: `track.hp = { max = 10, down = true }`.")


def _check_formulas(game: Game) -> None:
    """Work each formula out with a stand-in for every name."""
    states = {*game.track, *(f"max_{name}" for name in game.track)}
    for name, key in game.key.items():
        with at("key", name):
            if len(formulas.names_in(key.default)) > _MOST_NAMES:
                raise OverLimit(f"That is over the limit of {_MOST_NAMES} keys in one default.")
            _refuse_circle(game, name, [name], states)
            if not formulas.names_in(key.default):
                fields.read_key(name, key.default)
            formulas.rolled(key.default, _stand_in())
    for name, track in game.track.items():
        with at("track", name, "max"):
            for used in formulas.names_in(track.max):
                _refuse_track(used, states)
            formulas.number(track.max, _stand_in())
        for part, own in (("harm", "harm"), ("penalty", "lost")):
            with at("track", name, part):
                formulas.number(getattr(track, part) or "0", _stand_in(own))
        with at("track", name, "harm"):
            if track.harm and "harm" not in formulas.names_in(track.harm):
                raise Malformed("It must use `<harm>`, as in `<harm>-<armor>`.")
    for name, keys in game.condition.items():
        with at("condition", name):
            conditions.condition(name, keys)
    with at("initiative"):
        if game.initiative and game.order == "cards":
            raise Malformed('With `order = "cards"` nothing is rolled, so leave it out.')
        formulas.rolled(game.initiative or "0", _stand_in())
    with at("actions"):
        formulas.number(game.actions or "0", _stand_in())
    with at("check"):
        if "key" not in formulas.names_in(game.check):
            raise Malformed("It must use `<key>`, as in `1d20+<key>` or `1d100<=<key>`.")
        for rating in ("4", "2", "50"):
            formulas.check_dice(
                game.check, dict.fromkeys(formulas.names_in(game.check), rating).__getitem__
            )
    with at("untrained"):
        if "d<key>" in game.check.lower() and (game.untrained or 0) < 2:
            raise Malformed("Say which die a key that a sheet lacks is: `untrained = 4`.")
    tests: dict[tuple[str, ...], str] = {("critical",): game.critical, ("fumble",): game.fumble}
    tests |= {("grade", name): test for name, test in game.grade.items()}
    for path, test in tests.items():
        with at(*path):
            if test or path[1:]:
                _refuse_unknown(formulas.names_in(test), (*ROLL_NAMES, *game.key, *states))
                formulas.holds(test, _stand_in(*ROLL_NAMES))


def _stand_in(*own: str) -> formulas.Lookup:
    def lookup(name: str) -> str:
        if name in ("key", "harm", "lost", "value") and name not in own:
            raise Unknown(f"`<{name}>` means nothing here.")
        return "7"

    return lookup


def _refuse_unknown(names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise Unknown(f"`<{name}>` means nothing here.{suggest(name, known)}")


def _refuse_track(name: str, states: Collection[str]) -> None:
    if name in states:
        raise Malformed(f"It follows from keys alone, and `<{name}>` is of a track.")


def _refuse_circle(game: Game, name: str, way: list[str], states: Collection[str]) -> None:
    for used in formulas.names_in(game.key[name].default):
        _refuse_track(used, states)
        if used in way:
            raise Malformed(f"It follows from itself: {' → '.join((*way, used))}.")
        if used in game.key and "<" in game.key[used].default:
            if len(way) > 2:
                raise Malformed("It follows from formulas that are over three deep.")
            _refuse_circle(game, used, [*way, used], states)


def _check_strikes(rules: Rules) -> None:
    for name, text in rules.game.power.items():
        with at("power", name):
            strike, _ = strikes.read_strike(name, text, rules.outcomes)
            if strike:
                formulas.number(strike.dc or "0", _stand_in())
                formulas.rolled(strike.damage, _stand_in())


def _try_out(rules: Rules, table: Table) -> None:
    game, ruleset = rules.game, table.ruleset
    blank = ruleset.blank(1, "Someone", (), table)
    for name, keys in game.condition.items():
        with at("condition", name):
            if keys.get("ticks", "never") not in TICKS:
                raise Unknown(f"`ticks` must be {listed(TICKS, 'or')}.")
            status = status_keys.status_of(table, conditions.condition(name, keys))
            sheet_changes.try_on(table, blank, status)
    for name, text in rules.powers.items():
        with at("power", name):
            roster.build(table, Creature(name="Someone", sheet={f"power.{name}": text or ";"}))
    with at("dying"):
        if game.dying:
            roster.build(
                table, Creature(name="Someone", sheet={f"power.{DYING}": f"free; {game.dying}"})
            )
