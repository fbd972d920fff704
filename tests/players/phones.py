"""Players with phones, and a GM who says yes, with no server or screen between them."""

from vaelora_tracker.players.phones.messages import Tap, phone_of
from vaelora_tracker.players.phones.room import Room


def labels(buttons):
    return [button.label for button in buttons]


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


class Evening:
    def __init__(self, gm):
        self.gm, self.clock = gm, Clock()
        self.room = Room(gm.session, self.clock)

    def wait(self):
        self.clock.now += 5

    def seat(self, name):
        phone = Phone(self, name)
        phone.tap("join", name=name)
        self.take()
        return phone

    def take(self):
        self.wait()
        taken = self.room.take()
        if taken.line:
            self.gm(taken.line)
        self.room.refresh()

    @property
    def waiting(self):
        self.room.refresh()
        return [(one.text, one.line) for one in self.room.waiting]


class Phone:
    def __init__(self, evening, secret):
        self.evening, self.id = evening, phone_of(secret)

    @property
    def panel(self):
        room = self.evening.room
        room.refresh()
        return room.panels.get(self.id, room.lobby)

    def tap(self, do, **more):
        tap = Tap(do=do, **{"token": self.panel.token, **more})
        if (line := self.evening.room.receive(self.id, tap)) is not None:
            self.evening.gm(line)

    def choose(self, label):
        self.tap("answer", choice=[one.label for one in self.panel.question.options].index(label))

    def propose(self, label, *targets):
        [(place, move)] = [one for one in enumerate(self.panel.moves) if one[1].label == label]
        self.tap("propose", choice=place, picks=tuple(map(labels(move.targets).index, targets)))
