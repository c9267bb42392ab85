"""A round belongs to the croupier who spun or dealt it."""

import csv
import shutil

import pytest

from controller.cli.data.export import export
from controller.core.actors import Actor
from controller.core.commands.staff import Correct, NoMoreBets, SignIn, SignOut
from controller.games.roulette.commands import CallNoSpin
from controller.journal.records import BadRecord
from controller.journal.verify import verify_journal
from tests.controller.journal.test_verify import JournalCopy

ANN, BO = Actor("ann", "croupier"), Actor("bo", "croupier")


def opened_by_ann(virtual, game):
    """Round 2, on which `a` has 500."""
    table = virtual(game)
    play(table)
    table.do(SignIn, ANN)
    table.wait_for("betting")
    table.bet("a", "red" if table.config.wheel else "ante", 500)
    return table


def play(table):
    table.spin("17") if table.config.wheel else table.deal("5S", "6H")


def handles(report):
    return {each["croupier"]: each["handle"] for each in report["croupiers"] if each["handle"]}


@pytest.mark.parametrize("game", ["roulette", "red_dog"])
@pytest.mark.parametrize("bets_closed", [False, True])
def test_a_handover_before_the_spin_or_deal_moves_the_round(virtual, report_of, tmp_path, game, bets_closed):
    table = opened_by_ann(virtual, game)
    if bets_closed:
        table.do(NoMoreBets, ANN)
    table.do(SignOut, ANN)
    table.do(SignIn, BO)
    play(table)
    table.do(SignIn, ANN)
    assert handles(report_of(table)) == {"bo": 500}
    export("rounds", table.config.table.state_dir.parent / "table.toml", tmp_path / "rounds.csv")
    rows = csv.DictReader((tmp_path / "rounds.csv").read_text("utf-8-sig").splitlines())
    assert [row["croupier"] for row in rows] == ["", "bo"]


def test_a_later_correction_follows_the_round(virtual, report_of):
    table = opened_by_ann(virtual, "roulette")
    table.do(SignIn, BO)
    play(table)
    table.wait_for("betting")
    table.do(SignIn, ANN)
    table.do(Correct, round=2, result={"pocket": "1"}, reason="video")
    corrections = {each["croupier"]: each["corrections"] for each in report_of(table)["croupiers"]}
    assert (corrections["bo"], corrections.get("ann", 0)) == (1000, 0)


def test_a_hand_stays_with_whoever_began_to_deal_it(virtual, report_of):
    table = opened_by_ann(virtual, "red_dog")
    table.deal("5S")
    table.do(SignIn, BO)
    table.deal("6H")
    assert handles(report_of(table)) == {"ann": 500}


def test_after_a_no_spin_the_round_goes_to_whoever_spins_again(virtual, report_of):
    table = opened_by_ann(virtual, "roulette")
    table.wheel.spin("5")
    table.wait_for("spinning")
    table.do(SignIn, BO)
    table.do(CallNoSpin, BO, reason="a chip fell in")
    table.wait(30)
    play(table)
    assert handles(report_of(table)) == {"bo": 500}


def test_verify_finds_a_round_given_to_somebody_else(virtual, tmp_path):
    table = opened_by_ann(virtual, "red_dog")
    table.do(SignIn, BO)
    table.engine.journal.close()  # so that the file holds every record
    copy = JournalCopy(shutil.copyfile(table.config.journal_path, tmp_path / "journal.db"))
    copy.first("round_handed_over")["croupier"] = "cy"
    copy.forge_chain()
    with pytest.raises(BadRecord, match="has croupier 'cy'"):
        verify_journal(copy.path)
