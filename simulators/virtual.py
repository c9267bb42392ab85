"""A whole table in this process, on a virtual clock: the real driver, machine and journal, fed real bytes."""

import itertools
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import UNSET

from controller.config.model import Config
from controller.config.reloading import reloaded
from controller.core.actors import Actor
from controller.core.commands.base import Command, Reply
from controller.core.commands.money import BuyIn, Decide, PlaceBets
from controller.core.commands.staff import Open, Resume
from controller.core.events import Maybe
from controller.core.refusal import Refusal
from controller.core.round import views
from controller.core.round.changes import ChangeSource
from controller.games.cards.commands import ClearCards, ConfirmHand
from controller.games.roulette.commands import PlaceDolly
from controller.journal.records import Record
from controller.journal.statements import statement_of
from controller.journal.writer import Journal
from controller.runtime.engine import Engine, Request
from drivers.links.link import Connected, Disconnected, LinkError, LinkEvent, Received
from simulators.interface import simulator_for
from simulators.setup import Sections, confirm_is_default, dolly_is_default, write_config
from simulators.wheels.wheel import Mishap, SimulatedWheel, Spin

SUPERVISOR = Actor("pit-1", "supervisor")
CROUPIER = Actor("croupier-1", "croupier")
PLATFORM = Actor("platform-1", "platform")

Json = dict[str, Any]  # an event as it is stored

STEP_SECONDS = 0.25


class VirtualClock:
    def __init__(self) -> None:
        self.now = 0.0
        self.epoch = 1_800_000_000.0  # change it to step the wall clock

    def monotonic(self) -> float:
        return self.now

    def time(self) -> float:
        return self.epoch + self.now


def make_command(kind: type[Command], fields: Json) -> Command:
    """Checks the fields as the API would."""
    return msgspec.convert(fields, kind)


class VirtualController:
    """The real engine and its journal, at one end of a cable. The soak drives this part alone."""

    config: Config

    def __init__(self, folder: Path) -> None:
        self.clock = VirtualClock()
        self.plugged, self.muted = True, False
        self.inputs: list[LinkEvent] = []  # on the wire, for the controller's next step
        self._folder = folder
        self._ids = itertools.count(1)

    def configure(self, game: str, *layers: Sections) -> None:
        self.config = write_config(self._folder, game, *layers)
        self.config.table.state_dir.mkdir(exist_ok=True)

    def feed(self, reads: Iterable[bytes]) -> None:
        """Puts bytes on the wire. The controller sees them at its next step."""
        if self.plugged and not self.muted:
            self.inputs += [Received(data, self.clock.now) for data in reads if data]

    def delay_inputs(self) -> None:
        """Makes the waiting bytes arrive now, as they do for a controller that has been frozen."""
        self.inputs = [
            Received(e.data, self.clock.now) if isinstance(e, Received) else e for e in self.inputs
        ]

    def unplug(self) -> None:
        self.plugged = False
        self.inputs.append(Disconnected(LinkError("port_lost", "It was unplugged.", "Plug it in.")))

    def plug(self) -> None:
        self.plugged = True
        self.inputs.append(Connected())

    def filled_in(self, kind: type[Command], round_now: int, fields: Json) -> Json:
        """A command's fields, with a fresh id and the present round if it takes them."""
        defaults = {"id": f"request-{next(self._ids)}", "round": round_now}
        return {key: defaults[key] for key in defaults if key in kind.__struct_fields__} | fields


