"""Garou's side of the contract with the core."""

from collections.abc import Collection, Mapping, Sequence

from vaelora_tracker.dice.expr import Dice, Expr
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.order import opponents
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.roll_keys import modifier, roll_keys
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import pick
from vaelora_tracker.errors import Malformed
from vaelora_tracker.systems.garou import (
    actions,
    attacks,
    display,
    fields,
    health,
    holds,
    listeners,
)
from vaelora_tracker.systems.garou.sheet import (
    KINDS,
    LEVELS,
    TRAITS,
    Character,
    Fight,
)


class Garou(Ruleset[Character]):
    name = "garou"
    title = "Garou"
    combatant_type = Character
    own_fields = fields.FIELDS
    own_rules = (health.LEVEL,)
    open_rolls = ("challenge", "escape", "grapple", "pass", "retest")
    own_listeners = listeners.ALL
    resources = actions.RESOURCES
    main_action = "action"
    status_keys = {**roll_keys(dice=False, edges=False), "soak": modifier(dice=False, edges=False)}
    roll_words = (
        *TRAITS,
        *attacks.MEETS,
        *attacks.MEETS["brawl"],
        "silver",
        "attack",
        "defence",
        "challenge",
        "check",
        "save",
    )
    legend = "`●` actions left, `○` short of Rage · `*` aggravated, `X` lethal, `/` bashing"
    form_keys = ("physical", "social", "mental", "rage", "form", "brawl", "weapon", "armor")
    example = "add Mara pc physical=9 social=5 mental=4 rage=3 brawl=2 form=crinos"

    def edited(
        self, before: Character | None, after: Character, keys: Collection[str], table: Table
    ) -> Character:
        return fields.completed(after, keys)

    def usual_roll(self, fight: Fight, number: int) -> Expr:
        """Return the tabletop game's pool, since live action has no dice of its own."""
        if number < 0:
            raise Malformed(f"A pool has 0 dice or more, not {number}.")
        return Expr((Dice(number, 10, target=6),))

    def initiative(self, fight: Fight, who: Character) -> float:
        return who.initiative

    def health(self, who: Character) -> tuple[int, int]:
        full = who.armor + LEVELS.index("incapacitated") + 1 - who.counts_next
        return full - who.marked, full

    def is_bloodied(self, who: Character) -> bool:
        return who.hindered

    def is_down(self, who: Character) -> bool:
        return who.down

    def is_dying(self, who: Character) -> bool:
        return who.state == "mortal"

    def settle(self, fight: Fight, table: Table) -> Fight:
        counts_next = health.LEVEL.of(fight) == "next"
        for who in [who for who in fight if who.counts_next != counts_next]:
            fight = fight.put(health.with_clocks(replace(who, counts_next=counts_next), who.clocks))
        return holds.loosen(fight, table)

    def damage(
        self, fight: Fight, table: Table, who: Id, amount: int, type: str, source: Id | None
    ) -> Fight:
        return health.damage(fight, table, who, [(amount, type)], source)

    def heal(self, fight: Fight, table: Table, who: Id, amount: int, type: str) -> Fight:
        return health.heal(fight, table, who, amount, type)

    def damage_types(self, table: Table) -> Sequence[str]:
        return KINDS[::-1]

    def damage_type(self, table: Table, word: str) -> str:
        return pick(word, KINDS[::-1], "kind of damage")

    def take_step(self, fight: Fight, table: Table, who: Id) -> Fight:
        if fight[who].holds and not table.chain.is_free(who):
            table.warn(f"{fight[who].name} is in a grapple; `escape` is the challenge to leave it.")
        return fight

    def steps_left(self, fight: Fight, who: Character) -> int:
        return 0 if who.holds else super().steps_left(fight, who)

    def named_attacks(self, who: Character, words: Sequence[str] = ()) -> Mapping[str, str]:
        mode = attacks.usual_mode(who)
        is_in_hand = mode != "brawl" and not {"brawl", "offhand"} & set(map(str.lower, words))
        held = {who.weapon: mode} if who.weapon and is_in_hand else {}
        return held if who.offhand is None else {**(held or {"": ""}), "Off hand": "offhand"}

    def clearable(self, who: Character) -> Sequence[str]:
        return ("dead",) if who.dead else ()

    def row(self, fight: Fight, who: Character) -> Row:
        return display.row(fight, who)

    def glance(self, fight: Fight, who: Character) -> str:
        if who.state == "healthy":
            return "scratched" if who.marked else "unhurt"
        return health.state_text(who)

    def sheet(self, fight: Fight, who: Character) -> Sequence[tuple[str, str]]:
        return display.sheet(fight, who)

    def facts(self, fight: Fight, who: Character) -> dict[str, object]:
        return {
            "state": who.state,
            **{name: who.left(name) for name in ("physical", "social", "mental", "rage")},
            "permanent": who.permanent,
            "action_cap": who.action_cap,
            "shield": who.shield_bonus,
            "abilities": {name: who.left(name) for name in who.abilities},
        }

    def clock_text(self, fight: Fight) -> str:
        return f"Clock {health.span_text(fight.clock)}" if fight.clock else ""

    def hint(self, fight: Fight) -> str:
        if fight.active is None:
            return "`n` goes on"
        who, foes = fight[fight.active], opponents(self, fight, fight.active)
        if not foes:
            return "No opponent stands: `end` ends the fight, and `time 15m` heals"
        if who.down or not actions.can_afford(who):
            return f"`n` ends {who.name}'s turn"
        if who.holds:
            return (
                f"{who.name} is in a grapple: `a` brawls, `escape` breaks free, `n` ends the turn"
            )
        price = " for 1 Rage" if who.actions and who.hastened >= who.celerity else ""
        foe = foes[0]
        return f"{who.name} is up: `a {foe.tag}` attacks {foe.name}{price}, `n` ends the turn"
