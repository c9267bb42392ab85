"""Each game played through every phase, for the test of fit and for screenshots.

A scene yields the name of each moment, and the screens that are worth a look in it.
"""

import contextlib
import random
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from simulators.live import free_ports, new_id, wait_until
from simulators.shoes.deck import Shoe
from tests.controller.adapters.screens.translated import Translated
from tests.support.screens.browser import UNHURRIED, Screens, figure, fresh_round, headline, press
from tests.support.screens.staffed import StaffedTable

ALL = ("croupier", "display", "terminal", "pit")
AT_THE_TABLE = ALL[:3]
HANDS_ON_THE_ROADS = 40

# What the manual shows, and what is hardest to fit.
PLAIN = {"table": {**UNHURRIED, "betting_seconds": 99, "decision_seconds": 99, "currency": "EUR"}}
AWKWARD = {
    "table": {**UNHURRIED, "currency": "IDR", "id": "grand-salon-upper-floor-high-limit-table-number-17"},
    "limits": {
        "inside_min": 5_000_000,
        "inside_max": 2_500_000_000,
        "outside_min": 25_000_000,
        "outside_max": 50_000_000_000,
        "round_max": 250_000_000_000,
    },
    "surname": " of the evening shift in the upper high limit salon",
}


class Stage:
    """A table with its four screens open. `chip` is its lowest minimum."""

    def __init__(self, screens, surname, languages):
        self.screens, self.table = screens, screens.table
        self.chip = self.table.view["limits"]["inside_min"]
        self.player = f"Seat 4{surname}"
        self.pages = {}
        self.names = [self.player, self.table.view["id"], self.table.get("/v1/me", "viewer")["name"]]
        self.translated = [Translated(screens, self.player, language) for language in languages]

    def terminals(self):
        """The player's terminal in each language, with a function that gives its words."""
        others = [(each.page("terminal"), each.word) for each in self.translated]
        return [(self.pages["terminal"], str.format), *others]

    def open_screens(self):
        self.pages = {name: self.screens.open(name) for name in ("display", "croupier", "pit")}
        self.pages["terminal"] = self.screens.seat(self.player, 5000 * self.chip)
        return [self.pages[name] for name in ALL]

    def open_terminal(self, **chips):
        """Alone, in a new round with these bets."""
        fresh_round(self.table)
        self.pages["terminal"] = terminal = self.screens.seat(self.player, 5000 * self.chip)
        self.bet(self.player, **chips)
        expect(terminal.locator(".board .chip")).to_have_count(len(chips))
        return terminal

    def bet(self, player, /, **chips):
        if player != self.player:
            self.table.buy_in(player, 500 * self.chip)
        for on, count in chips.items():
            assert self.table.bet(player, on, count * self.chip)["status"] == "accepted"

    def says(self, screen, words):
        expect(headline(self.pages[screen])).to_contain_text(words)

    def disputed(self):
        expect(self.pages["pit"].locator(".statements")).to_be_visible()
        yield "disputed", ALL

    def dialog(self, screen, button, moment):
        pages = self.terminals() if screen == "terminal" else [(self.pages[screen], str)]
        for page, word in pages:
            press(page, word(button))
            expect(page.get_by_role("dialog")).to_be_visible()
            expect(page.locator("dialog .body > button:disabled")).to_have_count(0)  # a list is being read
        yield moment, [screen]
        for page, _ in pages:
            page.keyboard.press("Escape")


