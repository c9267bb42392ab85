"""A seeded monkey on every screen, with double taps, a bad network and a table that moves on.

The seed fixes its luck, but the browser's timing is real, so no two runs are quite the same.

Every act in the journal must have a tap of its own, on a control that had said so for half a second. Each
screen must also say the same as one that is opened afresh.
"""

import os
from collections import Counter

import pytest
from playwright.sync_api import expect

from controller.journal.verify import verify_journal
from simulators.live import wait_until
from tests.monkey.monkey import PLAYER, Monkey
from tests.monkey.oracle import acts_in, tools_that_changed_themselves, unmeant
from tests.support.screens.browser import chromium, figure
from tests.support.screens.staffed import StaffedTable

TIMES = {"betting_seconds": 300, "decision_seconds": 4, "result_seconds": 1.5}
RULES = {
    "roulette": {"zero_rule": "en_prison", "dolly": "croupier"},
    "red_dog": {"decks": 6, "shuffle": "cut_card"},
    "baccarat": {"burn": "none"},
}
ACTS = int(os.environ.get("MONKEY_ACTS", "60"))
SEEDS = [int(seed) for seed in os.environ.get("MONKEY_SEEDS", "1 2").split()]
MOVES_A_LOOK, MOST_MOVES_AN_ACT = 5, 40
# What a screen says of the table and of money. Its clocks, and what it was asked to look up, are left out.
SAID = """.masthead .round, .headline .line, .headline .detail, .recent, .calls, .notes, .duty, .controls,
    .devices, .activity, .purse, .layout .chips, .hand, .hands, .roads, .spots, .bet-circles"""


def said(page):
    return page.locator(SAID).all_text_contents()


def check_against_the_api(monkey):
    """A screen that is opened now knows only what the API says, and the battered one must say the same."""
    account = monkey.table.get(f"/v1/players/{PLAYER}")
    for label, field in (("Balance", "balance"), ("On the table", "at_stake")):
        expect(figure(monkey.pages["terminal"], label)).to_have_text(f"{account[field] / 100:,.2f}")
    for name, battered in monkey.pages.items():
        with battered, monkey.open(name) as fresh:
            try:
                wait_until(lambda: said(battered) == said(fresh), f"the {name} to agree")  # noqa: B023
            except TimeoutError:
                assert said(battered) == said(fresh)


def let_loose(folder, game, seed, acts):
    with (
        chromium() as browser,
        StaffedTable(folder, game, speed=15, table=TIMES, **{game: RULES[game]}) as table,
    ):
        monkey = Monkey(browser, table, seed)
        start = len(table.journal())
        for _ in range(acts * MOST_MOVES_AN_ACT // MOVES_A_LOOK):
            for _ in range(MOVES_A_LOOK):
                monkey.move()
            if len(acts_in(table.journal()[start:])) >= acts:
                break
        taps = monkey.rest()
        journal = table.journal()[start:]
        kinds = Counter(events[0]["type"] for _, events in acts_in(journal))
        print(
            f"\n{game}, seed {seed}: {sum(map(len, taps.values()))} taps, {kinds.total()} acts: {dict(kinds)}"
        )

        assert unmeant(journal, taps) == []
        assert tools_that_changed_themselves(taps["terminal"]) == []
        assert kinds.total() >= acts, "the screens have stopped taking taps"
        wait_until(
            lambda: table.view["phase"] not in ("deciding", "result") or table.view["waiting_for"], "rest"
        )
        check_against_the_api(monkey)
        monkey.screens.context.close()
        assert monkey.screens.mishaps == []
    verify_journal(table.config.journal_path)


def test_a_quick_monkey(tmp_path):
    let_loose(tmp_path, "roulette", seed=0, acts=5)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", RULES)
def test_a_long_monkey(tmp_path, game, seed):
    let_loose(tmp_path, game, seed, ACTS)
