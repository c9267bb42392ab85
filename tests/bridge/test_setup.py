"""What a technician meets: the configuration, starting and stopping."""

import signal

import pytest

from controller.bridge.settings import load_bridge_config
from controller.cli import bridge as cli
from drivers.errors import ConfigError, UserError
from simulators.live import LiveTable
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.network.bridge import OPERATOR, casino_in

CONFIG = """
[bridge]
state_dir = "state"
[table]
url = "http://127.0.0.1:8750"
token_file = "token"
[wallet]
url = "https://wallet.example/live/"
secret_file = "secret"
"""
WORD = "w" * 24


@pytest.fixture
def config(tmp_path):
    for name, text in (("bridge.toml", CONFIG), ("token", WORD), ("secret", WORD)):
        (tmp_path / name).write_text(text)
    return tmp_path / "bridge.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(config, encoding):
    config.write_text(CONFIG, encoding, newline="\r\n")
    (config.parent / "secret").write_text(f" {WORD}\r\n\r\n", encoding)
    wallet = load_bridge_config(config).wallet
    assert (wallet.url, wallet.secret()) == ("https://wallet.example/live", WORD)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("https:", "http:", "in the clear"),
        ("https://", "", "wallet.url: write an address"),
        ("https://", "https://me:word@", "no query or password"),
        ("8750", "8760", "the bridge's own"),
        ("secret_file", "secret_flie", "secret_file"),
        ('"secret"', '"absent"', "wallet.secret_file: .*absent"),
        ('"token"', '"bridge.toml"', "table.token_file: .* should hold one word"),
        ('"secret"', '"secret"\nca_file = "token"', "Name a PEM file"),
        ('"secret"', '"secret"\nbet_seconds = 0', "wallet.bet_seconds"),
    ],
)
def test_a_mistake_in_the_configuration_is_named(config, old, new, cause):
    config.write_text(CONFIG.replace(old, new))
    with pytest.raises(ConfigError, match=cause):
        cli.check(config)


def test_records_that_are_missing_or_damaged_are_named(config):
    with pytest.raises(UserError, match="no records yet"):
        cli.waiting(config)
    (config.parent / "state").mkdir()
    (config.parent / "state/bridge.db").write_text("not a database at all" * 100)
    with pytest.raises(UserError, match="cannot be used"):
        cli.waiting(config)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "role", "cause"),
    [({}, "platform", "keeps players' balances itself"), (OPERATOR, "viewer", "--role platform")],
)
def test_a_bridge_refuses_the_wrong_table_or_token(tmp_path, keys, role, cause):
    with LiveTable(tmp_path, "red_dog", table=keys) as table:
        bridge = LiveBridge(table, LiveWallet(tmp_path))
        (tmp_path / "bridge.token").write_text(table.tokens[role])
        with pytest.raises(UserError, match=f"(?s)exited with 78.*{cause}"):
            bridge.start()


@pytest.mark.slow
def test_a_second_bridge_is_refused_and_a_stop_is_clean_with_a_stream_open(tmp_path):
    with casino_in(tmp_path) as casino:
        bridge, ann = casino.bridge, casino.seat()
        casino.command("run", status=1)
        with bridge.http.stream("GET", "/v1/events", headers=casino.table.headers(ann.token)) as stream:
            lines = stream.iter_lines()
            ann.bet(500)
            assert any("bets_accepted" in line for line in lines)
            bridge.process.send_signal(signal.SIGTERM)
            assert bridge.process.wait(60) == 0
