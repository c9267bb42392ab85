import json
import random
import shutil
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import pytest

from controller.core.actors import token_digest
from controller.core.commands.money import PlaceBets, Withdraw
from controller.core.commands.staff import Close, Correct, Void
from controller.core.refusal import Refusal
from controller.journal import transfers
from controller.journal.database import connect
from controller.journal.reader import JournalReader, open_reader, reading
from controller.journal.records import BadRecord
from controller.journal.schema import copy_whole
from controller.journal.transfers import TransferFeed
from controller.tools.data.backup import copy_verified
from controller.tools.data.restore import restore_backup
from simulators.virtual import PLATFORM
from tests.support.play import play, refused
from tests.support.sql import sql

PRISON = {"zero_rule": "en_prison"}


def page(table, after=None, limit=1000, feed=None, told=None):
    with reading(table.config.journal_path) as journal:
        return (feed or TransferFeed()).page(
            journal, table.view["journal_id"], told or table.engine.published_seq, after, limit
        )


def read_all(table, after=None, limit=1000):
    feed, found = TransferFeed(), []
    while (each := page(table, after, limit, feed))["transfers"]:
        found, after = found + each["transfers"], each["next"]
    return found, each["next"]


def told(table, after=None):
    return [(each["bet"], each["kind"], each["amount"]) for each in read_all(table, after)[0]]


def test_a_round_is_told_bet_by_bet(virtual):
    table = virtual()
    for bet, on in (("win", "17"), ("call", "orphelins"), ("loss", "18"), ("back", "19")):
        table.bet("a", on, 100, id=bet)
    table.do(Withdraw, PLATFORM, bet="back")
    assert page(table)["paid_through"] == 0
    play(table, "17")
    assert told(table) == [
        *(("win", "stake", -100), ("call", "stake", -500), ("loss", "stake", -100), ("back", "stake", -100)),
        *(("back", "refund", 100), ("win", "payout", 3600), ("call", "payout", 3600)),
    ]
    last = page(table)
    assert last["paid_through"] == 1
    assert last["transfers"][-1] | {"id": ""} == {
        "id": "",
        "bet": "call",
        "player": "a",
        "round": 1,
        "kind": "payout",
        "amount": 3600,
        "at": table.events_of("round_settled")[0]["at"],
    }
    assert page(table, last["next"]) == {"transfers": [], "next": last["next"], "paid_through": 1}


def test_a_raise_is_a_stake_on_each_bet_and_a_void_gives_both_back(virtual):
    table = virtual("red_dog")
    table.bet("a", "ante", 500, id="x")
    table.bet("a", "ante", 201, id="y")
    table.bet("b", "ante", 500, id="z")
    _, cursor = read_all(table)
    table.deal("2S", "KH")
    table.decide("y", "raise")
    table.do(Void, reason="a dropped card")
    assert told(table, cursor) == [
        *(("x", "stake", -500), ("y", "stake", -201)),
        *(("x", "refund", 1000), ("y", "refund", 402), ("z", "refund", 500)),
    ]


def test_shares_of_a_payout_that_is_rounded_once_add_up_to_it(virtual):
    roulette = virtual(roulette={"zero_rule": "la_partage"})
    for bet in "xyz":
        roulette.bet("a", "red", 501, id=bet)
    play(roulette, "0")
    assert told(roulette)[3:] == [("x", "payout", 251), ("y", "payout", 250), ("z", "payout", 251)]

    baccarat = virtual("baccarat", baccarat={"burn": "none", "shuffle": "every_hand"})
    for bet in "xy":
        baccarat.bet("a", "banker", 510, id=bet)
    baccarat.deal("2S", "4H", "3S", "5H")
    assert told(baccarat)[2:] == [("x", "payout", 510 + 484), ("y", "payout", 510 + 485)]


def test_a_stake_in_prison_is_paid_later_under_its_own_round(virtual):
    table = virtual(roulette=PRISON)
    table.bet("a", "red", 501, id="x")
    table.spin("0")
    table.decide("x", "prison")
    table.wait_for("betting")
    play(table, "0")
    assert (told(table), page(table)["paid_through"]) == ([("x", "stake", -501)], 0)
    play(table, "1")
    freed = page(table)
    assert (freed["transfers"][1]["round"], freed["paid_through"]) == (1, 3)
    table.do(Correct, round=3, result={"pocket": "0"}, reason="video")
    table.do(Close)
    table.spin("0")
    table.wait_for("closed")
    assert told(table)[1:] == [("x", "payout", 501), ("x", "correction", -501), ("x", "payout", 251)]


def test_a_correction_that_leaves_a_players_total_alone_still_moves_each_bet(virtual):
    table = virtual()
    table.bet("a", "red", 500, id="red")
    table.bet("a", "black", 500, id="black")
    play(table, "1")
    table.do(Correct, round=1, result={"pocket": "2"}, reason="video")
    assert told(table)[3:] == [("black", "correction", 1000), ("red", "correction", -1000)]


