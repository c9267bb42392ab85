"""The cap, the life and the clocks, with a stand-in for MediaMTX whose clips and clock a test can choose."""

import json
import shutil
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from controller.core.clock import DAY
from controller.journal.clips import check_clips
from controller.journal.reader import reading
from simulators.live import wait_until
from tests.support.network.monitoring import scrape, wait_for_metric
from tests.support.screens.staffed import StaffedTable
from tests.support.system.commands import tableside
from tests.support.video import TIMINGS, clip_records, wait_for_clip

pytestmark = pytest.mark.integration


class Playback(BaseHTTPRequestHandler):
    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        listed = [{"start": parse_qs(url.query)["start"][0], "duration": 60}]
        body = json.dumps(listed).encode() if url.path == "/list" else bytes(server.clip_bytes)
        is_there = server.has_past if "end=" in url.query else server.is_recording
        self.send_response(200 if is_there else 404)
        self.send_header("Content-Type", "video/mp4")
        self.send_header("Content-Length", len(body) + (server.cuts_short and url.path == "/get"))
        self.end_headers()
        self.wfile.write(body)

    def date_time_string(self):
        return formatdate(time.time() + self.server.ahead, usegmt=True)

    def log_message(self, *_):
        pass


@pytest.fixture
def media():
    with ThreadingHTTPServer(("127.0.0.1", 0), Playback) as server:
        server.clip_bytes, server.ahead, server.cuts_short = 700_000, 0, False
        server.has_past = server.is_recording = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def table_with(media, folder, min_free_mb=100, **video):
    video = {"recordings": f"http://127.0.0.1:{media.server_port}", "path": "camera", **video}
    return StaffedTable(folder, table=TIMINGS | {"min_free_mb": min_free_mb}, video=video)


def void_with_stakes(table):
    if table.view["phase"] == "closed":
        table.open()
    number = table.wait_for("betting")["round"]
    table.buy_in("a", 500)
    wait_until(lambda: table.bet("a", "red", 500)["reason"] is None, "a bet")
    table.call("void", "supervisor", reason="a spilt drink")
    return number


def files_of(table):
    return sorted(file.name for file in table.config.table.state_dir.glob("clips/*"))


def wait_for_log(table, text):
    wait_until(lambda: text in table.log_path.read_text(), f"the log to say {text}")


def test_a_full_cap_deletes_no_evidence_and_only_expired_files_make_room(media, tmp_path):
    folder = tmp_path / "state/clips"
    folder.mkdir(parents=True)
    (folder / "round-9-until-2020-01-01-0123456789abcdef.mp4").write_bytes(bytes(1_000_000))
    (folder / ".tableside-cut-short.partial").touch()
    (folder / "notes.txt").touch()
    with table_with(media, tmp_path, keep_mb=1) as table:
        first, second = void_with_stakes(table), void_with_stakes(table)
        wait_for_log(table, f"The clip of round {second} is not kept yet. There is no room")
        assert files_of(table) == ["notes.txt", wait_for_clip(table, first)["parts"][0]["file"]]
        assert wait_for_metric(table, "clips_waiting", 1)["clips_bytes"] == 700_000
        assert table.wait_for("betting")["round"] == second + 1


def test_clips_leave_the_journal_its_room(media, tmp_path):
    nearly_all = shutil.disk_usage(tmp_path).free // 2**20 - 300
    with table_with(media, tmp_path, min_free_mb=nearly_all) as table:
        void_with_stakes(table)
        wait_for_log(table, "There is no room")
        assert files_of(table) == []


def test_a_clip_that_is_cut_short_is_neither_kept_nor_served_as_whole(media, tmp_path):
    media.cuts_short = True
    with table_with(media, tmp_path) as table:
        number = void_with_stakes(table)
        wait_for_log(table, "is not kept yet")
        assert files_of(table) == clip_records(table, number) == []
        with pytest.raises(httpx.HTTPError):
            table.request("supervisor", "GET", f"/v1/rounds/{number}/video").raise_for_status()


def test_a_round_that_was_not_recorded_is_journalled_and_doctor_compares_the_clocks(media, tmp_path):
    media.has_past = media.is_recording = False
    with table_with(media, tmp_path) as table:
        number = void_with_stakes(table)
        wait_for_log(table, "has nothing of it, and is not recording")
        assert wait_for_metric(table, "clips_waiting", 1)["video_recording"] == 0
        assert table.request("supervisor", "GET", f"/v1/rounds/{number}/video").json()["error"] == "no_video"
        assert "is not being recorded" in tableside("doctor", "--config", table.config_path, status=1).stdout
        media.is_recording = True
        wait_for_clip(table, number, "clip_missing")
        wait_for_metric(table, "clips_missing_total", 1)
        media.ahead = 60
        assert "s ahead, so clips" in tableside("doctor", "--config", table.config_path, status=1).stdout


def test_verify_follows_a_clip_through_an_archive_its_expiry_and_a_restore(media, tmp_path):
    with table_with(media, tmp_path / "table") as table:
        number = void_with_stakes(table)
        (part,) = wait_for_clip(table, number)["parts"]
        for _ in range(3):
            table.wait_for("betting")
            table.call("void", "supervisor", reason="no stakes")
        config, folder = ("--config", table.config_path), table.config.table.state_dir / "clips"
        tableside("archive", *config, "--before-round", 4, tmp_path)
        assert "Clips: 1 match" in tableside("verify", *config).stdout
        assert len(table.request("supervisor", "GET", f"/v1/rounds/{number}/video").content) == 700_000
        wait_until(lambda: scrape(table)["clips_waiting"] == 0, "the keeper's next look at the journal")
        tableside("backup", *config, tmp_path / "backup.db")

    (folder / part["file"]).unlink()
    assert "is missing" in tableside("verify", *config, status=1).stderr
    with reading(table.config.journal_path) as journal:
        assert "1 have expired" in check_clips(journal, folder, time.time() + 92 * DAY)[0]
    tableside("restore", *config, tmp_path / "backup.db")
    assert f"clips of round {number} were NOT checked" in tableside("verify", *config).stdout
