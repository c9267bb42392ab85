"""A wheel and its croupier."""

import math
from abc import abstractmethod
from random import Random
from typing import Any, get_args

from simulators.soak.croupier import Croupier
from simulators.soak.model.paytables import WHEELS, ZEROS
from simulators.soak.model.roulette_referee import RouletteReferee
from simulators.soak.model.truth import Ball
from simulators.soak.rig import Rig
from simulators.soak.second_source import SecondSource
from simulators.virtual import Json
from simulators.wheels.cammegh import CammeghWheel, Failure, Timing
from simulators.wheels.hands import STIFF_BEARING, random_hand
from simulators.wheels.sensorhead import SENSORS, SensorheadWheel
from simulators.wheels.wheel import Mishap, SimulatedWheel, Spin

ZERO_SHARE = 0.15  # far above a true wheel's, or prison would hardly be tried
HAND_SHARE = 0.3  # of valid spins under a sensor head
ONE_PASS_SHORT = 0.02
MISALIGNING_SHARE = 0.01  # a head then stays out of line until the table says so, or for a dozen spins
MISALIGNMENTS = (-1, 1, 2, 0.5, None)  # in pockets, or None for a head that was never calibrated
CALLS_OFF_SHARE = 0.03  # of landed balls
STIFF_SHARE = 0.06
BLINDING_SHARE = 0.015
BLINDINGS = (*((sensor,) for sensor in SENSORS), ("P0", "P1"), *[("P0", "P1", "P2")] * 3)
NOISE = 0.03
NOISE_SECONDS = 10
AFTERMATH_SECONDS = 6  # for which a launch may still be hidden by a disturbance that has ended
BRIEF = Timing(starting=1, launch=1, in_track=1, no_more_bets=7, result=1, retries=5, self_test=5)


