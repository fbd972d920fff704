"""An encounter in preparation: a fight of its own, whose foes go into the library as it changes."""

from dataclasses import replace
from typing import Any

from vaelora_tracker import systems
from vaelora_tracker.commands.shared.groups import Member, bring, group_of, member_of
from vaelora_tracker.core.fight import Fight, Id, Reminder
from vaelora_tracker.core.library import Group, Library
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.core.text import check_name, counted, listed
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library import keeping
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.library.trying import scratch_table
from vaelora_tracker.saves import catalog, snapshot

PARTY = "party"


def last_fight() -> tuple[str, Fight[Any]] | None:
    """The last save's game and fight. It is only read, so it may be open elsewhere."""
    if path := catalog.last():
        try:
            header, fight = snapshot.read(path)
        except Refusal:
            return None
        return header.ruleset, fight
    return None


def usual_game() -> str:
    last = last_fight()
    return last[0] if last else systems.DEFAULT


def game_for(name: str) -> str:
    """The last save's game, unless the encounter is only in another's library."""
    usual = usual_game()
    games = dict.fromkeys((usual, *systems.NAMES))
    holders = (g for g in games if load_library(systems.load(g).ruleset).get(Group, name))
    return next(holders, usual)


class Preparation:
    def __init__(self, ruleset: Ruleset[Any], library: Library, name: str) -> None:
        self.ruleset = ruleset
        self.notices: list[str] = []
        self.problem = ""
        """Why the library is behind; empty when all is stored."""
        known = library.get(Group, check_name(name))
        if known and any(member.side == "pc" for member in known.members):
            raise Refusal(f"{known.name} holds player characters. Give the encounter another name.")
        self.group = known or Group(name=check_name(name))
        table = scratch_table(ruleset, library)
        fight, party = self._party(library)
        fight = bring(replace(fight, title=self.group.name), table, party, "")
        self._party_ends = fight.last_id
        # An ally of the encounter is its own, even if one of that name travels with the party.
        self.fight = bring(fight, table, self.group, "", is_unique=False)
        self._members: dict[Id, Member] = {}
        self._reminders: tuple[Reminder, ...] = ()
        self._said: set[str] = set()
        self._written: Group | None = None
        self._seen = self._gather(self.fight)
        if known:
            self.notices.append(f"{known.name} holds {known.facts() or 'nobody yet'}.")

    def _party(self, library: Library) -> tuple[Fight[Any], Group]:
        last = last_fight()
        played = last[1] if last and last[0] == self.ruleset.name else Fight[Any]()
        members = [
            member_of(self.ruleset, who)
            for who in played
            if who.in_party and not self.ruleset.is_dead(who)
        ]
        party = group_of(PARTY, members) if members else library.get(Group, PARTY)
        if party is None:
            self.notices.append("There is no party to copy. `load` one to try the fight out.")
        else:
            origin = played.title or "the last save" if members else "your library"
            self.notices.append(f"The party is copied, unhurt, from {origin}.")
        return Fight(rules=played.rules), party or Group(name=PARTY)

    def _gather(self, fight: Fight[Any]) -> Group:
        """Once the fight has started it is a trial, whose wounds and losses must not be stored."""
        sides = {True: ("foe", "ally"), False: ("foe",)}
        own = [who for who in fight if who.side in sides[who.id > self._party_ends]]
        if not fight.number:
            self._members = {who.id: member_of(self.ruleset, who, staged=True) for who in own}
            self._reminders = fight.reminders
        else:
            self._members = {k: v for k, v in self._members.items() if k <= fight.last_id}
            for who in own:
                self._members.setdefault(who.id, member_of(self.ruleset, who))
        made = group_of(self.group.name, self._members.values(), self._reminders)
        return replace(made, help=self.group.help)

    def take_notices(self) -> list[str]:
        notices, self.notices = self.notices, []
        return notices

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.notices.append(text)

    def _warn(self, fight: Fight[Any]) -> None:
        if fight.number:
            self._say_once(
                "This is a trial. From here only newcomers are stored; to change the others, "
                "`undo` back to before `start`, or leave and open it again."
            )
            return
        if any(who.statuses for who in fight if who.id in self._members):
            self._say_once("Statuses are not stored with an encounter. A `note` or `remind` is.")
        if any(who.side == "pc" and who.id > self._party_ends for who in fight):
            self._say_once("Player characters are not stored with an encounter. `keep party` is.")

    def store(self, fight: Fight[Any]) -> None:
        """Bring the library up to date. If that fails, `problem` says why."""
        group = self._gather(fight)
        self._warn(fight)
        if group == self._seen:
            self.problem = ""
            return
        try:
            receipt = keeping.store(self.ruleset, group.name, [group], draft=self._written)
        except Refusal as refusal:
            self.problem = f"{group.name} is NOT STORED. {refusal}"
            self.notices.append(self.problem)
            return
        change = receipt.changes[0]
        if change.old != self._written and (said := keeping.replacement(change, receipt.archive)):
            self.notices.append(f"{group.name} is stored as you go. {said}")
        self.group = self._seen = self._written = group
        self.problem = ""

    def summary(self) -> str:
        group = self.group
        if not (group.members or group.reminders or self._written):
            return f"{group.name} has no foes or reminders, so nothing was stored."
        parts = [group.facts() or "nobody"]
        parts += [counted(len(group.reminders), "reminder")] if group.reminders else []
        return f"{group.name} holds {listed(parts)}. In a fight, `load {group.name}` brings it in."
