"""A release plays and stores; the working tree must open it all, agree with it and carry on."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from controller.journal.database import connect_read_only
from simulators.testing import SimulatedTable
from simulators.wheels.hands import Hand
from simulators.wheels.sensorhead import SensorheadWheel
from tests.support.system.commands import tableside
from tests.upgrade.as_a_user import FIRST_TABLES, TABLES
from tests.upgrade.changes import unannounced
from tests.upgrade.released import IS_FIRST, NEEDS_A_RELEASE, PYTHON, released_python, released_tableside

pytestmark = NEEDS_A_RELEASE

ROOT = Path(__file__).parents[2]
NAMES = FIRST_TABLES if IS_FIRST else list(TABLES)
RELEASE = None  # in place of a tree of source
# Advice to people may be reworded. Codes may not.
WORDING = {"message", "remedy"}
# These depend on when the question is asked, since the day is still open.
OF_THE_MOMENT = {"made_at", "minutes_in_play", "rounds_an_hour"}


def use(tree, *words):
    python = sys.executable if tree else PYTHON
    done = subprocess.run(
        [python, Path(__file__).with_name("as_a_user.py"), *words],
        cwd=Path(python).parent,  # where `python -m controller...` finds no source tree
        env={**os.environ, "PYTHONPATH": str(tree or "")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout or "null")


def lost(old, new, path=""):
    """All that `old` holds and `new` lacks or gives otherwise. An object may gain keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - WORDING - OF_THE_MOMENT:
            yield from lost(old[key], new[key], f"{path}/{key}") if key in new else [f"{path}/{key} is gone"]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from lost(*pair, f"{path}/{place}")
    elif path.endswith("/version") and isinstance(old, str):
        pass  # the release's own number
    elif path.endswith("/maxItems") and new >= old:
        pass  # a request that was allowed still is
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield f"{path} was {old!r:.200} and is {new!r:.200}"


def records(folder):
    with closing(connect_read_only(folder / "state/journal.db")) as db:
        return db.execute("SELECT body, hash FROM events ORDER BY seq").fetchall()


def stored_fields(folder):
    """For each table and type of event: each field with the kinds of value it held, and all the money."""
    found = {}
    for name in NAMES:
        for event in (json.loads(body) for body, _ in records(folder / name)):
            fields = found.setdefault(f"{name} {event['type']}", {})
            for key, value in event.items():
                fields.setdefault(key, {})[type(value).__name__] = True
            money = {
                key: event[key] for key in ("amount", "cost", "paid", "staked", "payouts") if key in event
            }
            fields.setdefault("money", []).extend([money] if money else [])
    return found


def changed_tree(folder, path, old, new):
    for package in ("controller", "drivers", "simulators"):
        shutil.copytree(ROOT / package, folder / package)
    source = (folder / path).read_text()
    assert old in source
    (folder / path).write_text(source.replace(old, new))
    return folder


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release") / "stored"
    use(RELEASE, "play", folder)
    return folder


@pytest.fixture
def copy(stored, tmp_path):
    return shutil.copytree(stored, tmp_path / "copy", symlinks=True)


def test_commands_flags_and_python_names_stay():
    assert unannounced(lost(use(RELEASE, "surface"), use(ROOT, "surface"))) == []


def test_every_command_and_route_makes_the_same_of_what_the_release_stored(stored, copy, tmp_path):
    released = use(RELEASE, "read", shutil.copytree(stored, tmp_path / "its-own", symlinks=True))
    assert all(retry for name in NAMES for retry in released[name]["retried"])
    assert unannounced(lost(released, use(ROOT, "read", copy))) == []


def test_the_same_play_stores_the_same_fields_and_money(stored, tmp_path):
    use(ROOT, "play", tmp_path / "today")
    assert unannounced(lost(stored_fields(stored), stored_fields(tmp_path / "today"))) == []


def win_a_round(table, game):
    """Ann bets 500. Returns what she should win."""
    on, odds = {"roulette": ("17", 35), "red_dog": ("ante", 11), "baccarat": ("player", 1)}[game]
    while table.state.get("burns_due"):
        table.deal("AD")
    slip = {"id": "new", "player": "ann", "on": on, "stake": 500}
    table.client("platform").post("/v1/bets", json={"round": table.state["round"], "bets": [slip]})
    if game == "roulette":
        table.spin("17")
    else:
        table.deal(*(("7S", "7H", "7D") if game == "red_dog" else ("9S", "2H", "KD", "3C")))
    if table.state["phase"] == "confirming":
        dolly = {"id": "new", "round": table.state["round"], "pocket": "17"}
        table.client("croupier").post("/v1/table/dolly", json=dolly)
    return 500 * odds


