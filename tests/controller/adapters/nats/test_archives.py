"""Nothing is archived before the floor has it."""

import re
import shutil

import pytest

from controller.cli.data.verify import verify
from controller.tools.data.archive import archive_rounds
from drivers.errors import UserError
from simulators.live import LiveTable, wait_until
from tests.support.archives import Past
from tests.support.network.monitoring import wait_for_metric
from tests.support.network.nats import Server, needs_nats, stored


@needs_nats
def test_archiving_waits_for_the_broker_and_a_new_stream_waits_for_the_archive(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("controller.tools.data.archive.BOOKMARK_PATIENCE_SECONDS", 0)
    past = Past(tmp_path / "table")
    archives, given = past.folder / "archives", tmp_path / "given"
    with Server(tmp_path / "nats") as server:
        sections = {
            "nats": {"servers": [server.url], "replica": "async"},
            "table": {"archive_dir": str(given)},
        }
        table = LiveTable(past.folder, **sections)
        with pytest.raises(UserError, match="NATS has not yet been sent"):
            archive_rounds(table.config, 8, archives)
        assert past.check_whole(table.config, archives) == 0
        with table:
            wait_for_metric(table, "floor_lag_records", 0)
            wait_for_metric(table, "replica_lag_records", 0)
            table.terminate()
        replicas = table.config.table.state_dir / "replica-bookmark.json"
        replicas.rename(tmp_path / "aside")
        with pytest.raises(UserError, match="the replica has not yet been sent"):
            archive_rounds(table.config, 8, archives)
        (tmp_path / "aside").rename(replicas)
        file = archive_rounds(table.config, 8, archives).file
        verify(table.config_path, floor=True)
        verify(table.config_path, floor=True, archive=[archives])
        without, with_archives = re.findall(r"confirms (\d+) records", capsys.readouterr().out)
        assert 0 < int(without) < len(past.bodies) < int(with_archives)

        server.kill()
        shutil.rmtree(tmp_path / "nats" / "jetstream")
        server.start()
        with table:
            wait_until(lambda: file.name in table.log_path.read_text(), "the log to name the file")
            archives.rename(given)
            wait_for_metric(table, "floor_lag_records", 0)
            wait_for_metric(table, "replica_lag_records", 0)
        assert len(stored([server.url])) > len(past.bodies)
