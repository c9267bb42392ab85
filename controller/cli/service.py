"""The one place that wires a service together: starts each part, runs the table, and stops them in turn."""

import gc
import logging
import multiprocessing
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Protocol, TypeVar

from controller.adapters.http.settings import check_tls
from controller.adapters.log import log_event, logging_to_stderr
from controller.adapters.metrics.metrics import Metrics
from controller.adapters.metrics.server import MetricsServer
from controller.adapters.metrics.service import ServiceGauges
from controller.adapters.nats.settings import check_floor
from controller.adapters.number_display import NumberDisplay
from controller.adapters.recorder import FlightRecorder
from controller.adapters.wheel_health import WheelMonitor
from controller.config.load import config_digest
from controller.config.model import Config
from controller.core.commands import Reply
from controller.journal.checkpoints import Checkpointer
from controller.journal.lock import holding
from controller.journal.records import Record
from controller.journal.writer import Journal
from controller.runtime.loop import TableLoop
from controller.runtime.notify import notify
from controller.runtime.port import Follower
from controller.runtime.remote import PortServer
from controller.runtime.settings import Address
from drivers.errors import UserError

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 2


class _Part(Protocol):
    def start(self) -> None: ...

    def stop(self) -> None: ...


Part = TypeVar("Part", bound=_Part)


def run_service(config: Config) -> None:
    check_tls(config.api)
    check_floor(config.nats)
    sys.setswitchinterval(0.001)  # the longest that another thread keeps the table loop waiting
    gc.set_threshold(10_000)  # or a batch of bets would be walked twice, and then grow old
    with ExitStack() as parts:

        def started(part: Part) -> Part:
            part.start()
            parts.callback(part.stop)
            return part

        api_pipe = parts.enter_context(_api_process(config))  # first, while there is no thread or open file
        parts.enter_context(logging_to_stderr())
        parts.enter_context(holding(config.table.state_dir))
        _listen("api.listen", config.api.listen).close()  # the API's server would share a port that is taken
        metrics_socket = parts.enter_context(_listen("metrics.listen", config.metrics.listen))
        journal = parts.enter_context(closing(Journal(config.journal_path, _ProgressReport())))

        journal.leave_checkpoints_to_others()
        started(Checkpointer(journal.path))
        recorder = started(FlightRecorder.for_table(config, config.recorder))
        link, metrics = config.device.link(), Metrics(config, config_digest(config))
        table = TableLoop(config, journal, link, recorder, metrics)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: table.stop())

        handlers: list[Callable[[Record], None]] = [
            metrics.count,
            lambda record: log_event(config.game, record.event),
        ]
        display = started(NumberDisplay(config.display, table)) if config.display else None
        follower = started(Follower(table, [*handlers, *([display.take] if display else [])]))
        parts.callback(link.stop)
        table.start()

        reports: dict[str, Callable[[], Reply]] = {}
        if config.wheel:
            monitor = started(WheelMonitor(config, table))
            reports["wheel"] = monitor.latest
            metrics.registry.register(monitor)
        if config.nats:
            from controller.adapters.nats.publisher import Publisher  # nats-py is an extra

            metrics.registry.register(started(Publisher(config.nats, config, table)))
        gauges = ServiceGauges(
            config, table, lambda: recorder.dropped, (lambda: display.up) if display else None
        )
        metrics.registry.register(gauges)
        MetricsServer(
            metrics_socket, metrics.registry, gauges.health, before_scrape=follower.catch_up
        ).start()
        api = started(PortServer(api_pipe, table, reports))

        log.info(
            "%s is running: API and screens at %s, journal at %s",
            config.table.id,
            config.api.url,
            journal.path,
        )
        if not config.users:
            log.warning("Nobody can use it yet: add someone with `tableside add-user`, then restart.")
        gc.freeze()  # or every full collection would walk all the imported code, in mid-round
        notify("READY=1")
        table.run(vital={"API server": lambda: api.alive})
        notify("STOPPING=1")
        follower.catch_up()
        log.info("Stopped.")


@contextmanager
def _api_process(config: Config) -> Iterator[Connection]:
    forking = multiprocessing.get_context("fork")
    ours, theirs = forking.Pipe()
    process = forking.Process(target=_serve_api, args=(config, theirs, ours), name="api")
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        process.kill()  # it holds nothing, and has had its time to finish
        process.join()


def _serve_api(config: Config, pipe: Connection, tables_end: Connection) -> None:
    """It ends when the table says so, or when the table's end of the pipe closes."""
    tables_end.close()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)  # a round may still have to finish
    from controller.adapters.http.server import serve  # only this process needs the web framework
    from controller.adapters.screens.routes import screen_routes

    with logging_to_stderr(), suppress(EOFError, ConnectionError):
        serve(pipe, config, config.api, config.users, screen_routes(config.game))


class _ProgressReport:
    """Tells people and systemd that a long reading of the journal is going on."""

    def __init__(self) -> None:
        self._due = 0.0

    def __call__(self, task: str, done: int, total: int) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + PROGRESS_SECONDS
            status = f"{task}: record {done:,} of {total:,}"
            log.info("%s", status)
            notify(f"WATCHDOG=1\nEXTEND_TIMEOUT_USEC={60 * 10**6}\nSTATUS={status}")


def _listen(key: str, address: Address) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        return socket.create_server(address, family=family, backlog=1024)
    except OSError as error:
        raise UserError(
            f"{key}: cannot listen on {address}: {error.strerror}. Free it, or choose another."
        ) from None