def roulette(stage):
    table = stage.table
    for pocket in "8 23 0 36 11 5 29 14 20 32 3".split():
        fresh_round(table)
        table.land(pocket)
    table.post("supervisor", "/v1/table/close", reason="Change of shift")
    croupier, _, terminal, pit = stage.open_screens()
    yield "closed", ALL

    own = {"17": 2, "14/17": 5, "25/26/28/29": 5, "red": 5, "odd": 5, "column-2": 5, "neighbours-8-2": 1}
    fresh_round(table)
    stage.bet("Seat 1", black=25, **{"32": 5})
    stage.bet("Seat 2", **{"dozen-2": 10, "16/17/18": 2})
    stage.bet(stage.player, **own)
    expect(terminal.locator("[data-chips='red']")).to_be_visible()
    yield "betting", ALL
    for page, _ in stage.terminals():
        page.locator(".pane-switch button").dispatch_event("click")
    yield "racetrack", ["terminal"]
    for page, word in stage.terminals():
        page.locator(".pane-switch button").dispatch_event("click")
        press(page, word("Remove"))
        press(page, word("Number {number}", number=1))
        expect(page.locator(".notice")).to_be_visible()
    yield "refused", ["terminal"]
    for page, _ in stage.terminals():
        page.locator(".rack button").first.click()
    table.call("no-more-bets")
    stage.says("croupier", "No more bets")
    yield "no-more-bets", AT_THE_TABLE
    table.wheel.speed, fast = 0.5, table.wheel.speed
    spin = table.wheel.spin(mishap="same_direction")
    table.wait_for("spinning")
    yield "spinning", ["croupier", "display"]
    table.wheel.speed = fast
    table.wheel.wait_until_over(spin)
    stage.says("croupier", "NO SPIN")
    yield "no-spin", AT_THE_TABLE

    table.spin("34")
    stage.says("croupier", "Place the dolly")
    yield "confirming", ALL
    press(croupier, "17 black")
    yield "dolly", ["croupier"]
    press(croupier, "Dolly on 17 black")
    stage.says("pit", "Number disputed")
    yield from stage.disputed()
    yield from stage.dialog("pit", "Enter the number", "enter-number")
    table.call("dolly", "supervisor", pocket="17", reason="Seen in the pocket")
    expect(terminal.locator(".outcome")).to_be_visible()
    yield "result", ALL

    fresh_round(table)
    stage.bet(stage.player, **own)
    table.land("0")
    expect(terminal.get_by_role("button", name="Prison")).to_have_count(2)
    yield "deciding", AT_THE_TABLE
    press(terminal.get_by_role("group", name="Red"), "Prison")
    press(terminal.get_by_role("group", name="Odd"), "Half")
    expect(figure(terminal, "In prison")).to_be_visible()
    yield "prison", ["display", "terminal"]
    for name in ("Rules", "History", "Language", "Leave"):
        yield from stage.dialog("terminal", name, name.lower())

    table.unplug()
    stage.says("pit", "Fault")
    pit.get_by_role("textbox", name="Player").fill(stage.player)
    press(pit, "Find")
    pit.locator(f"[data-round='{table.view['round'] - 1}']").click()
    expect(pit.locator(".recall")).to_contain_text("17 black")
    yield "fault", ALL
    press(pit, "Correct")
    press(pit, "32 red")
    expect(pit.locator(".preview table")).to_be_visible()
    yield "correction", ["pit"]
    press(pit, "Cancel")
    for tab in pit.locator(".tabs button").all()[1:]:
        tab.click()
        expect(pit.get_by_text("Adding up")).to_have_count(0)
        yield tab.text_content().lower().replace(" ", "-"), ["pit"]

    table.plug()
    table.resume()
    table.wait_for("betting")
    table.call("void", "supervisor", reason="A drink was spilt over the layout, and into the wheel")
    table.post("other croupier", "/v1/table/sign-in", id=new_id())
    expect(croupier.get_by_role("button", name="Take over")).to_be_visible()
    yield "void", ALL
    table.kill()
    expect(terminal.locator("#lost")).to_be_visible()
    yield "lost", ["terminal"]


def double_zero(stage):
    _, _, terminal, _ = stage.open_screens()
    fresh_round(stage.table)
    spots = "0/00 0/1 0/2 00/2 00/3 0/00/1/2/3 00 7/8/9 10/11/12/13/14/15".split()
    stage.bet(stage.player, **dict.fromkeys(spots, 1))
    expect(terminal.locator("[data-chips]")).to_have_count(len(spots))
    yield "betting", ["display", "terminal"]
    stage.table.wheel.spin("00")
    press(stage.pages["croupier"], "Double zero")
    yield "dolly", ["croupier"]
    stage.pages["door"] = stage.screens.visit("/pit#token=unknown")
    expect(stage.pages["door"].get_by_label("Token")).to_be_visible()
    yield "sign-in", ["door"]


def pole_sign(stage):
    table = stage.table
    sign = stage.pages["display"] = stage.screens.open("display")
    expect(sign.get_by_label("Shares")).to_contain_text("Red")
    yield "empty", ["display"]
    for pocket in "8 23 0 36 11 5 29 14 20 32 3 8 17 36 21 8 12 30 4 26".split():
        number = fresh_round(table)
        table.spin(pocket)
        table.wait_for_round(number)
    stage.says("display", "26 black")
    expect(sign.get_by_text("In the last 20 spins")).to_be_visible()
    yield "result", ["display"]
    fresh_round(table)
    table.call("no-more-bets")
    table.call("no-spin")
    stage.says("display", "No spin")
    yield "no-spin", ["display"]


