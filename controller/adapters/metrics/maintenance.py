"""How the table is looked after: its last reload, its software, and its last backup and verification."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from prometheus_client.core import GaugeMetricFamily, InfoMetricFamily, Metric

from controller.core.commands.base import Reply
from controller.core.events import timestamp
from controller.runtime.software_watch import SoftwareWatch
from controller.runtime.status_files import LAST_BACKUP, LAST_VERIFIED, VERIFY_FAILED, StatusFiles


class LastReload(NamedTuple):
    reloads: int = 0  # since the start, refused ones too
    at: str | None = None
    problem: str | None = None  # why it was refused
    changed: tuple[str, ...] = ()
    needs_restart: tuple[str, ...] = ()


class MaintenanceMetrics:
    def __init__(
        self,
        last_reload: Callable[[], LastReload],
        rules_waiting: Callable[[], bool],
        software: SoftwareWatch,
        status_files: StatusFiles,
    ) -> None:
        self._last_reload, self._rules_waiting = last_reload, rules_waiting
        self._software, self._status_files = software, status_files

    def health(self) -> Reply:
        at_start, backup, verified = (
            self._software.at_start,
            self._when(LAST_BACKUP),
            self._when(LAST_VERIFIED),
        )
        return {
            "configuration": {**self._last_reload()._asdict(), "rules_waiting": self._rules_waiting()},
            "software": {
                "version": at_start.version,
                "digest": at_start.digest,
                "changed": self._software.changed,
            },
            "last_backup": timestamp(backup) if backup else None,
            "last_verified": timestamp(verified) if verified else None,
            "verify_failed": bool(self._when(VERIFY_FAILED)),
        }

    def collect(self) -> Iterator[Metric]:
        reload, digest = self._last_reload(), self._software.at_start.digest
        yield InfoMetricFamily(
            "tableside_software", "The files that the table started with.", {"digest": digest}
        )
        for name, meaning, value in (
            ("software_changed", "1 if the installed files have changed.", bool(self._software.changed)),
            ("config_reload_failed", "1 if the last reload was refused.", bool(reload.problem)),
            ("config_keys_needing_restart", "Keys that a reload had to leave.", len(reload.needs_restart)),
            ("last_backup_timestamp_seconds", "The last good backup's time, or 0.", self._when(LAST_BACKUP)),
            (
                "last_verified_timestamp_seconds",
                "The last good verification's time, or 0.",
                self._when(LAST_VERIFIED),
            ),
            ("verify_failed", "1 if the last nightly verification failed.", bool(self._when(VERIFY_FAILED))),
        ):
            yield GaugeMetricFamily(f"tableside_{name}", meaning, value)

    def _when(self, name: str) -> int:
        status_file = self._status_files.read(name)
        return int(status_file.written_at) if status_file else 0
