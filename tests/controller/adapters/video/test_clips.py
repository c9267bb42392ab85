"""A real MediaMTX, run from the shipped configuration, beside a real table."""

import hashlib
import json
import signal

import httpx
import pytest

from controller.core.clock import seconds_of
from simulators.live import new_id, wait_until
from tests.support.network.monitoring import wait_for_metric
from tests.support.screens.browser import fresh_round
from tests.support.system.commands import tableside
from tests.support.video import (
    clip_records,
    decide,
    dispute,
    event_times,
    filmed_table,
    frames_of,
    wait_for_clip,
    wait_for_recording,
)

pytestmark = pytest.mark.integration("mediamtx", "ffmpeg")

HTTP = httpx.Client(trust_env=False, timeout=30)


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    with filmed_table(tmp_path_factory.mktemp("video"), required=True) as table:
        table.buy_in("a", 100_000)
        yield table
        log = table.log_path.read_text() + (table.media.folder / "mediamtx.log").read_text()
        assert table.media.password not in log + json.dumps(table.journal())
        assert "Traceback" not in log


@pytest.fixture
def table(filmed):
    wait_for_recording(filmed)
    number = fresh_round(filmed)
    opened = event_times(filmed, number)["round_opened"]

    def is_on_film():  # an earlier test may only just have started the server again
        parts = (
            filmed.request("supervisor", "GET", f"/v1/rounds/{number}/video/parts").json().get("parts", ())
        )
        return any(seconds_of(part["starts_at"]) + part["seconds"] > opened + 0.3 for part in parts)

    wait_until(is_on_film, "the round's first frames")
    return filmed


def correct(table, number):
    table.post("supervisor", f"/v1/rounds/{number}/corrections", id=new_id(), result=None, reason="video")


def test_a_ticket_opens_the_live_video_and_nothing_else(table):
    token = table.post("platform", "/v1/player-tokens", player="a")["token"]
    given = table.post(token, "/v1/video-tickets")
    assert given["url"] == table.media.live

    def status(method, url, bearer):
        headers = {"Content-Type": "application/sdp", "Authorization": f"Bearer {bearer}"}
        return HTTP.request(method, url, headers=headers).status_code

    assert status("OPTIONS", given["url"], given["ticket"]) == 204
    assert HTTP.options(given["url"]).status_code == 401
    assert status("OPTIONS", given["url"], token) == 401
    assert status("OPTIONS", given["url"].replace("whep", "whip"), given["ticket"]) == 401
    assert status("GET", f"{table.media.recordings}/list?path=roulette-1", given["ticket"]) == 401
    assert table.request(given["ticket"], "GET", "/v1/table").status_code == 401


def test_recordings_need_the_password(table):
    url = f"{table.media.recordings}/list?path=roulette-1"
    assert HTTP.get(url).status_code == 401
    assert HTTP.get(url, auth=("tableside", table.media.password)).status_code == 200
    for body in (b"", b"[", b"{}", b'{"action": "playback", "user": "tableside", "password": "\xc3\xa9"}'):
        assert table.http.post("/video/auth", content=body).status_code == 401


def test_a_disputes_clip_is_there_at_once_and_is_then_kept_and_checked(table, tmp_path):
    number = dispute(table)
    times = event_times(table, number)
    frames = wait_until(
        lambda: (now := frames_of(table, number))[-1] > times["ball_rested"] and now, "the rest"
    )
    assert frames[0] < times["ball_launched"]
    assert table.view["disputed"]
    for who in ("croupier", "platform", "viewer"):
        for route in ("video", "video/parts"):
            assert table.request(who, "GET", f"/v1/rounds/{number}/{route}").status_code == 403

    decide(table)
    (part,) = (kept := wait_for_clip(table, number))["parts"]
    file = table.config.table.state_dir / "clips" / part["file"]
    original = file.read_bytes()
    assert hashlib.sha256(original).hexdigest() == part["sha256"]
    frames, times = frames_of(table, number), event_times(table, number)
    assert frames[0] < times["ball_launched"] < times["result"] < frames[-1]
    assert frames[0] == pytest.approx(seconds_of(part["starts_at"]), abs=1)
    assert table.get(f"/v1/rounds/{number}/video/parts")["keep_until"] == kept["keep_until"]

    config = ("--config", table.config_path)
    tableside("dispute", *config, "--round", number, "-o", tmp_path / "dispute.json")
    made = json.loads((tmp_path / "dispute.json").read_text())
    assert (tmp_path / made["clips"][0]["parts"][0]["file"]).read_bytes() == original
    assert part["sha256"] in next(link["body"] for link in made["chain"] if link["seq"] == kept["seq"])
    assert part["sha256"] not in json.dumps(table.get(f"/v1/rounds/{number + 1}/dispute"))
    assert "match the journal" in tableside("verify", *config).stdout

    file.write_bytes(original[:-1] + bytes([original[-1] ^ 1]))
    assert f"{file} has been changed" in tableside("verify", *config, status=1).stderr
    assert table.request("supervisor", "GET", f"/v1/rounds/{number}/video").content != file.read_bytes()
    assert (
        "changed" in tableside("dispute", *config, "--round", number, "-o", tmp_path / "2", status=1).stderr
    )
    file.unlink()
    assert f"{file} is missing" in tableside("verify", *config, status=1).stderr
    file.write_bytes(original)


