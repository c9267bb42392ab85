import json

import pytest

from controller.config.load import load_config
from controller.config.template import first_config
from controller.core.actors import token_digest
from drivers.errors import ConfigError
from tests.support.system.commands import tableside


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "roulette-1.toml"
    path.write_text(first_config(path, "roulette"))
    return path


@pytest.mark.parametrize(
    ("game", "kind", "edge"), [("roulette", "red", "1/37"), ("red_dog", "ante", "523/16575")]
)
def test_from_init_to_odds(tmp_path, game, kind, edge):
    path = tmp_path / "my table.toml"
    tableside("init", "--config", path, "--game", game)
    token = tableside("add-user", 'pit "1"', "--role", "supervisor", "--config", path).stdout.strip()
    (user,) = load_config(path).users
    assert (user.name, user.token_sha256) == ('pit "1"', token_digest(token))
    assert token not in path.read_text()
    assert json.loads(tableside("odds", "--config", path, "--json").stdout)[kind] == edge


def test_commands_that_are_refused_lose_nothing(path):
    before = path.read_bytes()
    assert "already exists" in tableside("init", "--config", path, status=1).stderr
    assert (
        "users[1].name" in tableside("add-user", "", "--role", "viewer", "--config", path, status=78).stderr
    )
    assert "no journal yet" in tableside("verify", "--config", path, status=1).stderr
    assert "cannot be read" in tableside("check", "--config", path.with_name("other"), status=78).stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize("game", ["roulette", "red_dog"])
def test_the_defaults_that_init_shows_are_the_defaults(path, game):
    text = first_config(path, game)
    path.write_text(text)
    implied = load_config(path)
    lines = [
        line.removeprefix("# ") if " = " in line and "there is none" not in line else line
        for line in text.split("\n")
    ]
    path.write_text("\n".join(lines))
    assert load_config(path).model_dump() == implied.model_dump()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(path, encoding):
    clean = load_config(path)
    path.write_bytes(("# caf\xe9\n" + path.read_text()).replace("\n", "\r\n").encode(encoding))
    assert load_config(path) == clean


def test_choices_in_any_case_and_pasted_spaces_read_the_same(path):
    clean = load_config(path)
    text = path.read_text().replace('"roulette"', '"Roulette"').replace('"sensorhead"', '"SensorHead"')
    path.write_text(text.replace('"EUR"', '"eur"').replace(" = ", "\u00a0= "))
    assert load_config(path) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# betting_seconds", "beting_seconds", r"table.beting_seconds: .*did you mean betting_seconds"),
        ("# betting_seconds = 20", "betting_seconds = nan", "table.betting_seconds"),
        ("# betting_seconds = 20", 'betting_seconds = "20"', "table.betting_seconds"),
        ('"EUR"', '"EURO"', "table.currency: use an ISO 4217"),
        ('"EUR"', "\u201cEUR\u201d", "line 6.*curly quotes"),
        ("inside_min = 100", "inside_min = 1.00", "limits.inside_min"),
        ("inside_min = 100", "inside_min = 20_000", "inside_min is above inside_max"),
        ("# min_rotations = 3", "min_rotations = 2", "roulette.min_rotations"),
        ('driver = "sensorhead"', 'driver = "barcode"', "wheel: set driver to one of cammegh, sensorhead"),
        ('port = "/dev/ttyACM0"', "", "wheel.port: is missing"),
        ('"/dev/ttyACM0"', '"tcp://host:1"', "wheel.port"),
        ('game = "roulette"', 'game = "red_dog"', r"needs a \[shoe\] section"),
        ("127.0.0.1:8750", "0.0.0.0:8750", "allow_plain_http"),
        ("127.0.0.1:8750", "8750", "api.listen"),
        ("127.0.0.1:8750", "127.0.0.1:9750", "metrics.listen"),
    ],
)
def test_a_mistake_is_named_by_its_key(path, old, new, message):
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ConfigError, match=message):
        load_config(path)


def test_a_wheel_that_counts_no_rotations_cannot_promise_four(path):
    text = (
        path.read_text()
        .replace('"sensorhead"', '"cammegh"')
        .replace("# min_rotations = 3", "min_rotations = 4")
    )
    path.write_text(text)
    with pytest.raises(ConfigError, match=r"roulette\.min_rotations"):
        load_config(path)
