"""A recalled round's money and times agree with its records, and with the statements of its bets."""

from contextlib import closing

import pytest

from controller.adapters.http.routes.rounds import _earlier, _later
from controller.core.commands.money import Withdraw
from controller.core.commands.staff import Close, Correct
from controller.core.events import BetsAccepted, BetWithdrawn
from controller.games import GAMES
from controller.journal.archiving import sealing
from controller.journal.bet_times import times_of_bets
from controller.journal.names import names_like
from controller.journal.reader import open_reader, reading
from controller.journal.round_money import money_of_round
from controller.journal.statements import statements_in
from controller.tools.data.archive import archive_rounds
from simulators.soak.session import Session
from simulators.virtual import PLATFORM
from tests.support.play import play


@pytest.fixture(scope="module", params=GAMES)
def journal(request, tmp_path_factory):
    """A life with corrections, withdrawals and faults, of which the first half is archived."""
    folder = tmp_path_factory.mktemp("recall")
    session = Session(1, [request.param], folder / "table")
    session.play(16)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sealing, "BLOCK_BYTES", 15_000)
        assert archive_rounds(session.rig.config, 8, folder / "archives").file
    with closing(open_reader(session.rig.config.journal_path, [folder / "archives"])) as reader:
        yield reader


def test_a_rounds_money_is_that_of_its_bets(journal):
    for past in (past for past in journal.rounds_from(1) if past.status != "open"):
        stood = [bet for bet in statements_in(journal, past) if bet["status"] != "withdrawn"]
        for player in {None, *(bet["player"] for bet in stood)}:
            bets = [bet for bet in stood if player in (None, bet["player"])]
            money = money_of_round(journal, past, player)
            assert money["staked"] == sum(bet["amount"] for bet in bets)
            assert money["paid"] + money["paid_later"] == sum(bet["payout"] or 0 for bet in bets)


def test_each_bet_has_the_times_of_its_records(journal):
    expected, found = {}, {}
    for event in (record.event for record in journal.records_after(0)):
        if isinstance(event, BetsAccepted):
            expected |= {bet["id"]: {"accepted_at": event.at, "withdrawn_at": None} for bet in event.bets}
        elif isinstance(event, BetWithdrawn):
            expected[event.bet]["withdrawn_at"] = event.at
    for past in journal.rounds_from(1):
        found |= times_of_bets(journal, past.number, [bet.id for bet in journal.bets_of(past.number)])
    assert found == expected != {}


def test_paging_forwards_finds_what_paging_backwards_does(journal):
    newest = journal.newest_round()
    for player in {None, *(bet.player for number in (2, 3, 4) for bet in journal.bets_of(number))}:
        backwards, forwards, oldest, reached = [], [], newest + 1, 0
        while oldest > 1:
            page, oldest = _earlier(journal, oldest, player, 3)
            backwards += page
        while reached < newest:
            page, reached = _later(journal, reached + 1, player, 3)
            forwards += page
        assert forwards == backwards[::-1] != []


def test_a_blocked_id_shifts_no_bets_time(virtual):
    table = virtual("roulette")
    table.do(Withdraw, PLATFORM, bet="never came")
    for bet in ("first", "second"):
        table.wait(1)
        table.bet("a", "17", 100, id=bet)
    with reading(table.config.journal_path) as journal:
        times = times_of_bets(journal, 1, ["first", "second"])
    assert [each["accepted_at"] for each in times.values()] == [
        event["at"] for event in table.events_of("bets_accepted")
    ]


def test_a_stake_in_prison_follows_zeros_corrections_and_closing(virtual):
    table = virtual("roulette", roulette={"zero_rule": "en_prison"})
    table.bet("a", "red", 501, id="held")
    table.spin("0")
    table.wait_for("deciding")
    table.decide("held", "prison")
    table.wait_for("betting")
    play(table, "0")
    play(table, "1")

    def as_recalled(number):
        with reading(table.config.journal_path) as journal:
            money = money_of_round(journal, journal.round(number), None)
        stakes = [(each["status"], each["payout"], each["ended_in"]) for each in money["held"]]
        return money["paid_later"], money["freed"], stakes

    freed = [("freed", 501, 3)]
    assert [*map(as_recalled, (1, 2, 3))] == [(501, 0, freed), (0, 0, freed), (0, 501, freed)]
    table.do(Correct, round=2, result={"pocket": "2"}, reason="on video")
    lost = [("forfeited", 0, 2)]
    assert [*map(as_recalled, (1, 2, 3))] == [(0, 0, lost), (0, 0, lost), (0, 0, [])]
    for number in (2, 3):
        table.do(Correct, round=number, result=None, reason="on video")
    assert as_recalled(1) == (0, 0, [("in_prison", None, None)])
    table.do(Close)
    table.spin("0")
    table.wait_for("closed")
    assert as_recalled(1) == (251, 0, [("half", 251, 4)])


def test_names_match_in_part_in_any_case_and_despite_a_slip(virtual):
    table = virtual("roulette")
    for name in ("Seat 14", "Seat 1", "Åse", "åse", "100%_'sure"):
        table.buy_in(name, 100)
    with reading(table.config.journal_path) as journal:
        for typed, names in {
            "seat 1": ["Seat 1", "Seat 14"],
            "Saet 14": ["Seat 14", "Seat 1"],
            "ÅSE": ["åse", "Åse"],
            "%": ["100%_'sure"],
            "nobody": [],
        }.items():
            assert names_like(journal, typed, "players") == names
