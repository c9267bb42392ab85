"""Checks in a browser that each bet of the roulette layout lies where its numbers are printed."""

from playwright.sync_api import Page, expect

from controller.games.roulette.layout import positions
from controller.games.roulette.wheels import WheelKind
from tests.support.screens.browser import PHONE

# A spot must be what a finger finds at its middle, and must overlap just the boxes of its own numbers.
# A bet on whole rows lies on the outer line, where it touches only the first column.
_FIND_MISPLACED = """(positions) => {
    const boxes = [...document.querySelectorAll(".layout [data-cell]")].map((cell) =>
        [cell.dataset.cell, cell.querySelector(".box").getBoundingClientRect()]);
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    return Object.entries(positions).filter(([name, expected]) => {
        const spot = document.querySelector(`.layout [data-on="${name}"]`).getBoundingClientRect();
        const found = document.elementFromPoint(spot.x + spot.width / 2, spot.y + spot.height / 2);
        const touched = boxes.filter(([, box]) => overlap(spot, box)).map(([cell]) => cell)
            .filter((cell) => cell === name || /^\\d/.test(cell));
        return found.dataset.on !== name || touched.sort().join() !== expected.sort().join();
    }).map(([name]) => name);
}"""


def _boxes_touched(name: str, kind: str) -> list[str]:
    on_outer_line = kind in ("street", "six_line", "first_four", "top_line")
    return [part for part in name.split("/") if not on_outer_line or part == "0" or int(part) % 3 == 1]


def misplaced_spots(terminal: Page, wheel: WheelKind) -> list[str]:
    """On a wide screen and then on a phone, which the page is left at."""
    expected = {name: _boxes_touched(name, place.kind) for name, place in positions(wheel).items()}
    misplaced: list[str] = terminal.evaluate(_FIND_MISPLACED, expected)
    terminal.set_viewport_size(PHONE)
    expect(terminal.locator(".layout.upright")).to_be_visible()
    return misplaced + terminal.evaluate(_FIND_MISPLACED, expected)
