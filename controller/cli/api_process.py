"""Runs the API in a process of its own, and replaces one that has died or hung. Play goes on meanwhile."""

import logging
import multiprocessing
import signal
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.context import ForkContext, SpawnContext

from controller.adapters.http.settings import Access
from controller.adapters.log import logging_to_stderr
from controller.config.model import Config
from controller.core.commands.base import Reply
from controller.runtime.channel import HEARTBEAT_SECONDS, Outcome, PortServer
from controller.runtime.port import HUNG_SECONDS, ApiStatus, TablePort
from drivers.errors import UserError

log = logging.getLogger(__name__)

REPLACE_SECONDS = 10


class ApiProcess:
    """Make it while there is no thread or open file, since its first process is a fork of this one."""

    def __init__(self, config: Config) -> None:
        self._config = config  # as last reloaded, so that a new process lets in no user who was removed
        self._changing = threading.Lock()
        self._stopping = threading.Event()
        self._supervisor = threading.Thread(target=self._supervise, name="API supervisor", daemon=True)
        self._restarts = 0
        self._launch(multiprocessing.get_context("fork"))

    def start(self, table: TablePort, reports: Mapping[str, Callable[[], Reply]]) -> None:
        """Returns once the API serves. Raises UserError if it cannot."""
        self._table, self._reports = table, reports
        self._connect()
        self._supervisor.start()

    def status(self) -> ApiStatus:
        port = self._port
        return ApiStatus(port.alive and port.silent_seconds < HUNG_SECONDS, self._restarts)

    @property
    def supervised(self) -> bool:
        """False once a new process has failed to start."""
        return self._supervisor.is_alive()

    def reload(self, config: Config, only_users: bool = False) -> None:
        """Returns once the API has the new users and certificate. Raises UserError if it has not."""
        with self._changing:
            self._port.reload(Access(config.users, None if only_users else config.api))
            self._config = config

    def stop(self) -> None:
        """Gives the API a moment to tell its clients."""
        self._stopping.set()
        self._port.stop()

    def close(self) -> None:
        self._stopping.set()
        while self._supervisor.is_alive():  # it may be waiting for a new process to start
            self._process.kill()
            self._supervisor.join(0.1)
        self._process.kill()
        self._process.join()

    def _launch(self, context: ForkContext | SpawnContext) -> None:
        self._pipe, pipe = context.Pipe()
        with pipe:
            process = context.Process(target=_serve, args=(self._config, pipe, self._pipe))
            process.start()
        self._process = process

    def _connect(self) -> None:
        port = PortServer(self._pipe, self._table, self._reports)
        port.start()
        self._port = port

    def _supervise(self) -> None:
        while not self._stopping.wait(HEARTBEAT_SECONDS):
            # Counted, not timed, so that a pause of this process is not blamed on the other.
            self._port.silent_seconds += HEARTBEAT_SECONDS
            if self._port.alive and self._port.silent_seconds < REPLACE_SECONDS:
                continue
            log.error("The API has %s, and is started again.", "hung" if self._port.alive else "died")
            try:
                self._replace()
            except (UserError, OSError) as error:
                log.error("The API could not be started again: %s", error)
                return
            log.info("The API is serving again.")

    def _replace(self) -> None:
        self._process.kill()  # first, since a reload may hold the lock and be waiting for it
        self._process.join()
        self._port.stop()
        self._restarts += 1
        with self._changing:
            self._launch(multiprocessing.get_context("spawn"))  # a fork would copy the journal and its locks
            self._connect()


def _serve(config: Config, pipe: Connection, tables_end: Connection) -> None:
    """The API's process. It ends when the table says so, or when the table's end of the pipe closes."""
    tables_end.close()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)  # a round may still have to finish
    from controller.adapters.http.api import Video  # only this process needs the web framework
    from controller.adapters.http.server import serve
    from controller.adapters.screens.routes import screen_routes
    from controller.adapters.video.access import VideoAccess
    from controller.adapters.video.clips import ClipSource

    api = config.api.model_copy(update={"allowed_origins": config.api.allowed_origins + config.floor.origins})
    screens = screen_routes(
        config.game,
        config.table.id,
        config.floor,
        config.screens,
        config.video.live if config.video else None,
    )
    is_synchronous = config.nats is not None and config.nats.replica == "sync"
    video = Video(
        VideoAccess(config.video) if config.video else None, ClipSource(config.video, config.table.state_dir)
    )
    with logging_to_stderr(), suppress(EOFError, ConnectionError):
        try:
            serve(pipe, config, api, config.users, screens, is_synchronous, video)
        except UserError as error:
            pipe.send(Outcome(str(error)))
