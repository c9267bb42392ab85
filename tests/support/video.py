"""A live table with a real MediaMTX beside it."""

import contextlib

from controller.core.clock import seconds_of
from simulators.live import wait_until
from simulators.video import MediaServer, times_in_clip
from tests.support.screens.staffed import StaffedTable

TIMINGS = {"betting_seconds": 300, "result_seconds": 0}


@contextlib.contextmanager
def filmed_table(folder, timings=TIMINGS, drawing="null", **video):
    """Its camera has been recorded for as long as a clip's margin."""
    with MediaServer(folder / "media", drawing=drawing) as media:
        sections = {"table": timings, "roulette": {"dolly": "croupier"}, **media.sections(**video)}
        with StaffedTable(folder / "table", speed=15, **sections) as table:
            table.media = media
            wait_for_recording(table)
            yield table


def wait_for_recording(table, wanted=True):
    wait_until(lambda: table.view["video"]["recording"] is wanted, f"recording to be {wanted}")


def dispute(table):
    """Plays the round up to a dispute, and returns its number."""
    number = table.wait_for("betting")["round"]
    table.spin("17")
    table.wait_for("confirming")
    table.call("dolly", pocket="34")
    return number


def decide(table):
    table.call("dolly", "supervisor", pocket="17", reason="Checked on video")


def clip_records(table, number, kind="clip_kept"):
    return [event for event in table.journal() if event["type"] == kind and event["of_round"] == number]


def wait_for_clip(table, number, kind="clip_kept"):
    return wait_until(lambda: clip_records(table, number, kind), f"{kind} for round {number}")[-1]


def event_times(table, number):
    return {event["type"]: seconds_of(event["at"]) for event in table.get(f"/v1/rounds/{number}")["events"]}


def frames_of(table, number, **query):
    """When each frame of the round's clip was made."""
    reply = table.request("supervisor", "GET", f"/v1/rounds/{number}/video", params=query)
    assert (reply.status_code, reply.headers["Content-Type"]) == (200, "video/mp4"), reply.text
    (file := table.media.folder / "fetched.mp4").write_bytes(reply.content)
    return times_in_clip(file)