class WheelCroupier(Croupier):
    wheel: SimulatedWheel
    unseen_seconds: float
    flight_pause: float

    def __init__(self, rig: Rig, random: Random) -> None:
        super().__init__(rig, random)
        self.pockets = WHEELS[rig.referee.rules["roulette"]["wheel"]]
        self._zeros = [pocket for pocket in self.pockets if pocket in ZEROS]
        assert isinstance(rig.referee, RouletteReferee)
        self._deciding_ball = rig.referee.deciding_ball
        self._second_source = SecondSource(rig, random, self.pockets, self.slips)
        self._calls_off_at = math.inf
        self._coming: list[Ball] = []
        self._busy_until = 0.0
        self._disturbed_until = -math.inf

    @abstractmethod
    def throw(self) -> None: ...

    def _any_pocket(self) -> str:
        return self.random.choice(self._zeros if self.random.random() < ZERO_SHARE else self.pockets)

    def _any_mishap(self) -> Mishap | None:
        return self.random.choice(get_args(Mishap)) if self.slips(0.04) else None

    def any_result(self) -> dict[str, Any]:
        return {"pocket": self.random.choice([self._any_pocket(), "0"])}

    def _thrown(self, spin: Spin, long_enough: bool = True) -> Ball:
        pocket = spin.pocket if long_enough and spin.mishap is None else None
        left_track_at, rests_at = spin.left_track_at or spin.over_at, spin.rests_at or math.inf
        ball = Ball(pocket, spin.launched_at, left_track_at, rests_at, self.unseen_seconds)
        self._coming.append(ball)
        self._second_source.watch(spin)
        self._calls_off_at = rests_at + self.random.uniform(0, 3) if self.slips(CALLS_OFF_SHARE) else math.inf
        self._busy_until = spin.over_at
        return ball

    def pause(self) -> float:
        phase = self.rig.view["phase"]
        in_flight = phase == "spinning" or (phase == "no_more_bets" and self.wheel.now < self._busy_until)
        return self.flight_pause if in_flight else 1.0

    def pass_time(self, seconds: float) -> None:
        rig, truth = self.rig, self.rig.truth
        rig.feed([self.wheel.advance(seconds)])
        now = self.wheel.now
        if rig.muted or not rig.connected:
            self._disturbed_until = max(self._disturbed_until, now + AFTERMATH_SECONDS)
        while self._coming and self._coming[0].launched_at <= now + 1e-9:
            truth.balls.append(self._coming.pop(0))
        if truth.balls and now - seconds < self._disturbed_until:
            truth.balls[-1].disturbed = truth.balls[-1].troubled = True

    def act(self) -> None:
        rig, phase, now = self.rig, self.rig.view["phase"], self.wheel.now
        if now >= self._calls_off_at:  # the croupier has seen the number, and does not like it
            self._calls_off_at = math.inf
            rig.ask("no-spin", "croupier", reason=self.random.choice([None, "a foreign object"]))
            rig.tally.counts["tries to call off a landed ball"] += 1
        self._second_source.act(now)
        if rig.view["disputed"]:
            self._settle_dispute()
        elif phase in ("spinning", "confirming"):
            if self.slips(0.01):
                rig.ask("no-spin", "croupier")
        elif phase == "betting" and self.random.random() < 0.15:
            rig.ask("no-more-bets", "croupier")
        elif now >= self._busy_until:
            self._next_ball(phase)

    def _next_ball(self, phase: str) -> None:
        rig, ball = self.rig, self._deciding_ball()
        if ball and not ball.seen and phase in ("betting", "no_more_bets") and not rig.behind:
            rig.ask("void", "supervisor", reason="the table never saw that ball")
            rig.tally.counts["calls to void a ball that the table never saw"] += 1
        elif (
            phase == "no_more_bets" or (phase == "betting" and self.random.random() < 0.6) or self.slips(0.01)
        ):
            self.throw()

    def play_unheard(self) -> None:
        if self.wheel.now >= self._busy_until:
            self.throw()

    def _settle_dispute(self) -> None:
        """The supervisor goes by the video."""
        rig, ball = self.rig, self._deciding_ball()
        if self.slips(0.1):  # only a supervisor may
            route, body = self.random.choice([("no-spin", {}), ("dolly", {"pocket": self._any_pocket()})])
            rig.ask(route, "croupier", reason="I saw it", **body)
        elif ball is None or not ball.seen:
            rig.ask(self.random.choice(["no-spin", "void"]), "supervisor", reason="no valid spin on video")
        elif self.wheel.now >= ball.rests_at:
            rig.ask("dolly", "supervisor", pocket=ball.pocket, reason="seen on video")

    def receive(self, data: bytes) -> None:
        if self.rig.plugged:
            self.wheel.receive(data)

    def see(self, event: Json) -> None:
        if event["type"] in ("result", "pocket_read", "pocket_unread") and not self._coming:
            self._busy_until = 0


