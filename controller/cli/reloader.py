"""Hands each part what is new in the configuration, on a thread of its own.

The table's file is read again at each SIGHUP. The staff list and expiring tokens need no signal.
"""

import logging
import threading
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from queue import Empty, SimpleQueue

from controller.adapters.metrics.maintenance import LastReload
from controller.cli.api_process import ApiProcess
from controller.config.expiry import ExpiredTokens
from controller.config.load import load_config, parse_config, read_config_text, with_staff_list
from controller.config.model import Config
from controller.config.reloading import keys_that_differ, reloaded
from controller.config.staff_watch import StaffWatch
from controller.core.actors import VIEWER, Actor
from controller.core.commands.base import Reply
from controller.core.commands.queries import ReadTable
from controller.core.events import timestamp
from controller.core.round.changes import ChangeSource
from controller.runtime.engine import Request
from controller.runtime.loop import TableLoop
from controller.runtime.status_files import RELOAD_ASKED, REMOVAL_ASKED, StatusFiles
from drivers.errors import UserError

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 60
WATCH_SECONDS = 0.5
MAX_PROBLEM_CHARACTERS = 2000


class Reloader:
    def __init__(
        self,
        path: Path,
        config: Config,
        table: TableLoop,
        api: ApiProcess,
        hangups: SimpleQueue[int],
        expired: ExpiredTokens,
    ) -> None:
        self._last, self._staff, self._expired = LastReload(), StaffWatch(), expired
        self.watchers: list[Callable[[Config], None]] = []
        self._path, self._config, self._table, self._api = path, config, table, api
        self._hangups, self._status_files = hangups, StatusFiles(config.table.state_dir)
        self._due: ChangeSource | None = None  # a change of users that the API has yet to take

    @property
    def last(self) -> LastReload:
        """A staff list that cannot be used counts as a refused reload, so that it raises the same alert."""
        if (refused := self._staff.refused) and not self._last.problem:
            return self._last._replace(at=refused.at, problem=_one_line(refused.problem))
        return self._last

    def start(self) -> None:
        threading.Thread(target=self._run, name="reloader", daemon=True).start()

    def compare_file(self) -> Reply:
        """For /healthz, which needs no token, so it names keys and no values."""
        try:
            read = with_staff_list(_parsed(read_config_text(self._path), self._path))
        except UserError:
            return {"usable": False, "differs": []}
        return {"usable": True, "differs": keys_that_differ(self._config, read)}

    def _run(self) -> None:
        while True:
            try:
                self._hangups.get(timeout=WATCH_SECONDS)
            except Empty:
                self._watch_users()
                continue
            signals = 1
            while not self._hangups.empty():
                self._hangups.get()
                signals += 1
            if removal := self._asked(REMOVAL_ASKED):
                self._remove_user(removal)
                if signals == 1:
                    continue
            asked = self._asked(RELOAD_ASKED)
            self._status_files.remove(RELOAD_ASKED)
            outcome = self._last._replace(
                reloads=self._last.reloads + 1, at=timestamp(time.time()), changed=()
            )
            try:
                changed, needs_restart = self._reload(_origin(asked))
                outcome = outcome._replace(problem=None, changed=changed, needs_restart=needs_restart)
            except UserError as error:
                problem = _one_line(str(error))
                log.error("The reload changed nothing, and the table goes on as it was: %s", problem)
                outcome = outcome._replace(problem=problem)
            except Exception:
                log.exception("The reload failed")
                outcome = outcome._replace(problem="The controller met an error of its own: see its log.")
            self._last = outcome

    def _watch_users(self) -> None:
        try:
            if (config := self._staff.updated(self._config)).users != self._config.users:
                self._config, self._due = config, ChangeSource("users_file")
            if self._expired.note_expired(config):
                self._due = self._due or ChangeSource("expiry")
            if self._due:
                self._take(config, self._due, only_users=True)
        except Exception as error:
            log.error("A change of users has failed, and will be tried again: %s", error)

    def _asked(self, name: str) -> Reply:
        status_file = self._status_files.read(name)
        return (
            status_file.fields
            if status_file and abs(time.time() - status_file.written_at) < PATIENCE_SECONDS
            else {}
        )

    def _remove_user(self, asked: Reply) -> None:
        """Reads no file, so that no other edit can hold the removal up, or come into force with it."""
        users = [user for user in self._config.users if user.name != asked.get("user")]
        config = self._config.model_copy(update={"users": users})
        try:
            self._take(config, _origin(asked), only_users=True)
        except Exception as error:  # the note stays, so the command fails
            log.error("The user %s could not be removed: %s", asked.get("user"), error)
            return
        self._status_files.remove(REMOVAL_ASKED)
        log.info("Removed the user %s.", asked.get("user"))

    def _reload(self, origin: ChangeSource) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Returns what changed, and what needs a restart. All that can refuse comes before any change."""
        config, needs_restart = reloaded(self._config, load_config(self._path))
        changed = tuple(keys_that_differ(self._config, config))
        self._take(config, origin)
        self._staff = StaffWatch()
        log.info("Reloaded %s. Changed: %s.", self._path, ", ".join(changed) or "no setting")
        if needs_restart:
            log.warning("Left as it was, since only a restart changes it: %s.", ", ".join(needs_restart))
        return changed, tuple(needs_restart)

    def _take(self, config: Config, origin: ChangeSource, only_users: bool = False) -> None:
        """Raises UserError, and changes nothing, if the API does not take it."""
        in_force = self._expired.without_expired(config)
        self._api.reload(in_force, only_users)
        self._config, self._due = config, None
        self._table.reload(config.stored_rules, in_force.users_on_record, origin)
        taken = threading.Event()  # the answer comes after the step that takes the reload in
        self._table.submit(Request(ReadTable(), Actor("tableside", VIEWER), lambda _: taken.set()))
        taken.wait(PATIENCE_SECONDS)
        for watcher in self.watchers:
            watcher(config)


_parsed = lru_cache(maxsize=1)(parse_config)


def _one_line(problem: str) -> str:
    return " ".join(problem.split())[:MAX_PROBLEM_CHARACTERS]


def _origin(asked: Reply) -> ChangeSource:
    return ChangeSource("reload", **{key: str(asked[key]) for key in ("by", "reason") if asked.get(key)})
