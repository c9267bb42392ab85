"""An operator's own language files: what is taken from them, and what is said of a broken one."""

import pickle

import pytest

from controller.adapters.screens.catalogues import SHIPPED, TEMPLATE
from controller.config.load import load_config
from controller.config.reloading import reloaded
from drivers.errors import UserError
from simulators.setup import write_config

HEADER = 'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n > 1);\\n"\n\n'
CHIPS = 'msgid "{count} chip"\nmsgid_plural "{count} chips"\n'
RULES = 'msgid "Rules"\nmsgstr "Règles"\n'


@pytest.fixture
def load(tmp_path):
    write_config(tmp_path, "roulette")
    (tmp_path / "languages").mkdir()

    def with_files(files, encoding="utf-8", **options):
        for name, text in files.items():
            (tmp_path / "languages" / name).write_bytes(text.encode(encoding))
        return load_config(tmp_path / "table.toml", **options)

    return with_files


def test_a_file_adds_a_language_or_lies_over_ours(load):
    stake = 'msgid "Bet"\nmsgstr "Wette"\n'
    config = load({"FR.po": RULES, "de.po": stake, "de_ch.po": 'msgid "Close"\nmsgstr "Schliessen"\n'})
    found = pickle.loads(pickle.dumps(config)).screens.catalogues()  # as a restarted API gets it
    assert list(found) == ["de", "de-CH", "en", "fr", "nb"]
    assert found["fr"] == {"Rules": "Règles"}
    assert [found["de"][text] for text in ("Bet", "Close", "Rules")] == ["Wette", "Schließen", "Regeln"]
    assert [found["de-CH"][text] for text in ("Bet", "Close", "Rules")] == ["Wette", "Schliessen", "Regeln"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_reads_the_same(load, encoding):
    config = load({"fr.po": RULES.replace("\n", "\r\n")}, encoding)
    assert config.screens.catalogues()["fr"] == {"Rules": "Règles"}


def test_empty_fuzzy_and_outdated_texts_are_left_out(load, caplog):
    text = f'{TEMPLATE.read_text()}\n#, fuzzy\n{RULES}\nmsgid "Rulez"\nmsgstr "Règles"\n'
    assert load({"fr.po": text}).screens.catalogues()["fr"] == {}
    assert f"fr.po: line {text.count(chr(10)) - 1}: no screen has the text 'Rulez'" in caplog.text


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('msgid "Rules"\nmsgstr "Règles\n', "line 5: write msgid"),
        ('msgid "Rules"\nmsgstr “Règles”\n', "line 5: write msgid"),
        ('msgid "Rules"\nmsgstr "Les "règles""\n', "line 5: write msgid"),
        ('msgid "Rules"\nmsgid "Bet"\nmsgstr "Mise"\n', "line 5: is out of place"),
        ('msgid "Rules"\nmsgstr " "\n', "line 4: the translation is blank"),
        (f"{RULES}\n{RULES}", "line 7: this text is also at line 4"),
        ('msgid "You win {amount}"\nmsgstr "Gagné"\n', "line 4: the translation lacks {amount}"),
        ('msgid "You win {amount}"\nmsgstr "Gain {montant}"\n', "line 4: the translation has {montant}"),
        (f'{CHIPS}msgstr[0] "un jeton"\n', "line 4: by the header's Plural-Forms, this text takes"),
        (f'{CHIPS}msgstr[0] "un jeton"\nmsgstr[1] ""\n', "line 4: the translation is blank"),
        ('msgid "{count} chip"\nmsgstr "un jeton"\n', "line 4: by the header's Plural-Forms"),
        ('"Content-Type: text/plain; charset=ISO-8859-2\\n"\n', "line 4: save the file as UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_line(load, text, problem):
    with pytest.raises(UserError) as error:
        load({"fr.po": HEADER + text})
    assert f"fr.po: {problem}" in str(error.value)
    load({}, needs_driver=False)  # the records can still be read


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"french.po": RULES}, "name the file after its language"),
        ({"nb.po": RULES, "no.po": RULES}, "is a second file for nb"),
        ({"fr.po": f'{CHIPS}msgstr[0] "a"\nmsgstr[1] "b"\n'}, "line 1: a plural needs a line such as"),
        ({"fr.po": ""}, "the file holds no texts"),
        ({"fr.po": "#" * 600_000}, "is larger than the limit"),
    ],
)
def test_other_mistakes(load, files, problem):
    with pytest.raises(UserError, match=problem):
        load(files)


def test_a_folder_that_is_named_must_be_there(tmp_path):
    with pytest.raises(UserError, match="langs is not a folder"):
        write_config(tmp_path, "roulette", {"screens": {"languages_dir": "langs"}})


def test_a_reload_says_that_a_changed_file_needs_a_restart(load):
    running = load({"de.po": (SHIPPED / "de.po").read_text()})
    assert reloaded(running, load({})).needs_restart == []
    assert reloaded(running, load({"de.po": RULES})).needs_restart == ["screens.languages.de"]
