"""Deals from a shoe that announces whole hands, such as the Angel Eye."""

from typing import Annotated, Literal, TypedDict, cast

from msgspec import UNSET, Meta

from controller.core.actors import Actor
from controller.core.refusal import Refusal
from controller.core.round.device import Device
from controller.core.round.machine import Phase
from controller.games.baccarat import events
from controller.games.baccarat.angel_eye import faults
from controller.games.baccarat.angel_eye.opinion import DOUBTS, doubt_about
from controller.games.baccarat.hand import Side, Winner, deal
from controller.games.baccarat.state import BaccaratState
from controller.games.cards.dealer import Dealer, DealtTable
from controller.games.cards.events import CardBurnt, CardDealt, CardDiscarded, Shuffled
from controller.games.cards.state import HandPhase
from drivers import readings
from drivers.decoder import HandDecoder
from drivers.readings import DeviceFault, Drawn, Reading, Shown

THE_SHOE = "the shoe"  # who is said to have shuffled, when its burn is all that tells of it

WhichHand = Literal["this_hand", "next_hand"]


class VerdictView(TypedDict):
    winner: Winner
    player_pair: bool
    banker_pair: bool


class AngelEyeView(TypedDict):
    face_down: Annotated[list[Side], Meta(description="Whose each card is that has no value yet.")]
    no_bets: Annotated[WhichHand | None, Meta(description="Which hand takes none: its first card was out.")]
    error: Annotated[str | None, Meta(description="Why the shoe has stopped, and what to do.")]
    doubt: Annotated[str | None, Meta(description="Why the hand waits for a supervisor.")]
    verdict: Annotated[VerdictView | None, Meta(description="The shoe's own, for a hand that waits.")]


