"""One seed: a table's life from an empty journal, through storms of faults, to the last cash-out."""

import heapq
import itertools
from collections import Counter
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from random import Random

from controller.journal.records import JournalError
from controller.journal.statements import statements_in
from controller.journal.verify import verify_journal
from drivers.links.link import Received
from simulators.shoes.scanners import SCANNERS
from simulators.soak.angeleye import AngelEyeCroupier
from simulators.soak.baccarat import BaccaratCroupier
from simulators.soak.backups import Backup, restore, take_backup
from simulators.soak.croupier import Croupier
from simulators.soak.device_server import BURST_SECONDS, DeviceServer
from simulators.soak.disk import COMMIT_FAULTS
from simulators.soak.house import SOAK, Conditions, draw_rules, draw_server, draw_setup
from simulators.soak.model.truth import Violation, require
from simulators.soak.people import PLAYERS, People
from simulators.soak.red_dog import RedDogCroupier
from simulators.soak.rig import Rig
from simulators.soak.roulette import CammeghCroupier, SensorheadCroupier
from simulators.soak.tally import FAULTS, Tally
from simulators.virtual import Json

# By the device, or else by the game.
CROUPIERS: dict[str, Callable[[Rig, Random], Croupier]] = {
    "sensorhead": SensorheadCroupier,
    "cammegh": CammeghCroupier,
    "cammegh_automatic": CammeghCroupier,
    "angeleye": AngelEyeCroupier,
    "red_dog": RedDogCroupier,
    "baccarat": BaccaratCroupier,
}
STORM_TURNS = 300
RECOVERY_SECONDS = 600  # from the last fault to a round that is bet on and paid
AUDIT_EVERY = 10  # seeds

FAULT_CHANCE = 0.012  # in a turn
# Short phases get more than their share, and trouble comes in runs so that recovery itself is struck.
RARE_PHASES = {"closed": 5, "waiting": 2, "confirming": 2, "fault": 2}
AFTER_A_FAULT = 12
UNEVEN = {"stall": 4, "noise": 4, "croupier_away": 0.15, "disk_full": 0.5, "long_outage": 0.5, "restore": 0.3}
WEIGHTS = [UNEVEN.get(fault, 1) for fault in FAULTS]
BACKUP_OF_A_FAULT = 0.06  # the further chance, each time that the table locks
STOP_AFTER_A_RESTORE = 0.15  # in a turn, until the supervisor resumes
LAST_BACKUP_ROUND = 1000  # a backup and a restore each verify the whole journal

COUNTED = {
    "round_settled": "rounds settled",
    "round_void": "rounds void",
    "round_corrected": "corrections",
    "bet_withdrawn": "bets withdrawn",
    "configured": "changes of rules",
    "no_spin": "no spins",
    "pocket_unread": "unread spins sent to a supervisor",
    "misread": "misreads",
    "double_scan": "double scans",
    "twin_queried": "repeat-or-twin holds",
    "hand_entered": "hands entered by a supervisor",
    "table_closed": "closings of the table",
}
COUNTED_FAULTS = {
    "unread_spins": "faults for three unread spins",
    "misaligned": "faults for a misaligned head",
    "too_many_copies": "faults for too many copies of a card",
    "hand_begun_unseen": "faults for a hand begun unheard",
    "card_carried_into_bets": "faults for a card carried into bets",
}


