"""How the table acts on a shoe that announces hands. With a scanner, none of this comes into play."""

from typing import Annotated, Any, Literal, TypeVar

from msgspec import UNSET
from pydantic import Field
from typing_extensions import TypedDict

from controller.core.actors import Actor
from controller.core.events import Maybe, Result
from controller.core.refusal import Refusal
from controller.core.table import CLOSED_BETS_SECONDS
from controller.games.baccarat.announced import events, faults
from controller.games.baccarat.announced.opinion import DOUBTS, doubt_about
from controller.games.baccarat.announced.state import AnnouncedState
from controller.games.baccarat.hand import Side, Winner, deal
from controller.games.cards.events import CardBurnt, CardDealt, CardDiscarded, Shuffled
from controller.games.cards.table import CardTable
from drivers import readings
from drivers.decoder import HandDecoder
from drivers.readings import DeviceFault, Drawn, Reading, Shown

THE_SHOE = "the shoe"  # who is said to have shuffled, when its burn is all that tells of it

WhichHand = Literal["this_hand", "next_hand"]


class VerdictView(TypedDict):
    winner: Winner
    player_pair: bool
    banker_pair: bool


class AnnouncedView(TypedDict):
    face_down: Annotated[list[Side], Field(description="Whose each card is that has no value yet.")]
    no_bets: Annotated[WhichHand | None, Field(description="Which hand takes none: its first card was out.")]
    error: Annotated[str | None, Field(description="Why the shoe has stopped, and what to do.")]
    doubt: Annotated[str | None, Field(description="Why the hand waits for a supervisor.")]
    verdict: Annotated[VerdictView | None, Field(description="The shoe's own, for a hand that waits.")]


State = TypeVar("State", bound=AnnouncedState)


