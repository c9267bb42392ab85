"""The production engine between a failing disk and a failing cable, watched by the referee."""

import json
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from controller.core.actors import Actor
from controller.core.commands.base import Command, Reply
from controller.core.commands.money import BuyIn, CashOut, Decide, PlaceBets, Withdraw
from controller.core.commands.staff import Close, Correct, NoMoreBets, Open, Resume, StartStopCommand, Void
from controller.core.refusal import Refusal
from controller.games.baccarat.queries import ReadRoads
from controller.games.cards.commands import (
    CallCutCard,
    CallExposedCard,
    CallUnreadCard,
    CardsDiffer,
    ClearCards,
    ConfirmHand,
    ConfirmShuffle,
    EnterCard,
    EnterHand,
    RepeatOrTwin,
)
from controller.games.roulette.commands import CallNoSpin, PlaceDolly, WitnessPocket
from controller.journal.records import Record
from controller.runtime.engine import Answer, Engine, Request
from drivers.links.link import LinkEvent
from simulators.soak.device_server import DeviceServer
from simulators.soak.disk import COMMIT_FAULTS, Crash, Disk, FailingJournal
from simulators.soak.house import GAMES
from simulators.soak.model.books import Rules
from simulators.soak.model.referees import referee_for
from simulators.soak.model.truth import Ask, Truth, require
from simulators.soak.tally import Tally
from simulators.virtual import CROUPIER, PLATFORM, SUPERVISOR, Json, VirtualController, make_command

ACTORS = {actor.role: actor for actor in (CROUPIER, PLATFORM, SUPERVISOR, Actor("camera-1", "witness"))}
COMMANDS: dict[str, type[Command]] = {
    "open": Open,
    "close": Close,
    "resume": Resume,
    "void": Void,
    "correct": Correct,
    "card": EnterCard,
    "hand": EnterHand,
    "confirm": ConfirmHand,
    "cards-differ": CardsDiffer,
    "clear": ClearCards,
    "roads": ReadRoads,
    "no-more-bets": NoMoreBets,
    "no-spin": CallNoSpin,
    "dolly": PlaceDolly,
    "witness": WitnessPocket,
    "unread-card": CallUnreadCard,
    "repeat-or-twin": RepeatOrTwin,
    "exposed-card": CallExposedCard,
    "cut-card": CallCutCard,
    "shuffle": ConfirmShuffle,
    "buy-in": BuyIn,
    "cash-out": CashOut,
    "bets": PlaceBets,
    "withdraw": Withdraw,
    "decide": Decide,
}


