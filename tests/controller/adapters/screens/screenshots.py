"""Photographs the screens: `python -m tests.controller.adapters.screens.screenshots [FOLDER [SCENE...]]`

With a folder, it takes each phase at each size, with awkward names and limits, and prints what does not fit.
Without one, it renews the manual's pictures.
"""

import base64
import sys
from pathlib import Path

from tests.controller.adapters.screens.scenes import AWKWARD, PLAIN, SCENES, staged
from tests.support.screens.browser import chromium
from tests.support.screens.fit import SIZES, copy_of, fitting_room, misfits, resize, try_on

PHONE, _, DESK, _ = SIZES
IMAGES = Path(__file__).parents[4] / "docs" / "images"
# By scene and moment: the picture's name, its screen and its size.
MANUAL = {
    ("roulette", "betting"): [("terminal", "terminal", DESK)],
    ("roulette", "dolly"): [("croupier", "croupier", DESK)],
    ("roulette", "disputed"): [("pit-dispute", "pit", DESK)],
    ("roulette", "result"): [("display", "display", DESK)],
    ("roulette", "deciding"): [("terminal-phone", "terminal", PHONE)],
    ("roulette", "fault"): [("pit", "pit", DESK)],
    ("roulette", "correction"): [("pit-correction", "pit", DESK)],
    ("roulette", "log"): [("pit-log", "pit", DESK)],
    ("roulette", "reports"): [("pit-report", "pit", DESK)],
    ("red_dog", "result"): [("display-red-dog", "display", DESK)],
    ("baccarat", "betting"): [("terminal-baccarat", "terminal", PHONE)],
    ("baccarat", "confirming"): [("croupier-cards", "croupier", DESK)],
    ("baccarat", "result"): [("display-baccarat", "display", DESK)],
}


def photograph(page, path):
    """Playwright itself writes no WebP."""
    shot = page.context.new_cdp_session(page).send(
        "Page.captureScreenshot", {"format": "webp", "quality": 85}
    )
    path.write_bytes(base64.b64decode(shot["data"]))


def renew_manual(browser, scene):
    with staged(browser, scene, PLAIN) as stage:
        for moment, _ in scene(stage):
            for name, screen, size in MANUAL.get((scene.__name__, moment), []):
                resize(stage.pages[screen], size)
                stage.pages[screen].wait_for_timeout(1000)  # for lists that are read after the view
                photograph(stage.pages[screen], IMAGES / f"{name}.webp")
                resize(stage.pages[screen], DESK)


def copies_from(scene, stage):
    return {
        f"{scene.__name__}-{screen}-{moment}": copy_of(stage.pages[screen])
        for moment, screens in scene(stage)
        for screen in screens
    }


def survey(browser, scene, folder=None):
    """Yields what does not fit, and where."""
    with staged(browser, scene, AWKWARD) as stage, fitting_room(browser, stage.table) as room:
        copies = copies_from(scene, stage)
        for size in SIZES:
            room.set_viewport_size(size)
            for name, copy in copies.items():
                try_on(room, copy)
                yield from (f"{name} at {size['width']}: {misfit}" for misfit in misfits(room))
                if folder:
                    photograph(room, folder / f"{name}-{size['width']}.webp")


def main(folder=None, *names):
    with chromium() as browser:
        for scene in SCENES:
            if folder is None and any(name == scene.__name__ for name, _ in MANUAL):
                renew_manual(browser, scene)
            elif folder and (scene.__name__ in names or not names):
                Path(folder).mkdir(parents=True, exist_ok=True)
                for misfit in survey(browser, scene, Path(folder)):
                    print(misfit, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
