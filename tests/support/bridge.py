"""A table, its bridge and a wallet, and players who use them."""

import contextlib
import sqlite3

from simulators.live import LiveTable, new_id, wait_until
from simulators.wallet.live import LiveBridge, LiveWallet

OPERATOR = {"wallet": "operator", "betting_seconds": 3600, "decision_seconds": 3600, "result_seconds": 0}
PATIENT = {"timeout_seconds": 60, "bet_seconds": 60}
OPENING_BALANCE = 100_000


class Casino:
    def __init__(self, table, bridge, wallet):
        self.table, self.bridge, self.wallet = table, bridge, wallet
        self._suits = "SHDC"

    def seat(self):
        return Player(self)

    def deal(self, *ranks):
        """Red Dog. Each card has another suit than the last, so that none looks like a double scan."""
        for rank in ranks:
            self._suits = self._suits[1:] + self._suits[0]
            before = self.table.view
            self.table.shoe.scan(rank + self._suits[0])
            wait_until(lambda before=before: _hand(self.table.view) != _hand(before), "the card")

    def next_round(self):
        """Ends whatever is being played."""
        table, view = self.table, self.table.view
        if view["phase"] == "fault":
            table.resume()
        elif view["phase"] == "closed":
            table.open()
        elif view["phase"] not in ("waiting", "result"):
            table.post("supervisor", "/v1/table/void", id=new_id(), round=view["round"], reason="enough")
        return table.wait_for("betting")["round"]

    def correct(self, number, *cards):
        result = {"cards": list(cards)} if cards else None
        self.table.post(
            "supervisor", f"/v1/rounds/{number}/corrections", id=new_id(), result=result, reason="x"
        )

    def records(self, query, *values):
        """The bridge's own."""
        with contextlib.closing(
            sqlite3.connect(self.bridge.config_path.parent / "bridge-state/bridge.db")
        ) as db:
            return db.execute(query, values).fetchall()


def _hand(view):
    return view["round"], view["cards"]


class Player:
    def __init__(self, casino):
        self.casino, self.name, self.session = casino, f"ann/é {new_id()[:8]}", new_id()
        issued = casino.bridge.post("platform", "/v1/player-tokens", player=self.name, session=self.session)
        self.token, self._prefix = issued["token"], issued["id_prefix"]
        casino.wallet.change(self.name)

    def new_id(self):
        return self._prefix + new_id()

    def post(self, route, **body):
        return self.casino.bridge.request(self.token, "POST", f"/v1/{route}", json=body)

    def bet(self, stake, on="ante", id=None, round=None):
        slip = {"id": id or self.new_id(), "player": self.name, "on": on, "stake": stake}
        reply = self.post("bets", round=round or self.casino.table.view["round"], bets=[slip])
        return reply.raise_for_status().json()["results"][0]

    def booked(self):
        query = "SELECT kind, iif(call = 'debit', -amount, amount) FROM entries WHERE player = ? ORDER BY n"
        return [tuple(row.values()) for row in self.casino.wallet.read(query, self.name)]

    def expect(self, *entries):
        """Waits until the wallet has so many for this player, and they must be these."""
        wait_until(lambda: len(self.booked()) >= len(entries), f"the wallet to book {entries}")
        assert self.booked() == list(entries)


@contextlib.contextmanager
def casino_in(folder, game="red_dog", between=lambda table: table.url, **sections):
    """`between` gives the address at which the bridge finds its table."""
    with (
        LiveWallet(folder) as wallet,
        LiveTable(folder, game, table=OPERATOR, **sections) as table,
        LiveBridge(table, wallet, wallet=PATIENT, table={"url": between(table)}) as bridge,
    ):
        table.open()
        yield Casino(table, bridge, wallet)
        assert "Traceback" not in bridge.log_path.read_text() + wallet.log_path.read_text()