class Rig(VirtualController):
    def __init__(self, folder: Path, rules: Rules, tally: Tally, server: DeviceServer | None) -> None:
        super().__init__(folder)
        self.truth = Truth()
        self.referee = referee_for(self.truth, rules)
        self.disk = Disk(self._written, self._failed)
        self.tally = tally
        self.view: Reply = {"phase": "closed"}  # as of the controller's last step
        self.running = False
        self.breaks = 0  # kills, failed commits and unpluggings, each of which can lose input
        self.server = server
        self.greeting_due = False  # the server has a new connection, and has yet to send what it kept
        self.behind = False  # the last step left input unread
        self.unanswered: list[Ask] = []
        self.answered: deque[Ask] = deque(maxlen=50)
        self.lately: deque[tuple[float, object]] = deque(maxlen=40)  # for the report of a violation
        self.to_device: Callable[[bytes], None] = lambda data: None
        self.on_event: Callable[[Json], None] = lambda event: None
        self._asks: list[Ask] = []
        # The engine would swallow a Violation, so what it does is noted in order and judged after its step.
        self._to_judge: list[Callable[[], None]] = []
        self._configure(rules)

    def _configure(self, rules: Rules) -> None:
        (game,) = rules.keys() & GAMES
        self.configure(game, {"table": {"min_free_mb": 1}}, rules)

    # The process

    def start(self, rules: Rules) -> None:
        if rules is not self.referee.rules:
            self._configure(rules)
        self.truth.now = self.clock.now
        self.referee.restarting(rules)
        self.inputs = []
        if self.plugged:
            self.plug()
        journal = FailingJournal(self.config.journal_path, self.disk)
        require(journal.head()[0] == self.referee.seq, "the disk does not hold exactly what was committed")
        self.engine = Engine(self.config, journal, self.clock, self.to_device, self.disk.free_bytes)
        self.engine.on_commit = lambda records: self._to_judge.append(partial(self._told, records))
        self.running, self._last_told = True, journal.head()[0]
        self._run(self.engine.start)
        if self.running and not self.engine.outage:
            require(self.referee.books.playing is None, "a round outlived a restart")

    def kill(self) -> None:
        self.engine.journal.close()
        self.running = False
        self.breaks += 1

    def step(self, backlog: bool = False) -> None:
        """With `backlog`, the device's input is known to be waiting and cannot be had yet."""
        self.truth.now = self.clock.now
        inputs: list[LinkEvent] = []
        self.behind = backlog
        if not backlog:
            self.delay_inputs()
            inputs, self.inputs = self.inputs, []
        asks, self._asks = self._asks, []
        requests = [self._request(ask) for ask in asks]
        self._run(partial(self.engine.step, inputs, requests, backlog))
        if not backlog:
            self.truth.heard_until = self.clock.now
        self.unanswered += [ask for ask, sent in zip(asks, requests, strict=True) if sent.answer is None]

    def _run(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Crash:
            self.kill()
        to_judge, self._to_judge = self._to_judge, []
        for judge in to_judge:
            judge()
        if self.running:
            self.referee.check_accounts(self.engine.table.state.ledger.balances)
            require(self._last_told == self.referee.seq, "listeners were not told of a record")
            self.view = self.engine.view()

    # The disk

    def strike(self, fault: str, phase: str | None = None) -> None:
        self.tally.faults[fault, phase or self.view["phase"]] += 1
        self.lately.append((self.clock.now, fault))

    def _failed(self, fault: str) -> None:
        self.breaks += 1
        if fault in COMMIT_FAULTS:
            self._to_judge.append(partial(self.strike, fault))
        if not fault.startswith("crash"):
            self._to_judge.append(self.referee.commit_failed)

    def _written(self, records: list[Record]) -> None:
        self._to_judge.append(partial(self.judge_records, records))

    def judge_records(self, records: list[Record]) -> None:
        for event in (json.loads(record.body) for record in records):
            event.pop("salt", None)  # the one thing that a seed does not decide
            self.lately.append((self.clock.now, event))
            self.referee.recorded(event)
            self.on_event(event)

    def _told(self, records: list[Record]) -> None:
        require(records[0].seq == self._last_told + 1, "listeners missed a record, or heard it twice")
        self._last_told = records[-1].seq
        require(self._last_told <= self.referee.seq, "listeners were told of a record that is not on disk")

    # The cable

    @property
    def connected(self) -> bool:
        return self.plugged and self.running and not self.greeting_due

    def feed(self, reads: Iterable[bytes]) -> None:
        if self.muted:
            return
        for data in filter(None, reads):
            if self.connected:
                super().feed([data])
                self.truth.heard_live = True
            elif self.server:
                self.server.keep(data)

    def unplug(self) -> None:
        super().unplug()
        self.breaks += 1
        if self.referee.books.playing:
            self.referee.system_failed()

    def plug(self) -> None:
        super().plug()
        self.greeting_due = self.server is not None

    # Requests

    def new_id(self) -> str:
        return f"r{next(self._ids)}"

    def ask(self, route: str, role: str, **body: object) -> None:
        body = self.filled_in(COMMANDS[route], self.view["round"], body)
        if issubclass(
            COMMANDS[route], StartStopCommand
        ):  # one that changes nothing leaves no record to check an id by
            del body["id"]
        self.send_ask(Ask(route, role, body))

    def send_ask(self, ask: Ask) -> None:
        if ask not in self._asks:
            self.referee.asked(ask)
            self._asks.append(ask)

    def forget_requests(self, but: list[Ask]) -> None:
        """After a restore the platform reconciles, and repeats only what the backup has answered."""
        self._asks, self.unanswered = [], []
        self.answered.clear()
        self.answered.extend(but)

    def _request(self, ask: Ask) -> Request:
        return Request(
            make_command(COMMANDS[ask.route], ask.body),
            ACTORS[ask.role],
            lambda answer: self._to_judge.append(partial(self._judge_answer, ask, answer)),
        )

    def _judge_answer(self, ask: Ask, answer: Answer) -> None:
        self.lately.append((self.clock.now, (ask, answer)))
        if not isinstance(answer, Refusal):
            self.referee.answered(ask, answer)
            self.answered.append(ask)
        elif answer.status == 503:
            self.unanswered.append(ask)
        else:
            self.referee.refused(ask)
