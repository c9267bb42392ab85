"""What needs a supervisor cannot be missed at the pit, and what does not is not in the way."""

import re

import pytest
from playwright.sync_api import expect

from simulators.live import new_id
from tests.support.screens.browser import HEAR_TONES, PHONE, confirm, fresh_round, headline, press

TABLET = {"width": 768, "height": 1024}
QUIET_TITLE = re.compile("^Pit")
HIDE = """Object.defineProperty(document, "hidden", { value: true });
document.dispatchEvent(new Event("visibilitychange"))"""


@pytest.fixture
def table(wheel):
    return wheel


def sirens(page):
    return page.evaluate("tones.filter((wave) => wave === 'sawtooth').length / 6")


def test_a_fault_is_in_view_in_the_title_and_heard_even_from_a_hidden_tab(screens, wheel):
    screens.context.add_init_script(HEAR_TONES)
    pit = screens.open("pit")
    bar = pit.locator(".alerts")
    pit.set_viewport_size(TABLET)
    press(pit, "Wheel health")
    expect(pit.get_by_role("button", name="Sound is on")).to_be_visible()
    pit.locator(".health h2").last.scroll_into_view_if_needed()
    pit.evaluate(HIDE)
    wheel.unplug()
    try:
        expect(pit).to_have_title(re.compile("^⚠ Fault · Pit"))
        expect(bar).to_be_in_viewport(ratio=1)
        expect(headline(pit)).to_be_in_viewport(ratio=1)
        assert sirens(pit) > 0

        pit.set_viewport_size(PHONE)
        pit.locator(".health h2").last.scroll_into_view_if_needed()
        expect(headline(pit)).not_to_be_in_viewport()
        expect(bar).to_be_in_viewport(ratio=1)
        press(bar, "Show")
        expect(headline(pit)).to_be_in_viewport(ratio=1)
    finally:
        wheel.plug()
    wheel.resume()
    expect(bar).to_be_hidden()
    expect(pit).to_have_title(QUIET_TITLE)


def test_an_alert_sounds_until_the_page_is_touched_and_again_only_if_it_is_new(screens):
    screens.context.add_init_script(HEAR_TONES)
    screens.context.clock.install()
    page = screens.visit("/")
    page.evaluate("""async () => {
        const bar = (await import("./static/parts/alerts.js")).alerts();
        document.body.replaceChildren(bar.toggle, bar.element);
        window.sources = [bar.source(), bar.source()];
    }""")
    page.mouse.click(600, 600)
    expect(page.get_by_role("button", name="Sound is on")).to_be_visible()

    def heard_after(source, alert):
        before = sirens(page)
        page.evaluate("([source, alert]) => sources[source](alert)", [source, alert])
        page.clock.fast_forward(10_000)
        return sirens(page) - before

    assert heard_after(1, {"line": "Fault", "about": 1}) >= 2
    page.mouse.click(600, 600)
    assert heard_after(1, {"line": "Fault", "about": 1, "detail": "The same one"}) == 0
    assert heard_after(0, {"line": "Misread", "quiet": True}) == 0
    expect(page).to_have_title(re.compile("^⚠ Misread and 1 more"))
    assert heard_after(1, {"line": "Fault", "about": 2}) >= 2
    assert heard_after(1, None) == 0


def test_a_supervisors_no_spin_is_theirs_and_leaves_nothing_over_the_tabs(screens, wheel):
    pit = screens.open("pit")
    wheel.spin("17")
    wheel.wait_for("confirming")
    press(pit, "Close table")
    wheel.call("dolly", pocket="5")
    expect(pit.locator(".notice")).to_contain_text("Number disputed")  # since the dialog covers the bar
    press(pit, "Cancel")
    expect(pit.locator(".notice")).to_have_count(0)
    expect(pit).to_have_title(re.compile("^⚠ Number disputed"))

    confirm(pit, "No spin", "ball_lost")
    expect(pit.locator(".headline")).to_contain_text("The supervisor's call")
    expect(pit.locator(".activity li").first).to_contain_text("the supervisor's call, ball_lost (pit-1)")
    assert pit.locator(".notice, .alerts > *").count() == 0
    expect(pit).to_have_title(QUIET_TITLE)


def test_a_typed_reason_is_never_taken_for_a_code(screens):
    pit, croupier = screens.open("pit"), screens.open("croupier")
    confirm(pit, "Void round", "restart")
    expect(pit.locator(".headline .detail")).to_have_text("restart")
    expect(pit.locator(".activity li").first).to_contain_text("Round void: restart (pit-1)")
    expect(croupier.locator(".headline .detail")).to_have_text("restart. Every stake has gone back.")


def test_a_misread_shows_without_a_siren_and_its_card_is_named(at_shoe, shoe):
    at_shoe.context.add_init_script(HEAR_TONES)
    pit = at_shoe.open("pit")
    press(pit, "Log")
    shoe.deal("3C")
    shoe.shoe.misread()
    expect(pit.locator(".alerts")).to_contain_text("Card misread")
    assert sirens(pit) == 0
    press(pit, "Enter a card")
    expect(pit.locator("dialog h2")).to_have_text("Enter the second card")
    shoe.call("exposed-card", reason="It turned over")
    expect(pit.get_by_role("dialog")).to_have_count(0)
    press(pit, "Enter a card")
    expect(pit.locator("dialog h2")).to_have_text("Enter the card to burn")


def test_one_number_fifteen_times_running_is_an_alert_with_all_of_its_bar(screens, wheel):
    """Last, since the alarm stays."""
    for _ in range(15):
        path = f"/v1/rounds/{fresh_round(wheel) - 1}/corrections"
        wheel.post("supervisor", path, id=new_id(), result={"pocket": "17"}, reason="On video")
    pit = screens.open("pit")
    expect(pit).to_have_title(re.compile("^⚠ Bias alarm"))
    press(pit.locator(".alerts"), "Show")
    expect(pit.locator(".health h2.bad")).to_have_text("! Bias alarm")
    expect(pit.locator(".health")).to_contain_text("Pocket 17 came 15 times running")
    expect(pit.locator(".bar.suspect[data-pocket='17']")).to_have_attribute("data-count", "15")