class SensorheadCroupier(WheelCroupier):
    wheel: SensorheadWheel
    unseen_seconds = 1.5  # three passes of the slowest valid ball
    flight_pause = 3.0

    def __init__(self, rig: Rig, random: Random) -> None:
        super().__init__(rig, random)
        self.wheel = SensorheadWheel(random.getrandbits(32), self.pockets)
        self._noisy_until = 0.0
        self._blind_spins_left = self._misaligned_spins_left = 0

    def throw(self) -> None:
        # One rotation is four passes, and each further one three more. Most throws are near the least.
        playing = self.rig.referee.books.playing
        least = 3 * (playing.rules if playing else self.rig.referee.rules)["roulette"]["min_rotations"] + 1
        mishap = self._any_mishap()
        if mishap == "short_spin":
            passes = self.random.randrange(3, least)
        else:
            passes = (
                least - 1
                if self.slips(ONE_PASS_SHORT)
                else least + self.random.choice([0, 1, 2, 3, 4, 5, 6, 25])
            )
        hand = random_hand(self.random) if mishap is None and self.slips(HAND_SHARE) else None
        if hand:
            self.rig.tally.counts[f"hands: {hand.action}"] += 1
        self._wear()
        spin = self.wheel.spin(self._any_pocket(), mishap, passes, hand)
        wheel = self.wheel
        wear = f"stiffness {wheel.stiffness}, blind {sorted(wheel.blinded)}, misplaced {wheel.misplaced}"
        self.rig.lately.append((self.rig.clock.now, f"{spin}, {passes} passes, {hand}, {wear}"))
        ball = self._thrown(spin, passes >= least)
        ball.barely_valid = passes <= least + 2
        ball.misleading = bool(spin.moved_to or wheel.misplaced)
        ball.troubled = bool(hand or wheel.stiffness or wheel.blinded)

    def _wear(self) -> None:
        """Settles the state of the bearing and the sensors for the coming spin."""
        wheel, random, counts = self.wheel, self.random, self.rig.tally.counts
        wheel.stiffness = STIFF_BEARING * random.choice([0.3, 1, 1, 3]) if self.slips(STIFF_SHARE) else 0.0
        self._blind_spins_left -= 1
        if self._blind_spins_left <= 0 or self.careful:
            wheel.unblind()
        if not wheel.blinded and self.slips(BLINDING_SHARE):
            self._blind_spins_left = random.randint(1, 6)
            for sensor in random.choice(BLINDINGS):
                wheel.blind(sensor)
        self._misaligned_spins_left -= 1
        if self._misaligned_spins_left <= 0 or self.careful:
            wheel.misalign(0)
        if not wheel.misplaced and self.slips(MISALIGNING_SHARE):
            self._misaligned_spins_left = 12
            offset = random.choice(MISALIGNMENTS)
            wheel.misalign(offset) if offset else wheel.mount_roughly()
        counts["spins under a misaligned head"] += bool(wheel.misplaced)
        counts["spins on a stiff bearing"] += bool(wheel.stiffness)
        counts["spins with a blind sensor"] += bool(wheel.blinded)

    def pass_time(self, seconds: float) -> None:
        self.wheel.noise = NOISE if self.wheel.now < self._noisy_until else 0.0
        if any(sensor.startswith("R") for sensor in self.wheel.blinded):  # it may hide a launch
            self._disturbed_until = max(self._disturbed_until, self.wheel.now + seconds)
        super().pass_time(seconds)

    def see(self, event: Json) -> None:
        super().see(event)
        if event["type"] == "fault" and event["code"] == "misaligned":  # a technician calibrates the head
            self._misaligned_spins_left = 0

    def make_noise(self) -> bool:
        if self.random.random() < 0.2:
            self.wheel.reboot()
        self._noisy_until = self.wheel.now + NOISE_SECONDS
        self._disturbed_until = self._noisy_until + AFTERMATH_SECONDS
        return True


class CammeghCroupier(WheelCroupier):
    wheel: CammeghWheel
    unseen_seconds = 0.0
    flight_pause = 2.0

    def __init__(self, rig: Rig, random: Random) -> None:
        super().__init__(rig, random)
        self._automatic = "launch" in rig.referee.rules["wheel"]
        self.wheel = CammeghWheel(
            random.getrandbits(32),
            self.pockets,
            commanded=self._automatic,
            timing=BRIEF,
            counter=random.randint(1, 256),
        )
        self._ready_at = 0.0

    def throw(self) -> None:
        if not self._automatic:
            self._thrown(self.wheel.spin(self._any_pocket(), self._any_mishap()))
            self.wheel.spins.clear()

    def receive(self, data: bytes) -> None:
        if data.startswith(b"*u"):
            self.wheel.plan(self._any_pocket(), self._any_mishap())
        super().receive(data)
        if self.rig.plugged and data.startswith((b"*R", b"*P 0")):
            self._coming.clear()
        while self.wheel.spins:
            self._thrown(self.wheel.spins.popleft())

    def act(self) -> None:
        if self.rig.view["device"]["ready"]:
            self._ready_at = self.wheel.now
        elif self.wheel.now > max(self._ready_at + 20, self._busy_until):  # a technician has come
            self.wheel.power_cycle()
            self._ready_at = self.wheel.now
        super().act()

    def make_noise(self) -> bool:
        self.wheel.send_fragment()
        self.wheel.fail(self.random.choice(get_args(Failure)))
        return True
