"""Judges every record that reaches the disk and every reply, and keeps its own books from them.

A record only tells it that a request was carried out. What was asked for, it takes from the sender.
"""

import math
import pickle
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NewType

from simulators.soak.model import paytables
from simulators.soak.model.books import Bet, Books, Result, Round, Rules
from simulators.soak.model.truth import Ask, Truth, Violation, require, second_source

Event = Mapping[str, Any]
Memory = NewType("Memory", bytes)

INSTANT = 1e-6
# What the referee knows from the world and not from the journal. A restore takes none of it back.
NOT_ROLLED_BACK = ("truth", "rules", "_slips", "_withdrawals", "_asks", "scores", "counts")
# Whenever a device closes bets, one of these comes with it.
DEVICE_RECORDS = "ball_launched card card_drawn card_burnt card_refused misread twin_queried".split()


@dataclass
class _Progress:
    """How far the open round has got."""

    opened_at: float
    last_bet_at: float = -math.inf
    bets_closed: bool = False
    record_lost: bool = False  # and it may have been the one that closed the bets
    choices_until: float = -math.inf
    supervisor_called: bool = False


class Referee(ABC):
    def __init__(self, truth: Truth, rules: Rules) -> None:
        self.truth = truth
        self.rules = rules  # in the configuration file, and so for the next round
        self.books = Books()
        self.seq = 0
        self.bets: dict[str, Bet] = {}
        self.paid_rounds = 0  # settled, with stakes on them
        self.unreconciled = False  # restored from a backup, and no supervisor has resumed since
        self.stops_at_a_wrong_result = True  # or else only counts it
        self.scores: Counter[tuple[str, str]] = Counter()  # by the second source, and what became of a round
        self.counts: Counter[str] = Counter()
        self._progress = _Progress(0)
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
        """The state that a backup made now must bring back."""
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

    def _role(self, event: Event) -> str | None:
        return self._asks[event["request"]["id"]].role if "request" in event else None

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
        require(self._open and not (self._locked or self._fault_owed), "a round opened on a locked table")
        self.books.playing, self._progress = Round(event["round"], self.rules), _Progress(self.truth.now)
        self._score("rounds")

    # Betting

    def _while_betting(self, event: Event) -> Round:
        playing, progress, truth = self._playing(event), self._progress, self.truth
        late = f"{event['type']} came after betting closed: "
        timer = progress.opened_at + playing.rules["table"]["betting_seconds"]
        require(not progress.bets_closed, late + "the table had said so")
        require(not self._fault_owed, late + "the disk or the device had failed")
        require(truth.now < timer + INSTANT, late + "time was up")
        require(not truth.card_shown, late + "a card lay face up")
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

    @abstractmethod
    def _chips(self, playing: Round, on: str) -> paytables.Chips | None: ...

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

    def _choices_on_offer(self, playing: Round, position: str) -> tuple[str, ...]:
        return ()

    def _on_decided(self, event: Event) -> None:
        playing, body, truth = self._playing(event), self._body(event), self.truth
        require(truth.now < self._progress.choices_until + INSTANT, "a choice was taken too late")
        require(not truth.card_shown, "a choice was taken too late: a card lay face up")
        bet = self.bets[body["bet"]]
        key = (bet.player, next(iter(bet.chips)))
        offered = self._choices_on_offer(playing, key[1])
        require(body["choice"] in offered, "a choice was taken that was not on offer")
        require(bet.round == playing.number and key in playing.totals, "a choice was taken on no stake")
        require(key not in playing.choices, "a choice was taken twice")
        playing.choices[key] = body["choice"]
        require(body["choice"] != "raise" or self.books.free(bet.player) >= 0, "a raise exceeds the balance")

    # Results

    def _score(self, what: str) -> None:
        assert self.books.playing
        self.scores[second_source(self.books.playing.rules), what] += 1

    def _call_supervisor(self) -> None:
        if not self._progress.supervisor_called:
            self._progress.supervisor_called = True
            self._score("supervisor")

    def _wrong_result(self, what: str) -> None:
        self._score("wrong")
        require(not self.stops_at_a_wrong_result, f"a wrong result was paid: {what}")

    @abstractmethod
    def _judge_result(self, event: Event, playing: Round) -> Result:
        """Compares a result with the truth, and returns it as the rules spell it."""

    def _on_result(self, event: Event) -> None:
        playing = self._playing(event)
        require(playing.result is None, "a round had two results")
        self._score("results")
        playing.result = self._judge_result(event, playing)
        if event["result"] != playing.result:
            raise Violation(f"the result is {event['result']}, and the rules make it {playing.result}")

    def _on_round_settled(self, event: Event) -> None:
        playing = self._playing(event)
        require(playing.result, "a round was settled without a result")
        self.paid_rounds += bool(playing.totals)
        self.books.finish(playing)

    def _on_round_void(self, event: Event) -> None:
        playing = self._playing(event)
        require(playing.result is None, "a result on disk did not stand")
        may_have_closed = self._progress.bets_closed or self._progress.record_lost
        self._needs_supervisor = "by" not in event and may_have_closed and bool(playing.totals)
        self._score("void")
        self.books.finish(playing)

    def _on_round_corrected(self, event: Event) -> None:
        body = self._body(event)
        require(body["round"] in self.books.finished, "a round was corrected before it had ended")
        self.books.correct(body["round"], body["result"])
