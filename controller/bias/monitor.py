"""Runs the tests after every spin, on a thread and a connection of their own."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing

from prometheus_client.core import GaugeMetricFamily, Metric

from controller.bias import checkpoint
from controller.bias.follower import Follower
from controller.bias.health import WheelHealth
from controller.bias.report import report
from controller.config.model import Config
from controller.journal.reader import JournalReader
from controller.journal.records import Record
from controller.journal.schema import open_for_reading
from controller.table.events import Reply

log = logging.getLogger(__name__)

CHECKPOINT_RECORDS = 2000
RETRY_SECONDS = 60
YIELD_SECONDS = 0.25  # after a result, so that its subscribers get the interpreter first
REST_FACTOR = 4  # while catching up, it rests this many times as long as it has worked

_NEWS = frozenset({"round_settled", "round_void", "round_corrected", "no_spin", "configured"})


class WheelMonitor:
    """An engine's listener and a Prometheus collector. Any thread may call `latest`."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._news = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="wheel health", daemon=True)
        self._saved_seq = 0
        self.report: Reply = {**report(WheelHealth(config.roulette.wheel), "round"), "catching_up": True}

    def __call__(self, records: list[Record]) -> None:
        if any(record.event["type"] in _NEWS for record in records):
            self._news.set()

    def latest(self) -> Reply:
        has_news = self._news.is_set()  # read first: it is cleared only once the report says so
        return {**self.report, "catching_up": True} if has_news else self.report

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._news.set()
        self._thread.join(timeout=5)

    def collect(self) -> Iterator[Metric]:
        latest = self.report
        alarm = GaugeMetricFamily(
            "tableside_bias_alarm", "1 while a wheel test is in alarm.", labels=["test"]
        )
        evidence = GaugeMetricFamily(
            "tableside_bias_evidence", "Log evidence as a fraction of the alarm's threshold.", labels=["test"]
        )
        for test in latest["tests"]:
            alarm.add_metric([test["test"]], test["alarm"])
            evidence.add_metric([test["test"]], test["evidence"])
        yield alarm
        yield evidence
        yield GaugeMetricFamily(
            "tableside_bias_spins", "Results that the wheel tests have read.", latest["spins"]
        )
        yield GaugeMetricFamily(
            "tableside_feed_fault",
            "1 if a block of results was lately repeated.",
            bool(latest["feed_faults"]),
        )

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._follow()
            except Exception:
                log.exception("The wheel tests failed, and will be tried again. The table goes on")
                self.report = {**self.report, "catching_up": True}
                self._stopping.wait(RETRY_SECONDS)

    def _follow(self) -> None:
        config = self._config
        follower = checkpoint.load(config.table.state_dir) or Follower(WheelHealth(config.roulette.wheel))
        self._saved_seq = follower.seq
        self._publish(follower, catching_up=True)
        with closing(open_for_reading(config.journal_path)) as db:
            db.execute("PRAGMA cache_size = -256")  # KiB: each page is read once
            while not self._stopping.is_set():
                self._catch_up(follower, JournalReader(db))
                self._news.wait()
                self._stopping.wait(YIELD_SECONDS)
                self.report = {**self.report, "catching_up": True}
                self._news.clear()
        self._save(follower)

    def _catch_up(self, follower: Follower, journal: JournalReader) -> None:
        """The last report stands until the next is whole, so a recount does not drop an alarm."""
        started = time.thread_time()
        while follower.read_page(journal):
            self.report = {**self.report, "catching_up": True}
            if self._stopping.wait(REST_FACTOR * (time.thread_time() - started)):
                return
            started = time.thread_time()
        self._publish(follower, catching_up=False)
        if abs(follower.seq - self._saved_seq) >= CHECKPOINT_RECORDS:
            self._save(follower)

    def _publish(self, follower: Follower, catching_up: bool) -> None:
        before, latest = self.report, report(follower.health, "round")
        latest["feed_faults"] = [fault for fault in latest["feed_faults"] if fault["recent"]]
        self.report = {**latest, "catching_up": catching_up}
        for kind, key in (("alarms", "test"), ("feed_faults", "first")):
            known = {finding[key] for finding in before[kind]}
            for finding in latest[kind]:
                if finding[key] not in known:
                    log.warning("Wheel health: %s", finding["message"])

    def _save(self, follower: Follower) -> None:
        self._saved_seq = follower.seq
        try:
            checkpoint.save(self._config.table.state_dir, follower)
        except OSError as error:
            log.warning("The wheel tests' checkpoint cannot be saved: %s", error.strerror)
