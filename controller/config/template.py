"""The configuration that `tableside init` writes."""

import re
from pathlib import Path

import tomlkit

from controller.adapters.http.settings import ApiSection
from controller.adapters.metrics.settings import MetricsSection
from controller.games import GAMES

SYSTEM_FOLDER = Path("/etc/tableside")
DEFAULT_PORTS = ApiSection().listen.port, MetricsSection().listen.port

_TABLE = """\
# Commented settings show their defaults. `tableside reload` applies changes, or says which need a restart.

[table]
id = "{id}"
game = "{game}"
currency = "EUR"             # ISO 4217, or "XXX" for play money. Like id and game, fixed once it has run.
state_dir = "{state_dir}"
{users_file}
# wallet = "table"           # "operator" plays from the operator's wallet, and holds no balances. Also fixed.
# timezone = "UTC"           # such as "Europe/Malta". With day_starts, it gives the gaming day of reports.
# day_starts = "00:00"
# betting_seconds = 20       # or "untimed": the croupier closes the bets
# decision_seconds = 10
# result_seconds = 4
# resume = "supervisor"      # "auto" also resumes by itself, unless bets had closed on a round with stakes
# min_free_mb = 100          # no round opens with less disk space than this

[limits]                     # in the currency's smallest unit, for each player and position
outside_min = 500
outside_max = 200_000
# round_max = 1_000_000      # for each player in a round; by default there is none
"""

_NO_STAFF_LIST = (
    '# users_file = "staff.toml"  # a staff list that several tables share; by default there is none'
)

_DEVICES = {
    "wheel": """
[wheel]                      # `tableside devices` prints this section for what is plugged in
driver = "sensorhead"        # or "cammegh"
port = "/dev/ttyACM0"        # better, its /dev/serial/by-id/ name, which never changes
""",
    "shoe": """
[shoe]                       # `tableside devices` prints this section for what is plugged in
driver = "barcode"           # or "zebra_ssi", "beetek"; or "hid_keyboard", "hid_pos" with usb = "05e0:1200"
                             # or "angeleye", for the one game that it runs
port = "/dev/ttyACM0"        # better, its /dev/serial/by-id/ name, which never changes
""",
}

_LISTENERS = """
[api]
listen = "127.0.0.1:{api}"    # beyond loopback it needs tls_cert and tls_key
# allowed_origins = []       # web pages elsewhere that may call the API
# frame_ancestors = []       # web pages that may embed the terminal
# trusted_proxies = []       # addresses whose X-Forwarded-For is believed

[metrics]
listen = "127.0.0.1:{metrics}"

# [display] drives a number display, and [nats] copies the journal to a broker.
# docs/reference/keys.md lists every key.

# `tableside add-user` adds users below, or to the users_file if there is one.
"""


def first_config(
    path: Path, game: str, ports: tuple[int, int] = DEFAULT_PORTS, users_file: str | None = None
) -> str:
    """`ports` are the API's and the metrics'."""
    staff = f"users_file = {tomlkit.string(users_file).as_string()}" if users_file else _NO_STAFF_LIST
    table = _TABLE.format(id=_table_id(path), game=game, state_dir=default_state_dir(path), users_file=staff)
    listeners = _LISTENERS.format(api=ports[0], metrics=ports[1])
    return table + GAMES[game].template + _DEVICES[GAMES[game].device] + listeners


def default_state_dir(path: Path) -> str:
    """The service may write only to its own folder under /var/lib. Elsewhere, state stays beside the file."""
    installed = path.absolute().parent == SYSTEM_FOLDER
    return f"/var/lib/tableside/{_table_id(path)}" if installed else f"{_table_id(path)}-state"


def _table_id(path: Path) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]+", "-", path.stem).strip("-_.")[:64] or "table"
