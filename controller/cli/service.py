"""The one place that wires a service together: starts each part, runs the table, and stops them in turn."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Protocol, TypeVar

from msgspec import UNSET

from controller.adapters.device_health import DeviceMonitor
from controller.adapters.http.settings import tls_context
from controller.adapters.log import log_event, logging_to_stderr
from controller.adapters.metrics.maintenance import MaintenanceMetrics
from controller.adapters.metrics.metrics import Metrics
from controller.adapters.metrics.server import MetricsServer
from controller.adapters.metrics.service import ServiceGauges
from controller.adapters.nats.replica.files import ReplicaFiles
from controller.adapters.nats.settings import check_floor
from controller.adapters.number_display import NumberDisplay
from controller.adapters.recorder import FlightRecorder
from controller.adapters.video.settings import check_video
from controller.adapters.wheel_health import WheelMonitor
from controller.cli.api_process import ApiProcess
from controller.cli.reloader import Reloader
from controller.config.expiry import ExpiredTokens
from controller.config.load import config_digest, load_config
from controller.config.model import Config
from controller.core.commands.base import Reply
from controller.core.events import Started
from controller.core.round.table import Camera
from controller.journal.checkpoints import Checkpointer
from controller.journal.lock import lock_state_dir
from controller.journal.records import Record
from controller.journal.writer import Journal
from controller.runtime.loop import TableLoop
from controller.runtime.notify import notify
from controller.runtime.port import RecordDispatcher
from controller.runtime.software import Software
from controller.runtime.software_watch import SoftwareWatch
from controller.runtime.status_files import RUNNING, StatusFiles
from controller.runtime.throttle import Throttle
from drivers.errors import ConfigError

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 2


class _Part(Protocol):
    def start(self) -> None: ...

    def stop(self) -> None: ...


Part = TypeVar("Part", bound=_Part)


def run_service(path: Path, hangups: SimpleQueue[int]) -> None:
    config, software = load_config(path), Software.installed()
    start = Started(
        version=software.version,
        digest=software.digest,
        device=config.device.on_record(),
        driver=software.driver(config.device.driver),
        camera=(config.video and config.video.recordings and config.video.path) or UNSET,
    )
    expired = ExpiredTokens(config.table.state_dir)
    in_force = expired.without_expired(config)
    tls_context(config.api)
    check_floor(config.nats)
    check_video(config.video)
    sys.setswitchinterval(0.001)  # the longest that another thread keeps the table loop waiting
    gc.set_threshold(10_000)  # or a batch of bets would be walked twice, and then grow old
    with ExitStack() as parts:

        def started(part: Part) -> Part:
            part.start()
            parts.callback(part.stop)
            return part

        api = parts.enter_context(closing(ApiProcess(in_force)))  # first, since it forks
        parts.enter_context(logging_to_stderr())
        parts.enter_context(lock_state_dir(config.table.state_dir))
        _check_not_a_spare(config)
        config.api.listen.listen("api.listen").close()  # a port that is taken must not cost a journal record
        metrics_socket = parts.enter_context(config.metrics.listen.listen("metrics.listen"))
        progress = partial(_report_progress, Throttle(PROGRESS_SECONDS))
        journal = parts.enter_context(closing(Journal(config.journal_path, progress)))

        journal.leave_checkpoints_to_others()
        started(Checkpointer(journal.path))
        recorder = started(FlightRecorder.for_table(config, config.recorder))
        link, metrics = config.device.link(), Metrics(config, config_digest(config))
        replica = None
        if config.nats and config.nats.replica != "off":
            from controller.adapters.nats.replica.sender import ReplicaSender  # nats-py is an extra

            metrics.registry.register(replica := ReplicaSender(config.nats, config))
        video, recording = config.video, None
        if video and video.recordings:
            from controller.adapters.video.monitor import RecordingMonitor  # it loads the web framework

            metrics.registry.register(recording := RecordingMonitor(video))

        def camera() -> Camera | None:
            return video.camera(recording.is_recording if recording else None) if video else None

        table = TableLoop(config, journal, link, recorder, metrics, replica, camera)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: table.stop())

        device_monitor = DeviceMonitor(config, lambda: table.status().device.tally)
        metrics.registry.register(device_monitor)
        handlers: list[Callable[[Record], None]] = [
            metrics.count,
            lambda record: device_monitor.take(record.event),
            lambda record: log_event(config.game, record.event),
        ]
        display = started(NumberDisplay(config.display, table)) if config.display else None
        dispatcher = started(RecordDispatcher(table, [*handlers, *([display.take] if display else [])]))
        parts.callback(link.stop)
        table.start(start, in_force.users_on_record)

        reports: dict[str, Callable[[], Reply]] = {}
        monitor = None
        if config.wheel:
            monitor = started(WheelMonitor(config, table))
            reports["wheel"] = lambda: {**monitor.latest(), "parts": device_monitor.latest()}
            metrics.registry.register(monitor)
        reports["equipment"] = lambda: {
            "advice": device_monitor.latest()["advice"],
            "wheel_alarm": monitor is not None and monitor.is_alarmed,
            "spare": replica.report().spare if replica else None,
        }
        if config.nats:
            from controller.adapters.nats.publisher import Publisher  # nats-py is an extra

            metrics.registry.register(started(Publisher(config.nats, config, table, replica)))
        gauges = ServiceGauges(
            config, table, lambda: recorder.dropped, (lambda: display.up) if display else None
        )
        metrics.registry.register(gauges)
        watch, status_files = started(SoftwareWatch(table, software)), StatusFiles(config.table.state_dir)
        reloader = Reloader(path, config, table, api, hangups, expired)
        reloader.watchers += [lambda new: metrics.configured(config_digest(new)), lambda _: watch.check()]
        maintenance = MaintenanceMetrics(
            lambda: reloader.last, lambda: table.rules_waiting, watch, status_files
        )
        metrics.registry.register(maintenance)
        status_files.remove(RUNNING)  # even a full disk must not leave the number of an earlier process
        _note_running(config)
        reloader.watchers.append(_note_running)
        api.start(table, reports)
        parts.callback(api.stop)
        table.api_status = api.status
        if video and recording:  # after the API, which the media server asks before it answers them
            from controller.adapters.video.keeper import ClipKeeper

            started(recording)
            metrics.registry.register(started(ClipKeeper(video, config, table)))
        MetricsServer(
            metrics_socket,
            metrics.registry,
            lambda: {
                **gauges.health(),
                **maintenance.health(),
                **(replica.health() if replica else {}),
                "parts": device_monitor.latest(),
                "config_file": reloader.compare_file(),
            },
            before_scrape=dispatcher.catch_up,
        ).start()
        reloader.start()

        log.info(
            "%s is running: API and screens at %s, journal at %s",
            config.table.id,
            config.api.url,
            journal.path,
        )
        if not config.users:
            log.warning("Nobody can use it yet: add someone with `tableside add-user`, then reload.")
        gc.freeze()  # or every full collection would walk all the imported code, in mid-round
        notify("READY=1")
        table.run(vital={"API server": lambda: api.supervised})
        notify("STOPPING=1")
        dispatcher.catch_up()
        log.info("Stopped.")


def _note_running(config: Config) -> None:
    users_file = config.table.users_file and os.path.realpath(config.table.users_file)
    with suppress(OSError):
        StatusFiles(config.table.state_dir).write(
            RUNNING, pid=os.getpid(), id=config.table.id, metrics=config.metrics.listen, users_file=users_file
        )


def _check_not_a_spare(config: Config) -> None:
    if ReplicaFiles(config.table.state_dir).is_a_spares(config.journal_path):
        raise ConfigError(
            f"{config.table.state_dir}: is a spare's folder, or a takeover broke off in it. "
            "To run the table here, run `tableside takeover` first."
        )


def _report_progress(throttle: Throttle, task: str, done: int, total: int) -> None:
    """Tells people and systemd that a long reading of the journal is going on."""
    if throttle.is_due():
        status = f"{task}: record {done:,} of {total:,}"
        log.info("%s", status)
        notify(f"WATCHDOG=1\nEXTEND_TIMEOUT_USEC={60 * 10**6}\nSTATUS={status}")
