"""Which rounds need their clip kept, and which moments a clip covers."""

import pytest
from msgspec import UNSET

from controller.core import clock
from controller.core.commands.staff import NoMoreBets, Void
from controller.core.events import Started, TableOpened
from controller.games.cards.commands import CardsDiffer, EnterCard
from controller.games.roulette.commands import PlaceDolly
from controller.journal.clips import footage_of, rounds_due
from simulators.virtual import CROUPIER


def filmed(table, camera="roulette-1"):
    started = Started(version="0", digest="", device=table.config.device.on_record(), camera=camera)
    table.engine.table.emit(started)
    table.step()
    return table


def void(table):
    table.do(Void, reason="a spilt drink")
    table.wait_for("betting")


def test_a_void_needs_a_clip_only_with_stakes_and_a_camera(virtual):
    table = virtual()
    for camera, stake in [(UNSET, 500), ("roulette-1", 0), ("roulette-1", 500), (UNSET, 500)]:
        filmed(table, camera)
        if stake:
            table.bet("a", "red", stake)
        void(table)
    assert rounds_due(table.engine.journal) == [3]


def test_a_dispute_needs_a_clip_once_its_round_has_ended_even_if_the_sensors_were_right(virtual):
    table = filmed(virtual(roulette={"dolly": "croupier"}))
    table.spin("17")
    table.do(PlaceDolly, CROUPIER, pocket="34")
    assert rounds_due(table.engine.journal) == []
    table.do(PlaceDolly, pocket="17", reason="seen in the pocket")
    assert rounds_due(table.engine.journal) == [1]


@pytest.mark.parametrize("trouble", ["none", "typed card", "cards differ"])
def test_a_hand_needs_a_clip_if_it_was_disputed_or_typed(virtual, trouble):
    table = filmed(virtual("red_dog"))
    table.do(NoMoreBets, CROUPIER)
    table.deal("5S")
    if trouble == "cards differ":
        table.do(CardsDiffer, CROUPIER)
        table.do(Void, reason="a torn card")
    elif trouble == "typed card":
        table.misread()
        table.do(EnterCard, card="6H", reason="torn")
        table.play_croupier()
    else:
        table.deal("6H")
    assert table.engine.journal.round(1).status != "open"
    assert rounds_due(table.engine.journal) == ([] if trouble == "none" else [1])


def test_a_clip_leaves_out_the_middle_of_a_long_wait(virtual):
    table = virtual(table={"betting_seconds": "untimed"})
    table.wait(600)
    table.spin("17")
    footage = footage_of(table.engine.journal, 1, table.clock.time() + 3600)
    (settled,) = table.events_of("round_settled")
    idle, play = footage.wanted
    assert idle.end - idle.start == pytest.approx(122)
    assert play == pytest.approx(
        (footage.bets_closed_at - 120, clock.seconds_of(settled["at"]) + 2), abs=0.01
    )


def test_a_leap_of_the_clock_expires_nothing_for_a_day():
    shown = clock.new_clock()

    def after(at):
        clock.advance(shown, TableOpened(at=at))
        return clock.settled_time(shown)[:10]

    after("2027-01-01T00:00:00.000Z")
    assert after("2027-01-02T12:00:00.000Z") == "2027-01-02"
    assert after("2028-01-02T12:00:00.000Z") == after("2028-01-03T11:00:00.000Z") == "2027-01-02"
    assert after("2028-01-03T13:00:00.000Z") == "2028-01-03"
