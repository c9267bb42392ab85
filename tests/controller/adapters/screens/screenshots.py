"""Photographs the screens: `python -m tests.controller.adapters.screens.screenshots [FOLDER [ONLY...]]`

With a folder, it takes each phase at each size, with awkward names and limits, and prints what does not fit.
ONLY narrows that to some scenes, screens, languages and sizes, as in `roulette terminal de 390x720`. The
floor page is the scene `floor`.
Without a folder, or with `manual` for one, it renews the manual's pictures.
"""

import base64
import sys
from functools import partial
from pathlib import Path

from tests.controller.adapters.screens.floor_scene import moments
from tests.controller.adapters.screens.scenes import ALL, AWKWARD, PLAIN, SCENES, staged
from tests.controller.adapters.screens.translated import LOCALES, PLAYERS_SCREENS
from tests.support.screens.browser import DESK, PHONE, chromium
from tests.support.screens.fit import FALLBACK_FONTS, SIZES, copy_of, fitting_room, misfits, resize, try_on

IMAGES = Path(__file__).parents[4] / "docs" / "images"
LANGUAGES = ("en", *LOCALES)
# Where longer words have the least room. Other languages are tried at the rest only if ONLY names them.
TIGHTEST = ("390x720", "844x390", "768x1024", "1024x768")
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
    """In the format that the path names. Playwright itself writes no WebP."""
    shot = page.context.new_cdp_session(page).send(
        "Page.captureScreenshot", {"format": path.suffix[1:], "quality": 85}
    )
    path.write_bytes(base64.b64decode(shot["data"]))


def among(names, only):
    """The names that `only` mentions, or all if it mentions none."""
    return [name for name in names if name in only] or list(names)


def renew_manual(browser, scene, only):
    with staged(browser, scene, PLAIN) as stage:
        for moment, _ in scene(stage):
            for name, screen, size in MANUAL.get((scene.__name__, moment), []):
                if screen not in among(ALL, only):
                    continue
                resize(stage.pages[screen], size)
                stage.pages[screen].wait_for_timeout(1000)  # for lists that are read after the view
                photograph(stage.pages[screen], IMAGES / f"{name}.webp")
                resize(stage.pages[screen], DESK)


def copies_from(scene, stage, only):
    """Yields each copy's name, the copy, and any words in it that were not translated."""
    sizes = [size for size in SIZES if size in only]
    for moment, screens in scene(stage):
        for screen in (each for each in screens if each in among((*ALL, "door"), only)):
            name, english = f"{scene.__name__}-{screen}-{moment}", stage.pages[screen]
            if "en" in among(LANGUAGES, only):
                yield name, copy_of(english, sizes or SIZES), []
            for other in stage.translated if screen in PLAYERS_SCREENS else ():
                copy = copy_of(other.caught_up(screen, english), sizes or TIGHTEST)
                yield f"{name}-{other.language}", copy, other.foreign_words(screen, stage.names)


def survey(browser, scene, folder=None, only=()):
    """Yields what does not fit, and where."""
    others = [language for language in among(LANGUAGES, only) if language != "en"]
    with staged(browser, scene, AWKWARD, others) as stage, fitting_room(browser, stage.table) as room:
        copies = list(copies_from(scene, stage, only))
        yield from (f"{name}: not translated: {' '.join(words)}" for name, _, words in copies if words)
        for size in among(SIZES, only):
            room.set_viewport_size(SIZES[size])
            for name, copy, _ in (each for each in copies if size in each[1]):
                try_on(room, copy[size])
                yield from (f"{name} at {size}: {misfit}" for misfit in misfits(room))
                if folder:
                    photograph(room, folder / f"{name}-{size}.jpeg")


def survey_floor(browser, folder=None, only=()):
    """The floor page sizes its own tiles, so it is tried live, and not as a copy."""
    for name, page in moments(browser, for_the_manual=False):
        page.evaluate("(rule) => [...document.styleSheets].at(-1).insertRule(`html${rule}`)", FALLBACK_FONTS)
        for size in among(SIZES, only):
            resize(page, SIZES[size])
            resize(page, SIZES[size])  # its tiles follow a frame later
            yield from (f"{name} at {size}: {misfit}" for misfit in misfits(page))
            if folder:
                photograph(page, folder / f"{name}-{size}.jpeg")


def main(folder="manual", *only):
    scenes = {scene.__name__: scene for scene in SCENES}
    choices = [*scenes, "floor", *ALL, *LANGUAGES, *SIZES]
    if unknown := set(only).difference(choices):
        sys.exit(f"{', '.join(unknown)}: not one of {', '.join(choices)}")
    with chromium() as browser:
        for name in among([*scenes, "floor"], only):
            if name == "floor" and set(only) & {*ALL, *LOCALES}:
                continue
            if folder != "manual":
                Path(folder).mkdir(parents=True, exist_ok=True)
                look = survey_floor if name == "floor" else partial(survey, scene=scenes[name])
                for misfit in look(browser, folder=Path(folder), only=only):
                    print(misfit, flush=True)
            elif name == "floor":
                for picture, page in moments(browser, for_the_manual=True):
                    photograph(page, IMAGES / f"{picture}.webp")
            elif any(name == pictured for pictured, _ in MANUAL):
                renew_manual(browser, scenes[name], only)


if __name__ == "__main__":
    main(*sys.argv[1:])
