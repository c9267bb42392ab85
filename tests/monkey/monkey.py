"""A hurried thumb on every screen of one table."""

import random
from pathlib import Path

from playwright.sync_api import expect

from tests.monkey.world import CHIP, World
from tests.support.screens.browser import PHONE, Screens, fresh_round

PLAYER = "the monkey"
SCREENS = {"croupier": 5, "terminal": 6, "pit": 3, "display": 0.3}  # and how often each is tapped
HOLD_MS = 750
CUT_PLAY_SHORT = {"No more bets", "Close table", "Void round"}
SPUN = {"Zero", "8 black", "17 black"}  # where the world's balls land


def appeal(control, group):
    if control["words"] in CUT_PLAY_SHORT and not control["next"]:
        return 0.3
    crowding = 1 if control["staked"] or control["words"] in SPUN or len(group) <= 6 else len(group) / 2
    return (30 if control["next"] else 4 if control["acts"] else 0.4) / crowding


class Monkey:
    def __init__(self, browser, table, seed):
        self.table, self.luck = table, random.Random(seed)
        self.world = World(table, self.luck, PLAYER)
        self.screens = Screens(browser, table, pauses=True, has_touch=True)
        for script in ("watch.js", "network.js"):
            self.screens.context.add_init_script(path=Path(__file__).with_name(script))
        fresh_round(table)
        table.buy_in("a neighbour", 10_000 * CHIP)
        table.buy_in(PLAYER, 100 * CHIP)
        self.pages = {name: self.open(name) for name in SCREENS}
        self.at = "terminal"
        expect(self.pages["croupier"].get_by_text("You are on duty")).to_be_visible()
        if seed % 2:
            for name in ("croupier", "terminal"):
                self.pages[name].set_viewport_size(PHONE)
        for page in self.pages.values():
            page.evaluate("(seed) => (trouble.seed = seed)", self.luck.randrange(1, 2**31 - 1))

    def open(self, name):
        return self.screens.seat(PLAYER) if name == "terminal" else self.screens.open(name)

    def move(self):
        """It aims first, so the table may move on before the thumb comes down."""
        if self.luck.random() < 0.35:  # it stays for long enough to move a stack or finish a dialog
            self.at = self.luck.choices(list(SCREENS), list(SCREENS.values()))[0]
        page = self.pages[self.at]
        control = self.choose(page.evaluate("reach()"))
        if self.luck.random() < 0.25:
            self.world.move()
        page.wait_for_timeout(self.luck.choice([0, 0, 50, 200]))
        if control is None:
            return
        if control["hold"] and control["words"] != "Sign out" and self.luck.random() < 0.7:
            self.hold(page, *control["place"])
            return
        page.touchscreen.tap(*control["place"])
        if control["words"] != "Leave" and self.luck.random() < 0.4:
            page.wait_for_timeout(self.luck.choice([60, 150, 250, 350]))
            page.touchscreen.tap(*control["place"])

    def choose(self, groups):
        """Mostly what acts on the table or gets a dialog to its end. It never confirms leaving."""
        controls = [control for group in groups for control in group]
        if not controls:
            return None
        if [control["words"] for control in controls] == ["Cancel", "Leave"]:
            return controls[0]
        weights = [appeal(control, group) for group in groups for control in group]
        return self.luck.choices(controls, weights)[0]

    def hold(self, page, x, y):
        devtools = page.context.new_cdp_session(page)
        devtools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
        if self.luck.random() < 0.3:
            self.world.move()
        page.wait_for_timeout(HOLD_MS)
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        devtools.detach()

    def rest(self):
        """Mends the network, lets all that is under way end, and gives the taps of each screen."""
        self.world.rest()
        for page in self.pages.values():
            page.evaluate("trouble.seed = null")
        for page in self.pages.values():
            page.wait_for_function("() => trouble.out === 0")
            expect(page.locator("[aria-busy], #screen[inert]")).to_have_count(0)
        return {name: page.evaluate("taps") for name, page in self.pages.items()}
