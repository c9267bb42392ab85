"""Photographs baccarat's screens in every phase, at four sizes.

python -m tests.controller.games.baccarat.screenshots FOLDER [scanner] [angel_eye]
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page

from simulators.live import LiveTable, new_id, wait_until
from simulators.shoes.deck import Shoe
from tests.support.browser import UNHURRIED, Screens, chromium, fresh_round, press

SIZES = ((390, 844), (844, 390), (1280, 800), (1920, 1080))
TIMES = {**UNHURRIED, "betting_seconds": 99, "currency": "EUR"}
KEPT_BACK = ("3S", "9C", "2D", "KS", "7S", "KH", "7D", "4C", "6H", "3C")  # for the scene to deal

Pages = dict[str, Page]
Shoot = Callable[..., None]


def deal(table: LiveTable, *cards: str) -> None:
    for card in cards:
        before = table.view["cards_drawn"]
        table.shoe.scan(card)
        wait_until(lambda: table.view["cards_drawn"] > before, f"the card {card}")  # noqa: B023


def fill_the_roads(table: LiveTable, hands: int) -> None:
    shoe, last = Shoe(8, 11), None
    for _ in range(hands):
        fresh_round(table)
        while table.view["next_card"]:
            if (card := shoe.draw()) not in (last, *KEPT_BACK):
                deal(table, last := card)


def scanner(table: LiveTable, pages: Pages, shoot: Shoot) -> None:
    terminal, pit = pages["terminal"], pages["pit"]
    shoot("closed")
    table.open()
    shoot("shuffle")
    press(pages["croupier"], "Shoe is shuffled")
    table.wait_for("betting")
    shoot("first-card")
    deal(table, "3S")
    shoot("burn", "croupier")
    deal(table, "9C", "2D", "KS")
    fill_the_roads(table, 56)
    fresh_round(table)
    for chip, bet in (("€20", "Banker"), ("€5", "Tie"), ("€5", "Player pair"), ("€2", "Dragon 7")):
        press(terminal, f"Chip {chip}")
        press(terminal, bet)
    shoot("betting")
    press(pages["croupier"], "No more bets")
    deal(table, "7S", "KH", "7D", "4C")
    press(pages["croupier"], "Cut card is out")
    shoot("third-card")
    table.shoe.misread()
    shoot("misread")
    deal(table, "6H", "3C")
    shoot("result")
    table.shoe.scan("QD")
    shoot("card-too-many", "croupier", "pit")
    for name in ("Rules", "History"):
        press(terminal, name)
        shoot(name.lower(), "terminal")
        press(terminal, "Close")
    press(pit, "Correct")
    for card in ("7 of spades", "king of hearts", "2 of diamonds", "4 of clubs"):
        press(pit.get_by_role("dialog"), card)
    shoot("correction", "pit")
    press(pit, "Cancel")
    number = fresh_round(table)
    table.post("supervisor", "/v1/table/void", id=new_id(), round=number, reason="Interference")
    shoot("void")
    table.unplug()
    shoot("fault")


def angel_eye(table: LiveTable, pages: Pages, shoot: Shoot) -> None:
    table.shoe.angel_eye.dialect = "withheld"
    fresh_round(table)
    table.bet("Seat 4", "player", 2500)
    for card in ("2S", "KH", "3D", "4C"):
        table.shoe.scan(card)
    shoot("face-down")
    table.shoe.mishap("slow_draw")
    shoot("error")
    table.shoe.mishap("wrong_verdict")
    for card in ("6H", "5S"):
        table.shoe.scan(card)
    shoot("held")
    press(pages["pit"], "Enter the hand")
    shoot("enter", "pit")
    press(pages["pit"], "Cancel")
    fresh_round(table)
    table.shoe.mishap("overdraw_kept")
    for card in ("2S", "4H", "3D", "5C"):
        table.shoe.scan(card)
    shoot("overdraw")
    table.post("supervisor", "/v1/table/close")
    table.open()
    shoot("no-bets")


SCENES = {
    "scanner": (scanner, {"baccarat": {"commission": "ez", "cut_card_percent": 80}}),
    "angel_eye": (angel_eye, {"baccarat": {"burn": "none"}, "shoe": {"driver": "angeleye"}}),
}


def photograph(folder: Path, scene: str) -> None:
    def shoot(moment: str, *only: str) -> None:
        for name in only or pages:
            for width, height in SIZES:
                pages[name].set_viewport_size({"width": width, "height": height})
                pages[name].wait_for_timeout(300)
                pages[name].screenshot(path=folder / f"{scene}-{moment}-{name}-{width}.png")

    play, sections = SCENES[scene]
    with (
        tempfile.TemporaryDirectory() as state,
        LiveTable(Path(state), "baccarat", table=TIMES, **sections) as table,
        chromium() as browser,
    ):
        screens = Screens(browser, table)
        table.post("croupier", "/v1/table/sign-in", id=new_id())
        pages = {name: screens.open(name) for name in ("display", "croupier", "pit")}
        pages["terminal"] = screens.seat("Seat 4", 50_000)
        try:
            play(table, pages, shoot)
        finally:
            print(*screens.mishaps, sep="\n")


if __name__ == "__main__":
    for wanted in sys.argv[2:] or SCENES:
        photograph(Path(sys.argv[1]), wanted)
