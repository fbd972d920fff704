"""How someone fights in Vala when the app decides."""

from vaelora_tracker.engine.library import Library
from vaelora_tracker.kit.d20.policy import D20Play
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.systems.vala.afflictions import BURNING, DISARMED, SURROUNDED
from vaelora_tracker.systems.vala.ruleset import VALA
from vaelora_tracker.systems.vala.sheet import of_vala


class _ValaPlay(D20Play):
    text = (
        "Each stands up if prone, puts out a fire that has grown, and makes all their attacks, "
        "with their most damaging weapon and their off hand. The party parries when it helps."
    )

    party_calls = ("parry",)

    def recovery(self, fight: Fight, who: Fighter) -> str:
        if line := super().recovery(fight, who):
            return line
        if who.has(DISARMED) and who.interaction:
            return "interact"
        is_ablaze = any(status.name == BURNING and status.count for status in who.statuses)
        return "extinguish" if who.action and is_ablaze else ""

    def may_attack(self, who: Fighter, foe: Fighter) -> bool:
        return super().may_attack(who, foe) and not foe.has(SURROUNDED)

    def unplayed(self, who: Fighter, library: Library) -> list[tuple[str, str]]:
        has_spells = any("mana" in text for text in who.all_powers.values())
        return [("mana", "no power spends it")] if of_vala(who).mana and not has_spells else []


USUAL = _ValaPlay(VALA)
