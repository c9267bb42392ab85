"""Starts every part of a table's service, runs it until it is told to stop, and stops them in turn."""

import gc
import logging
import signal
import socket
import sys
from contextlib import ExitStack, closing

from controller.api.server import ApiServer
from controller.bias.monitor import WheelMonitor
from controller.config.model import Address, Config
from controller.config.tls import check_tls
from controller.display import NumberDisplay
from controller.floor.settings import check_floor
from controller.journal.lock import holding
from controller.journal.records import Record
from controller.journal.writer import Journal
from controller.monitoring.logs import log_records, logging_to_stderr
from controller.monitoring.metrics import Metrics
from controller.monitoring.server import MetricsServer
from controller.recorder.recorder import FlightRecorder
from controller.service.loop import TableLoop
from controller.service.notify import notify
from controller.table.events import Reply
from drivers.errors import UserError

log = logging.getLogger(__name__)


def run_service(config: Config) -> None:
    check_tls(config.api)
    check_floor(config.nats)
    sys.setswitchinterval(0.001)  # the longest that a busy API thread keeps the table loop waiting
    with ExitStack() as parts:
        parts.enter_context(logging_to_stderr())
        parts.enter_context(holding(config.table.state_dir))
        api_socket = parts.enter_context(_listen("api.listen", config.api.listen))
        metrics_socket = parts.enter_context(_listen("metrics.listen", config.metrics.listen))
        journal = parts.enter_context(closing(Journal(config.journal_path)))
        link, recorder = config.device.link(), FlightRecorder.for_table(config)
        loop = TableLoop(config, journal, link, recorder)
        engine = loop.engine
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: engine.stop())

        monitor = WheelMonitor(config) if config.wheel else None
        api = ApiServer(loop, api_socket, monitor)
        loop.vital["API server"] = lambda: api.alive
        engine.listeners.insert(0, api.hub.publish)
        metrics = Metrics(loop, recorder, _attach_display(config, loop, parts))
        engine.on_commit_time, loop.on_input_time = (
            metrics.commit_seconds.observe,
            metrics.input_seconds.observe,
        )
        engine.listeners += [metrics.count, log_records]

        def show(view: Reply) -> None:
            api.hub.show(view)
            metrics.observe()

        loop.on_view = show

        recorder.start()
        parts.callback(recorder.stop)
        engine.start()
        if monitor:
            _watch_wheel(monitor, loop, metrics, parts)
        _join_floor(config, loop, metrics, parts)
        link.start(loop.inbox.wake)
        parts.callback(link.stop)
        api.start()
        parts.callback(api.stop)
        parts.callback(loop.inbox.close)  # runs first, while the API can still deliver the refusals
        MetricsServer(metrics_socket, metrics.registry, loop.health).start()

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
        loop.run()
        notify("STOPPING=1")
        log.info("Stopped.")


def _attach_display(config: Config, loop: TableLoop, parts: ExitStack) -> NumberDisplay | None:
    if config.display is None:
        return None
    display = NumberDisplay(config.display)

    def show_results(records: list[Record]) -> None:
        for event in (record.event for record in records):
            latest = event["round"] == loop.engine.table.state.round
            if event["type"] == "result" or (
                event["type"] == "round_corrected" and latest and event["result"]
            ):
                display.show(event["result"]["pocket"])

    loop.engine.listeners.append(show_results)
    display.start()
    parts.callback(display.stop)
    return display


def _watch_wheel(monitor: WheelMonitor, loop: TableLoop, metrics: Metrics, parts: ExitStack) -> None:
    loop.engine.listeners.insert(0, monitor)  # so that a screen told of a round finds it catching up
    metrics.registry.register(monitor)
    monitor.start()
    parts.callback(monitor.stop)


def _join_floor(config: Config, loop: TableLoop, metrics: Metrics, parts: ExitStack) -> None:
    if config.nats is None:
        return
    from controller.floor.publisher import Publisher  # nats-py is an extra

    publisher = Publisher(config.nats, loop)
    metrics.registry.register(publisher)
    publisher.start()
    parts.callback(publisher.stop)


def _listen(key: str, address: Address) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        return socket.create_server(address, family=family, backlog=1024)
    except OSError as error:
        raise UserError(
            f"{key}: cannot listen on {address}: {error.strerror}. Free it, or choose another."
        ) from None
