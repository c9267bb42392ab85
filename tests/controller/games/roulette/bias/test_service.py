"""Wheel health as a running table shows it."""

import httpx

from simulators.live import LiveTable, wait_until


def health_after(table, spins):
    def reached():
        health = table.get("/v1/wheel-health", "platform")
        return health if health["spins"] == spins and not health["catching_up"] else None

    return wait_until(reached, f"{spins} spins")


def test_a_spin_and_its_correction_reach_the_route_and_the_metrics(tmp_path):
    with LiveTable(tmp_path) as table:
        table.open()
        table.wait_for("betting")
        table.spin("17")
        health = health_after(table, 1)
        assert [each["pocket"] for each in health["pockets"][:3]] == ["0", "32", "15"]
        assert [each["pocket"] for each in health["pockets"] if each["count"]] == ["17"]
        assert (health["alarm"], health["alarms"], health["feed_faults"]) == (False, [], [])
        assert "drop_zones" not in health
        assert table.request("nobody", "GET", "/v1/wheel-health").status_code == 401
        scrape = httpx.get(f"{table.metrics_url}/metrics", trust_env=False).text.splitlines()
        assert {
            "tableside_bias_spins 1.0",
            "tableside_feed_fault 0.0",
            'tableside_bias_alarm{test="drop_zone"} 0.0',
            'tableside_bias_evidence{test="pockets"} 0.0',
        } <= set(scrape)

        table.post("supervisor", "/v1/rounds/1/corrections", id="c", result=None, reason="seen on video")
        health_after(table, 0)
        assert table.terminate() == 0


def test_red_dog_has_no_wheel(tmp_path):
    with LiveTable(tmp_path, "red_dog") as table:
        response = table.request("platform", "GET", "/v1/wheel-health")
        assert (response.status_code, response.json()["error"]) == (404, "wrong_game")
