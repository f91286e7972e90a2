"""A host and some tables that do everything, at random, to one night."""

from itertools import count
from random import Random

import msgspec

from dashboard.tournament import calls
from dashboard.tournament.acts import Arrived, Closed, Left, Merged, Planned, Removed, Undone
from dashboard.tournament.events import Finished
from dashboard.tournament.match_acts import Entered, Missed, PutBack, Released, Replayed, Voided
from dashboard.tournament.night import Night, Plan, Result
from dashboard.tournament.timeline import InTheWay, Timeline, decode_entry
from engine.contracts.messages import Live


class Table:
    """It calls what it was last told to, and plays that even while it is cut off."""

    def __init__(self, name):
        self.name, self.online = name, True
        self.called, self.playing, self.owed = None, False, []


class Evening:
    def __init__(self, size=8, tables=1, seed=1, start=True, **plan):
        self.random, self.games, self.people = Random(seed), count(1), count(size + 1)
        self.with_cards = self.random.choice([0, 0.8, 1])  # the share of results
        self.tables = [Table(name) for name in "ABC"[:tables]]
        self.timeline = Timeline.replayed(Night(1, seed))
        self.act(Arrived(tuple(range(1, size + 1))))
        self.act(Planned(Plan(**plan), "2026-12-25" * start))

    @property
    def night(self):
        return self.timeline.night

    def act(self, act, take_back=False):
        """Returns the number of its entry."""
        form, taking_back = f"form {len(self.timeline.entries)}", None
        while True:
            try:
                self.timeline = self.timeline.act(act, form, taking_back)
                break
            except InTheWay as error:
                assert error.taking_back != taking_back
                if not take_back:
                    raise
                taking_back = error.taking_back
        return len(self.timeline.entries)

    def undo(self, entry=None, take_back=False):
        return self.act(Undone(entry or len(self.timeline.entries)), take_back)

    def restart(self):
        opening = msgspec.json.decode(msgspec.json.encode(self.timeline.opening), type=Night)
        return Timeline.replayed(
            opening, tuple(decode_entry(msgspec.json.encode(each)) for each in self.timeline.entries)
        )

    def poll(self, table):
        """Its results go first. It drops a match that the orders no longer name."""
        for finished in table.owed:
            self.timeline = self.timeline.hear(finished)
        table.owed = []
        phase = "game" if table.playing else "call" if table.called else "attract"
        live = Live(table.name, (1, 2, 3, 4), phase, match=table.called.call if table.called else "")
        online = [each.name for each in self.tables if each.online]
        self.timeline = calls.attend(self.timeline, live, online, f"call {len(self.timeline.entries)}")
        ordered = None if self.night.closed else calls.called_at(self.night, table.name)
        if not (ordered and table.called and ordered.call == table.called.call):
            table.called, table.playing = ordered, False

    def finish(self, table, result=None):
        table.owed.append(Finished(table.called.call, result or self.result(table.called)))
        table.called, table.playing = None, False

    def play(self, table=None, rank=None):
        """The next match at a table, which is won in the order of `rank`, or else at random."""
        table = table or self.tables[0]
        self.poll(table)
        if group := table.called:
            table.playing = True
            self.poll(table)
            self.finish(table, self.result(group, rank))
            self.poll(table)
        return group

    def result(self, group, rank=None, game=None):
        """Few different counts of cards, so that there are ties."""
        order = sorted(group.players, key=rank or (lambda _: self.random.random()))
        places = tuple(order.index(player) + 1 for player in group.players)
        cards = tuple(
            13 - rank(player) % 100 // 8 if rank else 15 - place
            for player, place in zip(group.players, places, strict=True)
        )
        return Result(
            places, cards if rank or self.random.random() < self.with_cards else (), game or next(self.games)
        )

    def any_act(self):
        random, night = self.random, self.night
        anyone = [*night.players, 999]
        group = random.choice(
            night.unplayed if night.unplayed and random.random() < 0.4 else night.groups or [None]
        )
        undoable = [line.entry for line in night.log if line.entry]
        acts = [
            lambda: Arrived((next(self.people),)),
            lambda: Arrived((random.choice(night.players or [1]),)),
            lambda: Left(random.choice(anyone)),
            lambda: random.choice([Removed(random.choice(anyone)), Closed()]),
            lambda: Merged(random.choice(anyone), random.choice(anyone)),
            lambda: Planned(
                Plan(
                    night.plan.format, random.randint(1, 3), random.random() < 0.7, random.choice([60, 240])
                ),
                "" if night.started else "2026-12-25",
            ),
            lambda: Arrived((random.choice(sorted(night.left) or night.players or [1]),)),
            lambda: Undone(random.choice(undoable[-4:] or [0])),
            lambda: Undone(random.choice(undoable or [0])),
        ]
        if group:
            swapped = (*group.players[1:], random.choice(anyone))
            game = group.result.game if group.result else None
            acts += [
                lambda: PutBack(group.id),
                lambda: Released(group.id),
                lambda: Missed(group.id, random.choice(group.players)),
                lambda: Voided(group.id, "Spilt"),
                lambda: Replayed(group.id, "Unfair"),
                lambda: Entered(group.id, swapped, self.result(group, game=game)),
                *[lambda: Entered(group.id, group.players, self.result(group, game=game))] * 2,
            ]
        return random.choice(acts)()

    def any_table_step(self):
        table, dice = self.random.choice(self.tables), self.random.random()
        if dice < 0.12:
            table.online = not table.online
        elif dice < 0.15:
            table.playing = False
        elif table.playing and dice < 0.85:
            self.finish(table)
        elif table.called and dice < 0.9:
            table.playing = True
        if table.online:
            self.poll(table)
