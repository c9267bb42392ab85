"""Whatever could be read of a journal before it was archived reads the same afterwards."""

import json
from contextlib import closing
from random import Random

import msgspec
import pytest

from controller.adapters.wheel_health import read_more
from controller.core.refusal import Refusal
from controller.games import GAMES
from controller.games.roulette.bias.history import FOLLOWED, WheelHistory
from controller.journal import caches
from controller.journal.acts import ActFilter, all_acts
from controller.journal.archiving import sealing
from controller.journal.database import connect
from controller.journal.feed import Feed
from controller.journal.reader import no_progress, open_reader, reading
from controller.journal.statements import statement_of
from controller.journal.transfers import TransferFeed
from controller.journal.verify import verify_journal
from controller.journal.writer import Journal
from controller.tools.data import rows
from controller.tools.data.archive import archive_rounds
from simulators.setup import write_config
from simulators.soak.session import Session
from tests.controller.journal.test_recovery import RELEASED
from tests.support.play import play


def needing_no_file(config):
    path = config.journal_path
    with closing(Journal(path)) as journal:
        numbers = range(1, journal.newest_round() + 1)
        found = {
            "head": journal.head(),
            "state": json.loads(msgspec.json.encode(journal.load_state().snapshot())),
            "rounds": list(journal.rounds_from(1)),
            "rules": [journal.stored_rules_of(number) for number in numbers],
            "choices": [journal.choices_in(number).choices for number in numbers],
            "eras": list(journal.restore_generations()),
            "acts": [
                (kind, event.seq, event.tag(), event.at) for kind, event in all_acts(journal, ActFilter())
            ],
            "tokens": journal.db.execute("SELECT * FROM tokens").fetchall(),
        }
    if config.wheel:
        history, tail = (
            WheelHistory.of(config.game_settings),
            Feed(path, found["head"][0]).follow(0, FOLLOWED),
        )
        while read_more(history, tail):
            pass
        found["wheel"] = repr(history.health)
    return found


def needing_the_files(config, folders):
    with closing(open_reader(config.journal_path, folders)) as journal:
        head, span = journal.head()[0], rows.Span(0, 2**53)
        numbers = range(1, journal.newest_round() + 1)
        bets = [journal.bets_of(number) for number in numbers]
        pages, feed = [{"next": None, "transfers": True}], TransferFeed()
        while pages[-1]["transfers"]:
            pages.append(feed.page(journal, "id", head, pages[-1]["next"], 23))
        return {
            "records": [(record.body, record.hash) for record in journal.records_after(0)],
            "hashes": [journal.hash_at(seq) for seq in range(0, head + 2, 7)],
            "recalls": [[record.hash for record in journal.recall(number)] for number in numbers],
            "bets": bets,
            "a player's bets": [journal.bets_of(number, "ann") for number in numbers],
            "statements": [
                statement_of(journal, journal.round(bet.round), journal.bet(bet.id))
                for some in bets
                for bet in some[:1]
            ],
            "a player's": [record.seq for record in journal.records_concerning("ann", 3, head, 150)],
            "transfers": pages,
            "exported rounds": list(rows.rounds(journal, span, no_progress)),
            "exported events": list(rows.events(journal, span, True, no_progress)),
        }


def throw_caches_away(config):
    with closing(connect(config.journal_path)) as db:
        db.execute("DROP TABLE snapshot; DROP TABLE rounds; DROP TABLE bets; DROP TABLE requests")


def archive_and_compare(config, folder, cuts):
    whole, detail = needing_no_file(config), needing_the_files(config, [])
    with reading(config.journal_path) as journal:
        ids = [bet for (bet,) in journal.db.execute("SELECT id FROM bets")]
        requests = journal.db.execute("SELECT route, id FROM requests").fetchall()
        answers = [journal.answered(*request) for request in requests]
    files = [archive_rounds(config, cut, folder).file for cut in cuts]
    assert any(files)
    for rebuilt in (False, True):
        if rebuilt:
            throw_caches_away(config)
            assert needing_the_files(config, [folder]) == detail  # as a command finds it, before any start
        assert needing_no_file(config) == whole
        assert needing_the_files(config, [folder]) == detail
        for folders in ([], [folder]):
            verified = verify_journal(config.journal_path, archive_dirs=folders)
            assert json.loads(msgspec.json.encode(verified.state.snapshot())) == whole["state"]
            assert (verified.first_checked == 1) == bool(folders)
        with reading(config.journal_path) as journal:
            assert journal.known_bets(ids).keys() == set(ids)
            for request, answer in zip(requests, answers, strict=True):
                try:
                    assert journal.answered(*request) == answer
                except Refusal as refusal:
                    assert (refusal.code, "reply" in answer) == ("id_conflict", True)
                    assert request[0] not in ("buy-ins", "cash-outs", "corrections")


def soaked(seed, game, rounds, folder, monkeypatch):
    """The soak's journals have corrections, restores, changes of rules, prison and faults."""
    monkeypatch.setattr(sealing, "BLOCK_BYTES", 15_000)
    session = Session(seed, [game], folder / "table")
    session.play(rounds)
    cuts = sorted(Random(seed).sample(range(2, rounds), 3))
    archive_and_compare(session.rig.config, folder / "archives", cuts)


def test_a_stormy_life_reads_the_same(tmp_path, monkeypatch):
    soaked(1, "roulette", 20, tmp_path, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 22))
@pytest.mark.parametrize("game", GAMES)
def test_many_stormy_lives_read_the_same(game, seed, tmp_path, monkeypatch):
    soaked(seed, game, 60, tmp_path, monkeypatch)


@pytest.mark.parametrize("dump", RELEASED, ids=lambda path: path.stem)
def test_a_released_journal_reads_the_same(dump, tmp_path):
    config = write_config(tmp_path, "red_dog" if "red-dog" in dump.name else "roulette")
    config.table.state_dir.mkdir()
    with closing(connect(config.journal_path)) as db:
        db.execute(dump.read_text())
        (newest,) = db.execute("SELECT max(round) FROM rounds").fetchone()
    archive_and_compare(config, tmp_path / "archives", [newest])


def test_an_archived_round_is_unpacked_once_however_many_requests_read_it(virtual, tmp_path, monkeypatch):
    table = virtual(table={"min_free_mb": 0})
    table.bet("a", "17", 100)
    play(table, "17")
    archive_rounds(table.config, 2, tmp_path / "archives")
    derived, derive = [], caches.derive
    monkeypatch.setattr(caches, "derive", lambda db, event: derive(db, event) or derived.append(event.seq))
    for _ in range(3):
        with reading(table.config.journal_path, [tmp_path / "archives"]) as journal:
            assert len(journal.bets_of(1, "a")) == 1
    assert len(derived) == len(set(derived)) > 0
