"""A card scanner and its croupier, for any card game."""

from random import Random
from typing import ClassVar

from simulators.shoes.deck import CARDS
from simulators.shoes.scanners import FAULTS, SCANNERS
from simulators.shoes.silent_errors import SILENT_ERRORS, SilentError, cards_read
from simulators.soak.card_croupier import LINE_NOISE, SILENT_ERROR_CHANCE, CardCroupier
from simulators.soak.rig import Rig
from simulators.virtual import Json

WANTS_A_CARD = ("no_more_bets", "dealing", "drawing")
IN_HAND = ("betting", "deciding", *WANTS_A_CARD)
RESEND_SECONDS = 2
CARDS_BEHIND_THE_CUT = 10


class ScannerCroupier(CardCroupier):
    game: ClassVar[str]

    def __init__(self, rig: Rig, random: Random) -> None:
        super().__init__(rig, random)
        self.scanner = SCANNERS[rig.referee.rules["shoe"]["driver"]](random.getrandbits(32))
        self._shoe: list[str] = []
        self._last_read: str | None = None
        self._misread = False  # the scanner has got a card of this hand wrong, in silence
        self._last_card: str | None = None  # drawn in this hand
        self._not_on_screen = 0  # cards drawn in this hand that the table has yet to take
        self._unread_card: str | None = None  # it came out, and the scanner said nothing
        self._bounced: str | None = None  # the card that the scanner is about to read a second time

    def pause(self) -> float:
        return 0.2 if self._bounced else 1.0

    def pass_time(self, seconds: float) -> None:
        if not self.rig.connected:
            self._bounced = None
        elif seconds > RESEND_SECONDS and self.rig.inputs:
            self.rig.feed(self.scanner.resend())

    def act(self) -> None:
        rig, view = self.rig, self.rig.view
        bounced, self._bounced = self._bounced, None
        if not self._can_scan():
            return
        if bounced:
            rig.feed(self.scanner.scan(bounced))
        elif view["phase"] in IN_HAND:
            self._play_hand()
        elif view["phase"] == "confirming" and not self.slips(0.02):
            self._finish_hand(rig.truth.hand, self._next_card)
        elif view["clear_due"] and not self.slips(0.2):
            rig.ask("clear", "croupier")
        elif view["shuffle_due"]:
            rig.ask("shuffle", "croupier")
        elif self._shoe and self.slips(0.02):
            rig.feed(self.scanner.scan(self._shoe.pop()))

    def _can_scan(self) -> bool:
        """The screen is not behind, and says that the shoe is ready."""
        return self.rig.connected and not self.rig.inputs and self.rig.view["device"]["ready"]

    def play_unheard(self) -> None:
        self.rig.feed(self.scanner.scan(self.random.choice(CARDS)))

    def _play_hand(self) -> None:
        rig, view, chance = self.rig, self.rig.view, self.random.random()
        has_cut_card = rig.referee.rules[self.game]["shuffle"] == "cut_card"
        if view["hold"] == "repeat_or_twin":
            rig.ask("repeat-or-twin", "croupier", answer="twin" if self._not_on_screen else "repeat")
        elif self._unread_card:
            self._present_again(self._unread_card, by_hand=self.slips(0.3) and view["phase"] in WANTS_A_CARD)
        elif view["hold"] == "misread" and view["phase"] in WANTS_A_CARD and chance < 0.3:
            rig.ask("card", "supervisor", card=self._draw(), reason="it will not scan")
        elif has_cut_card and len(self._shoe) <= CARDS_BEHIND_THE_CUT and not view["shuffle_due"]:
            rig.ask("cut-card", "croupier")
        elif self._last_card and self.slips(0.01):
            rig.feed(self.scanner.scan(self._last_card))
            self._last_read = self._last_card
        elif self.slips(0.005):
            rig.ask("exposed-card", "croupier")
        elif view["phase"] == "betting" and chance < 0.1:
            rig.ask("no-more-bets", "croupier")
        elif view["phase"] in WANTS_A_CARD or self._deals_early():
            previous = self._last_card
            card = self._draw()
            if self.slips(SILENT_ERROR_CHANCE):
                self._deal_wrongly(self.random.choice(SILENT_ERRORS), card, previous)
            else:
                self._deal(card)

    def _deal_wrongly(self, error: SilentError, card: str, previous: str | None) -> None:
        """The croupier notices nothing, and goes on dealing as the screen asks."""
        rig = self.rig
        if error == "quick_twin":
            if card not in self._shoe or rig.view["burns_due"]:
                self._deal(card)
                return
            rig.truth.hand.append(self._shoe.pop(self._shoe.index(card)))
        self._misread = True
        rig.tally.counts[f"silent errors: {error}"] += 1
        rig.lately.append((rig.clock.now, f"{card}: {error}"))
        for read in cards_read(error, card, previous, self.random):
            self._scan(read)

    def _deal(self, card: str) -> None:
        rig = self.rig
        if self.noisy_line and self.random.random() < LINE_NOISE:
            self._unread_card = card
            rig.feed(self.scanner.fault(self.random.choice(FAULTS), card))
        elif self.slips(0.02):
            self._unread_card = card
            rig.truth.card_shown |= not rig.view["burns_due"]
            rig.ask("unread-card", "croupier")
            rig.tally.counts["cards that came out unread"] += 1
        else:
            self._scan(card)
            self._bounced = card if self.slips(0.02) else None

    def _scan(self, card: str) -> None:
        self.rig.feed(self.scanner.scan(card))
        # After a silent error, a new card may match the last one read, and pass for a double scan.
        looks_repeated = self._misread and card == self._last_read
        self.rig.truth.card_shown |= not (self.rig.view["burns_due"] or looks_repeated)
        self._last_read = card

    def _present_again(self, card: str, by_hand: bool) -> None:
        self._unread_card = None
        if by_hand:
            self.rig.ask("card", "supervisor", card=card, reason="it came out unread")
        else:
            self.rig.feed(self.scanner.scan(card))
        self._last_read = card

    def _deals_early(self) -> bool:
        playing = self.rig.referee.books.playing
        if self.rig.view["phase"] == "betting" and playing and playing.totals:
            return self.random.random() < 0.8
        return self.slips(0.08)

    def _draw(self) -> str:
        card = self._last_card = self._next_card()
        if not self.rig.view["burns_due"]:
            self.rig.truth.hand.append(card)
        self._not_on_screen += 1
        return card

    def _next_card(self) -> str:
        shoe = self._shoe
        if not shoe:
            self._shuffle()
        if self._last_card in shoe and self.slips(0.03):
            return shoe.pop(shoe.index(self._last_card))
        return shoe.pop(self.random.randrange(len(shoe)))

    def _shuffle(self) -> None:
        self._shoe[:] = CARDS * self.rig.referee.rules[self.game]["decks"]

    def make_noise(self) -> bool:
        rig = self.rig
        if self._bounced or not self._can_scan():
            return False
        rig.feed(self.scanner.fault(self.random.choice(FAULTS), self.random.choice(CARDS)))
        rig.truth.card_shown = True
        return True

    def receive(self, data: bytes) -> None:
        self.rig.feed(self.scanner.receive(data))

    def see(self, event: Json) -> None:
        match event["type"]:
            case "round_opened":
                self._last_card, self._unread_card, self._not_on_screen = None, None, 0
                self._misread = False
                if self.rig.referee.rules[self.game]["shuffle"] == "every_hand":
                    self._shuffle()
            case "shuffled":
                self._shuffle()
            case "card" | "card_burnt":
                self._not_on_screen = max(0, self._not_on_screen - 1)
