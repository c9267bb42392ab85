"""A display that nobody attends finds its own way back, whichever request the controller died in."""

import pytest
from playwright.sync_api import expect

from tests.support.screens.browser import Screens, fresh_round, headline


class Outage:
    """From the first request that ends in `last_straw`, none is answered until the outage is over."""

    def __init__(self, page, last_straw, fail):
        self.last_straw, self.fail = last_straw, fail
        self.begun = self.over = False
        page.route("**/*", self.answer)

    def answer(self, route):
        self.begun |= route.request.url.endswith(self.last_straw)
        if self.begun and not self.over:
            self.fail(route)
        else:
            route.continue_()


FAILURES = {
    "refused": lambda route: route.abort("connectionrefused"),
    "proxy": lambda route: route.fulfill(status=502, body="Bad gateway"),
    "hung": lambda route: None,
}


@pytest.mark.parametrize(
    ("last_straw", "failure"),
    [
        ("/main.js", "refused"),
        ("/game/display.css", "refused"),
        ("/display/screen.js", "proxy"),
        ("/core/link.js", "hung"),
        ("/v1/wagers", "refused"),
    ],
)
def test_a_page_that_was_loading_comes_back_signed_in(browser, wheel, last_straw, failure):
    fresh_round(wheel)
    with Screens(browser, wheel).context as window:
        page = window.new_page()
        page.clock.install()
        outage = Outage(page, last_straw, FAILURES[failure])
        with page.expect_request(f"**{last_straw}"):
            page.goto(f"{wheel.url}/display#token={wheel.tokens['viewer']}", wait_until="commit")
        if failure == "hung":
            page.clock.fast_forward("00:30")
        with page.expect_request(lambda request: request.url.endswith(("/display", "/v1/wagers"))):
            pass  # it asks in vain once
        outage.over = True
        expect(headline(page)).to_have_text("Place your bets")
        expect(page.locator(".wheel")).to_have_css("grid-row-start", "wheel")  # so it has its style sheet
