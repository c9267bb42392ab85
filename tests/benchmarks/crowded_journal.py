"""Builds a journal of crowded rounds, through the real table on a virtual clock."""

from contextlib import closing
from pathlib import Path

from controller.core.commands.money import PlaceBets
from controller.journal.writer import Journal
from simulators.virtual import PLATFORM, VirtualTable
from tests.benchmarks import workload

BETS_A_ROUND = 10_000
BANKER_WINS, PLAYER_WINS = ("2S", "4H", "3S", "5H"), ("4H", "2S", "5H", "3S")


def build(folder: Path, rounds: int) -> None:
    """Roulette with the usual mix of bets. A folder that holds them already is only brought up to date."""
    if (path := folder / "state/journal.db").exists():
        with closing(Journal(path)) as journal:
            if journal.newest_round() > rounds:
                return
        raise RuntimeError(f"{folder} was left unfinished: delete it")
    with VirtualTable(folder) as table:
        _seat(table)
        for number in range(1, rounds + 1):
            for batch in workload.batches(f"{number:04}", BETS_A_ROUND):
                table.do(PlaceBets, PLATFORM, bets=batch)
            table.spin()
            table.wait_for("betting")
            table.events.clear()


def build_banker_round(folder: Path, cards: tuple[str, ...]) -> None:
    """One hand of baccarat, in which every bet is on Banker."""
    with VirtualTable(folder, "baccarat", baccarat={"burn": "none", "shuffle": "every_hand"}) as table:
        _seat(table)
        for batch in workload.batches("banker", BETS_A_ROUND):
            table.do(PlaceBets, PLATFORM, bets=[{**bet, "on": "banker"} for bet in batch])
        table.deal(*cards)


def _seat(table: VirtualTable) -> None:
    for player in workload.player_names():
        table.buy_in(player, 10**7)
    table.open()
