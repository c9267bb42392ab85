"""The table forgets play, or the bridge forgets everything. Nothing is paid twice, and no stake is kept."""

import json
import shutil

import pytest

from simulators.live import wait_until
from tests.support.network.bridge import casino_in
from tests.support.system.commands import tableside

pytestmark = pytest.mark.slow

WON = (("stake", -500), ("payout", 1000))


@pytest.fixture
def casino(tmp_path):
    with casino_in(tmp_path) as running:
        yield running


def waiting(casino):
    casino.wait_until_paid()
    listed = json.loads(casino.command("waiting", "--json"))["waiting"]
    return [(each["player"], each["kind"], each["amount"], each["reason"]) for each in listed]


def win(casino, player):
    casino.next_round()
    player.bet(500)
    casino.deal("2", "K", "5")
    player.expect(*WON)


def test_after_a_restore_a_person_decides_what_the_table_has_forgotten(casino, tmp_path):
    table, config, backup = casino.table, ("--config", casino.table.config_path), tmp_path / "backup.db"
    before, across, lost, unfinished = (casino.seat() for _ in range(4))
    win(casino, before)
    casino.next_round()
    across.bet(500)
    tableside("backup", backup, *config)
    casino.deal("2", "K", "5")
    across.expect(*WON)
    win(casino, lost)
    casino.next_round()
    unfinished.bet(700)
    regretted = unfinished.bet(500)["id"]
    casino.bridge.request(unfinished.token, "DELETE", f"/v1/bets/{regretted}")
    casino.wait_until_paid()
    table.kill()
    tableside("restore", backup, *config)
    table.start()

    assert waiting(casino) == [
        (across.name, "refund", 500, "restored"),
        (unfinished.name, "rollback", 700, "forgotten"),
    ]
    casino.command("retry", "--reason", "forgotten")
    casino.command("dismiss", "--reason", "restored", "--note", "it was paid before the restore")
    unfinished.expect(("stake", -700), ("stake", -500), ("refund", 500), ("round_end", 0), ("rollback", 700))
    win(casino, casino.seat())
    assert [each.booked() for each in (before, across, lost)] == [list(WON)] * 3
    rounds = casino.wallet.read("SELECT round FROM entries WHERE kind = 'stake'")
    assert len({each["round"] for each in rounds}) == 5  # though the table has used a number twice


def test_a_stake_is_found_that_the_table_lost_before_its_feed_was_read(casino, tmp_path):
    """As when a spare takes over from a replica that is a moment behind."""
    table, ann, state = casino.table, casino.seat(), casino.table.config.table.state_dir
    casino.wait_until_paid()
    shutil.copytree(state, tmp_path / "earlier")
    casino.link.held_stake_outcome = lambda request: (
        "lost_request" if request.startswith(b"GET /v1/transfers") and ann.booked() else None
    )
    assert ann.bet(500)["status"] == "accepted"
    table.kill()
    shutil.rmtree(state)
    shutil.move(tmp_path / "earlier", state)
    casino.link.held_stake_outcome = lambda request: None
    table.start()
    assert waiting(casino) == [(ann.name, "rollback", 500, "forgotten")]


def test_a_bridge_that_has_lost_its_records_pays_nothing_without_a_person(casino, tmp_path):
    paid, owed = casino.seat(), casino.seat()
    win(casino, paid)
    casino.next_round()
    owed.bet(500)
    casino.bridge.kill()
    shutil.rmtree(tmp_path / "bridge-state")
    casino.deal("2", "K", "5")
    casino.bridge.start()
    assert [reason for *_, reason in waiting(casino)] == ["not_debited"] * 4

    (missing,) = casino.reconcile(status=1)["differences"]
    assert (missing["problem"], missing["player"], missing["at_table"]) == ("not_in_wallet", owed.name, 1000)
    casino.command("retry", missing["id"])
    casino.command("dismiss", "--reason", "not_debited", "--note", "the wallet has it")
    owed.expect(*WON)
    assert (paid.booked(), casino.reconcile(status=0)["differences"]) == (list(WON), [])


def test_a_bridge_that_is_behind_an_archive_waits_for_its_file(casino, tmp_path):
    table, ann, folder = casino.table, casino.seat(), tmp_path / "archives"
    ann.bet(500)
    casino.bridge.kill()
    casino.deal("2", "K", "5")
    table.wait_for("betting", round=2)
    folder.mkdir()
    tableside("archive", folder, "--before-round", 2, "--config", table.config_path)
    (archive,) = folder.iterdir()
    casino.bridge.start()
    wait_until(lambda: archive.name in casino.bridge.log_path.read_text(), "the log to name the file")
    assert ann.post("bets", round=2, bets=[ann.slip(500)]).status_code == 503

    table.kill()
    text = table.config_path.read_text()
    table.config_path.write_text(text.replace("[table]", '[table]\narchive_dir = "archives"'))
    table.start()
    ann.expect(*WON)
