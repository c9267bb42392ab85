"""Follows docs/upgrading.md on one state folder: up from the last release, back to it, and up again.

`make test-system` does the same with the installer, under systemd.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from simulators.live import LiveTable, new_id, wait_until
from tests.support.api_clients import LONG_ROUNDS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("RELEASED_PYTHON" not in os.environ, reason="run `make test-upgrade`"),
]

OLD = (os.environ.get("RELEASED_PYTHON", ""), "-I", "-m", "controller.cli.main")
NEW = (sys.executable, "-m", "controller.cli.main")


class Table(LiveTable):
    """Its wheel, its ports and its file stay while the program changes."""

    def __init__(self, folder: Path, game: str) -> None:
        # This seed's scanner ends a scan plainly, as the last release needs.
        super().__init__(folder, game, seed=1, table=LONG_ROUNDS)
        text = self.config_path.read_text().replace('"witness"', '"viewer"').replace('"auditor"', '"viewer"')
        self.config_path.write_text(text.replace("discard_seconds", "# discard_seconds"))
        self.use(OLD)

    def use(self, release):
        self.release = release
        self.program = ("-c", f"import os, sys; os.execv({release[0]!r}, [*{release!r}, *sys.argv[1:]])")

    def change_to(self, release):
        assert self.terminate() == 0
        self.use(release)
        self.start()

    def command(self, *words, status=0):
        line = [*self.release, *words, "--config", self.config_path]
        done = subprocess.run(line, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    def betting_round(self):
        def opened():
            view = self.view
            if action := {"closed": "open", "fault": "resume"}.get(view["phase"]):
                self.request("supervisor", "POST", f"/v1/table/{action}")
            return view["phase"] == "betting" and not view["bets_paused"] and view["round"]

        return wait_until(opened, "betting")

    def win(self):
        """Wins 3,500 or 5,500."""
        number, roulette = self.betting_round(), bool(self.config.wheel)
        self.post("croupier", "/v1/table/sign-in", id=new_id())
        assert self.bet("ann", *(("17", 100) if roulette else ("ante", 500)))["status"] == "accepted"
        if roulette:
            self.spin("17")
        else:
            for count, card in enumerate(("7S", "7H", "7D")):
                wait_until(lambda count=count: len(self.view["cards"]) == count, "the last card")
                self.shoe.scan(card)
        assert self.wait_for_round(number)["status"] == "settled"
        return 3500 if roulette else 5500

    def leave_a_bet_down(self):
        self.betting_round()
        on = "red" if self.config.wheel else "ante"
        # Enough of them for each release to leave a snapshot, which the next must not trust.
        slips = [{"id": new_id() * 3, "player": "ann", "on": on, "stake": 1} for _ in range(1000)]
        slips[0]["stake"] = 500
        results = self.post("platform", "/v1/bets", round=self.view["round"], bets=slips)["results"]
        assert {result["status"] for result in results} == {"accepted"}


@pytest.mark.parametrize("game", ["roulette", "red_dog"])
def test_up_back_and_up_again_keeps_every_cent(tmp_path, game):
    with Table(tmp_path, game) as table:
        table.buy_in("ann", 10_000)
        token = table.post("platform", "/v1/player-tokens", player="ann")["token"]
        due, journal_id = 10_000 + table.win(), table.view["journal_id"]
        for release in (NEW, OLD, NEW):
            table.leave_a_bet_down()
            table.change_to(release)
            assert table.get("/v1/players/ann", token)["balance"] == due
            if release == NEW:
                table.command("add-user", new_id(), "--role", "viewer")
                assert table.reload()["problem"] is None
            due += table.win()
            assert table.balance("ann") == due
            assert table.view["journal_id"] == journal_id
            assert "OK" in table.command("verify")


def test_the_last_release_is_not_sent_a_reload_that_would_kill_it(tmp_path):
    with Table(tmp_path, "roulette") as table:
        table.use(NEW)
        assert "Restart it" in table.command("reload", status=1)
        assert "running" in table.command("status")


def test_after_a_new_rule_the_way_back_is_the_backup(tmp_path):
    with Table(tmp_path, "roulette") as table:
        table.buy_in("ann", 10_000)
        due = 10_000 + table.win()
        table.command("backup", tmp_path / "before.db")
        old_file = table.config_path.read_text()
        table.config_path.write_text(old_file.replace("3600", '"untimed"'))
        table.change_to(NEW)
        table.win()
        assert table.terminate() == 0

        table.use(OLD)
        assert "betting_seconds" in table.command("check", status=78)
        table.config_path.write_text(old_file)
        assert "cannot be applied" in table.command("verify", status=1)
        assert "cannot be applied" in table.command("run", status=1)
        table.command("restore", tmp_path / "before.db")
        table.start()
        assert table.balance("ann") == due
