"""Reads the configuration again at each SIGHUP, on a thread of its own, and hands each part what is new."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from controller.adapters.metrics.upkeep import LastReload
from controller.cli.api_process import ApiProcess
from controller.config.load import load_config
from controller.config.model import Config
from controller.config.reloading import reloaded
from controller.core.actors import VIEWER, Actor
from controller.core.changes import Origin, differences
from controller.core.events import timestamp
from controller.core.questions import ReadTable
from controller.runtime.loop import TableLoop
from controller.runtime.notes import RELOAD_ASKED, Notes
from drivers.errors import UserError

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 60
MAX_PROBLEM_CHARACTERS = 2000


class Reloader:
    def __init__(
        self,
        path: Path,
        config: Config,
        table: TableLoop,
        api: ApiProcess,
        hangups: SimpleQueue[int],
    ) -> None:
        self.last = LastReload()
        self.watchers: list[Callable[[Config], None]] = []
        self._path, self._config, self._table, self._api = path, config, table, api
        self._hangups, self._notes = hangups, Notes(config.table.state_dir)

    def start(self) -> None:
        threading.Thread(target=self._run, name="reloader", daemon=True).start()

    def _run(self) -> None:
        while self._hangups.get():
            while not self._hangups.empty():
                self._hangups.get()
            outcome = self.last._replace(reloads=self.last.reloads + 1, at=timestamp(time.time()), changed=())
            try:
                changed, needs_restart = self._reload(self._origin())
                outcome = outcome._replace(problem=None, changed=changed, needs_restart=needs_restart)
            except UserError as error:
                problem = " ".join(str(error).split())[:MAX_PROBLEM_CHARACTERS]
                log.error("The reload changed nothing, and the table goes on as it was: %s", problem)
                outcome = outcome._replace(problem=problem)
            except Exception:
                log.exception("The reload failed")
                outcome = outcome._replace(problem="The controller met an error of its own: see its log.")
            self.last = outcome

    def _origin(self) -> Origin:
        note = self._notes.read(RELOAD_ASKED)
        self._notes.remove(RELOAD_ASKED)
        says = note.says if note and time.time() < note.left_at + PATIENCE_SECONDS else {}
        return Origin("reload", **{key: str(says[key]) for key in ("by", "reason") if says.get(key)})

    def _reload(self, origin: Origin) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Returns what changed, and what needs a restart. All that can refuse comes before any change."""
        config, needs_restart = reloaded(self._config, load_config(self._path))
        self._api.reload(config)
        self._table.reload(config.stored_rules, config.users_on_record, origin)
        changed, self._config = _changes(self._config, config), config
        with suppress(TimeoutError):  # the answer comes after the step that takes the reload in
            self._table.submit(ReadTable(), Actor("tableside", VIEWER)).exception(PATIENCE_SECONDS)
        for watcher in self.watchers:
            watcher(config)
        log.info("Reloaded %s. Changed: %s.", self._path, ", ".join(changed) or "no setting")
        if needs_restart:
            log.warning("Left as it was, since only a restart changes it: %s.", ", ".join(needs_restart))
        return changed, tuple(needs_restart)


def _changes(before: Config, after: Config) -> tuple[str, ...]:
    return tuple(change["key"] for change in differences(before.model_dump(), after.model_dump()))
