"""Photographs every screen in play, for a person to look at and for the manual.

python -m tests.controller.adapters.screens.screenshots FOLDER [roulette] [red_dog] [double_zero]
"""

import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, expect

from simulators.live import LiveTable, new_id
from tests.support.browser import (
    PHONE,
    UNHURRIED,
    Screens,
    chromium,
    figure,
    fresh_round,
    headline,
    press,
    tap_between,
)

Shoot = Callable[..., None]
TIMES = {**UNHURRIED, "betting_seconds": 99, "decision_seconds": 99, "currency": "EUR"}


OTHERS_BETS = (
    (1, "black", 2500),
    (2, "dozen-2", 1000),
    (1, "32", 500),
    (2, "16/17/18", 200),
    (3, "13/14/16/17", 100),
    (3, "odd", 10_000),
)


def open_all(screens: Screens) -> dict[str, Page]:
    pages = {name: screens.open(name) for name in ("display", "croupier", "pit")}
    pages |= {"terminal": screens.seat("Seat 4", 50_000), "phone": screens.seat("Seat 4")}
    pages["phone"].set_viewport_size(PHONE)
    return pages


def roulette(screens: Screens, shoot: Shoot) -> None:
    table = screens.table
    table.post("croupier", "/v1/table/sign-in", id=new_id())
    for pocket in "8 23 0 36 11 5 29 14 20 32 3".split():
        number = fresh_round(table)
        table.spin(pocket)
        table.wait_for_round(number)
    pages = open_all(screens)
    fresh_round(table)
    terminal, phone, pit = pages["terminal"], pages["phone"], pages["pit"]
    for seat, on, stake in OTHERS_BETS:
        table.buy_in(f"Seat {seat}", 20_000)
        table.bet(f"Seat {seat}", on, stake)
    press(terminal, "Chip €5")
    for numbers in (("17", "20"), ("25", "26", "28", "29"), ("red",), ("column-2",)):
        tap_between(terminal, *numbers)
    press(terminal, "Chip €1")
    press(terminal, "8 and its neighbours")
    expect(figure(phone, "On the table")).to_have_text("€25.00")
    shoot("betting", pages, "terminal", "phone", "display", "croupier")
    press(phone, "Racetrack")
    shoot("racetrack", {"phone": phone})
    press(phone, "Layout")
    table.spin(mishap="short_spin")
    expect(headline(phone)).to_have_text("No spin")
    shoot("no-spin", pages, "croupier", "display")
    table.spin("17")
    expect(phone.locator(".outcome")).to_be_visible()
    shoot("result", pages)
    fresh_round(table)
    press(terminal, "Rebet")
    expect(figure(phone, "On the table")).to_have_text("€25.00")
    table.spin("0")
    expect(phone.get_by_role("button", name="Prison")).to_be_visible()
    shoot("zero", pages, "terminal", "phone")
    press(phone, "Prison")
    expect(figure(phone, "In prison")).to_be_visible()
    shoot("prison", pages, "terminal", "phone")
    for name in ("Rules", "History"):
        press(phone, name)
        shoot(name.lower(), pages, "phone")
        press(phone, "Close")
    table.unplug()
    expect(headline(pit)).to_have_text("Fault")
    pit.locator(f"[data-round='{table.view['round'] - 1}']").click()
    shoot("fault", pages, "pit", "croupier")
    press(pit, "Correct")
    press(pit, "32 red")
    expect(pit.locator(".preview table")).to_be_visible()
    shoot("correction", pages, "pit")
    press(pit, "Cancel")
    press(pit, "Wheel health")
    shoot("health", pages, "pit")
    table.kill()
    expect(phone.locator("#lost")).to_be_visible()
    shoot("lost", pages, "phone")


def double_zero(screens: Screens, shoot: Shoot) -> None:
    pages = open_all(screens)
    fresh_round(screens.table)
    for on in "0/00 0/1 0/2 00/2 00/3 0/00/1/2/3 00 7/8/9 10/11/12/13/14/15".split():
        screens.table.bet("Seat 4", on, 100)
    expect(figure(pages["phone"], "On the table")).to_have_text("€9.00")
    shoot("betting", pages, "terminal", "phone")
    shoot("chooser", {"door": screens.visit("/")})
    door = screens.visit("/pit#token=unknown")
    expect(door.get_by_label("Token")).to_be_visible()
    shoot("sign-in", {"door": door})


def red_dog(screens: Screens, shoot: Shoot) -> None:
    table = screens.table
    dealer = random.Random(3)
    for _ in range(8):
        number = fresh_round(table)
        for card in dealer.sample([rank + suit for rank in "2468TQA" for suit in "SHDC"], 3):
            table.shoe.scan(card)
        table.wait_for_round(number)
    pages = open_all(screens)
    fresh_round(table)
    press(pages["terminal"], "Chip €25")
    press(pages["terminal"], "Ante")
    expect(figure(pages["phone"], "On the table")).to_have_text("€25.00")
    shoot("betting", pages, "terminal", "phone")
    table.shoe.scan("4C")
    table.shoe.scan("QH")
    expect(pages["phone"].get_by_role("button", name="Call")).to_be_visible()
    shoot("deciding", pages)
    press(pages["phone"], "Raise €25")
    table.wait_for("drawing")
    table.shoe.misread()
    press(pages["pit"], "Enter a card")
    shoot("misread", pages, "pit", "croupier")
    press(pages["pit"], "Cancel")
    table.shoe.scan("9S")
    expect(pages["phone"].locator(".outcome")).to_be_visible()
    shoot("result", pages)


SCENES = {
    "roulette": (roulette, "roulette", {"roulette": {"zero_rule": "en_prison"}}),
    "double_zero": (double_zero, "roulette", {"roulette": {"wheel": "double_zero"}}),
    "red_dog": (red_dog, "red_dog", {}),
}


def photograph(folder: Path, scene: str) -> None:
    def shoot(moment: str, pages: dict[str, Page], *only: str) -> None:
        for name in only or pages:
            pages[name].wait_for_timeout(300)
            pages[name].screenshot(path=folder / f"{scene}-{name}-{moment}.png")

    play, game, sections = SCENES[scene]
    with (
        tempfile.TemporaryDirectory() as state,
        LiveTable(Path(state), game, table=TIMES, **sections) as table,
        chromium() as browser,
    ):
        screens = Screens(browser, table)
        try:
            play(screens, shoot)
        finally:
            print(*screens.mishaps, sep="\n")


if __name__ == "__main__":
    for wanted in sys.argv[2:] or SCENES:
        photograph(Path(sys.argv[1]), wanted)
