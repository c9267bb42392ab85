"""Judges every record that reaches the disk and every reply, and keeps its own books from them.

A record only tells it that a request was carried out. What was asked for, it takes from the sender.
"""

import math
import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NewType

from simulators.soak.model import paytables
from simulators.soak.model.books import Bet, Books, Result, Round, Rules
from simulators.soak.model.truth import Ask, Truth, Violation, require

Event = Mapping[str, Any]
Memory = NewType("Memory", bytes)

INSTANT = 1e-6
# Bets go on for 1.5 s after a wheel was last heard, and passes lost to noise hide a launch for longer.
DISTURBED_SECONDS = 2.0
# What the referee knows from the world and not from the journal. A restore takes none of it back.
NOT_ROLLED_BACK = ("truth", "rules", "_slips", "_withdrawals", "_asks")
# Whenever a device closes bets, one of these comes with it.
DEVICE_RECORDS = "ball_launched card card_drawn card_burnt card_refused misread twin_queried".split()
UNREAD_SPINS_TO_STOP = 3


@dataclass
class _Progress:
    """How far the open round has got."""

    opened_at: float
    last_bet_at: float = -math.inf
    bets_closed: bool = False
    record_lost: bool = False  # and it may have been the one that closed the bets
    choices_until: float = -math.inf
    pocket_read: str | None = None
    unread: bool = False  # the ball waits for a supervisor
    disputed: bool = False
    witnessed: str | None = None
    no_spins: int = 0