class AnnouncedTable(CardTable[State]):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # A hand that can take no bets may begin before its round has opened. It waits here for that.
        self._early: list[Drawn | Shown] = []

    @property
    def _shoe(self) -> HandDecoder | None:
        decoder = self.device.decoder
        return decoder if isinstance(decoder, HandDecoder) else None

    @property
    def _is_ours(self) -> bool:
        """Whether the shoe's present hand is this round's. No round opens in the middle of another."""
        return self.state.phase in ("betting", "no_more_bets", "dealing")

    def read(self, reading: Reading, at: float) -> None:
        match reading:
            case Drawn() | Shown() if self._is_ours:
                self._follow(reading)
            case Drawn() | Shown():
                self._set_aside(reading)
            case readings.Verdict() | readings.Doubt() | readings.BrokenOff():
                self._drop_early_hand()
                self._hand_ended(reading)
            case readings.Disturbed():
                self._end_play("shoe")
            case readings.Exposed() if not self.state.first_card_exposed:
                self.emit(events.FirstCardExposed())
            case readings.Withdrawn(card):
                self.emit(events.OverdrawWithdrawn(evidence={"card": card} if card else UNSET))
            case readings.Burnt():
                self._burnt(reading)
            case readings.CutCard():
                self._call_for_shuffle("cut_card")
            case _:
                super().read(reading, at)

    # This round's hand

    def _follow(self, reading: Drawn | Shown) -> None:
        state = self.state
        if isinstance(reading, Shown):
            self._shown(reading)
        elif reading.carried and state.has_stakes:
            self.fault(faults.CARRIED_INTO_BETS)
        else:
            self._end_play("card")
            if state.shuffle_burns:
                self.notice(
                    "burn_missed", "The shoe began a hand before the burn was done. Check its settings."
                )
                self._waive_burns()
            self.emit(events.CardDrawn(side=reading.side, carried=reading.carried))
            self.start_timer(CLOSED_BETS_SECONDS)

    def _shown(self, shown: Shown) -> None:
        if shown.side != deal(self.state.cards).next_card:
            self._hold("drawing_differs")
            self._set_aside(shown)
        elif self.state.shoe_holds(shown.card):
            self.emit(CardDealt(card=shown.card, out_of_turn=False))
            self._watch_the_shoe()
        else:
            self._refuse(shown.card)

    def _hand_ended(self, end: readings.Verdict | readings.Doubt | readings.BrokenOff) -> None:
        state = self.state
        if isinstance(end, readings.BrokenOff):
            if self._is_ours and state.sides:
                self.fault(end.cause)
            else:
                self.notice(end.cause.code, end.cause.message)
        elif state.phase == "confirming":
            pass  # nothing that the shoe says can end a hold
        elif not self._is_ours:
            self.notice("hand_outside_round", "The shoe dealt a hand outside a round. It counts for nothing.")
        elif not state.sides and state.has_stakes:
            self.fault(faults.BEGUN_UNSEEN)
        elif not state.sides:
            self.void(faults.BEGUN_UNSEEN.code)
        elif isinstance(end, readings.Doubt):
            self._hold(end.cause)
        else:
            self._compare(end)

    def _compare(self, said: readings.Verdict) -> None:
        self.emit(
            events.ShoeVerdict(
                winner=said.winner,
                player_pair=said.player_pair,
                banker_pair=said.banker_pair,
                with_six=said.with_six,
            )
        )
        if doubt := doubt_about(self.state.sides, self.state.cards, said):
            self._hold(doubt)
        else:
            self._pay()

    def _hold(self, cause: str, by: Maybe[str] = UNSET, reason: Maybe[str | None] = UNSET) -> None:
        self.emit(events.HandHeld(cause=cause, by=by, reason=reason))
        self.notice("hand_held", f"{DOUBTS[cause]} A supervisor must enter the hand or void it.")

    def _pay(self) -> None:
        self.emit(Result(result=self.state.rules.outcome(self.state.so_far)))
        self.settle()

    def overdue(self) -> None:
        """A cut cable cannot be seen, and must not be a way out of a hand. A hold has no time limit."""
        if self.state.phase == "dealing" and self.state.sides:
            self._hold("timed_out")
        elif self.state.phase != "confirming":
            super().overdue()

    # Cards outside this round's hand

    def _set_aside(self, reading: Drawn | Shown) -> None:
        begins = isinstance(reading, Drawn) and reading.first
        if begins:
            self._drop_early_hand()
        takes_no_bets = self.state.first_card_exposed or (isinstance(reading, Drawn) and reading.carried)
        if self._early or (begins and takes_no_bets):
            self._early.append(reading)
        elif isinstance(reading, Shown):
            self.emit(CardDiscarded(evidence={"card": reading.card}))

    def _drop_early_hand(self) -> None:
        early, self._early = self._early, []
        for reading in early:
            if isinstance(reading, Shown):
                self.emit(CardDiscarded(evidence={"card": reading.card}))

    def _burnt(self, burnt: readings.Burnt) -> None:
        state = self.state
        hand_is_out = state.in_round and state.phase not in ("betting", "no_more_bets")
        if burnt.first and state.settings.shuffle == "cut_card" and (state.drawn or state.shuffle_due):
            if hand_is_out:
                self._call_for_shuffle("burn")
            else:
                self.emit(Shuffled(by=THE_SHOE))
        expected = not state.shuffle_due and (state.in_round or state.settings.shuffle == "cut_card")
        if burnt.card is None:
            self._waive_burns()
        elif hand_is_out or not (expected and state.burns_due):
            self.emit(CardDiscarded(evidence={"card": burnt.card}))
        elif state.shoe_holds(burnt.card):
            self.emit(CardBurnt(evidence={"card": burnt.card}))
            self._watch_the_shoe()
        else:
            self._refuse(burnt.card)

    def _waive_burns(self) -> None:
        if self.state.shuffle_burns:
            self.emit(events.BurnWaived(burns=self.state.shuffle_burns))

    # Between rounds

    def waiting_for(self) -> DeviceFault | None:
        shoe = self._shoe
        if (cause := super().waiting_for()) or shoe is None:
            return cause
        if shoe.error:
            return faults.shoe_in_error(shoe.error.message)
        return faults.SHOE_IN_HAND if shoe.mid_hand and not self._early else None

    def _open_round(self) -> None:
        if not (self._shoe and self._shoe.mid_hand):
            self._drop_early_hand()  # it was heard on an earlier connection
        early, self._early = self._early, []
        super()._open_round()
        if early or self.state.first_card_exposed:
            self.close_bets("first_card_exposed")
        for reading in early:
            self.read(reading, self.now)

    # What staff can say

    def enter_hand(self, by: Actor, cards: list[str], reason: str) -> None:
        state = self.state
        if state.phase != "confirming":
            raise Refusal("wrong_phase", "A hand can be entered only while it waits for a supervisor.")
        if not state.sides:
            raise Refusal(
                faults.BEGUN_UNSEEN.code,
                "The table did not hear this hand begin, so bets may have followed a card. Void the round.",
            )
        try:
            cards = state.rules.outcome({"cards": cards})["cards"]
        except ValueError as error:
            raise Refusal("bad_result", f"That is no hand: {error}.", 422) from None
        if not state.can_have_dealt(cards):
            raise Refusal("too_many_copies", "One of those cards has come out as often as the shoe holds it.")
        self.emit(events.HandEntered(cards=cards, by=by.name, reason=reason))
        self._watch_the_shoe()
        self._pay()

    def call_unread(self, by: Actor, reason: str | None) -> None:
        """This shoe cannot be shown a card again, so the whole hand goes to a supervisor."""
        if self._shoe is None:
            super().call_unread(by, reason)
        elif self._is_ours:
            self._end_play("misread")
            self._hold("croupier", by.name, reason)
        elif self.state.in_round:
            raise Refusal("already_held", "The hand is already held: call the supervisor.")
        else:
            raise Refusal("wrong_phase", "A card is called unread during a hand.")

    def enter_card(self, by: Actor, card: str, reason: str) -> None:
        if self._shoe:
            raise Refusal(
                "wrong_device", "This shoe takes no single card. Hold the hand, and enter it whole."
            )
        super().enter_card(by, card, reason)

    def call_exposed(self, by: Actor, reason: str | None) -> None:
        if self._shoe:
            raise Refusal("wrong_device", "This shoe deals every card that is drawn. A supervisor can void.")
        super().call_exposed(by, reason)

    def announced_view(self) -> AnnouncedView | None:
        shoe, state = self._shoe, self.state
        if shoe is None:
            return None
        held = state.phase == "confirming"
        said = state.verdict if held else None
        next_hand: WhichHand | None = "next_hand" if state.first_card_exposed else None
        return {
            "face_down": state.sides[len(state.cards) :] if state.in_round else [],
            "no_bets": "this_hand" if state.in_round and state.took_no_bets else next_hand,
            "error": shoe.error.message if shoe.error else None,
            "doubt": DOUBTS[state.doubt] if held and state.doubt else None,
            "verdict": (
                {"winner": said.winner, "player_pair": said.player_pair, "banker_pair": said.banker_pair}
                if said
                else None
            ),
        }
