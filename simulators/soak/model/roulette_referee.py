"""What the referee also judges at a wheel: which ball decides, who named its pocket, and every no spin."""

from dataclasses import dataclass

from simulators.soak.model import paytables
from simulators.soak.model.books import Result, Round, Rules
from simulators.soak.model.referee import INSTANT, Event, Referee
from simulators.soak.model.truth import Ball, Truth, Violation, require, second_source

# Bets go on for 1.5 s after a wheel was last heard, and passes lost to noise hide a launch for longer.
DISTURBED_SECONDS = 2.0
# After its last pass, a ball looks to be still in the track. Only a hand brings it to rest sooner.
DROP_UNKNOWN_SECONDS = 2.0
UNREAD_SPINS_TO_STOP = 3
NO_SPINS_TO_VOID = 3


@dataclass
class _Spin:
    """What the table has recorded of the ball in play."""

    sensed: str | None = None
    named: str | None = None  # by the croupier or the witness
    disputed: bool = False


class RouletteReferee(Referee):
    def __init__(self, truth: Truth, rules: Rules) -> None:
        super().__init__(truth, rules)
        self._wheel = rules["roulette"]["wheel"]
        self._spin = _Spin()
        self._no_spins = self._unread_run = 0

    def deciding_ball(self) -> Ball | None:
        """The round's first valid ball that nobody has rightly called off."""
        for ball in self.truth.balls:
            early = self._progress.opened_at - ball.launched_at
            hidden = ball.disturbed and ball.seen and early <= ball.unseen_seconds + DISTURBED_SECONDS
            if ball.pocket and not ball.spent and (early <= INSTANT or hidden):
                return ball
        return None

    # Rounds and bets

    def _on_round_opened(self, event: Event) -> None:
        super()._on_round_opened(event)
        require(self._unread_run < UNREAD_SPINS_TO_STOP, "a round opened after three unread spins")
        self._spin, self._no_spins, self.truth.in_play = _Spin(), 0, None
        self.truth.balls = [ball for ball in self.truth.balls[-1:] if not ball.seen]

    def _on_fault(self, event: Event) -> None:
        super()._on_fault(event)
        if event["code"] == "unread_spins":
            require(self._unread_run >= UNREAD_SPINS_TO_STOP, "the sensors were blamed too soon")
            self._unread_run = 0
        self._needs_supervisor |= event["code"] in ("unread_spins", "misaligned")

    def _on_round_void(self, event: Event) -> None:
        super()._on_round_void(event)
        self._needs_supervisor &= self._no_spins < NO_SPINS_TO_VOID

    def _while_betting(self, event: Event) -> Round:
        if (ball := self.deciding_ball()) and not ball.disturbed:
            late = ball.launched_at < self.truth.now - ball.unseen_seconds
            require(not late, f"{event['type']} came after betting closed: the ball was launched")
        return super()._while_betting(event)

    def _chips(self, playing: Round, on: str) -> paytables.Chips | None:
        return paytables.chips_of(self._wheel, on)

    def _choices_on_offer(self, playing: Round, position: str) -> tuple[str, ...]:
        on_zero = playing.result and playing.result["pocket"] in paytables.ZEROS
        has_prison = playing.rules["roulette"]["zero_rule"] == "en_prison"
        return ("half", "prison") if on_zero and has_prison and position in paytables.EVEN_MONEY else ()

    # The ball

    def _on_ball_launched(self, event: Event) -> None:
        require(self._unread_run < UNREAD_SPINS_TO_STOP, "a round went on after three unread spins")
        truth, self._spin = self.truth, _Spin()
        # A stalled controller hears of several balls at once, the oldest first.
        unheard = [ball for ball in truth.balls if not ball.seen and ball.left_track_at > truth.heard_until]
        truth.in_play = next(iter(unheard or truth.balls[-1:]), None)
        if truth.in_play:
            truth.in_play.seen = True

    def _on_no_spin(self, event: Event) -> None:
        truth = self.truth
        ball = truth.in_play or next(iter(truth.balls[-1:]), None)
        if ball and ball is self.deciding_ball() and truth.now >= ball.rests_at:
            self._judge_late_no_spin(event, ball)
        if ball:
            ball.spent = True
        self._spin, truth.in_play = _Spin(), None
        self._no_spins += 1
        self._unread_run += event["reason"] in ("unreadable", "ball_lost")

    def _judge_late_no_spin(self, event: Event, ball: Ball) -> None:
        """Only a supervisor may call off a landed ball. Two cases that no table can tell are reported."""
        by_staff = "by" in event
        if self._spin.disputed and self._role(event) == "supervisor":
            return
        if event["reason"] == "too_few_rotations" and ball.barely_valid and ball.disturbed:
            self.counts["barely valid spins that lost passes and were called too short"] += 1
        elif by_staff and self.truth.now < ball.left_track_at + DROP_UNKNOWN_SECONDS:
            self.counts["balls put in by hand and called off before the rim was quiet"] += 1
        else:
            caller = "the croupier" if by_staff else f"the sensors ({event['reason']})"
            raise Violation(f"{caller} called off a ball that had landed: {ball}")

    def _on_pocket_read(self, event: Event) -> None:
        self._spin.sensed, self._unread_run = event["pocket"], 0
        ball = self.truth.in_play
        if ball and ball.pocket and not (ball.misleading or (event.get("early") and ball.troubled)):
            wrong = f"the pocket read is {event['pocket']}, and the truth is {ball.pocket}"
            require(event["pocket"] == ball.pocket, wrong)

    def _on_pocket_unread(self, event: Event) -> None:
        self._unread_run += 1
        self._on_dolly_disputed(event)

    def _on_dolly_disputed(self, event: Event) -> None:
        self._spin.disputed = True
        self._call_supervisor()

    def _on_dolly_placed(self, event: Event) -> None:
        spin = self._spin
        source = "witness" if self._role(event) == "witness" else "croupier"
        require(source == second_source(self._playing(event).rules), f"a {source}'s word was taken unasked")
        require(spin.named is None, f"the {source} had two tries at one ball")
        require(spin.disputed or not spin.sensed, f"the sensors' number was out before the {source} spoke")
        spin.named = self._body(event)["pocket"]

    _on_witnessed = _on_dolly_placed

    # The result

    def _judge_result(self, event: Event, playing: Round) -> Result:
        ball, spin, paid = self.deciding_ball(), self._spin, event["result"]["pocket"]
        if ball is None:
            raise Violation(f"a result came from no valid spin: {self.truth.in_play}")
        # Two sources can be wrong alike only if the sensors had a physical cause to be.
        if paid == spin.named == spin.sensed != ball.pocket and (ball.misleading or ball.troubled):
            self._score("both wrong")
        elif paid != ball.pocket:
            self._wrong_result(f"the result is {paid}, and the truth is {ball.pocket}")
        ball.spent = True
        unseen = ball.unseen_seconds + DISTURBED_SECONDS * ball.disturbed
        require(
            self._progress.last_bet_at <= ball.launched_at + unseen, "a bet came after the deciding launch"
        )
        require(self._no_spins < NO_SPINS_TO_VOID, "a round went on after three no spins")
        self._check_sources(event, second_source(playing.rules))
        return {"pocket": paid}

    def _check_sources(self, event: Event, source: str) -> None:
        spin, paid = self._spin, event["result"]["pocket"]
        if spin.disputed:
            require(self._role(event) == "supervisor", "a doubtful spin had a result without a supervisor")
            require(
                event["manual"] == (paid != spin.sensed), "a result is wrongly marked as manual, or as not"
            )
        elif source == "auto":
            self._unread_run = 0
        else:
            require(paid == spin.named, f"a result came without the {source}'s word")
            require(paid == spin.sensed, "a result came without the sensors' word")
