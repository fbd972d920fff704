"""How someone fights in Garou when the app decides."""

from collections.abc import Sequence

from vaelora_tracker.kit.usual import Aim, UsualPlay, attack_on
from vaelora_tracker.language.action import Action
from vaelora_tracker.systems.garou import SYSTEM, actions, attacks, stances
from vaelora_tracker.systems.garou.sheet import Character, Fight

_MOST_ACTIONS = 10


def _defence(fight: Fight, who: Character, foe: Character, mode: str) -> str:
    blow = stances.attacking(fight, who, mode)
    merits = {}
    for word in attacks.open_defences(who, foe, mode):
        theirs, own = attacks.facing(fight, who, foe, blow, word, mode)
        if own.bid <= own.traits:
            merits[word] = (stances.tie_goes(theirs, own), own.bid)
    return min(merits, key=merits.__getitem__, default="relent")


class _Usual(UsualPlay[Character]):
    text = (
        "Each spends Rage on every action that the cap allows, up to ten. A defender takes the "
        "defence that is best on a tie, and relents when they have too few traits to bid. Nobody "
        "strikes past a protector without winning a `pass`, "
        "overbids or shifts shape, or retests but by a power."
    )

    def action(
        self, fight: Fight, who: Character, foes: Sequence[Character], aim: Aim[Character]
    ) -> Action | None:
        if not actions.can_afford(who) or who.actions + who.hastened >= _MOST_ACTIONS:
            return None
        foes = [foe for foe in foes if foe.id in who.holds] or foes
        foe, modes = aim(foes), [attacks.usual_mode(who), "brawl"]
        guard = attacks.protector(fight, who, foe)
        if guard and modes[0] == "ranged":
            modes = ["ranged"]
        elif guard:
            can_bid = stances.stance(fight, who, "brawl").bid <= who.left("physical")
            if can_bid and guard.in_party != who.in_party:
                return Action("pass", (guard.tag,))
            if not (clear := [foe for foe in foes if not self.is_barred(fight, who, foe)]):
                return None
            foe = aim(clear)
        for mode in dict.fromkeys(modes):
            defence = _defence(fight, who, foe, mode)
            # A blow that meets no resistance needs no bid, so two spent fighters reach an end.
            is_unmet = defence == "relent"
            if is_unmet or stances.attacking(fight, who, mode).bid <= who.left("physical"):
                return attack_on(foe, mode, defence if is_unmet else "")
        return None

    def is_barred(self, fight: Fight, who: Character, foe: Character) -> bool:
        return attacks.protector(fight, who, foe) is not None

    def weapon(self, who: Character) -> str:
        return attacks.usual_mode(who)

    def health_name(self, who: Character) -> str:
        return "armour"

    def with_health(self, who: Character, left: int, full: int) -> str:
        return f"armor={who.armor + full - SYSTEM.ruleset.health(who)[1]}"


USUAL = _Usual()