class Referee:
    def __init__(self, truth: Truth, rules: Rules) -> None:
        self.truth = truth
        self.rules = rules  # in the configuration file, and so for the next round
        self.books = Books()
        self.seq = 0
        self.bets: dict[str, Bet] = {}
        self.paid_rounds = 0  # settled, with stakes on them
        self.unreconciled = False  # restored from a backup, and no supervisor has resumed since
        self._wheel: str | None = rules["roulette"]["wheel"] if "roulette" in rules else None
        self._progress = _Progress(0)
        self._unread_run = 0
        self._slips: dict[str, tuple[int, Mapping[str, Any]]] = {}
        self._withdrawals: set[str] = set()  # asked for
        self._withdrawn: set[str] = set()  # ids that were blocked count too
        self._asks: dict[str, Ask] = {}
        self._done: set[str] = set()
        self._replies: dict[str, Mapping[str, Any]] = {}
        self._cashed: dict[str, int] = {}
        self._open = self._locked = self._needs_supervisor = self._fault_owed = False

    # What the world says

    def asked(self, ask: Ask) -> None:
        if ask.route == "bets":
            for slip in ask.body["bets"]:
                self._slips.setdefault(slip["id"], (ask.body["round"], slip))
        elif ask.route == "withdraw":
            self._withdrawals.add(ask.body["bet"])
        elif "id" in ask.body:
            self._asks.setdefault(ask.body["id"], ask)

    def system_failed(self) -> None:
        """The disk or the device failed, so play must stop at a fault before anyone bets again."""
        self._fault_owed = self._open and not self._locked

    def commit_failed(self) -> None:
        self.system_failed()
        self._progress.record_lost = True

    def restarting(self, rules: Rules) -> None:
        playing = self.books.playing
        self.rules, self._progress.record_lost = rules, False
        self._fault_owed = bool(playing and playing.totals and not playing.result)

    def remember(self) -> Memory:
        """All that a backup made now must bring back."""
        return Memory(pickle.dumps({key: it for key, it in vars(self).items() if key not in NOT_ROLLED_BACK}))

    def restored(self, memory: Memory) -> None:
        vars(self).update(pickle.loads(memory))
        self.unreconciled, self.truth.next_card_seen_at = True, None

    def check_accounts(self, accounts: Mapping[Any, Mapping[str, int]]) -> None:
        if accounts != (right := self.books.accounts()):
            raise Violation(f"money is wrong: the ledger holds {accounts}, and should hold {right}")

    # Replies

    def answered(self, ask: Ask, reply: Mapping[str, Any]) -> None:
        body = ask.body
        if ask.route == "bets":
            for slip, result in zip(body["bets"], reply["results"], strict=True):
                stands = slip["id"] in self.bets and self._slips[slip["id"]] == (body["round"], slip)
                if stands != (result["status"] == "accepted"):
                    raise Violation(f"the reply {result} is not what is on disk")
        elif ask.route == "withdraw":
            require(body["bet"] in self._withdrawn, "a withdrawal's reply is not what is on disk")
        elif "id" in body:
            require(body["id"] in self._done, f"the reply to {ask.route} is not what is on disk")
            require(self._asks[body["id"]] == ask, "an id was accepted with other content")
            require(self._replies.setdefault(body["id"], reply) == reply, "a retry got another answer")
            if ask.route == "cash-out":
                require(
                    reply["amount"] == self._cashed[body["id"]], "a cash-out's reply has the wrong amount"
                )

    def refused(self, ask: Ask) -> None:
        if ask.body.get("id") in self._done and self._asks[ask.body["id"]] == ask:
            raise Violation(f"{ask} was refused, and yet carried out")
        if ask.route == "withdraw":
            require(ask.body["bet"] not in self._withdrawn, "a withdrawal was refused, and yet carried out")

    # Records

    def recorded(self, event: Event) -> None:
        require(event["seq"] == self.seq + 1, "a record is missing or was written twice")
        self.seq += 1
        if not self.truth.heard_live and event["type"] in DEVICE_RECORDS and "by" not in event:
            raise Violation(f"{event['type']} came from old or foreign bytes")
        if request := event.get("request"):
            require(request["id"] not in self._done, "a request was carried out twice")
            self._done.add(request["id"])
        if judge := getattr(self, f"_on_{event['type']}", None):
            judge(event)

    def _body(self, event: Event) -> Mapping[str, Any]:
        return self._asks[event["request"]["id"]].body

    def _playing(self, event: Event) -> Round:
        playing = self.books.playing
        if playing is None or playing.number != event["round"]:
            raise Violation(f"{event['type']} came for round {event['round']}, which is not being played")
        return playing

    def _on_bought_in(self, event: Event) -> None:
        body, cash = self._body(event), self.books.cash
        cash[body["player"]] = cash.get(body["player"], 0) + body["amount"]

    def _on_cashed_out(self, event: Event) -> None:
        body, cash = self._body(event), self.books.cash
        self._cashed[body["id"]] = amount = max(0, self.books.free(body["player"]))
        require(not (amount and self.unreconciled), "money left after a restore, before a supervisor resumed")
        cash[body["player"]] = cash.get(body["player"], 0) - amount

    def _on_table_opened(self, event: Event) -> None:
        self._open = True

    def _on_table_closed(self, event: Event) -> None:
        require(self.books.playing is None, "the table closed in mid-round")
        self._open = self._locked = self._needs_supervisor = self._fault_owed = False
        self.unreconciled &= "by" not in event  # a supervisor who closes it has taken charge too
        self.books.close_table()

    def _on_fault(self, event: Event) -> None:
        require(self.books.playing is None, "a fault left a round open")
        self._locked, self._fault_owed = True, False
        if event["code"] == "unread_spins":
            require(self._unread_run >= UNREAD_SPINS_TO_STOP, "the sensors were blamed too soon")
            self._unread_run, self._needs_supervisor = 0, True
        self._open |= self.unreconciled  # a restore locks even a closed table, and resuming opens it

    def _on_resumed(self, event: Event) -> None:
        may_itself = self.rules["table"]["resume"] == "auto" and not self._needs_supervisor
        require("by" in event or may_itself, "the table resumed without the supervisor it needed")
        require("by" in event or not self.unreconciled, "the table resumed by itself after a restore")
        self._locked = self._needs_supervisor = self.unreconciled = False

    def _on_round_opened(self, event: Event) -> None:
        require(self.books.playing is None, "a round opened before the last had ended")
        require(event["round"] == len(self.books.finished) + 1, "a round's number is out of order")
        require(not self.unreconciled, "a round opened after a restore, before a supervisor resumed")
        require(self._unread_run < UNREAD_SPINS_TO_STOP, "a round opened after three unread spins")
        require(self._open and not (self._locked or self._fault_owed), "a round opened on a locked table")
        self.books.playing, self._progress = Round(event["round"], self.rules), _Progress(self.truth.now)
        self.truth.hand, self.truth.card_shown = [], False

    # Betting

    def _while_betting(self, event: Event) -> Round:
        playing, progress, truth = self._playing(event), self._progress, self.truth
        late = f"{event['type']} came after betting closed: "
        timer = progress.opened_at + playing.rules["table"]["betting_seconds"]
        require(not progress.bets_closed, late + "the table had said so")
        require(not self._fault_owed, late + "the disk or the device had failed")
        require(truth.now < timer + INSTANT, late + "time was up")
        require(not truth.card_shown, late + "a card lay face up")
        if (ball := truth.ball) and ball.pocket and not ball.disturbed:
            seen = progress.opened_at <= ball.launched_at < truth.now - ball.unseen_seconds
            require(not seen, late + "the ball was launched")
        progress.last_bet_at = truth.now
        return playing

    def _on_bets_accepted(self, event: Event) -> None:
        playing = self._while_betting(event)
        for bet_id in (bet["id"] for bet in event["bets"]):
            number, slip = self._slips[bet_id]
            require(bet_id not in self.bets, "a bet was taken twice")
            require(bet_id not in self._withdrawn, "a bet was taken after its id had been blocked")
            require(number == playing.number, "a bet was taken for another round than it named")
            chips = self._chips(playing, slip["on"])
            if chips is None:
                raise Violation(f"{slip['on']} was taken, and is no bet")
            self.bets[bet_id] = bet = Bet(number, slip["player"], slip["stake"], chips)
            playing.put(bet)
            self._check_limits(playing, bet)
            most = playing.rules["limits"]["round_max"] or math.inf
            require(playing.stakes()[bet.player] <= most, "a bet was taken above the round's maximum")
            require(self.books.free(bet.player) >= 0, "a bet was taken beyond the balance")

    def _chips(self, playing: Round, on: str) -> paytables.Chips | None:
        return paytables.chips_of(self._wheel, on)

    def _is_inside(self, position: str) -> bool:
        return position[0].isdigit()

    def _check_limits(self, playing: Round, bet: Bet) -> None:
        limits = playing.rules["limits"]
        for position in bet.chips:
            side = "inside" if self._is_inside(position) else "outside"
            total = playing.totals.get((bet.player, position))
            if total and not limits[f"{side}_min"] <= total <= limits[f"{side}_max"]:
                raise Violation(f"{total} on {position} is outside the limits")

    def _on_bet_withdrawn(self, event: Event) -> None:
        playing, bet = self._while_betting(event), self.bets[event["bet"]]
        require(event["bet"] in self._withdrawals, "a bet was withdrawn unasked")
        require(event["bet"] not in self._withdrawn, "a bet was given back twice")
        require(bet.round == playing.number, "a bet of an earlier round was withdrawn")
        self._withdrawn.add(event["bet"])
        playing.put(bet, -1)
        self._check_limits(playing, bet)

    def _on_bet_blocked(self, event: Event) -> None:
        require(event["bet"] not in self.bets, "a bet that stands was said never to have come")
        self._withdrawn.add(event["bet"])

    def _on_bets_closed(self, event: Event) -> None:
        self._progress.bets_closed = True

    # Choices

    def _on_decisions_opened(self, event: Event) -> None:
        seconds = self._playing(event).rules["table"]["decision_seconds"]
        self._progress.choices_until, self.truth.card_shown = self.truth.now + seconds, False

    def _on_decisions_closed(self, event: Event) -> None:
        self._progress.choices_until = -math.inf

    def _on_decided(self, event: Event) -> None:
        playing, body, truth = self._playing(event), self._body(event), self.truth
        require(truth.now < self._progress.choices_until + INSTANT, "a choice was taken too late")
        require(not truth.card_shown, "a choice was taken too late: a card lay face up")
        bet = self.bets[body["bet"]]
        key = (bet.player, next(iter(bet.chips)))
        if playing.result:
            on_zero = playing.result["pocket"] in paytables.ZEROS and key[1] in paytables.EVEN_MONEY
            offered = on_zero and playing.rules["roulette"]["zero_rule"] == "en_prison"
        else:
            offered = len(truth.hand) == 2 and paytables.gap(truth.hand) > 1
        choices = ("half", "prison") if self._wheel else ("call", "raise")
        require(offered and body["choice"] in choices, "a choice was taken that was not on offer")
        require(bet.round == playing.number and key in playing.totals, "a choice was taken on no stake")
        require(key not in playing.choices, "a choice was taken twice")
        playing.choices[key] = body["choice"]
        require(body["choice"] != "raise" or self.books.free(bet.player) >= 0, "a raise exceeds the balance")

    # Results

    def _true_pocket(self, claimed: str | None) -> str:
        ball, earlier, progress = self.truth.ball, self.truth.unheard, self._progress
        if ball and earlier and ball.pocket != claimed == earlier.pocket:
            ball = earlier  # the first valid spin decides, though the croupier has thrown again
        if ball is None or ball.pocket is None or ball.spent:
            raise Violation(f"a result came from no valid spin: {ball}")
        excused = ball.unseen_seconds + DISTURBED_SECONDS * ball.disturbed
        early = progress.opened_at - ball.launched_at
        require(early <= INSTANT + excused * ball.disturbed, "a ball launched before the round decided it")
        require(progress.last_bet_at <= ball.launched_at + excused, "a bet came after the deciding launch")
        require(progress.no_spins < 3, "a round went on after three no spins")
        ball.spent, self.truth.read = True, ball
        return ball.pocket

    def _on_ball_launched(self, event: Event) -> None:
        require(self._unread_run < UNREAD_SPINS_TO_STOP, "a round went on after three unread spins")

    def _on_no_spin(self, event: Event) -> None:
        progress = self._progress
        progress.no_spins += 1
        progress.unread, progress.disputed, progress.witnessed = False, False, None
        self._unread_run += event["reason"] in ("unreadable", "ball_lost")
        if "by" in event and self.truth.ball:
            self.truth.ball.spent = True

    def _on_pocket_read(self, event: Event) -> None:
        self._progress.pocket_read = pocket = self._true_pocket(event["pocket"])
        require(event["pocket"] == pocket, f"the pocket read is {event['pocket']}, and the truth is {pocket}")
        self._unread_run = 0

    def _on_pocket_unread(self, event: Event) -> None:
        truth, progress, ball = self.truth, self._progress, self.truth.ball
        asked_for = self._playing(event).rules["roulette"]["unread"] == "supervisor"
        require(asked_for, "an unread spin went to a supervisor, against the rules")
        self._unread_run += 1
        progress.unread, progress.disputed, progress.pocket_read, truth.read = True, True, None, None
        # With two balls on the video, or one that left the wheel, the supervisor has no pocket to enter.
        if not (truth.unheard or (ball and ball.left_the_wheel)):
            progress.pocket_read = self._true_pocket(None)

    def _on_witnessed(self, event: Event) -> None:
        require(self._progress.witnessed is None, "a witness had two tries at one ball")
        self._progress.witnessed = self._body(event)["pocket"]

    def _on_dolly_disputed(self, event: Event) -> None:
        self._progress.disputed = True

    def _confirmed_pocket(self, event: Event, dolly: str) -> str | None:
        progress = self._progress
        ask = self._asks[event["request"]["id"]] if "request" in event else None
        if progress.disputed:
            require(ask and ask.role == "supervisor", "a doubtful spin had a result without a supervisor")
        elif dolly == "witness":
            require(progress.witnessed == progress.pocket_read, "a result came without the witness's word")
        else:
            require(ask, "a result came without the croupier's dolly")
        require(event["manual"] == progress.unread, "a result is wrongly marked as manual, or as not")
        return progress.pocket_read

    def _true_result(self, event: Event, playing: Round) -> Result:
        if self._wheel is None:
            require(paytables.is_whole_hand(self.truth.hand), "a result came from half a hand")
            return {"cards": list(self.truth.hand)}
        if playing.rules["roulette"]["dolly"] == "auto" and not self._progress.unread:
            self._unread_run = 0
            return {"pocket": self._true_pocket(event["result"]["pocket"])}
        return {"pocket": self._confirmed_pocket(event, playing.rules["roulette"]["dolly"])}

    def _on_result(self, event: Event) -> None:
        playing = self._playing(event)
        require(playing.result is None, "a round had two results")
        playing.result = self._true_result(event, playing)
        if event["result"] != playing.result:
            raise Violation(f"the result is {event['result']}, and the truth is {playing.result}")

    def _on_round_settled(self, event: Event) -> None:
        playing = self._playing(event)
        require(playing.result, "a round was settled without a result")
        self.paid_rounds += bool(playing.totals)
        self.books.finish(playing)

    def _on_round_void(self, event: Event) -> None:
        playing = self._playing(event)
        require(playing.result is None, "a result on disk did not stand")
        by_fault = "by" not in event and self._progress.no_spins < 3
        may_have_closed = self._progress.bets_closed or self._progress.record_lost
        self._needs_supervisor = by_fault and may_have_closed and bool(playing.totals)
        self.books.finish(playing)

    def _on_round_corrected(self, event: Event) -> None:
        body = self._body(event)
        require(body["round"] in self.books.finished, "a round was corrected before it had ended")
        self.books.correct(body["round"], body["result"])
