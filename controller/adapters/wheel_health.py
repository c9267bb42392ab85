"""Runs the wheel's bias tests after every spin, on a thread of their own."""

import logging
import time
from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily, Metric

from controller.games.roulette.bias import checkpoint
from controller.games.roulette.bias.history import FOLLOWED, WheelHistory
from controller.games.roulette.bias.report import LiveReport, report
from controller.journal.feed import JournalCursor
from controller.runtime.port import TablePort
from controller.runtime.settings import TableConfig
from drivers.worker import Worker

log = logging.getLogger(__name__)

RECORDS_A_READ = 200  # a few milliseconds of work
CHECKPOINT_RECORDS = 2000
RETRY_SECONDS = 60
YIELD_SECONDS = 0.25  # after a result, so that its subscribers get the interpreter first
REST_FACTOR = 4  # while catching up, it rests this many times as long as it has worked


def read_more(history: WheelHistory, cursor: JournalCursor) -> bool:
    """Reads a few records. True if there are more."""
    for record in cursor.read(RECORDS_A_READ):
        history.take(record.event, record.hash)
    if history.outdated and not cursor.lag:
        history.start_again()
        cursor.seq = 0
    return bool(cursor.lag)


class WheelMonitor(Worker):
    """A Prometheus collector too. Any thread may call `latest`."""

    def __init__(self, config: TableConfig, table: TablePort) -> None:
        super().__init__("wheel health")
        self._state_dir, self._table = config.table.state_dir, table
        self._settings = config.game_settings
        self._saved_seq = 0
        self._report = report(WheelHistory.of(self._settings).health, "round")
        self._reported_seq: int | None = None  # the report covers the journal up to here
        table.watch(self.woken.set)

    def latest(self) -> LiveReport:
        seq = self._reported_seq  # read first, since the report is replaced before it
        unread = None if seq is None else self._table.follow(seq, FOLLOWED).read_recent(RECORDS_A_READ * 100)
        return {**self._report, "catching_up": unread != []}

    @property
    def is_alarmed(self) -> bool:
        """True while the wheel shows a bias, or has repeated its results."""
        return bool(self._report["alarm"] or self._report["feed_faults"])

    def collect(self) -> Iterator[Metric]:
        latest = self._report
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

    def run(self) -> None:
        while not self.stopping.is_set():
            try:
                self._follow()
            except Exception:
                log.exception("The wheel tests failed, and will be tried again. The table goes on")
                self._reported_seq = None
                self.stopping.wait(RETRY_SECONDS)

    def _follow(self) -> None:
        history = self._from_checkpoint() or WheelHistory.of(self._settings)
        self._saved_seq, reported = history.seq, history.seq
        self._publish(history)
        cursor = self._table.follow(history.seq, FOLLOWED)
        while self._catch_up(history, cursor):
            if history.seq != reported:
                self._publish(history)
            self._reported_seq, reported = cursor.seq, history.seq
            if abs(history.seq - self._saved_seq) >= CHECKPOINT_RECORDS:
                self._save(history)
            self.woken.wait()
            self.stopping.wait(YIELD_SECONDS)
            self.woken.clear()
        self._save(history)

    def _from_checkpoint(self) -> WheelHistory | None:
        """None if it is damaged, or is not of this journal, as after a restore."""
        saved = checkpoint.load(self._state_dir)
        last = self._table.follow(saved.seq - 1, FOLLOWED).read(1) if saved and saved.seq else []
        return saved if saved and last and last[0].hash == saved.hash else None

    def _catch_up(self, history: WheelHistory, cursor: JournalCursor) -> bool:
        """False once it is time to stop. The last report stands meanwhile, so a recount drops no alarm."""
        started = time.thread_time()
        while read_more(history, cursor):
            if self.stopping.wait(REST_FACTOR * (time.thread_time() - started)):
                break
            started = time.thread_time()
        return not self.stopping.is_set()

    def _publish(self, history: WheelHistory) -> None:
        before, latest = self._report, report(history.health, "round")
        latest["feed_faults"] = [fault for fault in latest["feed_faults"] if fault["recent"]]
        self._report = latest
        tests, firsts = (
            {each["test"] for each in before["alarms"]},
            {each["first"] for each in before["feed_faults"]},
        )
        new = [alarm["message"] for alarm in latest["alarms"] if alarm["test"] not in tests]
        new += [fault["message"] for fault in latest["feed_faults"] if fault["first"] not in firsts]
        for message in new:
            log.warning("Wheel health: %s", message)

    def _save(self, history: WheelHistory) -> None:
        self._saved_seq = history.seq
        try:
            checkpoint.save(self._state_dir, history)
        except OSError as error:
            log.warning("The wheel tests' checkpoint cannot be saved: %s", error.strerror)
