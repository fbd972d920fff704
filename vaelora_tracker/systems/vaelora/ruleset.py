"""Vaelora's side of the contract with the core."""

from collections.abc import Collection, Mapping, Sequence

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr, pool
from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import TURNS, Id, Status
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.order import opponents, still_to_go
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.roll_keys import modifier, roll_keys
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import QueuedAttack, Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, pick, read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.systems.vaelora import (
    actions,
    conditions,
    content,
    declaring,
    display,
    house_rules,
    injuries,
    listeners,
    simple_attacks,
    simple_enemies,
)
from vaelora_tracker.systems.vaelora.gear import brought_by, read_granted
from vaelora_tracker.systems.vaelora.marks import MARKS, read_marks
from vaelora_tracker.systems.vaelora.recovery import DAY
from vaelora_tracker.systems.vaelora.sheet import (
    ACTIVE_DEFENCES,
    ATTRIBUTES,
    DEFENCES,
    FIELDS,
    SKILLS,
    Character,
    Fight,
    Fighter,
    Simple,
    character,
    standing_simples,
)


class Vaelora(Ruleset[Fighter]):
    name = "vaelora"
    title = "Vaelora"
    combatant_type = Fighter
    own_fields = FIELDS
    own_rules = house_rules.ALL
    own_kinds = content.KINDS
    phases = {"start": "Start", TURNS: "Turns", "simple": "Simple enemies", "end": "End"}
    harm_name = "Injuries"
    open_rolls = ("block", "counter", "dodge", "grapple", "soak")
    own_listeners = listeners.ALL
    resources = actions.RESOURCES
    main_action = "major"
    status_keys = {
        **roll_keys(dice=False, edges=False),
        **dict.fromkeys(("dodge", "block", "soak"), modifier(dice=False, edges=False)),
        "trait": read_granted,
        "mark": lambda library, text: ",".join(mark.word for mark in read_marks(text)),
        "reroll": lambda library, text: str(read_number(text, "`reroll`", 1, limits.DICE)),
        "guard": lambda library, text: pick(text, ACTIVE_DEFENCES, "active defence"),
    }
    marks = tuple(MARKS)
    roll_words = (
        *("melee", "ranged", "spell", "magic", "grapple", "weapon", "shield", "unarmed"),
        *("charge", "adapt", "braced", "counterattack", "backlash", "risky", "close"),
        *("attack", "defence", "check", "save", "action"),
        *DEFENCES,
        *ATTRIBUTES,
    )
    legend = "`M m` the Major and Minor action, unspent · `■` Injuries · `●` successes"
    form_keys = (*ATTRIBUTES, *SKILLS, "weapon", "shield", "armor")
    example = "add Tamsin pc init=3 health=6"

    def blank(self, who: Id, name: str, keys: Collection[str], table: Table) -> Fighter:
        if "dr" in keys:
            return Simple(kind="simple", id=who, name=name)
        if "deals" in keys or "traits" in keys:
            raise Malformed("`deals` and `traits` are for a simple enemy, which needs `dr=`.")
        return Character(kind="character", id=who, name=name, lot=table.lot())

    def edited(
        self, before: Fighter | None, after: Fighter, keys: Collection[str], table: Table
    ) -> Fighter:
        if isinstance(after, Simple) and "successes" in keys and after.successes < after.dr:
            return replace(after, defeated=False)
        if isinstance(after, Character) and "weapon" in keys:
            after = replace(after, stowed=False)
        if isinstance(after, Character) and "shield" in keys:
            after = replace(after, kept_die=None)
        return after

    def usual_roll(self, fight: Fight, number: int) -> Expr:
        if number < 0:
            raise Malformed(f"A pool has 0 dice or more, not {number}.")
        return pool(number)

    def initiative(self, fight: Fight, who: Fighter) -> float | None:
        return who.initiative if who.kind == "character" else None

    def tiebreak(self, who: Fighter) -> tuple[int, ...]:
        assert isinstance(who, Character)
        return who.tiebreak

    def health(self, who: Fighter) -> tuple[int, int]:
        if who.kind == "simple":
            return 0 if who.defeated else max(who.dr - who.successes, 1), who.dr
        full = who.max_health + 1
        return full - who.injuries, full

    def is_bloodied(self, who: Fighter) -> bool:
        return who.wounded if isinstance(who, Character) else super().is_bloodied(who)

    def is_down(self, who: Fighter) -> bool:
        return who.down

    def is_dying(self, who: Fighter) -> bool:
        return who.has(conditions.BLEEDING)

    def is_dead(self, who: Fighter) -> bool:
        return who.defeated if isinstance(who, Simple) else who.dead

    def stops_in(self, fight: Fight, phase: str, eventful: bool) -> bool:
        if phase == "simple":
            return bool(standing_simples(fight))
        return eventful or house_rules.PAUSE.of(fight) == "always"

    def settle(self, fight: Fight, table: Table) -> Fight:
        return simple_enemies.settle(fight, table)

    def damage(
        self, fight: Fight, table: Table, who: Id, amount: int, type: str, source: Id | None
    ) -> Fight:
        return injuries.deal(fight, table, who, amount, type, source, (type,))

    def heal(self, fight: Fight, table: Table, who: Id, amount: int, type: str) -> Fight:
        if isinstance(fight[who], Simple):
            return simple_enemies.restore(fight, table, who, amount)
        return injuries.heal(fight, table, who, amount)

    def clearable(self, who: Fighter) -> Sequence[str]:
        return ("dead",) if isinstance(who, Character) and who.dead else ()

    def named_attacks(self, who: Fighter, words: Sequence[str] = ()) -> Mapping[str, str]:
        return declaring.named_attacks(who, words) if isinstance(who, Character) else {}

    def status_values(self, library: Library, key: str) -> Sequence[str]:
        if key == "trait":
            return [*library.names(content.GearTrait), *library.names(content.EnemyTrait)]
        return {"mark": self.marks, "guard": ACTIVE_DEFENCES}.get(key, ())

    def states(self, fight: Fight, who: Fighter) -> Collection[str]:
        held = ["shieldbearing"] if isinstance(who, Character) and who.shield else []
        return [*held, *map(fold, who.all_traits)]

    def take_step(self, fight: Fight, table: Table, who: Id) -> Fight:
        return actions.take_step(fight, table, who)

    def steps_left(self, fight: Fight, who: Fighter) -> int:
        return actions.steps_left(who)

    def step_price(self, fight: Fight, who: Fighter) -> str:
        if isinstance(who, Simple):
            return ""
        return f"{(actions.paid_with(who, 'minor') or 'minor').title()} action"

    def powers_brought(self, library: Library, keys: Mapping[str, str]) -> Mapping[str, str]:
        return brought_by(library, keys)

    def row(self, fight: Fight, who: Fighter) -> Row:
        if isinstance(who, Simple):
            return display.simple_row(fight, who)
        return display.character_row(who)

    def glance(self, fight: Fight, who: Fighter) -> str:
        if isinstance(who, Simple):
            return "defeated" if who.defeated else "hurt" if who.successes else "unhurt"
        if who.state == "healthy":
            return "hurt" if who.injuries else "unhurt"
        return who.state

    def sheet(self, fight: Fight, who: Fighter) -> Sequence[tuple[str, str]]:
        if isinstance(who, Simple):
            return display.simple_sheet(fight, who)
        return display.character_sheet(fight, who)

    def derived(self, fight: Fight, who: Fighter) -> Sequence[tuple[str, str]]:
        return display.derived(fight, who) if isinstance(who, Character) else ()

    def facts(self, fight: Fight, who: Fighter) -> dict[str, object]:
        if isinstance(who, Simple):
            return {
                "state": "defeated" if who.defeated else "standing",
                "dr": simple_enemies.dr(fight, who),
                "traits": list(who.all_traits),
            }
        return {"state": who.state, "health": who.max_health}

    def status_label(self, status: Status) -> str:
        return conditions.label(status) or super().status_label(status)

    def clock_text(self, fight: Fight) -> str:
        return f"Day {fight.clock // DAY + 1}" if fight.clock else ""

    def queued_attacks(self, fight: Fight) -> Sequence[QueuedAttack]:
        if fight.phase != "simple":
            return ()
        return [
            QueuedAttack(intent.enemy.id, intent.text, f"{intent.enemy.tag}: {intent.line}")
            for intent in simple_attacks.plan(self, fight)
        ]

    def queued_table(self, fight: Fight) -> Sequence[tuple[str, ...]]:
        return simple_attacks.table_of(self, fight) if fight.phase == "simple" else ()

    def forecast(self, fight: Fight, whole_round: bool) -> str:
        is_last = not still_to_go(self, fight) and not standing_simples(fight)
        reaches_end = whole_round or fight.phase == "simple" or is_last
        return conditions.about_to_die(fight) if reaches_end and fight.phase != "end" else ""

    def hint(self, fight: Fight) -> str:
        if queued_attacks := self.queued_attacks(fight):
            tag = fight[queued_attacks[0].who].tag
            return f"`n` resolves the simple enemies' attacks; `skip {tag}` drops one"
        if fight.active is None:
            return "`n` begins the turns" if fight.phase == "start" else "`n` goes on"
        who, foes = character(fight, fight.active), opponents(self, fight, fight.active)
        dying = [c for c in fight.present if self.is_dying(c) and c.in_party == who.in_party]
        if dying and "major" in actions.left(who):
            return f"{dying[0].name} is bleeding out: {who.name} can `stabilize {dying[0].tag}`"
        if foes and (who.cleaves or "major" in actions.left(who)):
            foe = places.usual_target(self, fight, who) or places.nearest(self, fight, who, foes)[0]
            return f"{who.name} is up: `a {foe.tag}` attacks {foe.name}, `n` ends the turn"
        return f"`n` ends {who.name}'s turn"