class AngelEyeDealer(Dealer):
    DOUBTS = DOUBTS
    CLEAR_CARDS = faults.CLEAR_CARDS
    state: BaccaratState

    def __init__(self, table: DealtTable, state: BaccaratState, device: Device) -> None:
        super().__init__(table, state)
        self._device = device
        # A hand that can take no bets may begin before its round has opened. It waits here for that.
        self._early: list[Drawn | Shown] = []

    @property
    def _shoe(self) -> HandDecoder:
        return cast(HandDecoder, self._device.decoder)

    def read(self, reading: Reading, at: float) -> None:
        match reading:
            case Drawn() | Shown() if self.state.takes_cards:
                self._follow(reading)
            case Drawn() | Shown():
                self._set_aside(reading)
            case readings.Verdict() | readings.Doubt() | readings.BrokenOff():
                self._drop_early_hand()
                self._hand_ended(reading)
            case readings.Disturbed():
                self.table.end_play("shoe")
            case readings.Exposed() if not self.state.first_card_exposed:
                self.table.emit(events.FirstCardExposed())
            case readings.Withdrawn(card):
                self.table.emit(events.OverdrawWithdrawn(evidence={"card": card} if card else UNSET))
            case readings.Burnt():
                self._burnt(reading)
            case readings.CutCard():
                self.table.call_for_shuffle("cut_card")

    # This round's hand

    def _follow(self, reading: Drawn | Shown) -> None:
        state = self.state
        if isinstance(reading, Shown):
            self._shown(reading)
        elif reading.carried and state.has_stakes:
            self.table.fault(faults.CARRIED_INTO_BETS)
        else:
            self.table.end_play("card")
            if state.shuffle_burns:
                self.table.notice(
                    "burn_missed",
                    "The shoe began a hand before the burn was done. Set it to burn as baccarat.burn says.",
                )
                self._waive_burns()
            self.table.emit(events.CardDrawn(side=reading.side, carried=reading.carried))

    def _shown(self, shown: Shown) -> None:
        if shown.side != deal(self.state.cards).next_card:
            self.table.hold("drawing_differs")
            self._set_aside(shown)
        elif self.state.shoe_holds(shown.card):
            self.table.emit(CardDealt(card=shown.card, out_of_turn=False))
            self.table.watch_the_shoe()
        else:
            self.table.refuse_card(shown.card)

    def _hand_ended(self, end: readings.Verdict | readings.Doubt | readings.BrokenOff) -> None:
        state = self.state
        if isinstance(end, readings.BrokenOff):
            if state.takes_cards and state.sides:
                self.table.fault(end.cause)
            else:
                self.table.notice(end.cause.code, end.cause.message)
        elif state.phase == HandPhase.CONFIRMING:
            pass  # only a person ends this wait
        elif not state.takes_cards:
            self.table.notice(
                "hand_outside_round",
                "The shoe dealt a hand outside a round. It counts for nothing: wait for bets to close.",
            )
        elif not state.sides and state.has_stakes:
            self.table.fault(faults.BEGUN_UNSEEN)
        elif not state.sides:
            self.table.void(faults.BEGUN_UNSEEN.code)
        elif isinstance(end, readings.Doubt):
            self.table.hold(end.cause)
        else:
            self._compare(end)

    def _compare(self, said: readings.Verdict) -> None:
        self.table.emit(
            events.ShoeVerdict(
                winner=said.winner,
                player_pair=said.player_pair,
                banker_pair=said.banker_pair,
                with_six=said.with_six,
            )
        )
        if doubt := doubt_about(self.state.sides, self.state.cards, said):
            self.table.hold(doubt)
        else:
            self.table.finish_hand()

    # Cards outside this round's hand

    def _set_aside(self, reading: Drawn | Shown) -> None:
        begins = isinstance(reading, Drawn) and reading.first
        if begins:
            self._drop_early_hand()
        takes_no_bets = self.state.first_card_exposed or (isinstance(reading, Drawn) and reading.carried)
        if self._early or (begins and takes_no_bets):
            self._early.append(reading)
        elif isinstance(reading, Shown):
            self.table.emit(CardDiscarded(evidence={"card": reading.card}))

    def _drop_early_hand(self) -> None:
        early, self._early = self._early, []
        for reading in early:
            if isinstance(reading, Shown):
                self.table.emit(CardDiscarded(evidence={"card": reading.card}))

    def _burnt(self, burnt: readings.Burnt) -> None:
        state = self.state
        hand_is_out = state.in_round and state.phase not in (Phase.BETTING, Phase.NO_MORE_BETS)
        if burnt.first and state.settings.shuffle == "cut_card" and (state.drawn or state.shuffle_due):
            if hand_is_out:
                self.table.call_for_shuffle("burn")
            else:
                self.table.emit(Shuffled(by=THE_SHOE))
        expected = not state.shuffle_due and (state.in_round or state.settings.shuffle == "cut_card")
        if burnt.card is None:
            self._waive_burns()
        elif hand_is_out or not (expected and state.burns_due):
            self.table.emit(CardDiscarded(evidence={"card": burnt.card}))
        elif state.shoe_holds(burnt.card):
            self.table.emit(CardBurnt(evidence={"card": burnt.card}))
            self.table.watch_the_shoe()
        else:
            self.table.refuse_card(burnt.card)

    def _waive_burns(self) -> None:
        if self.state.shuffle_burns:
            self.table.emit(events.BurnWaived(burns=self.state.shuffle_burns))

    # Between rounds

    def waiting_for(self) -> DeviceFault | None:
        if self._shoe.error:
            return faults.shoe_in_error(self._shoe.error.message)
        return faults.SHOE_IN_HAND if self._shoe.mid_hand and not self._early else None

    def round_opened(self) -> None:
        if not self._shoe.mid_hand:
            self._drop_early_hand()  # it was heard on an earlier connection
        early, self._early = self._early, []
        for reading in early:
            self.table.end_play("first_card_exposed")
            self.read(reading, self.table.now)

    # Staff's calls about a single card

    def call_unread(self, by: Actor, reason: str | None) -> None:
        """This shoe cannot be shown a card again, so the whole hand goes to a supervisor."""
        self.table.dispute("croupier", by, reason)

    def call_exposed(self, by: Actor, reason: str | None) -> None:
        raise Refusal("wrong_device", "This shoe deals every card that is drawn. A supervisor can void.")

    def enter_card(self, by: Actor, card: str, reason: str) -> None:
        raise Refusal("wrong_device", "This shoe takes no single card. Say that the cards differ.")

    def view(self) -> AngelEyeView:
        shoe, state = self._shoe, self.state
        said = state.verdict if state.disputed else None
        took_no_bets = state.in_round and state.bets_closed_by == "first_card_exposed"
        next_hand: WhichHand | None = "next_hand" if state.first_card_exposed else None
        return {
            "face_down": state.sides[len(state.cards) :] if state.in_round else [],
            "no_bets": "this_hand" if took_no_bets else next_hand,
            "error": shoe.error.message if shoe.error else None,
            "doubt": DOUBTS[state.doubt] if state.disputed and state.doubt else None,
            "verdict": (
                {"winner": said.winner, "player_pair": said.player_pair, "banker_pair": said.banker_pair}
                if said
                else None
            ),
        }