class Session:
    def __init__(
        self, seed: int, games: Collection[str], folder: Path, conditions: Conditions = SOAK
    ) -> None:
        self._conditions = conditions
        self._audited = seed % AUDIT_EVERY == 0
        self._random = random = Random(seed)
        self.setup = game, device = draw_setup(random, games)
        self.tally = Tally()
        rules, server = draw_rules(random, self.setup, auto=conditions.auto), draw_server(random, device)
        self.rig = rig = Rig(folder, rules, self.tally, server)
        self._croupier = CROUPIERS[device if device in CROUPIERS else game](rig, random)
        self._croupier.careful = self._croupier.noisy_line = conditions.untouched
        rig.referee.stops_at_a_wrong_result = conditions.stops_at_a_wrong_result
        self._people = People(rig, random, self._croupier)
        self._repairs: list[tuple[float, int, Callable[[], None]]] = []  # a heap, by time
        self._order = itertools.count()
        self._to_restore: list[Backup] = []
        self._away_until = 0.0
        self._just_struck = self._just_locked = False
        rig.on_event = self._see

    def play(self, rounds: int) -> None:
        """Raises Violation. A shorter run of a seed is the start of a longer one, up to its last storm."""
        rig = self.rig
        rig.start(rig.referee.rules)
        try:
            while rig.view["round"] < rounds:
                for _ in range(STORM_TURNS):
                    if rig.view["round"] < rounds:
                        self._turn(self._draw_fault())
                self._calm()
            self._wind_up()
        finally:
            rig.kill()
            self._add_up_scores()
        if self._audited:
            self._verify()
        self.tally.counts.update({"seeds": 1, "bets accepted": len(rig.referee.bets)})
        self.tally.counts["rounds settled with stakes"] += rig.referee.paid_rounds

    def _add_up_scores(self) -> None:
        referee = self.rig.referee
        self.tally.counts.update(referee.counts)
        game, device = self.setup
        for (source, what), count in referee.scores.items():
            self.tally.scores[f"{game}, {'scanner' if device in SCANNERS else device}, {source}", what] += (
                count
            )

    def _see(self, event: Json) -> None:
        kind, counts = event["type"], self.tally.counts
        if kind in COUNTED:
            counts[COUNTED[kind]] += 1
        elif kind == "round_opened":
            self.tally.rounds[str(self.setup)] += 1
        elif kind == "decided":
            counts[f"choices: {event['choice']}"] += 1
        elif kind == "hand_held":
            counts[f"hands held: {event['cause']}"] += 1
        elif kind == "dolly_disputed":
            counts[f"spins disputed: {event['cause']}"] += 1
        elif kind == "fault":
            self._just_locked = True
            if event["code"] in COUNTED_FAULTS:
                counts[COUNTED_FAULTS[event["code"]]] += 1
        elif kind == "result" and event.get("manual"):
            counts["pockets entered by a supervisor"] += 1
        self._croupier.see(event)

    # Time

    def _turn(self, fault: str | None = None) -> None:
        rig, away = self.rig, self.rig.clock.now < self._away_until
        if self._to_restore:
            restore(rig, self._to_restore.pop())
        if not rig.running:
            self._restart()
            return
        if rig.server and rig.greeting_due and rig.plugged:
            self._greet(rig.server)
            return
        if fault:
            self._inject(fault)
        self._wait(4 if away else self._croupier.pause())
        if fault == "noise" and self._croupier.make_noise():
            rig.strike(fault)
        elif not rig.connected and self._croupier.slips(0.3):
            self._croupier.play_unheard()
        elif not away:
            self._croupier.act()
        self._people.act()
        if fault == "stall":
            self._wait(self._random.choice([0.6, 2, 4, 8, 30]))
        if fault == "crash_when_idle":
            rig.kill()
        else:
            rig.step(backlog=fault == "stall" and self._random.random() < 0.3)
        if rig.running and rig.engine.stopped:
            rig.kill()

    def _greet(self, server: DeviceServer) -> None:
        """The old bytes take most of a second, in which the supervisor and the players do not wait."""
        rig = self.rig
        rig.step()
        rig.truth.heard_live = False
        self.tally.counts["reconnections with old input"] += bool(server.kept)
        for burst in server.connect():
            if rig.running:
                self._wait(BURST_SECONDS)
                rig.lately.append((rig.clock.now, f"old bytes: {burst!r}"))
                rig.inputs += [Received(burst, rig.clock.now)] if burst else []
                self._people.act()
                rig.step()
        rig.greeting_due = False
        rig.feed([server.flush()])

    def _wait(self, seconds: float) -> None:
        clock = self.rig.clock
        clock.now += seconds
        self._croupier.pass_time(seconds)
        while self._repairs and self._repairs[0][0] <= clock.now:
            heapq.heappop(self._repairs)[2]()

    def _restart(self) -> None:
        rig, random = self.rig, self._random
        if self._croupier.slips(0.3):
            self._croupier.play_unheard()
        self._wait(random.choice([1, 2, 5, 20]))
        if self._croupier.slips(0.15):
            rig.disk.trap, rig.disk.commits_before_trap = random.choice(COMMIT_FAULTS), 0
        rules = rig.referee.rules
        self.tally.counts["starts after a restore"] += rig.referee.unreconciled
        if random.random() < 0.3:
            rules = draw_rules(random, self.setup, rules, self._conditions.auto)
        rig.start(rules)

    # Faults

    def _draw_fault(self) -> str | None:
        if not self._conditions.faults:
            return None
        if self.rig.referee.unreconciled and self._random.random() < STOP_AFTER_A_RESTORE:
            return self._random.choice(["crash_when_idle", "sigterm"])
        just_locked, self._just_locked = self._just_locked, False
        if just_locked and self._random.random() < BACKUP_OF_A_FAULT:
            return "restore"
        boost = AFTER_A_FAULT if self._just_struck else RARE_PHASES.get(self.rig.view["phase"], 1)
        self._just_struck = self._random.random() < FAULT_CHANCE * boost
        return self._random.choices(FAULTS, WEIGHTS)[0] if self._just_struck else None

    def _inject(self, fault: str) -> None:
        """A fault is counted when it strikes, which for a commit's is at the commit."""
        rig, random, disk = self.rig, self._random, self.rig.disk
        match fault:
            case _ if fault in COMMIT_FAULTS:
                disk.trap, disk.commits_before_trap = fault, random.choice([0, 0, 1])
                return
            case "disk_full" if not disk.full:
                self._for_a_while(disk, "full", [1, 2, 4])
            case "disk_low" if not disk.low:
                self._for_a_while(disk, "low", [2, 8])
            case "silence" if self.setup.device not in SCANNERS and not rig.muted:
                self._for_a_while(rig, "muted", [1, 2, 4, 7])
            case "unplug" if rig.plugged:
                rig.unplug()
                self._after(random.choice([0, 2, 6]), rig.plug)
            case "long_outage" if rig.plugged:
                rig.unplug()
                self._after(random.choice([15, 40]), rig.plug)
            case "restore" if rig.view["round"] <= LAST_BACKUP_ROUND:
                self._after(random.choice([0, 5, 20, 90]), partial(self._to_restore.append, take_backup(rig)))
                return
            case "sigterm":
                rig.engine.stop()
            case "clock_step":
                rig.clock.epoch += random.choice([-1, 1]) * random.choice([1, 30, 3600, 86_400 * 400])
            case "croupier_away":
                self._away_until = rig.clock.now + random.choice([20, 70, 130])
            case "stall" | "crash_when_idle":
                pass
            case _:
                return
        rig.strike(fault)

    def _for_a_while(self, part: object, flag: str, seconds: list[float]) -> None:
        setattr(part, flag, True)
        self._after(self._random.choice(seconds) + 1e-3, partial(setattr, part, flag, False))

    def _after(self, seconds: float, repair: Callable[[], None]) -> None:
        heapq.heappush(self._repairs, (self.rig.clock.now + seconds, next(self._order), repair))

    def _until(self, done: Callable[[], object], otherwise: str, turn: Callable[[], None]) -> None:
        give_up_at = self.rig.clock.now + RECOVERY_SECONDS
        while not done():
            if self.rig.clock.now > give_up_at:
                raise Violation(f"{otherwise} in {RECOVERY_SECONDS} s without a fault: {self.rig.view}")
            turn()

    def _calm(self) -> None:
        rig, referee = self.rig, self.rig.referee
        rig.disk.trap, self._croupier.careful = None, True
        self._until(
            lambda: rig.connected and not (self._repairs or self._to_restore),
            "the controller did not start",
            self._turn,
        )
        paid = referee.paid_rounds + bool(referee.books.playing)  # a whole round, from its opening
        self._until(lambda: referee.paid_rounds > paid and rig.running, "play did not resume", self._turn)
        self._croupier.careful = self._conditions.untouched
        self.tally.counts["recoveries checked"] += 1

    # The end

    def _wind_up(self) -> None:
        rig, books = self.rig, self.rig.referee.books
        self._croupier.careful = True

        def close() -> None:
            while not rig.connected:
                self._turn()
            self._wait(self._croupier.pause())
            self._croupier.act()
            rig.ask("close", "supervisor")
            rig.step()

        self._until(lambda: rig.view["phase"] == "closed", "the table did not close", close)
        for player in PLAYERS:
            rig.ask("cash-out", "platform", player=player)
        rig.step()
        left = books.playing or books.prison or any(books.free(player) > 0 for player in PLAYERS)
        require(not left, "money was left on a closed table")
        if self._audited:
            self._check_statements()

    def _check_statements(self) -> None:
        """What the table says of each single bet must add up to what each player has won."""
        journal, referee = self.rig.engine.journal, self.rig.referee
        statements = {
            stated["id"]: stated for past in journal.rounds_from(1) for stated in statements_in(journal, past)
        }
        known = journal.known_bets(list(referee.bets))
        require(known.keys() == referee.bets.keys(), "an accepted bet cannot be looked up")
        won: Counter[str] = Counter()
        for bet in known.values():
            stated = statements[bet.id]
            require(stated["payout"] is not None, f"bet {bet.id} was neither paid nor returned")
            won[stated["player"]] += (stated["payout"] or 0) - stated["amount"]
        require(won == Counter(referee.books.won), f"the bets' statements add up to {won}")

    def _verify(self) -> None:
        try:
            verified = verify_journal(self.rig.config.journal_path)
        except JournalError as error:
            raise Violation(f"`verify` rejects the journal: {error}") from None
        self.rig.referee.check_accounts(verified.state.ledger.balances)
        self.tally.counts["journals verified"] += 1
