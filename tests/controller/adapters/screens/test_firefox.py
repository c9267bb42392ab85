"""The main job of each screen, in Firefox."""

import pytest

from tests.support.screens.browser import ROLES, UNHURRIED, fresh_round
from tests.support.screens.firefox import Window, firefox
from tests.support.screens.fit import misfits
from tests.support.screens.staffed import StaffedTable

pytestmark = pytest.mark.integration

RULES = {"roulette": {"dolly": "croupier"}, "baccarat": {"burn": "none"}, "red_dog": {}}


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as browser:
        yield {screen: Window(browser) for screen in ("terminal", *ROLES)}
        assert browser.mishaps == []


@pytest.fixture
def table(tmp_path, game):
    rules = {game: RULES[game]}
    with StaffedTable(tmp_path, game, table=UNHURRIED, **rules) as live:
        fresh_round(live)
        live.buy_in("ada", 10_000)
        yield live


@pytest.fixture
def screens(windows, table):
    """The terminal, the croupier's screen, the display and the pit's."""
    tokens = {screen: table.tokens[role] for screen, role in ROLES.items()}
    tokens["terminal"] = table.post("platform", "/v1/player-tokens", player="ada")["token"]
    for screen, window in windows.items():
        window.visit(f"{table.url}/{screen}#token={tokens[screen]}")
    yield windows.values()
    assert [misfit for window in windows.values() for misfit in misfits(window)] == []
    for window in windows.values():
        window.visit("about:blank")


def bet_five(terminal, spot):
    terminal.press("Chip 5")
    terminal.press(spot)
    terminal.shows("Balance 95.00")


@pytest.mark.parametrize("game", ["roulette"])
def test_a_bet_outlasts_a_no_spin_and_a_dispute_and_is_paid(screens, table):
    terminal, croupier, display, pit = screens
    bet_five(terminal, "Black")
    croupier.press("No more bets")
    croupier.press("No spin", hold_ms=1000)
    display.find("heading", "No spin")
    table.spin("5")
    croupier.press("17 black")
    croupier.press("Dolly on 17 black")
    pit.shows("Read 5 red")  # which moves the buttons down
    for name in ("Enter the number", "17 black", "Checked on video", "Enter the number"):
        pit.press(name)
    display.find("heading", "17 black")
    terminal.shows("Balance 105.00")


@pytest.mark.parametrize(
    ("game", "spot", "cards", "verdict", "balance"),
    [
        ("baccarat", "Player", "4H 2S 5C 3D", "Player wins 9 over 5", "105.00"),
        ("red_dog", "Ante", "8H 8S 8C", "Three of a kind pays 11 to 1", "155.00"),
    ],
    ids=["baccarat", "red_dog"],
)
def test_a_hand_is_bet_on_confirmed_and_paid(screens, table, spot, cards, verdict, balance):
    terminal, croupier, display, pit = screens
    bet_five(terminal, spot)
    table.deal(cards)
    croupier.press("Confirm the cards")
    for window in (display, pit):
        window.find("heading", verdict)
    terminal.shows(f"Balance {balance}")
