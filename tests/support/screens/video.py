"""Reads the time in the frames that a terminal shows."""

from simulators.video import BAR_HEIGHT, CELLS, time_in_bar

_FRAMES = """async ([count, cells, row]) => {
    const video = document.querySelector("video");
    const canvas = new OffscreenCanvas(cells, 1).getContext("2d", { willReadFrequently: true });
    canvas.imageSmoothingEnabled = false;
    const frames = [];
    while (frames.length < count) {
        const frame = await new Promise((got) => video.requestVideoFrameCallback((_, about) => got(about)));
        canvas.drawImage(video, 0, row, video.videoWidth, 1, 0, 0, cells, 1);
        const bar = canvas.getImageData(0, 0, cells, 1).data.filter((_, index) => index % 4 === 0);
        frames.push([[...bar], Date.now() + frame.expectedDisplayTime - performance.now()]);
    }
    return frames;
}"""


def next_frames(page, count):
    """When each was made, and when it reaches the screen."""
    page.locator(".signal.live").wait_for()
    frames = page.evaluate(_FRAMES, [count, CELLS, BAR_HEIGHT // 2])
    return [(time_in_bar(cells), shown / 1000) for cells, shown in frames]
