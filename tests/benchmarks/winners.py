"""How soon a bridge credits a round's winners, at a wallet that takes 50 ms a call."""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import typer

from controller.bridge.money.store import open_store
from simulators.live import LiveTable, new_id, wait_until
from simulators.wallet.live import LiveBridge, LiveWallet

CALL_SECONDS = 0.05
STAKE = 500
BATCH = 500
HANDS = (("2S", "KH", "5D"), ("2H", "KD", "5C"))  # in turn, so that no card looks like a double scan


def _bet(bridge: LiveBridge, number: int, players: list[str]) -> None:
    for first in range(0, len(players), BATCH):
        batch = players[first : first + BATCH]
        slips = [{"id": new_id(), "player": name, "on": "ante", "stake": STAKE} for name in batch]
        results = bridge.post("platform", "/v1/bets", round=number, bets=slips)["results"]
        if refused := [each for each in results if each["reason"]]:
            raise SystemExit(f"{len(refused)} bets were refused: {refused[0]}")


def _play(table: LiveTable, bridge: LiveBridge, wallet: LiveWallet, players: list[str]) -> float:
    """The seconds from the last card's bytes until the wallet has booked the last credit."""
    number = table.wait_for("betting")["round"]
    began = time.monotonic()
    _bet(bridge, number, players)
    betting = time.monotonic() - began
    *first_two, third = HANDS[number % 2]
    for card in first_two:
        table.shoe.scan(card)
    table.wait_for("deciding")
    entries = 2 * number * len(players)  # a debit and a credit for each
    began = time.monotonic()
    table.shoe.scan(third)
    table.confirm_hand()
    wait_until(lambda: wallet.read("SELECT 1 FROM entries WHERE n = ?", entries), "the last credit")
    paying = time.monotonic() - began
    print(f"Round {number}: debited and placed in {betting:.2f} s, credited in {paying:.2f} s", flush=True)
    return paying


def main(winners: int = 2000, rounds: int = 10) -> None:
    players = [f"player-{n}" for n in range(winners)]
    times = {"wallet": "operator", "betting_seconds": 3600, "decision_seconds": 3600, "result_seconds": 0}
    with (
        tempfile.TemporaryDirectory(prefix="tableside-winners-") as folder,
        LiveWallet(Path(folder), balance=STAKE, delay=CALL_SECONDS) as wallet,
        LiveTable(Path(folder), "red_dog", table=times) as table,
        LiveBridge(table, wallet) as bridge,
    ):
        table.open()
        seconds = [_play(table, bridge, wallet, players) for _ in range(rounds)]
        if wrong := wallet.read("SELECT * FROM players WHERE balance != ?", STAKE * (1 + rounds)):
            raise SystemExit(f"{len(wrong)} balances are wrong: {wrong[0]}")
        with closing(open_store(Path(folder, "bridge-state/bridge.db"))) as db:
            (stored,) = db.execute(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            ).fetchone()
    print(
        f"{winners:,} winners were credited in a median of {statistics.median(seconds):.2f} s, and in "
        f"{max(seconds):.2f} s at worst. The bridge stored {stored / winners / rounds:.0f} bytes a bet."
    )


if __name__ == "__main__":
    typer.run(main)
