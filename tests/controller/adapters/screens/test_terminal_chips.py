"""A tap on a drawn chip means that chip's bet, and nothing that the terminal says gets in a thumb's way."""

import pytest
from playwright.sync_api import expect

from simulators.live import LiveTable, new_id, wait_until
from tests.support.screens.browser import UNHURRIED, Screens, bets_of, control, figure, fresh_round, press
from tests.support.screens.fit import SIZES, resize

CHIP = 100
LIMITS = {"inside_min": CHIP, "outside_min": CHIP, "inside_max": 10**6, "outside_max": 10**6}
TABLES = {
    "single zero": ("roulette", {}),
    "double zero": ("roulette", {"roulette": {"wheel": "double_zero"}}),
    "baccarat": ("baccarat", {"baccarat": {"commission": "ez"}}),
    "red dog": ("red_dog", {}),
}
# The browser says what lies under each chip's centre, and that gets the click. A mouse would take minutes.
# The player has no money left, so each tap is refused with its bet's name, and the chips stay as they are.
TAP_EVERY_CHIP = """() => [...document.querySelectorAll(".board .chip .clay")]
    .filter((clay) => clay.checkVisibility())
    .map((clay) => {
        const { x, y, width, height } = clay.getBoundingClientRect();
        const at = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true, detail: 1 };
        const under = document.elementFromPoint(at.clientX, at.clientY);
        for (const type of ["pointerdown", "click"]) under.dispatchEvent(new PointerEvent(type, at));
        return document.querySelector(".notice").textContent.split(" costs ")[0];
    })"""
NAMES = "async (bets) => bets.map((await import('./static/game/game.js')).betName)"


def tap(page, bet, down=0.5):
    """A real click on a chip, this share of the way down it."""
    chip = f"[data-bet='{bet}'] .clay"
    # Found and measured in one step, since a chip is drawn again when the table confirms it.
    measure = "chip => document.querySelector(chip)?.getBoundingClientRect().toJSON()"
    box = page.wait_for_function(measure, arg=chip).json_value()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] * down)


def one_for_each_spot(table):
    """Every bet that a terminal offers. A pocket's neighbours share one chip, so their number varies."""
    names = [wager["on"] for wager in table.get("/v1/wagers")["wagers"]]
    pockets = dict.fromkeys(name.split("-")[1] for name in names if name.startswith("neighbours"))
    on_track = [f"neighbours-{pocket}-{index % 9 + 1}" for index, pocket in enumerate(pockets)]
    return [name for name in names if not name.startswith(("neighbours", "complete", "final"))] + on_track


@pytest.mark.parametrize("kind", TABLES)
def test_the_centre_of_every_chip_means_its_own_bet_at_every_size(browser, tmp_path, kind):
    game, sections = TABLES[kind]
    with LiveTable(tmp_path, game, table=UNHURRIED, limits=LIMITS, **sections) as table:
        number, bets = fresh_round(table), one_for_each_spot(table)
        chips = {wager["on"]: sum(wager["chips"].values()) for wager in table.get("/v1/wagers")["wagers"]}
        table.buy_in("ada", CHIP * sum(chips[on] for on in bets))
        slips = [{"id": new_id(), "player": "ada", "on": on, "stake": CHIP} for on in bets]
        answers = table.post("platform", "/v1/bets", round=number, bets=slips)["results"]
        assert [answer for answer in answers if answer["reason"]] == []
        screens = Screens(browser, table)
        terminal = screens.seat("ada")
        names = sorted(terminal.evaluate(NAMES, bets))
        for name, size in SIZES.items():
            resize(terminal, size)
            meant = terminal.evaluate(TAP_EVERY_CHIP)
            if control(terminal, "Racetrack").is_visible():
                press(terminal, "Racetrack")
                resize(terminal, size)
                meant += terminal.evaluate(TAP_EVERY_CHIP)
                press(terminal, "Layout")
            assert sorted(meant) == names, name
        screens.context.close()
        assert screens.mishaps == []


@pytest.fixture
def table(wheel):
    return wheel


def test_a_tap_on_a_chip_stakes_or_removes_that_bet(screens, table):
    terminal = screens.seat("bea", 10_000)

    def ledger_has(*bets):
        wait_until(lambda: bets_of(table, "bea") == sorted((on, CHIP) for on in bets), f"the bets {bets}")

    resize(terminal, SIZES["390x844"])
    press(terminal, "Number 8")
    press(terminal, "Split 8/11")
    ledger_has("8", "8/11")
    tap(terminal, "8/11", down=0.95)  # its rim, which lies over the 11
    ledger_has("8", "8/11", "8/11")
    press(terminal, "Clear")

    press(terminal, "Racetrack")
    resize(terminal, SIZES["390x844"])
    for name in ("Jeu zero", "Orphelins", "17 and its neighbours", "More neighbours"):
        press(terminal, name)
    for bet in ("jeu-zero", "neighbours-17-2"):
        tap(terminal, bet)
    ledger_has("jeu-zero", "jeu-zero", "orphelins", "neighbours-17-2", "neighbours-17-2")
    press(terminal, "Remove")
    tap(terminal, "neighbours-17-2")
    ledger_has("jeu-zero", "jeu-zero", "orphelins")


@pytest.mark.parametrize("size", ["390x720", "844x390", "1280x800"])
def test_no_notice_or_hint_covers_the_countdown_the_results_or_a_control(screens, table, size):
    terminal = screens.seat(f"cyd at {size}", 500)
    resize(terminal, SIZES[size])
    press(terminal, "Number 8")
    expect(figure(terminal, "On the table")).to_have_text("1.00")

    def lies_clear(message):
        told = message.bounding_box()
        assert told["x"] >= 0 and told["x"] + told["width"] <= SIZES[size]["width"]
        for other in terminal.locator(".top, .cloth, .money").all():
            box = other.bounding_box()
            overlaps = [
                min(told[start] + told[side], box[start] + box[side]) - max(told[start], box[start])
                for start, side in (("x", "width"), ("y", "height"))
            ]
            assert min(overlaps) < 1

    press(terminal, "Chip 20")
    press(terminal, "Number 20")
    lies_clear(terminal.get_by_text("bet less, or buy in"))
    press(terminal, "Remove")
    lies_clear(terminal.get_by_text("Tap chips to take them back"))
