"""The terminal plays a real MediaMTX, and never passes an old frame off as live."""

import signal
import time

import pytest
from playwright.sync_api import expect

from simulators.live import LiveTable
from simulators.video import MediaServer
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.network.bridge import Casino
from tests.support.screens.browser import PHONE, UNHURRIED, Screens, bets_of, figure, fresh_round, press
from tests.support.screens.staffed import StaffedTable
from tests.support.screens.video import next_frames

pytestmark = pytest.mark.integration("mediamtx", "ffmpeg")

NO_PICTURE = "No live picture. Play goes on."
NOTE_PEERS = """
window.peers = [];
RTCPeerConnection = class extends RTCPeerConnection {
    constructor(...given) { super(...given); peers.push(this); }
};
"""


@pytest.fixture(scope="module")
def media(tmp_path_factory):
    with MediaServer(tmp_path_factory.mktemp("media")) as server:
        yield server


def expect_live(page):
    """The frames on show were made after this call began."""
    since = time.time()
    page.locator(".signal.live").wait_for()
    expect(page.locator(".stand-in")).to_be_hidden()
    while (made := next_frames(page, 1)[0][0]) < since:
        pass
    assert made <= time.time()


def expect_no_picture(page):
    expect(page.locator(".signal")).to_have_text(NO_PICTURE)
    assert page.locator(".stand-in").bounding_box() == page.locator("video").bounding_box()


def test_the_video_plays_and_recovers_and_betting_never_waits_for_it(browser, media, tmp_path):
    with StaffedTable(tmp_path, table=UNHURRIED, **media.sections()) as table:
        fresh_round(table)
        screens = Screens(browser, table, viewport=PHONE)
        screens.context.add_init_script(NOTE_PEERS)
        sent = []
        screens.context.on("request", lambda each: each.url.startswith(table.url) or sent.append(each))
        page = screens.seat("ada", 10_000)
        expect_live(page)
        assert page.locator("video").bounding_box() == page.locator(".cloth").bounding_box()

        # A server that hangs keeps its connections, and the last frame stays in the player.
        media.process.send_signal(signal.SIGSTOP)
        expect_no_picture(page)
        press(page, "Number 17")
        expect(figure(page, "On the table")).to_have_text("1.00")
        media.process.send_signal(signal.SIGCONT)
        expect_live(page)

        table.call("no-more-bets")
        expect(page.locator("video")).to_have_css("object-fit", "contain")
        picture, cloth = (page.locator(part).bounding_box() for part in ("video", ".cloth"))
        assert picture["width"] == PHONE["width"]
        assert picture["y"] + picture["height"] <= cloth["y"]

        media.kill()
        expect_no_picture(page)
        expect(page.get_by_role("img", name="The wheel")).to_be_visible()
        media.start()
        expect_live(page)
        assert bets_of(table, "ada") == [("17", 100)]

        states = page.evaluate("peers.map((peer) => peer.connectionState)")
        assert states == ["closed"] * (len(states) - 1) + ["connected"]
        assert page.evaluate("peers.flatMap((peer) => peer.getConfiguration().iceServers)") == []
        assert {each.url for each in sent} == {media.live}
        token = page.evaluate("sessionStorage.getItem('token /terminal')")
        assert not [each for each in sent if token in each.headers["authorization"]]

        # A hidden page gives its connection up.
        hide = """(value) => {
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }"""
        page.evaluate(hide, True)
        expect_no_picture(page)
        assert page.evaluate("peers.at(-1).connectionState") == "closed"
        page.evaluate(hide, False)
        expect_live(page)
        screens.context.close()
        assert screens.mishaps == []


def test_a_card_table_plays_through_a_bridge_and_only_its_terminal_may_reach_the_video(
    browser, media, tmp_path
):
    rules = UNHURRIED | {"wallet": "operator"}
    with (
        LiveWallet(tmp_path) as wallet,
        LiveTable(tmp_path, "baccarat", table=rules, **media.sections()) as table,
        LiveBridge(table, wallet) as bridge,
    ):
        for door in (table, bridge):
            policies = {
                path: door.http.get(path).headers["Content-Security-Policy"] for path in ("/terminal", "/pit")
            }
            assert f"connect-src {media.live} 'self';" in policies["/terminal"]
            assert "connect-src 'self';" in policies["/pit"]
        screens = Screens(browser, bridge)
        page = screens.open("terminal", Casino(table, None, bridge, wallet).seat().token)
        expect_live(page)
        media.kill_camera()
        expect_no_picture(page)
        expect(page.get_by_text("Waiting for the picture")).to_be_visible()
        media.start_camera()
        expect_live(page)
        screens.context.close()
        assert screens.mishaps == []