def play_on(folder, name):
    game, sections = TABLES[name]
    before = records(folder)
    with SimulatedTable(folder, game, **sections) as table:
        ann = table.client("platform").get("/v1/players/ann").json()
        won = win_a_round(table, game) + ann["in_prison"]
        assert table.client("platform").get("/v1/players/ann").json()["balance"] == ann["balance"] + won
    assert ann["in_prison"] == (505 if name == "sensorhead" else 0)
    assert records(folder)[: len(before)] == before
    assert "video" not in tableside("verify", "-c", folder / "table.toml").stdout


@pytest.mark.parametrize("from_backup", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_play_goes_on(copy, name, from_backup):
    if from_backup:
        tableside("restore", copy / name / "backup.db", "-c", copy / name / "table.toml")
    play_on(copy / name, name)


@pytest.mark.parametrize("name", NAMES)
def test_archives_hold_it_all_whichever_release_sealed_them(copy, name):
    folder = copy / name
    config, given = ("-c", folder / "table.toml"), ("--archive", folder / "archives")

    def everything(*options):
        exports = [tableside("export", subject, *config, *options).stdout for subject in ("bets", "events")]
        return exports, tableside("verify", *config, *options).stdout.splitlines()[-1]

    whole = everything()
    if not IS_FIRST:
        assert "Sealed" in released_tableside("archive", *config, "--before-round", 3, given[1]).stdout
        released_tableside("backup", *config, folder / "archived.db")
        assert everything(*given) == whole
    last_round = json.loads(records(folder)[-1][0])["round"]
    sealed = tableside("archive", *config, "--before-round", last_round, given[1]).stdout
    assert "Sealed round" in sealed and everything(*given) == whole
    if not IS_FIRST:
        tableside("restore", folder / "archived.db", *config)
    play_on(folder, name)
    assert "Checked from record 1," in tableside("verify", *config, *given).stdout


PLAY_WHEEL_BYTES = """
import json, pathlib, sys
from simulators.virtual import VirtualTable
with VirtualTable(pathlib.Path(sys.argv[1]), table={"result_seconds": 0}) as table:
    steps = iter(json.load(sys.stdin))
    table.wheel.advance = lambda seconds: next(steps).encode()
    table.open()
    for _ in range(int(sys.argv[2])):
        table.wait(0.25)
    print(json.dumps({event["round"]: event["result"]["pocket"] for event in table.events_of("result")}))
"""


@pytest.mark.skipif(not IS_FIRST, reason="later readers notice this hand")
def test_a_wrong_result_of_the_release_verifies_and_is_worth_a_look(tmp_path):
    wheel = SensorheadWheel(seed=3)
    steps = [wheel.advance(0.25).decode() for _ in range(8)]
    for _ in range(12):
        spin = wheel.spin("17", hand=Hand("reverse", 2))
        while wheel.now < spin.over_at + 10:
            steps.append(wheel.advance(0.25).decode())
    played = released_python("-c", PLAY_WHEEL_BYTES, tmp_path, len(steps) - 8, input=json.dumps(steps))
    paid = json.loads(played.stdout)
    wrong = {number for number, pocket in paid.items() if pocket != "17"}
    said = " ".join(tableside("verify", "-c", tmp_path / "table.toml").stdout.split())
    listed = re.search(r"Worth a look at the video: round ([\d, ]+)", said)[1].split(", ")
    assert wrong and wrong <= set(listed)


def test_a_removed_flag_is_noticed(tmp_path):
    tree = changed_tree(tmp_path, "controller/cli/data/options.py", '"--output", "-o"', '"--output"')
    found = unannounced(lost(use(RELEASE, "surface"), use(tree, "surface")))
    assert "/commands/controller/export/-o is gone" in found


def test_a_changed_stored_field_is_noticed(stored, tmp_path):
    changed = 'previous: str | None = field(name="before")'
    tree = changed_tree(tmp_path / "tree", "controller/core/events.py", "previous: str | None", changed)
    use(tree, "play", tmp_path / "today")
    assert "/cammegh croupier_changed/previous is gone" in unannounced(
        lost(stored_fields(stored), stored_fields(tmp_path / "today"))
    )
