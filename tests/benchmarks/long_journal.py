"""Builds a journal of very many rounds, through the real table but with few commits."""

from pathlib import Path

from controller.core.events import BetSlip
from controller.core.round import betting
from drivers.readings import Scanned
from simulators.virtual import CROUPIER, PLATFORM, VirtualTable

ROUNDS_A_COMMIT = 1000
_HANDS = (("5S", "6H"), ("9C", "9D", "2S"), ("KH", "QD"), ("4C", "4D", "JS"))


def build(folder: Path, rounds: int) -> None:
    """Red Dog hands with one bet each. It carries on from whatever the folder already holds."""
    with VirtualTable(folder, "red_dog", table={"result_seconds": 0}) as virtual:
        virtual.engine.on_commit = lambda records: None
        virtual.open()
        virtual.buy_in("player", 10**6)
        table = virtual.engine.table
        while table.state.round <= rounds:
            for _ in range(ROUNDS_A_COMMIT):
                number = table.state.round
                slip: BetSlip = {"id": f"{number:08}", "player": "player", "on": "ante", "stake": 500}
                betting.take_bets(table, PLATFORM, number, [slip])
                for card in _HANDS[number % len(_HANDS)]:
                    table.receive(Scanned(card), table.now)
                table.confirm_hand(CROUPIER, table.state.cards, None)
                table.tick()
            virtual.step()
