"""The scripts, the template and the shipped catalogues agree. `make texts` brings the last two up to date."""

import re

import polib
import pytest

from controller.adapters.screens.catalogues import SHIPPED, TEMPLATE, read_catalogue
from controller.bridge.money import placing
from controller.bridge.peers.wallet import REFUSALS, WalletRefusal
from controller.core.round.betting import REASONS
from tests.controller.adapters.screens.texts import CALL, ROOT, SCRIPTS, STRING, template

# Scripts that only staff screens draw from, and the staff's part of those that are shared.
STAFF_SCRIPTS = re.compile(
    r"/(pit|floor|croupier)/|/(pit|croupier|dolly|sensors|wheel-health|alerts|needs|offers|picker|handover)\.js"
)
STAFF_PARTS = {
    "core/words.js": {"SMALL_NUMBERS", "ORDINALS", "count"},
    "core/dialog.js": {"reasonField"},
    "core/sound.js": {"speaker"},
    "roulette/screens/words.js": {"NO_SPINS", "DISPUTES", "noSpinCause"},
    "baccarat/screens/words.js": {"resultName"},
    "red_dog/screens/game.js": {"nextCard", "croupier"},
}
NOT_FOR_PLAYERS = {
    "Croupier",
    "Pit",
    "Enter",
    "Bearer {}",
    "Content-Type",
    "box zero",
    "terminal muted",
    "{} “{}” has closed{}.",
}
# A capital word, or small words side by side. Comments, errors and names of classes are left out first.
ENGLISH = re.compile(r"^[A-Z][a-z]+\b|\b[a-z]{2,} [a-z]{2,}\b|\{\} [a-z]{2,} \{\}")
NOT_TEXT = re.compile(
    r"/\*.*?\*/|(?<!\S)//[^\n]*|\bclass: (`[^`]*`|[^,}\n]*)|(new Error|console\.\w+)\([^\n]*", re.DOTALL
)


def english_outside_the_catalogue(source, staff_parts=()):
    for part in re.split(r"\n(?=export |const |function |async )", CALL.sub("", NOT_TEXT.sub("", source))):
        if (name := re.search(r"(?:const|function|class) (\w+)", part)) and name[1] in staff_parts:
            continue
        for literal in re.findall(rf"{STRING}|`[^`]*`", part):
            text = re.sub(r"\$\{[^}]*\}", "{}", literal[1:-1])
            if ENGLISH.search(text) and text not in NOT_FOR_PLAYERS:
                yield text


def test_the_template_has_just_the_texts_that_the_scripts_ask_for():
    assert TEMPLATE.read_text() == str(template())


@pytest.mark.parametrize("language", ["de", "nb"])
def test_a_language_has_every_text_and_no_other(language):
    path = SHIPPED / f"{language}.po"
    wanted = {entry.msgid_with_context for entry in template()}
    assert {entry.msgid_with_context for entry in polib.pofile(path)} == wanted
    assert read_catalogue(path).keys() == wanted  # which also checks the placeholders and the plurals


def test_no_english_is_written_outside_a_call_for_a_text():
    found = {}
    for script in SCRIPTS:
        staff_parts = next((parts for name, parts in STAFF_PARTS.items() if script.match(name)), ())
        if not STAFF_SCRIPTS.search(f"/{script.relative_to(ROOT)}"):
            found[script] = list(english_outside_the_catalogue(script.read_text(), staff_parts))
    assert {name: texts for name, texts in found.items() if texts} == {}


def test_that_check_sees_english():
    source = (
        'h("p", { class: "a b" },\n t("Fine"), "Close", `${n} chips left`, `${a} and ${b}`); // "No text"'
    )
    assert list(english_outside_the_catalogue(source)) == ["Close", "{} chips left", "{} and {}"]


def test_the_terminal_has_words_for_each_reason_that_a_bet_is_refused():
    source = (SHIPPED.parent / "terminal/refusals.js").read_text()
    bridges = [each.reason for each in vars(placing).values() if isinstance(each, placing.RefusalReason)]
    of_reused_ids = {"id_conflict", "archived"}  # a terminal's are random
    assert {*REASONS, *bridges, *REFUSALS} - set(re.findall(r"(?m)^  (\w+): ", source)) == of_reused_ids
    # By these the terminal tells the bridge's wording from a wallet's own message.
    for reason, message in REFUSALS.items():
        assert f'{reason}: t("{message}")' in source
    assert f't("{WalletRefusal("other").message}")' in source