def red_dog(stage):
    table, dealer = stage.table, random.Random(3)
    for _ in range(8):
        number = fresh_round(table)
        table.deal(" ".join(dealer.sample([rank + suit for rank in "2468TQA" for suit in "SHDC"], 3)))
        table.wait_for_round(number)
    _, _, terminal, _ = stage.open_screens()
    fresh_round(table)
    stage.bet(stage.player, ante=25)
    expect(terminal.locator(".bet-circle .chip")).to_be_visible()
    yield "betting", AT_THE_TABLE
    table.deal("3C")
    stage.says("croupier", "Deal the second card")
    yield "dealing", AT_THE_TABLE
    yield from stage.dialog("croupier", "Exposed card", "exposed")
    table.deal("KH")
    expect(terminal.get_by_role("button", name="Call")).to_be_visible()
    yield "deciding", ALL
    terminal.get_by_role("button", name="Raise").click()
    table.wait_for("drawing")
    table.deal("3C")
    stage.says("croupier", "Repeat or twin?")
    yield "twin", ["croupier"]
    table.call("repeat-or-twin", answer="repeat")
    table.call("cut-card")
    table.shoe.misread()
    stage.says("pit", "Card misread")
    yield "misread", ALL
    yield from stage.dialog("pit", "Enter a card", "enter-card")
    table.deal("9S")
    stage.says("croupier", "Check the cards")
    yield "confirming", AT_THE_TABLE
    table.call("cards-differ")
    stage.says("pit", "Hand held")
    yield from stage.disputed()
    yield from stage.dialog("pit", "Enter the hand", "enter-hand")
    table.call("hand", "supervisor", cards=["3C", "KH", "9S"], reason="Checked on the table")
    expect(terminal.locator(".outcome")).to_be_visible()
    yield "result", ALL
    table.post("supervisor", "/v1/table/close")
    table.open()
    stage.says("croupier", "Shuffle the shoe")
    yield "shuffle", AT_THE_TABLE


def baccarat(stage):
    table, shoe, last = stage.table, Shoe(8, 11), None
    kept_back = "3S 9C 2D KS 7S KH 7D 4C 6H 3C QD".split()
    fresh_round(table)
    table.deal("3S 9C 2D KS")  # the three burns three more
    for _ in range(HANDS_ON_THE_ROADS):
        wait_until(lambda: not table.view["burns_due"], "the burn")
        fresh_round(table)
        while (view := table.view)["next_card"]:
            if (card := shoe.draw()) not in (last, *kept_back):
                table.deal(last := card)
                wait_until(lambda: table.view["draw"] > view["draw"], card)
        table.confirm_hand()
    _, _, terminal, pit = stage.open_screens()
    fresh_round(table)
    stage.bet(stage.player, banker=20, tie=5, **{"player-pair": 5, "dragon-7": 2})
    expect(terminal.locator(".spot .chip")).to_have_count(4)
    yield "betting", ALL
    table.deal("7S KH 7D 4C")
    table.call("cut-card")
    expect(terminal.locator(".hands .card")).to_have_count(4)
    stage.says("croupier", "Card to the player")
    yield "third-card", AT_THE_TABLE
    table.shoe.misread()
    stage.says("pit", "Card misread")
    yield "misread", ALL
    table.deal("6H 3C")
    stage.says("croupier", "Check the cards")
    yield "confirming", AT_THE_TABLE
    table.confirm_hand()
    expect(terminal.locator(".outcome")).to_be_visible()
    yield "result", ALL
    table.deal("QD")
    stage.says("croupier", "A card too many")
    yield "card-too-many", ["croupier"]
    for name in ("Rules", "History"):
        yield from stage.dialog("terminal", name, name.lower())
    press(pit, "Correct")
    for card in ("7 of spades", "king of hearts", "2 of diamonds", "4 of clubs"):
        press(pit.get_by_role("dialog"), card)
    expect(pit.locator(".preview table")).to_be_visible()
    yield "correction", ["pit"]
    table.post("supervisor", "/v1/table/close")
    table.open()
    stage.says("croupier", "Shuffle the shoe")
    yield "shuffle", AT_THE_TABLE
    table.call("shuffle")
    stage.says("croupier", "Turn over the first card")
    yield "first-card", ["croupier", "display"]
    table.unplug()
    stage.says("croupier", "Stop")
    yield "fault", AT_THE_TABLE


