"""The terminal and the display in the other languages, beside a scene that is played once, in English."""

import re
from functools import cache

from playwright.sync_api import expect

from controller.adapters.screens.languages import ScreensSection
from simulators.live import wait_until
from tests.support.screens.browser import Screens

LOCALES = {"de": "de-DE", "nb": "nb-NO"}
PLAYERS_SCREENS = ("display", "terminal")
# What a page shows, whatever its words.
_STATE = """() => [
    document.querySelector(".headline").dataset.tone,
    document.querySelector(".round").textContent.replace(/\\D/g, ""),
    ...[".chip", ".card", ".prompt", ".purse dt", ".recent li", ".road g", "details", "#lost:popover-open"]
        .map((parts) => document.querySelectorAll(parts).length),
]"""
_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const found = [document.title];
    while (texts.nextNode()) found.push(texts.currentNode.data);
    for (const each of document.body.querySelectorAll("*"))
        found.push(each.ariaLabel, each.ariaDescription, each.title, each.alt, each.placeholder);
    return found.join(" ");
}"""
_NEVER_TRANSLATED = "tableside IDR Mio Mrd mill mrd jan feb mar apr mai jun jul aug sep okt nov des"
_NAMES_OF_LANGUAGES = "Deutsch English Norsk bokmål"


@cache
def _catalogue(language):
    return ScreensSection().catalogues()[language]


def _words_in(text):
    return set(re.findall(r"[^\W\d_]{2,}", text.lower()))


class Translated:
    """One language's screens, in a window of their own, since a window has only six connections."""

    def __init__(self, english, player, language):
        self.language, self.player = language, player
        self.screens = Screens(english.context.browser, english.table, locale=LOCALES[language])
        self._pages = {}

    def word(self, english, **values):
        return _catalogue(self.language)[english].format(**values)

    def page(self, screen):
        if screen not in self._pages:
            issue = self.screens.table.post
            seat = (
                screen == "terminal" and issue("platform", "/v1/player-tokens", player=self.player)["token"]
            )
            self._pages[screen] = self.screens.open(screen, seat)
            expect(self._pages[screen].locator("html")).to_have_attribute("lang", LOCALES[self.language])
        return self._pages[screen]

    def caught_up(self, screen, english_page):
        page = self.page(screen)
        wait_until(
            lambda: page.evaluate(_STATE) == english_page.evaluate(_STATE),
            f"the {screen} to show in {self.language} what it shows in English",
        )
        return page

    def foreign_words(self, screen, names):
        """Those on the page that are in no translation, nor among the `names`."""
        translations = re.sub(r"\{\w+\}", " ", str(list(_catalogue(self.language).values())))
        known = _words_in(" ".join([translations, _NEVER_TRANSLATED, _NAMES_OF_LANGUAGES, *names]))
        return sorted(_words_in(self.page(screen).evaluate(_WORDS)) - known)
