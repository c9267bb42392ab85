"""Which language the terminal and the display speak, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from simulators.live import LiveTable, new_id
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.screens.browser import UNHURRIED, Screens, figure, fresh_round, headline, press
from tests.support.screens.staffed import StaffedTable

MARKUP = '<img src="x" onerror="alert(1)"> $& \\ </script>'
# Latvian's plural forms are numbered in another order than the browser's.
LATVIAN = rf"""msgid ""
msgstr "Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);\n"

msgid "Balance"
msgstr "Atlikums"

msgid "Place your bets"
msgstr "{MARKUP.replace(chr(92), chr(92) * 2).replace('"', chr(92) + '"')}"

msgid "{{count}} chip"
msgid_plural "{{count}} chips"
msgstr[0] "{{count}} žetons"
msgstr[1] "{{count}} žetoni"
msgstr[2] "{{count}} žetonu"
"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    (folder / "languages").mkdir()
    (folder / "languages/lv.po").write_text(LATVIAN)
    (folder / "languages/en.po").write_text('msgid "Place your bets"\nmsgstr "Bets, please"\n')
    with StaffedTable(folder, table={**UNHURRIED, "currency": "EUR", "currency_digits": 3}) as live:
        fresh_round(live)
        yield live


@pytest.fixture
def browser_in(browser, table):
    windows = []

    def window(locale, at=table):
        windows.append(Screens(browser, at, locale=locale, timezone_id="Europe/Oslo"))
        return windows[-1]

    yield window
    for each in windows:
        each.context.close()
        assert each.mishaps == []


def token_of(table, player=None, **fields):
    return table.post("platform", "/v1/player-tokens", player=player or new_id(), **fields)["token"]


@pytest.mark.parametrize(
    ("tokens", "browsers", "lang", "name", "balance"),
    [
        ("de-DE", "nb-NO", "de-DE", "Guthaben", "2.000,500 €"),
        ("de_ch", "en-US", "de-CH", "Guthaben", re.compile(r"(€|EUR)\s2[\u2019']000\.500")),
        ("no", "de-DE", "nb", "Saldo", re.compile(r"2\s000,500")),
        (None, "nn-NO", "nb-NO", "Saldo", re.compile(r"2\s000,500")),
        ("ja-JP", "de-DE", "de-DE", "Guthaben", "2.000,500 €"),
        (None, "ja-JP", "en", "Balance", "€2,000.500"),
    ],
)
def test_the_token_decides_and_then_the_browser(browser_in, table, tokens, browsers, lang, name, balance):
    table.buy_in(player := new_id(), 2_000_500)
    page = browser_in(browsers).open("terminal", token_of(table, player, locale=tokens))
    expect(figure(page, name)).to_have_text(balance)
    expect(page.locator("html")).to_have_attribute("lang", lang)


@pytest.mark.parametrize("locale", ["", "German", "de DE", "de-DE\n", "de.DE", "de-" + "a-" * 20 + "a", 7])
def test_what_is_no_locale_is_refused(table, locale):
    reply = table.request("platform", "POST", "/v1/player-tokens", json={"player": "a", "locale": locale})
    assert (reply.status_code, "locale" in reply.json()["message"]) == (422, True)


def test_a_players_choice_lasts_and_is_not_the_next_players(browser_in, table):
    window = browser_in("en-GB")
    page = window.open("terminal", token_of(table, "anna", locale="de-DE"))
    expect(page).to_have_title("Spielterminal · roulette-1")
    press(page, "Sprache")
    press(page, "Norsk bokmål")
    expect(headline(page)).to_have_text("Plasser innsatsene")
    page = window.open("terminal", token_of(table, "anna", locale="de-DE"))
    expect(headline(page)).to_have_text("Plasser innsatsene")
    page = window.open("terminal", token_of(table, "bernd", locale="de-DE"))
    expect(headline(page)).to_have_text("Machen Sie Ihr Spiel")
    expect(figure(page, "Guthaben")).to_be_visible()
    press(page, "Verlassen")
    press(page.get_by_role("dialog"), "Verlassen")
    expect(page.locator(".door")).to_contain_text("Sie haben den Tisch verlassen.")


def test_a_typed_token_has_its_language_after_a_restart(browser_in, table):
    token = token_of(table, locale="nb-NO")
    table.kill()
    table.start()
    page = browser_in("de-DE").visit("/terminal")
    page.get_by_label("Zugangscode").fill(token)
    press(page, "Anmelden")
    expect(figure(page, "Saldo")).to_be_visible()
    table.wait_for_device()
    fresh_round(table)


