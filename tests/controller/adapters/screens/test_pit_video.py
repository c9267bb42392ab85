"""The pit's player, with a real MediaMTX and a picture that carries the time."""

import hashlib
import json

import pytest
from playwright.sync_api import expect

from simulators.live import wait_until
from simulators.video import BAR_HEIGHT, CELLS, time_in_bar
from tests.support.screens.browser import confirm, control, figure, press
from tests.support.video import dispute, event_times, filmed_table, frames_of, wait_for_clip

pytestmark = pytest.mark.integration("mediamtx", "ffmpeg")

READ_BAR = """(video, [cells, height]) => {
  const context = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
  context.drawImage(video, 0, 0);
  const width = video.videoWidth / cells;
  const at = (cell) => context.getImageData((cell + 0.5) * width, height / 2, 1, 1).data[1];
  return Array.from({ length: cells }, (_, cell) => at(cell));
}"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with filmed_table(tmp_path_factory.mktemp("video")) as live:
        yield live


def shown(scope):
    """When the frame on the screen was made."""
    video = scope.locator("video")
    if video.evaluate("video => video.readyState < 2 || video.seeking"):
        return 0
    return time_in_bar(video.evaluate(READ_BAR, [CELLS, BAR_HEIGHT]))


def wait_for_frame(scope, made_at, within=0.0):
    wait_until(lambda: abs(shown(scope) - made_at) <= within, f"the frame of {made_at}")


def test_a_supervisor_sees_the_clip_before_deciding_and_later_steps_through_it(screens, table):
    pit = screens.open("pit")
    number = dispute(table)
    wait_for_frame(pit.locator(".now"), event_times(table, number)["dolly_disputed"], within=0.5)
    confirm(pit, "Enter the number", "Checked on video", choose="17 black")
    expect(pit.locator("video")).to_have_count(0)
    (part,) = wait_for_clip(table, number)["parts"]
    times, frames = event_times(table, number), frames_of(table, number)

    pit.locator(f"[data-round='{number}']").click()
    pit.locator(".recall .timeline button", has_text="Result").click()
    dialog = pit.get_by_role("dialog")
    wait_for_frame(dialog, times["result"], within=0.5)
    launch = dialog.locator("button", has_text="Ball launched")
    launch.click()
    expect(launch).to_have_attribute("aria-pressed", "true")
    wait_for_frame(dialog, times["ball_launched"], within=0.5)
    first = frames.index(shown(dialog))
    for name, offset in [("on", 1), ("on", 2), ("back", 1), ("back", 0), ("back", -1)]:
        press(dialog, f"One frame {name}")
        wait_for_frame(dialog, frames[first + offset])
    press(dialog, "Play")
    wait_until(lambda: shown(dialog) > frames[first + 5], "the clip to play")
    press(dialog, "Close")

    saved = []
    pit.on("download", lambda download: saved.append(download))
    press(pit, "Dispute file")
    wait_until(lambda: control(pit, "Dispute file").is_enabled() and len(saved) == 2, "both files")
    assert json.loads(saved[0].path().read_text())["clips"][0]["parts"] == [part]
    assert saved[1].suggested_filename == part["file"]
    assert hashlib.sha256(saved[1].path().read_bytes()).hexdigest() == part["sha256"]


def test_the_player_says_why_it_has_no_clip(screens, table):
    pit = screens.open("pit")
    table.media.kill()
    dispute(table)
    expect(pit.locator(".now .clip")).to_contain_text("The media server does not answer")
    expect(figure(pit, "Camera")).to_have_text("✕ Not recording")
    confirm(pit, "Enter the number", "Seen in the pocket", choose="17 black")
    table.media.start()