def angel_eye(stage):
    table = stage.table
    table.shoe.angel_eye.dialect = "withheld"
    _, _, terminal, _ = stage.open_screens()
    fresh_round(table)
    stage.bet(stage.player, player=25)
    table.deal("2S KH 3D 4C")
    expect(terminal.locator(".hands .back")).to_have_count(4)
    yield "face-down", AT_THE_TABLE
    table.shoe.mishap("slow_draw")
    stage.says("pit", "The shoe has stopped")
    yield "error", ["croupier", "pit"]
    table.shoe.mishap("wrong_verdict")
    table.deal("6H 5S")
    stage.says("pit", "Hand held")
    yield from stage.disputed()
    yield from stage.dialog("pit", "Enter the hand", "enter-hand")
    table.call("void", "supervisor", reason="Equipment")
    table.post("supervisor", "/v1/table/close")
    table.open()
    stage.says("display", "Waiting for the croupier")
    stage.says("croupier", "clear the cards")
    yield "clear", ALL


def roulette_video(stage):
    terminal = stage.open_terminal(red=5, odd=5, **{"17": 2})
    yield "betting", ["terminal"]
    stage.table.land("0")
    expect(terminal.locator(".choice")).to_have_count(2)
    yield "deciding", ["terminal"]
    for choice in terminal.locator(".choice").all():
        choice.get_by_role("button").first.click()
    expect(terminal.locator(".outcome")).to_be_visible()
    yield "result", ["terminal"]


def red_dog_video(stage):
    terminal = stage.open_terminal(ante=25)
    yield "betting", ["terminal"]
    stage.table.deal("3C KH")
    expect(terminal.locator(".choice")).to_be_visible()
    yield "deciding", ["terminal"]


def baccarat_video(stage):
    terminal = stage.open_terminal(banker=20, tie=5, **{"player-pair": 5})
    yield "betting", ["terminal"]
    stage.table.deal("7S KH 7D 4C 6H 3C")
    stage.table.wait_for("confirming")
    stage.table.confirm_hand()
    expect(terminal.locator(".outcome")).to_be_visible()
    yield "result", ["terminal"]


def without_a_picture():
    """Sections for video that never comes, which takes the most words. Its address is the table's own."""
    listen = f"127.0.0.1:{free_ports(1)[0]}"
    return {"api": {"listen": listen}, "video": {"live": f"http://{listen}/whep"}}


# Each scene's game, and its sections of the configuration.
SCENES = {
    roulette: ("roulette", {"roulette": {"zero_rule": "en_prison", "dolly": "croupier"}}),
    double_zero: ("roulette", {"roulette": {"wheel": "double_zero"}}),
    pole_sign: ("roulette", {"roulette": {"dolly": "auto"}, "table": {"betting_seconds": "untimed"}}),
    red_dog: ("red_dog", {"red_dog": {"decks": 6, "shuffle": "cut_card", "scanner": "free_standing"}}),
    baccarat: ("baccarat", {"baccarat": {"commission": "ez", "cut_card_percent": 80}}),
    angel_eye: ("baccarat", {"baccarat": {"burn": "none"}, "shoe": {"driver": "angeleye"}}),
    roulette_video: ("roulette", {"roulette": {"zero_rule": "en_prison", "dolly": "croupier"}}),
    red_dog_video: ("red_dog", {}),
    baccarat_video: ("baccarat", {"baccarat": {"commission": "ez", "burn": "none"}}),
}


@contextlib.contextmanager
def staged(browser, scene, setting, languages=()):
    game, sections = SCENES[scene]
    sections = {**setting, **sections, "table": setting["table"] | sections.get("table", {})}
    if scene.__name__.endswith("_video"):
        sections |= without_a_picture()
    with (
        tempfile.TemporaryDirectory() as folder,
        StaffedTable(Path(folder), game, **sections) as table,
    ):
        screens = Screens(browser, table)
        table.post("croupier", "/v1/table/sign-in", id=new_id())
        yield (stage := Stage(screens, setting.get("surname", ""), languages))
        for window in (screens, *(each.screens for each in stage.translated)):
            window.context.close()
            assert window.mishaps == []
