"""A backup cannot know which players' tokens have been ended since, so a restore ends them all."""

from simulators.live import new_id
from tests.support.network.bridge import casino_in
from tests.support.system.commands import tableside


def test_no_older_token_works_after_a_restore_at_the_table_or_the_bridge(tmp_path):
    with casino_in(tmp_path) as casino:
        table, config = casino.table, ("--config", casino.table.config_path)
        barred, other = casino.seat(), casino.seat()
        tableside("backup", tmp_path / "backup.db", *config)
        table.post("supervisor", "/v1/player-tokens/end", id=new_id(), player=barred.name)
        table.kill()
        tableside("restore", tmp_path / "backup.db", *config)
        table.start()
        number = casino.next_round()
        for player in (barred, other):
            assert table.request(player.token, "GET", "/v1/me").status_code == 401
            assert player.post("bets", round=number, bets=[player.slip(500)]).status_code == 401
            assert player.booked() == []
        assert table.get("/v1/me", casino.seat().token)["role"] == "player"
        tableside("verify", *config)
