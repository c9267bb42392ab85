"""The pit's records say what is true now, of the right person, at the table's time."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from simulators.live import new_id
from tests.support.screens.browser import UNHURRIED, Screens, figure, press, search
from tests.support.screens.staffed import StaffedTable

ZONE = "Asia/Kathmandu"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """No gaming day can end while the tests run."""
    hour = (datetime.now(ZoneInfo(ZONE)).hour + 12) % 24
    settings = UNHURRIED | {"timezone": ZONE, "day_starts": f"{hour}:00", "result_seconds": 0}
    rules = {"zero_rule": "en_prison", "dolly": "croupier"}
    with StaffedTable(tmp_path_factory.mktemp("recall"), table=settings, roulette=rules) as live:
        live.open()
        yield live


@pytest.fixture
def pit(browser, table):
    """On a sideways tablet, whose own clock is in another zone."""
    table.wait_for("betting")
    window = Screens(browser, table, timezone_id="America/Lima", viewport={"width": 1024, "height": 768})
    yield window.open("pit")
    window.context.close()
    assert window.mishaps == []


def local(stamp):
    return datetime.fromisoformat(stamp).astimezone(ZoneInfo(ZONE))


def exactly(event):
    return f"{local(event['at']):%H:%M:%S.%f}"[:-3]


def test_a_stake_in_prison_is_followed_to_its_end_from_both_rounds(pit, table):
    table.buy_in("ida", 1000)
    first, bets = table.view["round"], [table.bet("ida", on, 500)["id"] for on in ("red", "even")]
    table.land("0")
    table.wait_for("deciding")
    for bet in bets:
        table.post("platform", "/v1/decisions", id=new_id(), bet=bet, choice="prison")
    table.wait_for("betting")
    search(pit, number=str(first))
    outcomes = pit.locator(".prison td:nth-child(3)")
    expect(outcomes).to_have_text(["Still in prison"] * 2)

    table.land("1")
    expect(outcomes).to_have_text([f"Lostin round {first + 1}", f"Freedin round {first + 1}"])
    expect(pit.locator(".bets").first).to_contain_text("Prison, then freed")
    expect(figure(pit, "Paid")).to_have_text("0.00and 5.00 later, out of prison")
    press(pit.locator(".recall"), f"Round {first + 1}")
    expect(figure(pit, "Paid")).to_have_text("5.005.00 of it out of prison")
    expect(outcomes).to_have_text(["Lostin this round", "Freedin this round"])
    expect(pit.locator(".recall")).to_contain_text("Nobody placed a new bet.")


def test_a_round_gives_the_time_of_each_bet_and_what_it_pays_after_a_correction(pit, table):
    player = "Seat 4 of the evening shift in the upper salon"
    table.buy_in(player, 1000)
    table.bet(player, "neighbours-17-2", 100)
    table.request("platform", "DELETE", f"/v1/bets/{table.bet(player, 'red', 500)['id']}")
    table.call("no-more-bets")
    kept, taken_back = table.recorded("bets_accepted")
    (withdrawn,), (closed,) = table.recorded("bet_withdrawn"), table.recorded("bets_closed")
    table.land("5")
    expect(pit.locator(".bets time")).to_have_text([exactly(each) for each in (kept, taken_back, withdrawn)])
    expect(figure(pit, "Bets closed")).to_have_text(exactly(closed))
    expect(figure(pit, "Opened")).to_contain_text("GMT+5:45")

    path = f"/v1/rounds/{closed['round']}/corrections"
    table.post("supervisor", path, id=new_id(), result={"pocket": "17"}, reason="On video")
    expect(figure(pit, "Paid now")).to_have_text("36.00")
    expect(figure(pit, "First paid on bets")).to_have_text("0.00")
    paid = pit.locator(".bets td:last-child").first
    expect(paid).to_have_text("36.00")
    expect(paid).to_be_in_viewport(ratio=1)


def test_a_mistyped_name_has_no_balance_and_the_right_one_is_offered(pit, table):
    table.buy_in("Marguerite", 700)
    search(pit, player="margerite")
    expect(pit.locator(".holdings")).to_contain_text("Nobody named “margerite” was found. Did you mean:")
    assert figure(pit, "Balance now").count() == 0
    press(pit, "Marguerite")
    expect(figure(pit, "Balance now")).to_have_text("7.00")

    press(pit, "Log")
    search(pit, by="PIT-1")
    press(pit.locator(".entries"), "pit-1")
    expect(pit.locator(".entries td:nth-child(2)").first).to_have_text("pit-1")


def test_until_takes_in_all_of_its_minute_by_the_tables_clock(pit, table):
    table.call("void", "supervisor", reason="On the minute")
    at = local(table.get("/v1/log?kind=void")["entries"][0]["event"]["at"])
    minute, before = (f"{each:%Y-%m-%dT%H:%M}" for each in (at, at - timedelta(minutes=5)))
    press(pit, "Log")
    search(pit, kind="void", since=minute, until=minute)
    expect(pit.locator(".entries tbody tr").first).to_contain_text(
        f"{at:%H:%M:%S} GMT+5:45pit-1Round void: On"
    )
    search(pit, by="pit-1", until="2001-01-01T00:00")
    expect(pit.locator(".entries")).to_have_text("Nothing in the log matches.")
    search(pit, since=minute, until=before)
    expect(pit.locator(".entries")).to_have_text("“From” comes after “Until”.")


def test_a_typed_minute_is_whole_when_the_clocks_change(pit):
    script = """async ([zone, typed]) => {
        const clock = (await import("./static/pit/clock.js")).clockFor(zone);
        return [clock.startOf(typed), clock.endOf(typed)];
    }"""
    for zone, typed, span in [
        ("Europe/Malta", "2027-10-31T02:30", ["2027-10-31T00:30", "2027-10-31T01:31"]),  # it comes twice
        ("Europe/Malta", "2027-03-28T02:30", ["2027-03-28T01:30", "2027-03-28T01:31"]),  # it is skipped
        ("Unheard/Of", "2027-07-01T00:00", ["2027-07-01T00:00", "2027-07-01T00:01"]),
    ]:
        assert pit.evaluate(script, [zone, typed]) == [f"{each}:00.000Z" for each in span]


def test_around_looks_forwards_too_and_pages_both_ways(pit, table):
    while table.wait_for("betting")["round"] < 18:
        table.call("void", "supervisor", reason="To make a long list")
    rounds = pit.locator(".round-list li")
    search(pit, at="2001-01-01T00:00")
    expect(rounds).to_have_text([re.compile(f"^Round {number}") for number in range(15, 0, -1)])
    expect(pit.locator(".round-list [aria-pressed=true][data-round='1']")).to_be_in_viewport()
    press(pit, "Later")
    expect(rounds.last).to_contain_text("Round 16")
    press(pit, "Earlier")
    expect(rounds.first).to_contain_text("Round 15")


def test_print_reads_the_figures_again_and_says_when(pit, table):
    table.buy_in("pia", 1000)
    press(pit, "Reports")
    expect(pit.locator(".as-of")).to_have_text(re.compile(r"Figures as of .* \d\d:\d\d:\d\d GMT\+5:45"))
    stale = figure(pit, "Hold").text_content()
    table.bet("pia", "17", 300)
    table.land("8")
    pit.evaluate(
        "() => { window.print = () => (window.printed = document.querySelector('.sheet').textContent) }"
    )
    press(pit, "Print")
    hold = table.get("/v1/report?day=today")["hold"]
    expect(figure(pit, "Hold")).not_to_have_text(stale)
    assert f"Hold{hold / 100:.2f}" in pit.evaluate("printed")
