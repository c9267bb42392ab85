"""Builds a year's journal through the real table, on a virtual clock and with few commits."""

import random
from contextlib import closing
from pathlib import Path

from controller.core import events
from controller.core.events import BetSlip
from controller.core.round import betting
from controller.games.cards.deck import RANKS
from controller.games.red_dog.table import RedDogTable
from controller.journal.writer import Journal
from drivers.readings import Scanned
from simulators.virtual import CROUPIER, PLATFORM, VirtualTable

SECONDS_A_ROUND = 63  # which makes 500,000 rounds a year
ROUNDS_A_COMMIT = 100
ROUNDS_A_SHIFT = 40
BETS_A_ROUND = 3
PLAYERS = [f"player-{number}" for number in range(200)]
DECK = [rank + suit for rank in RANKS for suit in "SHDC"]
SETTINGS = {"timezone": "Europe/Malta", "day_starts": "06:00", "betting_seconds": 60, "result_seconds": 0}


def build(folder: Path, rounds: int, **settings: str) -> None:
    """Red Dog from a shuffled deck. It carries on from whatever the folder already holds."""
    if (path := folder / "state/journal.db").exists():
        with closing(Journal(path)) as journal:  # which brings its look-up tables up to date
            if journal.newest_round() > rounds:
                return
    with VirtualTable(folder, "red_dog", table=SETTINGS | settings) as virtual:
        virtual.engine.on_commit = lambda records: None
        table = virtual.engine.table
        virtual.clock.now = table.state.round * SECONDS_A_ROUND
        virtual.step()
        if table.state.round == 0:
            for player in PLAYERS:
                virtual.buy_in(player, 10**7)
        virtual.open()
        draw = random.Random(table.state.round)
        while table.state.round <= rounds:
            for _ in range(min(ROUNDS_A_COMMIT, rounds + 1 - table.state.round)):
                _play(table, draw)
            virtual.clock.now = table.now
            virtual.step()
            table.stalled_since = None  # the gap between two commits was no stall


def _play(table: RedDogTable, draw: random.Random) -> None:
    state = table.state
    number = state.round
    if state.phase != "betting":
        raise RuntimeError(f"round {number} has stopped in the phase {state.phase}")
    if number % ROUNDS_A_SHIFT == 1:
        table.emit(events.CroupierChanged(by=f"croupier-{draw.randint(1, 9)}", previous=state.croupier))
    slips: list[BetSlip] = [
        {"id": f"{number:08}-{player}", "player": player, "on": "ante", "stake": 100 * draw.randint(5, 50)}
        for player in draw.sample(PLAYERS, BETS_A_ROUND)
    ]
    betting.take_bets(table, PLATFORM, number, slips)
    for card in draw.sample(DECK, 3):
        table.now, table.wall = table.now + SECONDS_A_ROUND / 3, table.wall + SECONDS_A_ROUND / 3
        if state.takes_cards:
            table.receive(Scanned(card), table.now)
    table.confirm_hand(CROUPIER, state.cards, None)
    table.tick()
