"""A table, its bridge and a wallet, and players who use them."""

import contextlib
import json
from datetime import UTC, datetime, timedelta

from simulators.live import LiveTable, new_id, wait_until
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.network.lossy_link import LossyLink
from tests.support.sql import sql
from tests.support.system.commands import tableside

OPERATOR = {"wallet": "operator", "betting_seconds": 3600, "decision_seconds": 3600, "result_seconds": 0}
PATIENT = {"timeout_seconds": 60, "bet_seconds": 60}
OPENING_BALANCE = 100_000


class Casino:
    def __init__(self, table, link, bridge, wallet):
        self.table, self.link, self.bridge, self.wallet = table, link, bridge, wallet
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
            self.table.play_croupier()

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

    def command(self, *arguments, status=0):
        """Returns what `tableside-bridge` printed."""
        config = ("--config", self.bridge.config_path)
        return tableside(*arguments, *config, status=status, program="tableside-bridge").stdout

    def reconcile(self, status):
        day = ("--day", "today", "--day-starts", hours_ago())
        return json.loads(self.command("reconcile", *day, "--json", status=status))

    def transfers(self):
        transfers, query = [], "limit=10000"
        while (page := self.table.get(f"/v1/transfers?{query}"))["transfers"]:
            transfers += page["transfers"]
            query = f"limit=10000&after={page['next']}"
        return transfers

    def wait_until_paid(self):
        """Until the bridge has read the whole feed, and nothing is on its way to the wallet."""
        busy = (
            "SELECT 1 FROM payments WHERE state = 'due'"
            " UNION SELECT 1 FROM stakes WHERE state IN ('asking', 'paid')"
        )

        def at_rest():
            ((cursor,),) = self.records("SELECT (SELECT value FROM facts WHERE name = 'cursor')")
            reply = self.table.request("platform", "GET", "/v1/transfers", params={"after": cursor or ""})
            return reply.is_success and reply.json()["next"] == cursor and not self.records(busy)

        wait_until(at_rest, "the bridge to have paid everything")

    def records(self, query, *values):
        """The bridge's own."""
        path = self.bridge.config_path.parent / "bridge-state/bridge.db"
        return sql(path, query, *values)


def hours_ago():
    """When a gaming day should start, so that none ends during a test."""
    return f"{datetime.now(UTC) - timedelta(hours=12):%H:%M}"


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

    def slip(self, stake, on="ante", id=None):
        return {"id": id or self.new_id(), "player": self.name, "on": on, "stake": stake}

    def bet(self, stake, on="ante", id=None, round=None):
        reply = self.post(
            "bets", round=round or self.casino.table.view["round"], bets=[self.slip(stake, on, id)]
        )
        return reply.raise_for_status().json()["results"][0]

    def booked(self):
        query = "SELECT kind, iif(call = 'debit', -amount, amount) FROM entries WHERE player = ? ORDER BY n"
        return [tuple(row.values()) for row in self.casino.wallet.read(query, self.name)]

    def expect(self, *entries):
        """Waits until the wallet has so many for this player, and they must be these."""
        wait_until(lambda: len(self.booked()) >= len(entries), f"the wallet to book {entries}")
        assert self.booked() == list(entries)


@contextlib.contextmanager
def casino_in(folder, game="red_dog", **sections):
    """The bridge reaches its table through a link that a test can spoil."""
    with (
        LossyLink() as link,
        LiveWallet(folder) as wallet,
        LiveTable(folder, game, table=OPERATOR, **sections) as table,
        LiveBridge(table, wallet, wallet=PATIENT, table={"url": link.to(table)}) as bridge,
    ):
        table.open()
        yield Casino(table, link, bridge, wallet)
        assert "Traceback" not in bridge.log_path.read_text() + wallet.log_path.read_text()
