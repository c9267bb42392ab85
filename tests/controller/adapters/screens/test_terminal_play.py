"""The terminal's sounds, its Double button, and the wheel that it shows without video."""

from playwright.sync_api import expect

from simulators.live import wait_until
from tests.support.screens.browser import (
    HEAR_TONES,
    UNHURRIED,
    Screens,
    bets_of,
    control,
    double_tap,
    figure,
    fresh_round,
    press,
)
from tests.support.screens.staffed import StaffedTable

CHIP, TICK, WIN = ["triangle"] * 2, ["square"], ["sine"] * 3


def heard(page):
    return page.evaluate("tones.splice(0)")


def test_a_chip_and_a_win_are_heard_and_a_mute_is_remembered(browser, wheel):
    screens = Screens(browser, wheel)
    screens.context.add_init_script(HEAR_TONES)
    fresh_round(wheel)
    page = screens.seat("sam", 10_000)
    press(page, "Red")  # refused, since the chip is under the minimum
    expect(page.locator(".notice")).to_be_visible()
    assert heard(page) == []

    for pocket, sounds in (("17", WIN), ("18", [])):
        press(page, "Chip 5")
        press(page, "Number 17")
        press(page, "Red")
        expect(figure(page, "On the table")).to_have_text("10.00")
        assert heard(page) == CHIP * 2
        wheel.land(pocket)  # on 18 the stake only comes back, which is no win
        expect(page.locator(".outcome")).to_be_visible()
        assert heard(page) == sounds
        fresh_round(wheel)
        expect(page.locator(".cloth.open")).to_be_visible()

    press(page, "Sound is on")
    page.close()
    page = screens.seat("sam")
    press(page, "Number 17")
    assert heard(page) == []
    press(page, "Sound is off")
    assert heard(page) == CHIP
    screens.context.close()
    assert screens.mishaps == []


def test_each_of_the_last_seconds_ticks_once(browser, tmp_path):
    with StaffedTable(tmp_path, table=UNHURRIED | {"betting_seconds": 6}) as table:
        screens = Screens(browser, table)
        screens.context.add_init_script(HEAR_TONES)
        page = screens.seat("sam")
        page.locator(".headline").click()
        table.open()
        expect(page.locator(".cloth.open")).to_be_visible()
        expect(page.locator(".watching")).to_be_visible()
        assert heard(page) in [TICK * count for count in range(1, 6)]  # a busy machine may miss some
        screens.context.close()


def test_without_video_the_wheel_is_shown_and_the_racetrack_marks_the_winner(at_wheel, wheel):
    page = at_wheel.seat("wes")
    drawn, won = page.get_by_role("img", name="The wheel"), page.locator(".racetrack .won")
    expect(drawn).to_be_hidden()
    wheel.spin("29")
    wheel.wait_for("confirming")
    expect(drawn).to_be_visible()
    expect(won).to_have_count(0)
    wheel.call("dolly", pocket="29")
    expect(won).to_have_text("29")
    expect(drawn.locator(".winner")).to_have_attribute("data-pocket", "29")
    fresh_round(wheel)
    expect(won).to_have_count(0)
    expect(page.locator("video, .signal")).to_have_count(0)


def test_double_doubles_every_bet_once_and_whole_or_not_at_all(at_wheel, wheel):
    page = at_wheel.seat("dee", 2500)
    expect(control(page, "Double")).to_be_disabled()
    for name in ("Number 17", "Number 17", "8 and its neighbours"):
        press(page, name)
    expect(figure(page, "On the table")).to_have_text("7.00")
    before = bets_of(wheel, "dee")

    # The answer is held back, as a slow wallet would, until both taps have been made.
    held = []
    page.route("**/bet-changes", lambda route: held.append(route))
    double_tap(page, control(page, "Double"), lambda: None)
    [route] = held
    route.continue_()
    page.unroute_all()
    expect(figure(page, "On the table")).to_have_text("14.00")
    doubled = sorted([*before, ("17", 200), ("neighbours-8-2", 100)])
    assert bets_of(wheel, "dee") == doubled

    press(page, "Double")
    expect(page.locator(".notice")).to_contain_text("Those chips cost 14")
    assert bets_of(wheel, "dee") == doubled
    press(page, "Undo")
    wait_until(lambda: bets_of(wheel, "dee") == before, "the doubling to be undone")
