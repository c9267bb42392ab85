"""Every screen fits in each phase and at each size, with a fallback font, long names and limits in rupiah.

The players' screens are also tried in the other languages, where they may show no word of English.
"""

import pytest

from tests.controller.adapters.screens.scenes import SCENES
from tests.controller.adapters.screens.screenshots import survey, survey_floor
from tests.support.screens.fit import misfits


@pytest.mark.slow
@pytest.mark.parametrize("scene", SCENES)
def test_all_of_every_screen_can_be_seen(browser, scene):
    assert list(survey(browser, scene)) == []


@pytest.mark.slow
def test_all_of_the_floor_page_can_be_seen_with_2_tables_and_with_40(browser):
    assert list(survey_floor(browser)) == []


def test_the_check_notices_each_way_of_not_fitting(browser):
    page = browser.new_page()
    page.set_content("""<html data-screen="terminal"><body class="page">
        <button class="narrow" style="width: 3em; height: 39px; white-space: nowrap">Too many words</button>
        <p class="low" style="position: absolute; top: 100vh">Below</p>
        <p class="one">One</p><p class="two" style="margin-top: -2.1em">Two</p>
        <svg class="drawing" width="50" viewBox="0 0 100 100"><text y="50" font-size="20">Ten</text></svg>
        <ol class="recent" style="height: 1.5em; overflow: hidden"><li>17<li>32</ol>
        <p class="word" style="width: 2em; overflow-wrap: anywhere">Kesselspiele</p>""")
    assert misfits(page) == [
        "narrow button is a target of 39 px",
        "recent ol slices a result",
        "drawing text has text of 10 px",
        "word p breaks “Kesselspiele”",
        "narrow “Too many words” spills over",
        "low “Below” is cut off",
        "one “One” lies over two “Two”",
    ]
    page.close()
