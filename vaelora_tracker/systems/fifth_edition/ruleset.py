"""Where fifth edition adds to the shared d20 rules."""

from collections.abc import Collection, Sequence

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Status
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.kit.d20 import effects, upkeep
from vaelora_tracker.kit.d20.conditions import DODGING
from vaelora_tracker.kit.d20.game import D20Game
from vaelora_tracker.kit.d20.ruleset import D20Ruleset
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.systems.fifth_edition import classes, content, exhaustion
from vaelora_tracker.systems.fifth_edition.exhaustion import EXHAUSTION
from vaelora_tracker.systems.fifth_edition.sheet import FIELDS, Character, character


def _stop_dodging(fight: Fight, table: Table, moment: Moment) -> Fight:
    """End the Dodge of someone who can no longer act or move."""
    who = fight[moment.who]
    if who.has(DODGING) and (effects.incapacitating(fight, who) or not effects.speed(fight, who)):
        return statuses.end(fight, table, who.id, lambda status: status.name == DODGING)
    return fight


def _count_spell(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Warn when a spell for the bonus action shares a turn with any other but a cantrip."""
    if moment.who != fight.active or "magic" not in moment.words:
        return fight
    who, name = character(fight[moment.who]), next(iter(moment.words))
    is_levelled = moment.values.get("their slot", 0) > 0
    if name not in who.powers or not (is_levelled or table.library.get(PowerEntry, name)):
        return fight
    is_bonus = any(cost.word == "bonus" for cost in read_power(who.powers[name]).costs)
    if not (is_bonus or is_levelled):
        return fight
    if who.spells_cast and (is_bonus or "bonus" in who.spells_cast):
        table.warn("In a turn with a bonus-action spell, any other must be a cantrip.")
    cast = replace(who, spells_cast=(*who.spells_cast, "bonus" if is_bonus else "levelled"))
    return fight.put(cast)


def _end_haste(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Cost whoever Haste leaves in a fight their next turn."""
    if "hasted" not in moment.words or not fight.running or fight[moment.who].down:
        return fight
    table.say(fight[moment.who], " is lethargic, and loses their next turn", tone="note")
    return statuses.give(fight, table, moment.who, Status(name="lethargic", until="end"))


class FifthEdition(D20Ruleset):
    name = "5e"
    title = "Fifth edition"
    combatant_type = Character
    own_fields = (*FIELDS, exhaustion.FIELD)
    own_kinds = content.KINDS
    own_listeners = (
        *upkeep.LISTENERS,
        ("gains status", exhaustion.deepen),
        ("gains status", _stop_dodging),
        ("loses status", _end_haste),
        ("uses", _count_spell),
    )
    round_seconds = 6
    lair_initiative = 20
    form_keys = ("class", "level", "weapon", "armor", "str", "dex", "con", "spells")
    example = "add Ana pc class=fighter level=3 str=16 con=14 weapon=longsword armor=chainmail"
    attack_words = (*D20Game.attack_words, "half", "threequarters", "twohanded")

    def edited(
        self, before: Fighter | None, after: Fighter, keys: Collection[str], table: Table
    ) -> Fighter:
        who = character(super().edited(before, after, keys, table))
        who = classes.completed(table, character(before) if before else None, who, keys)
        if EXHAUSTION not in keys:
            return who
        level = exhaustion.level_of(who)
        tired = exhaustion.with_level(who, level)
        if level < exhaustion.DEADLY or tired.state == "dead":
            return tired
        table.say(tired, " dies of exhaustion", tone="harm")
        return replace(tired, hp=0, state="dead")

    def rested(self, table: Table, who: Fighter) -> Fighter:
        """A long rest brings back half of one's hit dice, and lifts a level of exhaustion."""
        spent = max(character(who).hit_dice_spent - max(who.level // 2, 1), 0)
        who = replace(character(who), hit_dice_spent=spent)
        if level := exhaustion.level_of(who):
            table.say(who, f": exhaustion {level} → {level - 1}", tone="good")
        return exhaustion.with_level(who, max(level - 1, 0))

    def shape_status(self, table: Table, status: Status) -> Status:
        return exhaustion.shaped(status)

    def states(self, fight: Fight, who: Fighter) -> Collection[str]:
        return [fold(word) for word in character(who).kind.split()]

    def sheet(self, fight: Fight, who: Fighter) -> Sequence[tuple[str, str]]:
        hero = character(who)
        dice = (
            f"{self._hit_dice(hero)} of {who.level}d{hero.hit_die}" if hero.character_class else ""
        )
        return [*super().sheet(fight, who), ("Hit dice", dice)]

    def derived(self, fight: Fight, who: Fighter) -> Sequence[tuple[str, str]]:
        if not character(who).character_class:
            return ()
        shown = ("AC", who.all_attacks[0].name or "Attack", "Attacks", "Spells")
        return [row for row in self.sheet(fight, who) if row[0] in shown and row[1]]

    def facts(self, fight: Fight, who: Fighter) -> dict[str, object]:
        return {**super().facts(fight, who), "hit_dice": self._hit_dice(character(who))}

    def _hit_dice(self, who: Character) -> int:
        return max(who.level - who.hit_dice_spent, 0)

    def status_label(self, status: Status) -> str:
        if status.name == EXHAUSTION:
            return f"{EXHAUSTION} level {status.count}"
        return super().status_label(status)


FIFTH_EDITION = FifthEdition()
