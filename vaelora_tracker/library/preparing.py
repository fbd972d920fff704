"""An encounter in preparation: a fight of its own, whose foes go into the library as it changes."""

from typing import Any

from vaelora_tracker.engine.fight import Fight, Id, Reminder
from vaelora_tracker.engine.library import Group, Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import check_name, counted, listed
from vaelora_tracker.errors import Illegal, Refusal
from vaelora_tracker.language.shared.groups import Member, bring, group_of, member_of
from vaelora_tracker.language.shared.scenes import scene_of
from vaelora_tracker.library import keeping
from vaelora_tracker.library.party import Party
from vaelora_tracker.library.trying import scratch_table
from vaelora_tracker.storage.saves.save import Save


class Preparation(Save):
    """A save whose store is the library. It has no file, so it is never listed or resumed."""

    def __init__(
        self,
        ruleset: Ruleset[Any],
        library: Library,
        name: str,
        party: Party,
        waiting: Save | None = None,
    ) -> None:
        self.ruleset = ruleset
        self.waiting = waiting
        """The save that was open, to go back to. It is flushed and closed with this one."""
        known = library.get(Group, check_name(name))
        if known and any(member.side == "pc" for member in known.members):
            raise Illegal(f"{known.name} holds player characters. Give the encounter another name.")
        self.group = known or Group(name=check_name(name))
        table = scratch_table(ruleset, library)
        fight: Fight[Any] = Fight(title=self.group.name, rules=party.rules)
        fight = bring(fight, table, party.group, "")
        self._party_ends = fight.last_id
        # An ally of the encounter is its own, even if one of that name travels with the party.
        fight = bring(fight, table, self.group, "", is_unique=False)
        super().__init__(Save.create(None, ruleset.name).header, fight)
        self.notices += party.notices
        self._members: dict[Id, Member] = {}
        self._reminders: tuple[Reminder, ...] = ()
        self._scene: dict[str, str] = {}
        self._said: set[str] = set()
        self._written: Group | None = None
        self._seen = self._gather(self.fight)
        if known:
            self.notices.append(f"{known.name} holds {known.facts() or 'nobody yet'}.")

    def _gather(self, fight: Fight[Any]) -> Group:
        """Once the fight has started it is a trial, whose wounds and losses must not be stored."""
        sides = {True: ("foe", "ally"), False: ("foe",)}
        own = [who for who in fight if who.side in sides[who.id > self._party_ends]]
        if not fight.number:
            self._members = {who.id: member_of(self.ruleset, who, staged=True) for who in own}
            self._reminders, self._scene = fight.reminders, scene_of(self.ruleset, fight)
        else:
            self._members = {k: v for k, v in self._members.items() if k <= fight.last_id}
            for who in own:
                self._members.setdefault(who.id, member_of(self.ruleset, who))
        made = group_of(self.group.name, self._members.values(), self._reminders, self._scene)
        return replace(made, help=self.group.help)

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

    def _write(self, content: bytes | None) -> None:
        super()._write(content)
        self._store()

    def flush(self) -> None:
        if self.problem:
            self._store()
        super().flush()
        if self.waiting:
            self.waiting.flush()

    def close(self) -> None:
        self.flush()
        super().close()
        if self.waiting:
            self.waiting.close()
            self.notices += self.waiting.notices
            self.problem = self.problem or self.waiting.problem

    def _store(self) -> None:
        """Bring the library up to date. If that fails, `problem` says why."""
        group = self._gather(self.fight)
        self._warn(self.fight)
        if not self.path:
            self.problem = ""
        if group == self._seen:
            return
        try:
            receipt = keeping.store(self.ruleset, group.name, [group], draft=self._written)
        except Refusal as refusal:
            self.problem = str(refusal).rstrip(".")
            return
        change = receipt.changes[0]
        if change.old != self._written and (said := keeping.replacement(change, receipt.archive)):
            self.notices.append(f"{group.name} is stored as you go. {said}")
        self.group = self._seen = self._written = group

    def summary(self) -> str:
        group = self.group
        if group.is_empty and not self._written:
            return f"{group.name} has no foes or reminders, so nothing was stored."
        parts = [group.facts() or "nobody"]
        parts += [counted(len(group.reminders), "reminder")] if group.reminders else []
        parts += ["the scene"] if group.scene else []
        return f"{group.name} holds {listed(parts)}. In a fight, `load {group.name}` brings it in."