@pytest.mark.parametrize("seed", range(3))
def test_the_past_never_changes_and_each_bet_comes_to_its_statement(virtual, seed):
    table, chance = virtual(roulette=PRISON, table={"result_seconds": 0}), random.Random(seed)
    pockets, followed, cursor = ["0", "0", "0", "1", "2"], [], None
    for _ in range(14):
        table.wait_for("betting")
        number = table.view["round"]
        for player in "aabb":
            table.bet(player, chance.choice(["red", "red", "even", "jeu-zero"]), chance.randrange(501, 520))
        if chance.random() < 0.15:
            table.do(Void, reason="a spilt drink")
        else:
            table.spin(chance.choice(pockets))
        for step in range(2):  # also while the players are choosing
            with suppress(Refusal):
                result = chance.choice([None, *({"pocket": pocket} for pocket in pockets)])
                table.do(Correct, round=max(1, number - chance.randrange(4)), result=result, reason="video")
            for choice in (
                (*table.player("a")["decisions"], *table.player("b")["decisions"]) if not step else ()
            ):
                table.decide(choice["bet"], chance.choice(["prison", "prison", "half"]))
        if chance.random() < 0.25:
            table.do(Close)
            while table.phase != "closed":
                table.spin("0")
            table.open()
        more, cursor = read_all(table, cursor, limit=chance.randrange(1, 6))
        followed += more
    assert followed == read_all(table)[0]
    assert len({each["id"] for each in followed}) == len(followed)
    assert {"stake", "payout", "correction"} <= {each["kind"] for each in followed}
    by_bet, by_player = Counter(), Counter(a=100_000, b=100_000)
    for each in followed:
        by_bet[each["bet"]] += each["amount"]
        by_player[each["player"]] += each["amount"]
    statements = [table.statement(bet) for bet in by_bet]
    assert by_bet == Counter({each["id"]: (each["payout"] or 0) - each["amount"] for each in statements})
    assert by_player == Counter(a=table.balance("a"), b=table.balance("b"))


def test_a_large_round_is_worked_out_once_however_many_pages_it_takes(virtual, monkeypatch):
    table = virtual("red_dog", limits={"outside_min": 1})
    players = [f"p-{number}" for number in range(40)]
    for player in players:
        table.buy_in(player, 1000)
    slips = [
        {"id": f"{player}-{n}", "player": player, "on": "ante", "stake": 1}
        for player in players
        for n in range(25)
    ]
    table.do(PlaceBets, PLATFORM, bets=slips)
    table.deal("2S", "KH")
    for player in players:
        table.decide(f"{player}-0", "raise")
    table.deal("5D")
    work = Counter()
    for owner, name in ((transfers, "moves_of"), (JournalReader, "bets_of")):
        real = getattr(owner, name)
        monkeypatch.setattr(
            owner, name, lambda *given, real=real, name=name: (work.update([name]), real(*given))[1]
        )
    assert len(read_all(table, limit=30)[0]) == 3000
    assert work == {"moves_of": 1 + len(players) + 1, "bets_of": 1}


@pytest.mark.parametrize("by_hand", [False, True])
def test_after_a_restore_an_old_cursor_is_refused_and_no_id_is_used_again(virtual, tmp_path, by_hand):
    table = virtual()
    table.bet("a", "17", 100, id="kept")
    play(table, "17")
    kept, early = read_all(table)
    with closing(connect(table.config.journal_path)) as source:
        copy_verified(source, tmp_path / "backup.db")
    table.bet("a", "17", 100, id="again")
    play(table, "17")
    lost, late = read_all(table, early)
    table.engine.journal.close()
    if by_hand:
        shutil.copy(tmp_path / "backup.db", table.config.journal_path)
    else:
        restore_backup(table.config, tmp_path / "backup.db")
    table.restart()
    table.wait_for_device() if by_hand else table.resume()
    table.wait_for("betting")
    table.bet("a", "17", 100, id="again")
    play(table, "17")
    play(table, "17")
    for cursor in [late] if by_hand else [early, late]:
        with refused("restored"):
            page(table, cursor)
    now = read_all(table)[0]
    assert now[:2] == kept and len(now) == 4
    assert not {each["id"] for each in lost} & {each["id"] for each in now}


def test_a_record_that_may_not_be_told_yet_is_held_back(virtual):
    table = virtual()
    table.bet("a", "17", 100)
    before_the_result = table.engine.published_seq
    play(table, "17")
    early = page(table, told=before_the_result)
    assert ([each["kind"] for each in early["transfers"]], early["paid_through"]) == (["stake"], 0)
    assert [kind for _, kind, _ in told(table, early["next"])] == ["payout"]


def test_a_cursor_that_we_never_gave_is_refused(virtual):
    table, other = virtual(), virtual()
    for text in ("", "0", "1-2", "٣-0-0123456789abcdef", f"{page(table)['next']}\n"):
        with refused("bad_request"):
            page(table, text)
    for cursor in (page(other)["next"], "9" + page(table)["next"]):
        with refused("restored"):
            page(table, cursor)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE bets SET stake = 200",
        "DROP TRIGGER events_stay; UPDATE events SET body = replace(body, ':100}', ':200}')",
    ],
)
def test_a_damaged_journal_gives_no_transfers(virtual, tmp_path, damage):
    table = virtual()
    table.bet("a", "17", 100)
    play(table, "17")
    copy_whole(table.engine.journal.db, tmp_path / "copy.db")
    with closing(connect(tmp_path / "copy.db")) as copy:
        copy.execute(damage)
        with pytest.raises(BadRecord):
            TransferFeed().page(JournalReader(copy), "", table.engine.published_seq, None, 100)


@pytest.mark.parametrize(
    ("name", "digest"),
    [("sensorhead", "264545b0ca29c309"), ("cammegh", "290bb0291a02004c"), ("red-dog", "75986699cd148bcf")],
)
def test_a_released_journals_feed_is_the_same_in_every_release(tmp_path, name, digest):
    sql(tmp_path / "journal.db", (Path(__file__).parent / f"format-1-{name}.sql").read_text())
    with closing(open_reader(tmp_path / "journal.db")) as journal:
        found = TransferFeed().page(journal, "", journal.head()[0], None, 1000)["transfers"]
    assert found and token_digest(json.dumps(found))[:16] == digest