class VirtualTable(VirtualController):
    """Keyword arguments are sections of the configuration. Time passes only in its methods."""

    def __init__(self, folder: Path, game: str = "roulette", seed: int = 0, **sections: Sections) -> None:
        super().__init__(folder)
        self._layers = [sections]
        self.configure(game, sections)
        self.events: list[Json] = []
        self.free_bytes = 2**40
        driver = self.config.device.driver
        if self.config.wheel:
            self.wheel: SimulatedWheel = simulator_for(driver)(seed, self.config.game_settings.pockets)
        else:
            self.scanner = simulator_for(driver)(seed)
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.journal.close()

    # The controller

    def _start(self) -> None:
        self.inputs = [Connected()] if self.plugged else []
        journal = Journal(self.config.journal_path)
        self.engine = Engine(self.config, journal, self.clock, self._receive, lambda: self.free_bytes)
        self.engine.on_commit = self._collect
        self.engine.start(users=self.config.users_on_record)
        self.step()

    def restart(self, **sections: Sections) -> None:
        """Kills the controller without warning and starts it again, with these settings changed."""
        self.engine.journal.close()
        self._layers.append(sections)
        self.configure(self.config.table.game, *self._layers)
        self._start()

    def reload(self, by: Maybe[str] = UNSET, reason: Maybe[str] = UNSET, **sections: Sections) -> list[str]:
        """Changes these settings as `tableside reload` would. Returns the keys that need a restart."""
        read = write_config(self._folder, self.config.table.game, *self._layers, sections)
        self._layers.append(sections)
        self.config, needs_restart = reloaded(self.config, read)
        self.engine.reload(
            self.config.stored_rules, self.config.users_on_record, ChangeSource("reload", by, reason)
        )
        self.step()
        return needs_restart

    def step(self, *requests: Request) -> None:
        inputs, self.inputs = self.inputs, []
        self.engine.step(inputs, requests)

    def _collect(self, records: list[Record]) -> None:
        self.events += [json.loads(record.body) for record in records]

    # Time and the device

    def wait(self, seconds: float, frozen: bool = False) -> None:
        """With `frozen`, the controller does not run, and the device's bytes pile up for it."""
        end = self.clock.now + seconds
        while (left := end - self.clock.now) > 1e-9:
            self.clock.now += min(left, STEP_SECONDS)
            if self.config.wheel:
                self.feed([self.wheel.advance(min(left, STEP_SECONDS))])
            if not frozen:
                self.step()
        if frozen:
            self.delay_inputs()

    def wait_for(self, phase: str, seconds: float = 300) -> None:
        end = self.clock.now + seconds
        while self.phase != phase:
            if self.clock.now >= end:
                raise TimeoutError(f"the table is still in {self.phase}, not {phase}: {self.view}")
            self.play_croupier()
            self.wait(STEP_SECONDS)

    def _receive(self, data: bytes) -> None:
        if self.config.wheel:
            self.wheel.receive(data)
        else:
            self.feed(self.scanner.receive(data))

    def spin(self, pocket: str | None = None, mishap: Mishap | None = None) -> Spin:
        """Spins, and waits until the sensors have their verdict or the spin is over.

        It then places the dolly, unless the caller set `roulette.dolly` and so plays that part.
        """
        spin, seen = self.wheel.spin(pocket, mishap), len(self.events)
        while self.wheel.now < spin.over_at + STEP_SECONDS:
            self.wait(STEP_SECONDS)
            if any(event["type"] in ("result", "pocket_read", "ball_rested") for event in self.events[seen:]):
                break
        if self.view["awaits_dolly"] and spin.pocket and dolly_is_default(self.config):
            self.do(PlaceDolly, CROUPIER, pocket=spin.pocket)
        return spin

    def deal(self, *cards: str) -> None:
        """Scans each card, a second after the one before, and plays the croupier."""
        for card in cards:
            self.wait(1)
            self.feed(self.scanner.scan(card))
            self.step()
            self.play_croupier()

    def play_croupier(self) -> None:
        """Confirms a hand as it was read, or clears a void one, unless the caller set `confirm`."""
        if not confirm_is_default(self.config):
            return
        view = self.view
        if view["phase"] == "confirming" and not view["disputed"]:
            self.do(ConfirmHand, CROUPIER, cards=view["cards"])
            self.step()
        elif (view["waiting_for"] or {}).get("code") == "clear_cards":
            self.do(ClearCards, CROUPIER)

    def misread(self) -> None:
        self.feed(self.scanner.misread())
        self.step()

    def unplug(self) -> None:
        super().unplug()
        self.step()

    def plug(self) -> None:
        super().plug()
        self.step()

    def wait_for_device(self) -> None:
        for _ in range(int(60 / STEP_SECONDS)):
            if self.view["device"]["ready"]:
                return
            self.wait(STEP_SECONDS)
        raise TimeoutError(f"the device is not ready: {self.view}")

    # People

    def do(self, kind: type[Command], by: Actor = SUPERVISOR, **fields: Any) -> Reply:
        """Sends a command, filling in a fresh id and the present round. Raises Refusal."""
        request = Request(make_command(kind, self.filled_in(kind, self.view["round"], fields)), by)
        self.step(request)
        if isinstance(request.answer, Refusal):
            raise request.answer
        assert request.answer is not None
        return request.answer

    def open(self) -> None:
        self.wait_for_device()
        self.do(Open)

    def resume(self) -> None:
        self.wait_for_device()
        self.do(Resume)
        self.play_croupier()

    def buy_in(self, player: str, amount: int) -> None:
        self.do(BuyIn, PLATFORM, player=player, amount=amount)

    def bet(self, player: str, on: str, stake: int, id: str | None = None) -> Reply:
        slip = {"id": id or f"bet-{next(self._ids)}", "player": player, "on": on, "stake": stake}
        result: Reply = self.do(PlaceBets, PLATFORM, bets=[slip])["results"][0]
        return result

    def decide(self, bet_id: str, choice: str) -> Reply:
        return self.do(Decide, PLATFORM, bet=bet_id, choice=choice)

    # Looking

    @property
    def view(self) -> Reply:
        return self.engine.view()

    @property
    def phase(self) -> str:
        return str(self.view["phase"])

    def player(self, name: str) -> Reply:
        return views.player_view(self.engine.table.state, name)

    def balance(self, name: str) -> int:
        return int(self.player(name)["balance"])

    def statement(self, bet_id: str) -> Reply:
        journal = self.engine.journal
        bet = journal.known_bets([bet_id])[bet_id]
        return statement_of(journal, next(journal.rounds_from(bet.round)), bet)

    def events_of(self, kind: str) -> list[Json]:
        return [event for event in self.events if event["type"] == kind]
