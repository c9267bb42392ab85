"""Cuts the power under betting. What the table acknowledged is kept here, outside the guest."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import httpx

from tests.system.guest import expect, wait_for
from tests.system.table import Table

BUY_IN = 10_000
STAKE = 500
CLIENTS = 3


@dataclass
class Receipts:
    balances: dict[str, int] = field(default_factory=dict)  # what each player has once open bets go back
    bets: list[str] = field(default_factory=list)
    pockets: dict[int, str] = field(default_factory=dict)  # by settled round

    def __len__(self) -> int:
        return len(self.balances) + len(self.bets) + len(self.pockets)

    def add(self, other: "Receipts") -> None:
        self.balances |= other.balances
        self.bets += other.bets
        self.pockets |= other.pockets

    def lost(self, table: Table) -> list[str]:
        def field_of(path: str, name: str) -> object:
            return table.request("GET", path).json().get(name)

        return [
            *(name for name, due in self.balances.items() if field_of(f"players/{name}", "balance") != due),
            *(bet for bet in self.bets if not table.request("GET", f"bets/{bet}").is_success),
            *(
                f"round {number}"
                for number, pocket in self.pockets.items()
                if field_of(f"rounds/{number}", "result") != {"pocket": pocket}
            ),
        ]


def cut_under_betting(table: Table, receipts: Receipts, after_bets: int) -> None:
    """Clients buy in and bet without pause, so the power goes with requests in flight."""
    enough = len(receipts.bets) + after_bets

    def play() -> None:
        with contextlib.suppress(httpx.TransportError):
            while True:
                player = table.buy_in(BUY_IN)
                receipts.balances[player] = BUY_IN
                view = table.get("table")
                if view["phase"] == "fault":  # the host starved the guest until the wheel seemed silent
                    table.request("POST", "table/resume")
                for on in ("red", "odd", "low"):
                    if bet := table.try_bet(view["round"], player, on, STAKE):
                        receipts.bets.append(bet)

    table.betting_round()
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(play) for _ in range(CLIENTS)]
        try:
            wait_for("bets", lambda: len(receipts.bets) >= enough or any(each.done() for each in clients))
            reached = len(receipts.bets) >= enough
        finally:
            table.guest.cut_power()
    for client in clients:
        client.result()
    expect(reached, "the table stopped answering before the power was cut")
