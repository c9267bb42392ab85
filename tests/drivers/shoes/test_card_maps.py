import pytest

from controller.config.load import config_digest, load_config
from drivers.errors import ConfigError, UserError
from drivers.shoes.card_file import format_card_map, load_card_map, parse_card_map
from drivers.shoes.cards import DECK, DIGITS, LETTERS, card_name

CARDS = {f"0{number}X": card for number, card in enumerate(DECK, 100)}
CLEAN = "code,card\n" + "".join(f"{code},{card}\n" for code, card in CARDS.items())
CONFIG = """
[table]
id = "red-dog-1"
game = "red_dog"
currency = "EUR"
state_dir = "state"
[shoe]
driver = "barcode"
port = "shoe"
card_map = "deck.csv"
"""


def rows(form, heading=""):
    return heading + "".join(form.format(code=code, card=card) for code, card in CARDS.items())


def test_the_built_in_maps():
    assert [DIGITS.card_for(code) for code in ("1010", "2100", "3120", "4130")] == ["AS", "TH", "QC", "KD"]
    assert [LETTERS.card_for(code) for code in ("A01", "H10", "C12", "D13")] == ["AS", "TH", "QC", "KD"]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").replace(",", "\t").encode("utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
        ("Blue deck, table 4\n,\n\n" + CLEAN.replace("\n", ",,\n,,\n")).encode(),
        rows('"{card}" , x, "{code}"\n'.replace('" ,', '",'), " Card ,Notes,BARCODE\n").encode(),
        rows("{code},{card}\n").encode(),
        rows("{card};{code}\n").encode(),
        rows('="{code}",\u00a0{card}\u200b\n', "code,card\n# from the supplier\n").encode(),
        CLEAN.replace(",T", ",10").replace("S\n", "s\n").replace("H\n", "♥\n").encode(),
        ("code,card\n" + "".join(f"{code},{card_name(card)}\n" for code, card in CARDS.items())).encode(),
    ],
    ids=range(10),
)
def test_a_map_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "deck.csv").write_bytes(saved)
    assert load_card_map(tmp_path / "deck.csv").cards == CARDS


def test_whole_numbers_saved_with_a_point_are_still_their_codes():
    saved = format_card_map(DIGITS.cards).replace("0,", "0.0,")
    assert parse_card_map(f"```csv\n{saved}```\n", "deck").cards == DIGITS.cards


def test_a_card_may_have_a_second_code():
    assert parse_card_map(CLEAN + "RED1,AS\n", "deck").cards == CARDS | {"RED1": "AS"}


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "'", "#", '"', ",", ";"])
def test_awkward_codes_survive_saving_and_start_no_formula(start):
    cards = {start + code: card for code, card in CARDS.items()}
    text = format_card_map(cards)
    assert parse_card_map(text, "deck").cards == cards
    assert not any(line[0] in "=+-@" for line in text.splitlines())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("0151X,KD\n", ""), "ends at line 52 with no code for KD"),
        (CLEAN.replace(",2S", ",AS"), "no code for 2S.*\n.*line 3: AS is also on line 2"),
        (CLEAN.replace("0103X", "0100X"), "line 5: code '0100X' is used twice: line 2 gives it to AS"),
        (CLEAN.replace("0103X", "0100x"), "line 5: code '0100x' is used twice"),
        (CLEAN.replace("0103X", "100X"), "line 5: half a scan could mix up .* on line 2"),
        (CLEAN.replace("0103X", ""), "line 5: the code is empty"),
        (CLEAN.replace("0103X", "NR"), "line 5: code 'NR' is reserved"),
        (CLEAN.replace("0103X", "4.01234E+12"), "line 5: a spreadsheet has turned"),
        (CLEAN.replace("0103X", "1.040"), "line 5: a spreadsheet has turned"),
        (CLEAN.replace("0103X", "\x1b[2J"), r"line 5: code '\\x1b\[2J' must be printable"),
        (CLEAN.replace("0103X", "7" * 150_000), "line 5: "),
        (CLEAN.replace(",4S", ",joker"), "line 5: 'joker' is not a card"),
        (CLEAN + "".join(f"R{n:03},AS\n" for n in range(500)), "line 522: a map holds at most 520"),
        ("".join(f"{card},{card}\n" for card in DECK), "line 1: no heading"),
        ("code,card\n", "has no code for AS"),
        ("", "line 1: no heading"),
    ],
    ids=range(16),
)
def test_a_bad_map_is_refused_by_line(text, message):
    with pytest.raises(UserError, match=message):
        parse_card_map(text, "deck.csv")


def test_the_configuration_loads_the_map_beside_it(tmp_path):
    config, deck = tmp_path / "table.toml", tmp_path / "deck.csv"
    config.write_text(CONFIG)
    with pytest.raises(ConfigError, match=r"shoe\.card_map: .*deck\.csv: cannot be read"):
        load_config(config)

    deck.write_text(CLEAN.replace("0103X", "0100X"))
    with pytest.raises(ConfigError, match=r"shoe\.card_map: .*\n.*line 5: code '0100X' is used twice"):
        load_config(config)

    deck.write_text(CLEAN)
    loaded = load_config(config)
    assert loaded.shoe.decoder().feed(b"0151X\r", 0)[0].card == "KD"
    assert config_digest(load_config(config)) == config_digest(loaded)

    deck.write_text(CLEAN.replace("0151X", "0152X"))
    assert config_digest(load_config(config)) != config_digest(loaded)