def test_a_displays_address_sets_its_language_and_staff_screens_stay_english(browser_in, table):
    window = browser_in("de-DE")
    expect(headline(window.open("display"))).to_have_text("Machen Sie Ihr Spiel")
    display = window.visit(f"/display?lang=nb#token={table.tokens['viewer']}")
    expect(headline(display)).to_have_text("Plasser innsatsene")
    display.reload()
    expect(headline(display)).to_have_text("Plasser innsatsene")
    croupier = window.open("croupier")
    expect(headline(croupier)).to_have_text("Place your bets")
    expect(croupier.locator("html")).to_have_attribute("lang", "en")


def test_an_operators_file_adds_or_rewords_and_stays_text(browser_in, table):
    expect(headline(browser_in("en-US").open("display"))).to_have_text("Bets, please")
    page = browser_in("lv-LV").open("terminal", token_of(table))
    expect(headline(page)).to_have_text(MARKUP)
    expect(figure(page, "Atlikums")).to_be_visible()
    expect(figure(page, "On the table")).to_have_text("0,000 €")
    forms = """async () => {
        const main = document.querySelector("[src$='main.js']").src;
        const { tn } = await import(new URL("core/language.js", main));
        return [0, 1, 5, 21].map((count) => tn("{count} chip", "{count} chips", count));
    }"""
    assert page.evaluate(forms) == ["0 žetonu", "1 žetons", "5 žetoni", "21 žetons"]


def test_history_and_the_tables_refusals_are_in_german(browser_in, table):
    table.buy_in(player := new_id(), 100_000)
    table.bet(player, "14/17", 1000)
    table.spin("17")
    table.wait_for("result")
    page = browser_in("en-US").open("terminal", token_of(table, player, locale="de-DE"))
    expect(page.locator(".rack button").first).to_have_text("0,1")
    press(page, "Verlauf")
    expect(page.locator("details")).to_contain_text(re.compile(r"\d\d\.\d\d\.\d{4}, \d\d:\d\d:\d\d"))
    expect(page.locator("details td")).to_have_text(["Cheval 14/17", "Gewonnen", "1,000 €", "18,000 €"])
    press(page, "Schließen")
    fresh_round(table)
    expect(page.locator(".cloth.open")).to_be_visible()
    for code, words in (("wrong_round", "Nichts geht mehr."), ("new", "Der Tisch hat das abgelehnt (new).")):
        reply = {"status": 409, "json": {"error": code, "message": "English."}}
        page.route("**/v1/bet-changes", lambda route, _, reply=reply: route.fulfill(**reply))
        press(page, "Plein 17")
        expect(page.locator(".notice")).to_contain_text(words)


def test_the_bridge_passes_the_locale_on_and_a_wallets_refusals_are_translated(browser_in, tmp_path):
    with (
        LiveWallet(tmp_path) as wallet,
        LiveTable(tmp_path, table={**UNHURRIED, "wallet": "operator"}) as table,
        LiveBridge(table, wallet) as bridge,
    ):
        fresh_round(table)
        wallet.change("kari")
        page = browser_in("en-US", bridge).open(
            "terminal", token_of(bridge, "kari", session="s", locale="nb")
        )
        expect(figure(page, "Saldo")).to_have_text("1 000,00")
        press(page, "Nummer 5")
        expect(figure(page, "På bordet")).to_have_text("1,00")
        wallet.change("kari", -99_900)
        for name in ("Flytt", "Nummer 5", "Nummer 6"):
            press(page, name)
        expect(page.locator(".notice")).to_have_text(
            re.compile(r"^Det er ikke nok penger [^.]*\. Den må dekke [^.]*\.$")
        )
        press(page, "Sjetong 1")
        for reason, words in (
            ("limit_reached", "Det ville overskride en grense som er satt på kontoen din."),
            ("self_excluded", "Spillekontoen din avviste dette."),
        ):
            wallet.change("kari", refuse=reason)
            press(page, "Nummer 17")
            expect(page.locator(".notice")).to_have_text(words)
            expect(page.locator(".news")).to_have_text(words)
        own = {"error": "limit_reached", "message": "Tapsgrensen er nådd."}
        page.route("**/v1/bet-changes", lambda route: route.fulfill(status=409, json=own))
        press(page, "Nummer 17")
        expect(page.locator(".notice")).to_contain_text("på kontoen din. Tapsgrensen er nådd.")
