"""An encounter in preparation: a fight of its own, whose foes go into the library as it changes."""

from collections.abc import Mapping, Sequence
from typing import Any

from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.library import Group, Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import check_name, counted, listed
from vaelora_tracker.errors import Illegal, Refusal
from vaelora_tracker.language.parsing import read_head
from vaelora_tracker.language.shared import SHARED_VERBS
from vaelora_tracker.language.shared.groups import (
    Member,
    bring,
    group_of,
    member_of,
    staged_member,
    with_scene,
)
from vaelora_tracker.language.verb import Verbs
from vaelora_tracker.library import keeping
from vaelora_tracker.library.party import Party
from vaelora_tracker.library.trying import scratch_table
from vaelora_tracker.storage.saves.history import Mending
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.saves.step_record import StepRecord
from vaelora_tracker.storage.saves.steps import JournalStep

_EDITS = ("set", "rename", "note", "note+", "power", "remove", "rule", "remind", "map")
"""The verbs with which a GM changes an encounter, as against playing it."""
_TRY = "`start` begins a trial."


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
        self.ruleset, self._library, self._party_rules = ruleset, library, party.rules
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
        self._setting = self.group
        """The reminders, scene, map and house rules, as they were before any trial."""
        self._summoned: set[Id] = set()
        """Those whom a power brought into a trial."""
        self._written: Group | None = None
        self._seen = self._gather(self.fight)
        if known:
            self.notices.append(f"{known.name} holds {known.facts() or 'nobody yet'}.")

    def _is_own(self, who: Combatant) -> bool:
        """Whether they belong to the encounter, and not to the copy of the party."""
        return who.side == "foe" or (who.side == "ally" and who.id > self._party_ends)

    def _staged(self, fight: Fight[Any]) -> dict[Id, Member]:
        return {c.id: staged_member(self.ruleset, fight, c) for c in fight if self._is_own(c)}

    def _setting_of(self, fight: Fight[Any]) -> Group:
        rules = {
            key: value
            for key, value in fight.rules.items()
            if key in self.group.rules or value != self._party_rules.get(key)
        }
        group = replace(self.group, members=(), reminders=fight.reminders, rules=rules)
        return with_scene(group, self.ruleset, fight)

    def _gather(self, fight: Fight[Any]) -> Group:
        """Once the fight has started it is a trial, whose wounds and losses must not be stored."""
        if not fight.number:
            self._members, self._setting = self._staged(fight), self._setting_of(fight)
        else:
            self._members = {k: v for k, v in self._members.items() if k <= fight.last_id}
            for who in fight:
                if self._is_own(who) and who.id not in self._summoned:
                    self._members.setdefault(who.id, member_of(self.ruleset, who))
        return replace(self._setting, members=group_of("", self._members.values()).members)

    def commit(
        self,
        fight: Fight[Any],
        line: str,
        events: Sequence[Event],
        record: StepRecord | None = None,
        mending: Mending | None = None,
    ) -> JournalStep:
        """Take a step, unless it makes a change that the encounter would not keep."""
        before = self.fight
        word = read_head(Verbs((*SHARED_VERBS, *self.system.verbs)), line, before)
        verb = word.verb.name if word.verb else word.word.lower()
        self._check_players(before, fight, verb)
        if not fight.number:
            self._check_stored(before, fight)
        elif verb in _EDITS:
            self._check_trial(before, fight)
        new = fight.combatants.keys() - before.combatants.keys()
        self._summoned = self._summoned - new if verb in ("add", "load") else self._summoned | new
        if fight.number and not before.number:
            self.notices.append(
                "This is a trial: its wounds and losses are not stored, though newcomers are."
            )
        return super().commit(fight, line, events, record, mending)

    def _check_players(self, before: Fight[Any], after: Fight[Any], verb: str) -> None:
        had = {who.id for who in before if who.side == "pc"}
        new = [who.name for who in after if who.side == "pc" and who.id not in had]
        if new and (had or verb != "load"):
            raise Illegal(
                f"An encounter would not store {listed(new)}: player characters belong in a save. "
                "To try it against another party, type `prep NAME --party SAVE`."
            )

    def _check_stored(self, before: Fight[Any], after: Fight[Any]) -> None:
        """Where the party stands, and who of it is there, only set up a trial or a forecast."""
        changed = [after[who] for who in after.changed_since(before) if who in before]
        members, were = self._staged(after), self._staged(before)
        for who in changed:
            old = before[who.id]
            if who.id in members:
                if members[who.id] == were.get(who.id) and who != old:
                    raise Illegal(f"That change to {who.name} would not be stored. {_TRY}")
            elif replace(who, zone=old.zone, out=old.out, met=old.met) != old:
                raise Illegal(f"{who.name} is only a copy, so that would not be stored. {_TRY}")
        if any(who.statuses != before[who.id].statuses for who in changed):
            self._check_statuses_return(after, members)

    def _check_statuses_return(self, fight: Fight[Any], members: Mapping[Id, Member]) -> None:
        party = replace(fight, combatants={c.id: c for c in fight if c.id not in members})
        table = scratch_table(self.ruleset, self._library)
        group = group_of("", members.values())
        loaded = bring(replace(party, numbers={}), table, group, "", is_unique=False)
        for who, copy in zip(members, [c for c in loaded if c.id not in party], strict=True):
            kept = {(status.name, status.count) for status in copy.statuses}
            if lost := [s.name for s in fight[who].statuses if (s.name, s.count) not in kept]:
                raise Illegal(f"{fight[who].name}'s {lost[0]} would not be stored as it is. {_TRY}")

    def _check_trial(self, before: Fight[Any], after: Fight[Any]) -> None:
        def fresh(fight: Fight[Any]) -> object:
            sheets = [member_of(self.ruleset, replace(who, zone="")) for who in fight]
            return sheets, self._setting_of(fight)

        if fresh(before) != fresh(after):
            raise Illegal(
                "This is a trial, so that change would not be stored. `undo` back to before "
                f"`start`, or type `prep {self.group.name}` to open it afresh."
            )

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
        more = {
            counted(len(group.reminders), "reminder"): group.reminders,
            "the scene": group.scene,
            "the map": group.map,
            counted(len(group.rules), "house rule"): group.rules,
        }
        parts += [words for words, held in more.items() if held]
        return f"{group.name} holds {listed(parts)}. In a fight, `load {group.name}` brings it in."
