"""Asks a running table how it is, at the metrics listener's /healthz, which needs no token."""

import http.client
import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from controller.config.model import Config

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


def _trouble(fields: Any) -> Trouble | None:
    if not isinstance(fields, dict):
        return None
    return Trouble(f"{fields.get('code')}: {fields.get('message')}", str(fields.get("remedy", "")))


def ask_health(config: Config, seconds: float = ANSWER_SECONDS) -> Health:
    connection = http.client.HTTPConnection(*config.metrics.listen.from_this_host, timeout=seconds)
    try:
        connection.request("GET", "/healthz")
        response = connection.getresponse()
        report = json.loads(response.read(MAX_ANSWER_BYTES))
    except TimeoutError:
        return Health("hung", {})
    except (http.client.HTTPException, ValueError, RecursionError):
        return Health("stranger", {})
    except OSError:
        return Health("down", {})
    finally:
        connection.close()
    if not isinstance(report, dict) or report.get("id") != config.table.id:
        return Health("stranger", {})
    return Health("running" if response.status == 200 else "hung", report)