def test_an_ordinary_round_has_a_clip_that_is_kept_only_once_it_is_corrected(table):
    number = table.view["round"]
    table.land("5")
    table.wait_for("betting", number + 1)
    times = event_times(table, number)
    frames = wait_until(
        lambda: (now := frames_of(table, number))[-1] > times["result"] + 1.5 and now, "its end"
    )
    assert frames[0] < times["ball_launched"]
    assert not clip_records(table, number)
    correct(table, number)
    assert wait_for_clip(table, number)["parts"]
    assert table.request("supervisor", "GET", "/v1/rounds/999/video").json()["error"] == "unknown_round"
    assert table.request("supervisor", "GET", f"/v1/rounds/{number}/video?part=2").status_code == 404


def test_a_clip_outlasts_a_dead_media_server_and_a_restart_and_no_round_opens_meanwhile(table):
    number = dispute(table)
    rested = event_times(table, number)["ball_rested"]
    wait_until(lambda: frames_of(table, number)[-1] > rested, "the rest to be recorded")
    table.media.kill()
    wait_for_metric(table, "video_recording", 0)
    decide(table)
    wait_for_metric(table, "clips_waiting", 1)
    assert (table.view["round"], table.view["waiting_for"]["code"]) == (number, "not_recorded")
    assert table.request("supervisor", "GET", f"/v1/rounds/{number}/video").status_code == 503
    report = tableside("doctor", "--config", table.config_path, status=1).stdout
    assert "the media server does not answer" in report
    assert "1 still to be kept" in report

    table.kill()
    table.start()
    assert table.view["round"] == number
    table.media.start()
    wait_for_clip(table, number)
    table.wait_for("betting", number + 1)
    table.media.kill()
    assert frames_of(table, number)[-1] > rested
    correct(table, number)  # which renews the clip's life, from the table's own copy
    first, second = wait_until(lambda: len(both := clip_records(table, number)) == 2 and both, "a new record")
    assert first["parts"][0]["sha256"] == second["parts"][0]["sha256"]
    table.media.start()


def test_a_break_in_the_recording_divides_a_clip(table):
    number = table.view["round"]
    table.bet("a", "red", 500)
    table.media.kill_camera()
    wait_for_recording(table, False)
    table.media.start_camera()
    wait_for_recording(table)
    table.call("no-more-bets")
    table.call("void", "supervisor", reason="a spilt drink")
    before, after = wait_for_clip(table, number)["parts"][-2:]
    assert seconds_of(before["starts_at"]) + before["seconds"] + 2 < seconds_of(after["starts_at"])
    frames = frames_of(table, number)
    assert frames[0] < event_times(table, number)["bets_closed"] + 0.5 < frames[-1]
    assert frames_of(table, number, part=1)[-1] < frames[0]


def test_a_media_server_that_hangs_holds_up_no_round(table):
    number = table.view["round"]
    table.media.process.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(httpx.ReadTimeout):
            table.request("supervisor", "GET", f"/v1/rounds/{number}/video", timeout=0.5)
        dispute(table)
        decide(table)
        assert table.wait_for_round(number)["status"] == "settled"
        wait_for_recording(table, False)
    finally:
        table.media.process.send_signal(signal.SIGCONT)
    wait_for_clip(table, number)
