"""Asks a running table how it is, at the metrics listener's /healthz, which needs no token."""

import asyncio
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import aiohttp

from controller.adapters.metrics.settings import MetricsSection
from controller.config.load import readable_keys
from controller.config.model import Config
from controller.config.neighbours import named_path
from controller.config.template import default_state_dir
from controller.runtime.settings import Address
from controller.runtime.status_files import RUNNING, StatusFiles
from controller.tools.diagnosis.host import Host
from drivers.health import DeviceHealth

ANSWER_SECONDS = 10
MAX_ANSWER_BYTES = 65_536


class Trouble(NamedTuple):
    what: str
    remedy: str


@dataclass(frozen=True)
class Health:
    """`state` is running, hung, down (nothing listens) or stranger (something else does)."""

    state: str
    report: dict[str, Any]

    @property
    def fault(self) -> Trouble | None:
        return _trouble(self.report.get("fault"))

    @property
    def waiting_for(self) -> Trouble | None:
        return _trouble(self.report.get("waiting_for"))

    @property
    def can_play(self) -> bool:
        return self.state == "running" and not self.fault and not self.waiting_for

    @property
    def parts(self) -> DeviceHealth:
        parts: DeviceHealth = self.report.get("parts") or DeviceHealth(sensors=[], drag=None, advice=[])
        return parts

    @property
    def figures(self) -> dict[str, str]:
        """The parts' health, drift and drag in words, so far as they are known."""
        sensors, drag = self.parts["sensors"], self.parts["drag"]
        drifts = {each["sensor"]: each["drift"] for each in sensors if each["drift"] is not None}
        figures = {
            "health": ", ".join(f"{each['sensor']} {each['health']:.2f}" for each in sensors),
            "drift": ", ".join(f"{name} {drift:+.2f}" for name, drift in drifts.items()),
            "drag": "" if drag is None else f"{drag:.1%} a second",
        }
        return {label: text for label, text in figures.items() if text}

    @property
    def concerns(self) -> dict[str, Trouble]:
        """What needs a technician, though play goes on."""
        reload, software = self.report.get("configuration", {}), self.report.get("software", {})
        found = {}
        if problem := reload.get("problem"):
            found["reload"] = Trouble(f"refused at {reload['at']}: {problem}", "Correct it, and reload.")
        if keys := reload.get("needs_restart"):
            found["restart"] = Trouble(f"needed for {', '.join(keys)}", "Close the table, and restart it.")
        file = self.report.get("config_file", {"usable": True, "differs": []})
        if keys := [key for key in file["differs"] if key not in reload["needs_restart"]]:
            found["config"] = Trouble(f"the file differs from what is running: {', '.join(keys)}", "Reload.")
        if not file["usable"]:
            what = "the file differs from what is running, and the table cannot read or use it"
            found["config"] = Trouble(what, "Reload, which says why.")
        if files := software.get("changed"):
            found["files"] = Trouble(f"changed since the start: {', '.join(files)}", "Find out who did it.")
        if self.report.get("verify_failed"):
            found["verify"] = Trouble("the nightly one failed", "See the runbook: TablesideVerifyFailed.")
        return found


def _trouble(fields: Any) -> Trouble | None:
    if not isinstance(fields, dict):
        return None
    return Trouble(f"{fields.get('code')}: {fields.get('message')}", str(fields.get("remedy", "")))


class Whereabouts(NamedTuple):
    """Enough of a table's configuration to find its process."""

    id: str
    metrics: Address
    state_dir: Path

    @classmethod
    def of(cls, config: Config) -> Self:
        return cls(config.table.id, config.metrics.listen, config.table.state_dir)

    @classmethod
    def despite_bad_config(cls, path: Path) -> Self:
        """By those lines of the file that can still be read."""
        found = readable_keys(path)
        try:
            metrics = MetricsSection.model_validate({"listen": found["metrics.listen"]})
        except (KeyError, ValueError):
            metrics = MetricsSection()
        state_dir = named_path(path, "table.state_dir") or path.parent / default_state_dir(path)
        return cls(str(found.get("table.id", path.stem)), metrics.listen, state_dir)

    @classmethod
    def of_running(cls, host: Host, staff_list: Path) -> Iterator[Self]:
        """The tables that run with this staff list, whatever their files have come to say."""
        for state_dir in sorted(host.state_dirs_in_use()):
            running = StatusFiles(state_dir).read(RUNNING)
            if running and running.fields.get("users_file") == os.path.realpath(staff_list):
                yield cls(running.fields["id"], Address(*running.fields["metrics"]), state_dir)

    def health(self) -> Health:
        """Of the table on this state folder, even if the file has come to give it another id or address."""
        health = _ask(self.id, self.metrics, ANSWER_SECONDS)
        if health.state in ("down", "stranger") and (running := StatusFiles(self.state_dir).read(RUNNING)):
            as_started = _ask(running.fields["id"], Address(*running.fields["metrics"]), ANSWER_SECONDS)
            return as_started if as_started.state in ("running", "hung") else health
        return health


def find_table(config: Config) -> Health:
    return Whereabouts.of(config).health()


def find_table_despite_bad_config(path: Path) -> Health | None:
    health = Whereabouts.despite_bad_config(path).health()
    return health if health.report else None


def ask_health(config: Config, seconds: float = ANSWER_SECONDS) -> Health:
    return _ask(config.table.id, config.metrics.listen, seconds)


def _ask(table_id: str, address: Address, seconds: float) -> Health:
    try:
        status, report = asyncio.run(_get(f"http://{address.from_this_host}/healthz", seconds))
    except TimeoutError:
        return Health("hung", {})
    except OSError:
        return Health("down", {})
    except (aiohttp.ClientError, ValueError, RecursionError):
        return Health("stranger", {})
    if not isinstance(report, dict) or report.get("id") != table_id:
        return Health("stranger", {})
    return Health("running" if status == 200 else "hung", report)


async def _get(url: str, seconds: float) -> tuple[int, Any]:
    async with asyncio.timeout(seconds), aiohttp.request("GET", url, allow_redirects=False) as reply:
        body = b""
        while len(body) < MAX_ANSWER_BYTES and (more := await reply.content.readany()):
            body += more
        return reply.status, json.loads(body)
