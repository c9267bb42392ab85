"""An Angel Eye shoe, its croupier, and the supervisor who is called to a held hand."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from simulators.shoes.angeleye import AT_THE_END, ERRORS, MISHAPS, ON_THE_LINE, AngelEyeShoe, Mishap
from simulators.shoes.deck import CARDS
from simulators.shoes.silent_errors import SilentError, cards_read
from simulators.soak.baccarat import any_hand
from simulators.soak.card_croupier import LINE_NOISE, SILENT_ERROR_CHANCE, CardCroupier
from simulators.soak.model import baccarat
from simulators.soak.model.truth import ShoeHand
from simulators.soak.rig import Rig
from simulators.virtual import Json

MISHAP_CHANCE = 0.04  # in a turn
WEIGHTS = [4 if mishap == "lost_message" else 2 if mishap in AT_THE_END else 1 for mishap in MISHAPS]
IN_PLAY = ("betting", "no_more_bets", "dealing")
CARDS_BEHIND_THE_CUT = 14
# The reader is inside the shoe, so no card passes it twice, and no twin is taken for a repeat.
OWN_SILENT_ERRORS: tuple[SilentError, ...] = ("missed", "flipped")


class AngelEyeCroupier(CardCroupier):
    def __init__(self, rig: Rig, random: Random) -> None:
        super().__init__(rig, random)
        self.shoe = AngelEyeShoe(random.getrandbits(32))
        self._cards: list[str] = []
        self._hand: ShoeHand | None = None  # the one that the shoe is in
        self._at_the_end: set[Mishap] = set()
        self._kept_since = 0.0
        self._pushed_back: tuple[float, int] | None = None  # when, and the rig's count of breaks then
        self._shuffle()

    def pause(self) -> float:
        return 1.0

    def pass_time(self, seconds: float) -> None:
        """A table must remember a card that was pushed back, if it had the chance to write that down."""
        if self._pushed_back and not self.rig.inputs:
            (at, breaks), self._pushed_back = self._pushed_back, None
            if breaks == self.rig.breaks:
                self.rig.truth.next_card_seen_at = at

    def act(self) -> None:
        rig, view, shoe = self.rig, self.rig.view, self.shoe
        if not rig.connected or rig.inputs or not view["device"]["ready"]:
            return
        shoe.noise = LINE_NOISE * self.noisy_line
        if self.slips(MISHAP_CHANCE):
            self._mishap(self.random.choices(MISHAPS, WEIGHTS)[0])
        elif shoe.error and self.random.random() < 0.7:
            self._do(shoe.clear)
        elif shoe.kept and self.random.random() < 0.5:
            self._stand_by()
        elif view["phase"] == "confirming":
            self._hand_waits()
        elif view["phase"] in IN_PLAY:
            self._play_hand()
        else:
            self._between_rounds()

    def play_unheard(self) -> None:
        self._deal()

    def make_noise(self) -> bool:
        self._mishap("line_noise")
        return True

    def receive(self, data: bytes) -> None:
        raise AssertionError(f"the driver must only listen, and it sent {data!r}")

    def see(self, event: Json) -> None:
        if event["type"] == "round_opened" and self._rules["shuffle"] == "every_hand":
            self._shuffle()

    def any_result(self) -> dict[str, Any]:
        return any_hand(self.random)

    # What the croupier does in each phase

    @property
    def _rules(self) -> Any:
        return self.rig.referee.rules["baccarat"]

    def _play_hand(self) -> None:
        rig, view = self.rig, self.rig.view
        playing = rig.referee.books.playing
        if any(hand.is_over for hand in rig.truth.shoe_hands) or self.slips(0.003):
            rig.ask("unread-card", "croupier")  # the shoe has ended a hand, and the screen has not
        elif view["burns_due"] and not (self._hand or self.slips(0.05)):
            self._burn()
        elif view["phase"] != "betting" or (playing and playing.totals) or self.slips(0.08):
            self._deal()

    def _hand_waits(self) -> None:
        """The supervisor voids a hand whose start was lost on the line, as bets may have followed a card."""
        hand = self.rig.truth.shoe_hand
        if hand and not hand.is_over and self.random.random() < 0.9:
            self._deal()
        elif hand and (hand.begun_heard or hand.misread or not self.rig.view["disputed"]):
            self._finish_hand(hand.cards, self._next_card if hand.is_over else None)
        elif self.random.random() < 0.5:
            self.rig.ask("void", "supervisor", reason="the hand cannot be trusted")

    def _between_rounds(self) -> None:
        view = self.rig.view
        waiting_for = (view["waiting_for"] or {}).get("code")
        if view["shuffle_due"]:
            self._new_shoe()
        elif (waiting_for == "shoe_in_hand" and self._hand) or self.slips(0.3 if self._hand else 0.02):
            self._deal()
        elif waiting_for in ("shoe_in_hand", "shoe_in_error"):
            self._mishap("restart")  # as the screen's remedy says
        elif view["clear_due"] and self._hand:
            self._deal()
        elif view["clear_due"]:
            self.rig.ask("clear", "croupier")

    # The shoe

    def _do(self, action: Callable[[], list[bytes]]) -> bool:
        """Sends what the shoe says to this, and tells whether all of it could be heard."""
        rig, lost_before = self.rig, self.shoe.messages_lost
        listening = rig.connected and not rig.muted and rig.view["device"]["ready"]
        reads = action()
        rig.feed(reads)
        heard = self.shoe.messages_lost == lost_before and (listening or not reads)
        if self._hand and not heard:
            self._hand.garbled = True
        return heard

    def _shuffle(self) -> None:
        self._cards = list(CARDS * self._rules["decks"])
        self._pushed_back = self.rig.truth.next_card_seen_at = None

    def _next_card(self) -> str:
        if not self._cards:
            self._shuffle()
        self._pushed_back = self.rig.truth.next_card_seen_at = None
        return self._cards.pop(self.random.randrange(len(self._cards)))

    def _new_shoe(self) -> None:
        self._shuffle()
        if self._rules["burn"] == "first_card":
            self._burn()
        else:
            self._break_off(partial(self.shoe.new_shoe, burn=False))
            self.rig.ask("shuffle", "croupier")

    def _burn(self) -> None:
        self._break_off(self.shoe.new_shoe)
        while self.shoe.burns_left != 0:
            self._do(partial(self.shoe.draw, self._next_card()))

    def _deal(self) -> None:
        """Draws up to four cards without looking up, or asks for the result."""
        shoe = self.shoe
        self._do(shoe.clear)
        if shoe.kept:
            self._stand_by()
        for _ in range(self.random.choice([1, 2, 4, 4])):
            if shoe.hand_is_complete:
                self._finish()
                return
            seen_at, card = self.rig.truth.next_card_seen_at, self._next_card()
            seen_at = self.rig.clock.now if seen_at is None else seen_at
            if self.slips(SILENT_ERROR_CHANCE):
                self._place_wrongly(card, seen_at)
            else:
                self._place(card, partial(shoe.draw, card), seen_at)

    def _hand_begun_at(self, seen_at: float) -> ShoeHand:
        if self._hand is None:
            self._hand = ShoeHand(seen_at)
            self.rig.truth.shoe_hands.append(self._hand)
        return self._hand

    def _place(self, card: str, action: Callable[[], list[bytes]], seen_at: float) -> None:
        hand = self._hand_begun_at(seen_at)
        heard = self._do(action)
        hand.begun_heard |= heard and not hand.cards
        hand.cards.append(card)
        self.rig.truth.card_shown |= heard

    def _place_wrongly(self, card: str, seen_at: float) -> None:
        """The shoe misses the card, or takes it for another, and runs the hand by what it has read."""
        hand, error = self._hand_begun_at(seen_at), self.random.choice(OWN_SILENT_ERRORS)
        hand.misread = True
        self.rig.tally.counts[f"silent errors: {error}"] += 1
        self.rig.lately.append((self.rig.clock.now, f"{card}: {error}"))
        if read := cards_read(error, card, None, self.random):
            self._place(card, partial(self.shoe.draw, *read), seen_at)
        else:
            hand.cards.append(card)

    def _finish(self) -> None:
        shoe, hand = self.shoe, self._hand
        assert hand and (hand.misread or baccarat.is_whole_hand(hand.cards)), (
            "the simulated shoe and the model disagree"
        )
        mishaps, self._at_the_end = self._at_the_end, set()
        if mishaps - {"wrong_verdict"}:
            shoe.card_too_many, self._kept_since = self._next_card(), self.rig.clock.now
        self._do(shoe.finish)
        hand.is_over, hand.misjudged, self._hand = True, "wrong_verdict" in mishaps, None
        if not shoe.kept or self.random.random() < 0.5:
            self._stand_by()
        if len(self._cards) <= CARDS_BEHIND_THE_CUT:
            self._do(partial(shoe.mishap, "cut_card"))

    def _stand_by(self) -> None:
        if self.shoe.kept:
            self._place(self.shoe.kept, self.shoe.stand_by, self._kept_since)
        else:
            self._do(self.shoe.stand_by)

    def _break_off(self, action: Callable[[], list[bytes]]) -> None:
        self._do(action)
        if hand := self._hand:
            hand.is_over = hand.broken_off = True
        self._hand = None

    def _mishap(self, mishap: Mishap) -> None:
        rig, action = self.rig, partial(self.shoe.mishap, mishap)
        rig.tally.counts[f"Angel Eye: {mishap}"] += 1
        if mishap in ("restart", "abandon"):
            self._break_off(action)
        elif mishap in ON_THE_LINE:
            self.shoe.spoil(mishap, after=self.random.randrange(12))
        elif mishap in AT_THE_END:
            self._at_the_end.add(mishap)
            self._do(action)
        elif self._do(action) and mishap in ERRORS:
            rig.truth.card_shown = True
            if mishap == "pushed_back" and not (self._hand or rig.engine.outage):
                self._pushed_back = rig.clock.now, rig.breaks
