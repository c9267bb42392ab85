"""`SimulatedTable`, beyond the manual's examples."""

import httpx
import pytest

from simulators.testing import SimulatedTable


def bet(table, on, stake):
    platform, number = table.client("platform"), table.state["round"]
    platform.post("/v1/buy-ins", json={"id": "buy", "player": "ann", "amount": 10_000})
    slip = {"id": f"bet-{number}", "player": "ann", "on": on, "stake": stake}
    reply = platform.post("/v1/bets", json={"round": number, "bets": [slip]}).json()
    assert reply["results"][0]["status"] == "accepted"
    return slip["id"]


def balance(table):
    return table.client("platform").get("/v1/players/ann").json()["balance"]


@pytest.mark.parametrize("driver", ["sensorhead", pytest.param("cammegh", marks=pytest.mark.slow)])
def test_roulette_through_prison_no_spins_and_a_crash(tmp_path, driver):
    with SimulatedTable(tmp_path, roulette={"zero_rule": "en_prison"}, wheel={"driver": driver}) as table:
        with pytest.raises(ValueError, match="no pocket '00'"):
            table.spin("00")
        with pytest.raises(ValueError, match="plays roulette"):
            table.deal("2S")
        with pytest.raises(ValueError, match="the roles are"):
            table.client("admin")

        on_red = bet(table, "red", 1000)
        assert table.spin("0")["status"] == "open"
        table.client("platform").post("/v1/decisions", json={"id": "d", "bet": on_red, "choice": "prison"})
        assert table.wait_for("betting")["round"] == 2
        assert [table.no_spin()["status"] for _ in range(3)] == ["open", "open", "void"]
        if driver == "cammegh":  # it gives no reason for a no-spin, so three in a row may be a dead sensor
            assert table.state["fault"]["code"] == "unread_spins"
            table.resume()

        bet(table, "17", 100)
        table.crash()
        with pytest.raises(RuntimeError, match="phase fault: The controller restarted"):
            table.spin("1")
        assert balance(table) == 9000
        table.resume()
        assert table.spin("1")["result"] == {"pocket": "1"}
        assert balance(table) == 10_000
    with pytest.raises(httpx.ConnectError):
        httpx.get(table.url, trust_env=False)


@pytest.mark.slow
@pytest.mark.parametrize("driver", ["barcode", "zebra_ssi", "beetek"])
def test_red_dog_with_twins_burns_and_a_shuffle(tmp_path, driver):
    rules = {"decks": 6, "shuffle": "cut_card", "burn_after_shuffle": 1}
    with SimulatedTable(tmp_path, "red_dog", red_dog=rules, shoe={"driver": driver}) as table:
        bet(table, "ante", 500)
        with pytest.raises(ValueError, match="is no card"):
            table.deal("2S", "1X")
        assert table.deal("KD", "10h", "TH", "TS")["result"] == {"cards": ["TH", "TH", "TS"]}
        assert table.deal("TS", "JS")["result"] == {"cards": ["TS", "JS"]}
        assert balance(table) == 15_500
        table.unplug()
        with pytest.raises(httpx.HTTPStatusError, match="not_ready"):
            table.resume()


@pytest.mark.slow
def test_a_folder_that_is_used_again_keeps_its_money(tmp_path):
    with SimulatedTable(tmp_path, "red_dog") as table:
        bet(table, "ante", 500)
        with pytest.raises(ValueError, match="only one deck"):
            table.deal("2S", "2S")
    with SimulatedTable(str(tmp_path), "red_dog") as table:
        assert (balance(table), table.state["phase"]) == (10_000, "betting")


def test_an_unknown_game_is_named(tmp_path):
    with pytest.raises(ValueError, match="'red_dog' or 'baccarat', not 'red-dog'"):
        SimulatedTable(tmp_path, "red-dog")
