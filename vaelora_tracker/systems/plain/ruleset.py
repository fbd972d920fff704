"""The plain system's side of the contract with the core."""

import re
from collections.abc import Sequence

from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.house_rules import HouseRule
from vaelora_tracker.engine.mobs import MOBS, shared_initiative
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.resources import Resource
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.systems.plain.sheet import FIELDS, Fight, Figure

INITIATIVE = HouseRule(
    "initiative",
    ("1d20", "2d6"),
    "The dice for anyone without `init=`.",
    lambda t: str(parse_expr(t)),
)
_WHOLE = re.compile(r"[0-9]{1,9}")
_ACTION = Resource("action", lambda *_: "", lambda _, who, n: replace(who, acted=True), True)


def _uncounted(name: str) -> Resource:
    return _ACTION._replace(name=name, take=lambda _, who, amount: who)


def _own_key(name: str) -> Resource:
    def lack(fight: Fight, who: Figure, amount: int) -> str:
        left = who.keys[name]
        return f"That takes {amount} {name}, and {who.name} has {left}." * (int(left) < amount)

    def take(fight: Fight, who: Figure, amount: int) -> Figure:
        return replace(who, keys={**who.keys, name: str(max(int(who.keys[name]) - amount, 0))})

    return Resource(name, lack, take)


def _is_unplaced(who: Figure) -> bool:
    return who.init is who.init_roll is None and not who.out


def _roll_initiative(fight: Fight, table: Table, moment: Moment) -> Fight:
    for who in fight.those(_is_unplaced) if fight.running else ():
        dice = parse_expr(who.init_dice or INITIATIVE.of(fight))
        request = Roll(who=who, kind="initiative", says=(who, " rolls initiative"), expr=dice)
        shared = shared_initiative(table.ruleset, fight, who)
        rolled = table.roll(request).value if shared is None else int(shared)
        fight = fight.put(replace(who, init_roll=rolled))
    return fight


class Plain(Ruleset[Figure]):
    name, title, combatant_type = "plain", "Any game", Figure
    own_fields, own_rules = FIELDS, (INITIATIVE, MOBS)
    own_listeners = (
        ("join", _roll_initiative),
        ("changed", _roll_initiative),
        ("before turn", lambda fight, _, at: fight.put(replace(fight[at.who], acted=False))),
        ("fight ends", lambda fight, *_: fight.put(*(replace(c, init_roll=None) for c in fight))),
    )
    resources = {"action": _ACTION, **{word: _uncounted(word) for word in ("bonus", "reaction")}}
    main_action = "action"
    example = "add Ana pc hp=20 init=d20+2 ac=14 hit=+4 damage=1d8+2"

    def initiative(self, fight: Fight, who: Figure) -> float | None:
        return who.init_roll if who.init is None else who.init

    def health(self, who: Figure) -> tuple[int, int]:
        return who.hp, who.max_hp

    def damage(
        self, fight: Fight, table: Table, who: Id, amount: int, type: str, source: Id | None
    ) -> Fight:
        old, by = fight[who], fight.combatants.get(source or 0)
        new = replace(old, hp=max(old.hp - amount, 0))
        text = f" takes {amount} {type or 'damage'}: HP {old.hp} → {new.hp} of {new.max_hp}"
        table.say_harm(new, text, target=new, amount=old.hp - new.hp, source=by, types=type.split())
        return fight.put(new)

    def heal(self, fight: Fight, table: Table, who: Id, amount: int, type: str) -> Fight:
        old = fight[who]
        new = replace(old, hp=min(old.hp + amount, old.max_hp))
        table.say(new, f" heals: HP {old.hp} → {new.hp} of {new.max_hp}", tone="good")
        return fight.put(new)

    def resource(self, who: Figure, word: str) -> Resource | None:
        """Any key of the GM's own that holds a whole number can be spent."""
        keys = {} if who.id == SCENE else who.keys
        own = [name for name, text in keys.items() if fold(name) == word and _WHOLE.fullmatch(text)]
        return super().resource(who, word) or next(map(_own_key, own), None)

    def test_line(self, test: str, difficulty: int) -> str:
        return f"save self {test} dc{difficulty}"

    def row(self, fight: Fight, who: Figure) -> Row:
        return replace(super().row(fight, who), columns=(f"AC {who.ac}",))

    def sheet(self, fight: Fight, who: Figure) -> Sequence[tuple[str, str]]:
        own = {"Hit points": f"{who.hp}/{who.max_hp}", "AC": str(who.ac), "Hit": who.hit}
        return [*own.items(), ("Damage", who.damage), *who.keys.items()]

    def facts(self, fight: Fight, who: Figure) -> dict[str, object]:
        numbers = {"hp": who.hp, "max_hp": who.max_hp, "ac": who.ac}
        return {"state": "up" if who.hp else "down", **numbers, "keys": dict(who.keys)}
