"""A released bridge is killed in mid-play, and the working tree's carries on from its records."""

import json

import pytest

from simulators.live import LiveTable, new_id
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.network.bridge import OPENING_BALANCE, OPERATOR, Casino
from tests.upgrade.released import IS_FIRST, NEEDS_A_RELEASE, released_python

pytestmark = [*NEEDS_A_RELEASE, pytest.mark.skipif(IS_FIRST, reason="that release has no bridge")]

# Three players win 11 to 1. Ann is paid, Bob's wallet refuses, and Cy's win is still on its way at the kill.
PLAY = """
import json, pathlib, sys
from simulators.live import wait_until
from simulators.testing import SimulatedTable
from simulators.wallet.live import LiveBridge, LiveWallet

folder = pathlib.Path(sys.argv[1])
with (
    LiveWallet(folder) as wallet,
    SimulatedTable(folder, "red_dog", table=json.loads(sys.argv[2])) as table,
    LiveBridge(table._live, wallet) as bridge,
):
    def bet(player):
        issued = bridge.post("platform", "/v1/player-tokens", player=player, session=f"{player}'s")
        slip = {"id": issued["id_prefix"] + "1", "player": player, "on": "ante", "stake": 500}
        body = {"round": table.state["round"], "bets": [slip]}
        assert bridge.post(issued["token"], "/v1/bets", **body)["results"][0]["status"] == "accepted"
        return issued | {"body": body}

    def pending(player):
        return bridge.get(f"/v1/players/{player}")["pending"]

    ann, _ = bet("ann"), bet("bob")
    wallet.change("bob", refuse="player_blocked")
    table.deal("7S", "7H", "7D")
    wait_until(lambda: wallet.balance("ann") > 100_000, "Ann's win")
    wait_until(lambda: "waiting 1" in bridge.http.get(bridge.metrics_url + "/metrics").text, "Bob's refusal")
    bet("cy")
    wallet.plan("credit", "error", times=1000)
    table.deal("8S", "8H", "8D")
    wait_until(lambda: pending("cy"), "Cy's win")
print(json.dumps(ann))
"""


def test_every_payment_is_made_once_and_tokens_and_ids_hold(tmp_path):
    ann = json.loads(released_python("-c", PLAY, tmp_path, json.dumps(OPERATOR)).stdout)
    waiting = released_python("-m", "bridge.cli", "waiting", "--json", "-c", tmp_path / "bridge.toml").stdout
    (refused,) = json.loads(waiting)["waiting"]
    with (
        LiveWallet(tmp_path) as wallet,
        LiveTable(tmp_path, "red_dog", table=OPERATOR) as table,
        LiveBridge(table, wallet) as bridge,
    ):
        casino = Casino(table, None, bridge, wallet)
        (still_refused,) = json.loads(casino.command("waiting", "--json"))["waiting"]
        assert refused.items() <= still_refused.items()
        wallet.change("bob")
        casino.command("retry", refused["id"])

        def bet(**body):
            return bridge.post(ann["token"], "/v1/bets", **body)["results"][0]["status"]

        assert bet(**ann["body"]) == "accepted"  # a repeat, which costs nothing
        table.wait_for_device()
        slip = ann["body"]["bets"][0] | {"id": ann["id_prefix"] + new_id()}
        assert bet(round=casino.next_round(), bets=[slip]) == "accepted"
        casino.wait_until_paid()
        won = [wallet.balance(player) - OPENING_BALANCE for player in ("ann", "bob", "cy")]
        assert won == [5000, 5500, 5500]
        report = casino.reconcile(status=0)
        assert (report["transfers"], report["differences"]) == (7, [])
