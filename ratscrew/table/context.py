"""What outlasts a mode. The table lends it to each."""

from collections.abc import Container
from dataclasses import dataclass, field
from random import Random

from engine.messages import Match, Offer, Orders
from engine.names import name_key
from hardware.scene import Answer, Ranking
from ratscrew.table.alerts import Alerts
from ratscrew.table.consent import Consent
from ratscrew.table.controls import Controls
from ratscrew.table.dealer import Dealer
from ratscrew.table.events import StreamEvent
from ratscrew.table.house import House
from ratscrew.table.journal import Journal

ANSWER_US = 1_500_000


@dataclass
class Context:
    house: House
    dealer: Dealer
    journal: Journal
    random: Random
    bounces: bool  # the buttons' edges are raw
    alerts: Alerts = field(default_factory=Alerts)
    consent: Consent = field(default_factory=Consent)
    events: list[StreamEvent] = field(default_factory=list)  # to be announced after this step
    controls: Controls | None = None  # only a table with a screen has them, and so a service menu
    orders: Orders | None = None  # the dashboard's latest
    shown_as: dict[str, str] = field(default_factory=dict)  # see public.py
    fault: str | None = None  # why the buttons cannot be read
    played_match: str = ""  # the last one, which the dashboard may not have heard of yet
    games_ended: int = 0
    game: str = ""  # the id of the latest
    answers: dict[int, Answer] = field(default_factory=dict)  # by seat

    @property
    def match(self) -> Match | None:
        """The match that this table is to call or play."""
        match = self.orders.match if self.orders else None
        return match if match and match.id != self.played_match else None

    @property
    def rankings(self) -> list[Ranking]:
        """The dashboard's: tonight's, then those of all time that differ."""
        if not (self.orders and self.orders.high_scores):
            return []
        tonight, all_time = (self.orders.high_scores.ladders[span] for span in ("tonight", "all_time"))
        older = [each for category, each in all_time.items() if each != tonight[category]]
        rankings = [Ranking("tonight", each) for each in tonight.values() if each]
        return rankings + [Ranking("all_time", each) for each in older if each]

    @property
    def about_game(self) -> Orders:
        """The orders, if they are about the latest game. A silent dashboard leaves older ones."""
        return self.orders if self.orders and self.orders.game == self.game else Orders()

    def offers(self, signable: Container[int] = ()) -> dict[int, Offer]:
        """Each seat's oldest from a phone, so that none can be swapped for a newer as the hands come down."""
        oldest: dict[int, Offer] = {}
        for offer in self.orders.offers if self.orders else ():
            fits = not offer.game or (offer.game == self.game and offer.seat in signable)
            if fits and offer.id not in self.consent.replies:
                oldest.setdefault(offer.seat, offer)
        return oldest

    def claim(self, t_us: int, offer: Offer, names: dict[int, str]) -> bool:
        """Reply to an offer that its seat has accepted. It fails if another of these seats has the name."""
        others = {name for seat, name in names.items() if name and seat != offer.seat}
        is_taken = name_key(offer.name) in map(name_key, others | {self.shown_as.get(n, n) for n in others})
        self.consent.reply(offer, "taken" if is_taken else "accepted")
        if is_taken:
            self.answer(t_us, offer.seat, "Another seat has that name")
        return not is_taken

    def answer(self, t_us: int, seat: int, words: str) -> None:
        """Tell a seat why its press did what it did. Empty words take an earlier answer away."""
        self.answers = {other: answer for other, answer in self.answers.items() if other != seat}
        if words:
            self.answers[seat] = Answer(words, t_us + ANSWER_US)

    def withdraw(self, words: str) -> None:
        """Take away an answer that is no longer true."""
        self.answers = {seat: answer for seat, answer in self.answers.items() if answer.words != words}

    def end_game(self, scored: bool) -> None:
        self.journal.end(scored)
        self.games_ended += 1
