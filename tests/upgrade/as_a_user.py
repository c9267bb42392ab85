"""Uses whichever tableside is installed, and writes down all that it stores and answers.

    python as_a_user.py play FOLDER      plays each game in a folder of its own
    python as_a_user.py read FOLDER      prints what the commands and routes make of those files, as JSON
    python as_a_user.py surface          prints the commands, flags and Python names on offer, as JSON

It runs on each release as well as on the working tree, so it uses only what all have, or looks first.
"""

import csv
import importlib.util
import inspect
import itertools
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from enum import EnumType
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import httpx
import typer

from controller.cli.main import COMMANDS
from controller.config.load import load_config
from drivers.shoes.card_file import format_card_map
from drivers.shoes.cards import DIGITS
from simulators.live import LiveTable, wait_until
from simulators.testing import UNHURRIED, SimulatedTable

TABLES = {
    "sensorhead": ("roulette", {"roulette": {"zero_rule": "en_prison", "dolly": "croupier"}}),
    "cammegh": ("roulette", {"wheel": {"driver": "cammegh"}, "roulette": {"zero_rule": "la_partage"}}),
    "red-dog": (
        "red_dog",
        {
            "red_dog": {"decks": 2, "shuffle": "cut_card", "burn_after_shuffle": 1},
            "shoe": {"card_map": "cards.csv"},
        },
    ),
}
FIRST_TABLES = list(TABLES)
AFTER_FIRST_RELEASE = "report" in COMMANDS  # which had no reports, baccarat or bridge
if AFTER_FIRST_RELEASE:
    TABLES["baccarat"] = ("baccarat", {})
    TABLES["angel-eye"] = ("baccarat", {"shoe": {"driver": "angeleye"}})
SIMPLE_BET = {"roulette": "even", "red_dog": "ante", "baccarat": "player"}
PROGRAMS = {"controller": "controller.cli.main", "simulators": "simulators.cli.main"}
if AFTER_FIRST_RELEASE:
    PROGRAMS["bridge"] = (
        "controller.cli.bridge" if importlib.util.find_spec("controller.bridge") else "bridge.cli"
    )
PYTHON_NAMES = {
    "simulators.testing": ["SimulatedTable"],
    "simulators.pytest_plugin": ["start_table"],
    "simulators.shoes.usb_bus": ["UsbBus"],
    "simulators.shoes.scanners": ["SCANNERS"],
}
EVERY_KEY = """\
[table]  # d\xe9j\xe0 vu: a comment that is not ASCII
id = "t-1"
game = "{game}"
currency = "gbp"
state_dir = "state"
betting_seconds = 21
decision_seconds = 11.5
result_seconds = 5
resume = "Auto"
min_free_mb = 7
[limits]
inside_min = 2
inside_max = 3000
outside_min = 4
outside_max = 5000
round_max = 60000
[recorder]
max_mb = 9
[api]
listen = "0.0.0.0:1"
tls_cert = "a.crt"
tls_key = "a.key"
allow_plain_http = true
[metrics]
listen = "[::1]:2"
[nats]
servers = ["tls://127.0.0.1:4222"]
stream = "S"
subject_prefix = "a.b"
replicas = 3
credentials_file = "c"
user = "u"
password_file = "p"
tls_ca = "ca"
tls_cert = "n.crt"
tls_key = "n.key"
"""
SERIAL = 'port = "/dev/null"\nbaud = 4800\nparity = "even"\ndata_bits = 7\n'
USB = 'usb = "05e0:1200"\nusb_serial = "x"\nusb_interface = 1\nprefix = "#"\ncard_map = "letters"\n'
ROULETTE = (
    '[roulette]\nwheel = "double_zero"\nzero_rule = "la_partage"\nmin_rotations = 3\ndolly = "croupier"\n'
    '[display]\nport = "/dev/zero"\n[wheel]\n'
)
RED_DOG = (
    '[red_dog]\ndecks = 6\nshuffle = "cut_card"\ncut_card_percent = 50\n'
    "burn_after_shuffle = 2\nburn_each_hand = 1\n"
    "pays = {spread_1 = 6, spread_2 = 5, spread_3 = 3, spread_4_or_more = 2, three_of_a_kind = 12}\n[shoe]\n"
)
DEVICES = {
    "sensorhead": ROULETTE + SERIAL + "offsets = {Z1 = 1.5}\n",
    "cammegh": ROULETTE + SERIAL + "launch = true\n",
    "barcode": RED_DOG + SERIAL + 'card_map = "cards.csv"\nprefix = "#"\n',
    "zebra_ssi": RED_DOG + SERIAL,
    "beetek": RED_DOG + SERIAL,
    "hid_keyboard": RED_DOG + USB + 'layout = "azerty"\n',
    "hid_pos": RED_DOG + USB,
}
ENCODINGS = itertools.cycle(("utf-16", "cp1252", "utf-8-sig", "utf-16-le", "utf-32", "utf-16-be", "utf-8"))


def tableside(*words):
    command = [sys.executable, "-m", "controller.cli.main", *map(str, words)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise SystemExit(f"tableside {' '.join(command[3:])} exited with {done.returncode}: {done.stderr}")
    return done.stdout


class Staff:
    """Keeps each request with its reply, so that it can be sent again after an upgrade."""

    def __init__(self, table):
        self.table, self.sent, self._ids = table, [], itertools.count()

    def post(self, role, route, **body):
        reply = self.table.client(role).post(f"/v1/{route}", json=body).raise_for_status().json()
        if "id" in body or "bets" in body:
            self.sent.append({"role": role, "route": route, "body": body, "reply": reply})
        return reply

    def once(self, role, route, **body):
        return self.post(role, route, id=f"id-{next(self._ids)}", **body)

    def call(self, role, route, **body):
        return self.once(role, f"table/{route}", round=self.table.state["round"], **body)

    def bet(self, *bets):
        slips = [dict(zip(("id", "player", "on", "stake"), bet, strict=True)) for bet in bets]
        results = self.post("platform", "bets", round=self.table.state["round"], bets=slips)["results"]
        assert {result["status"] for result in results} == {"accepted"}, results

    def next_round(self):
        wait_until(lambda: self.table.state["phase"] == "betting" and not self.table.state["bets_paused"], "")


def play_sensorhead(table, staff):
    staff.bet(("r1", "ann", "red", 501), ("r2", "ann", "red", 501), ("b1", "bob", "black", 700))
    staff.bet(("v1", "bob", "voisins", 100), ("o1", "bob", "odd", 500))
    table.no_spin()
    table.spin("0")
    staff.call("croupier", "dolly", pocket="0")
    for bet, choice in (("r1", "half"), ("b1", "prison"), ("o1", "prison")):
        staff.once("platform", "decisions", bet=bet, choice=choice)
    staff.next_round()
    staff.bet(("s1", "ann", "17", 100))
    staff.call("croupier", "no-more-bets")
    staff.call("croupier", "no-spin", reason="a chip fell in")
    table.spin("2")
    staff.call("croupier", "dolly", pocket="4")
    staff.call("supervisor", "dolly", pocket="4", reason="seen on video")
    staff.once("supervisor", "rounds/2/corrections", result={"pocket": "17"}, reason="seen again")
    for bet in ("p1", "p2"):  # the first goes back by half at the close, and the second stays in prison
        staff.next_round()
        staff.bet((bet, "ann", "low", 505))
        table.spin("0")
        staff.call("croupier", "dolly", pocket="0")
        staff.once("platform", "decisions", bet=bet, choice="prison")
        if bet == "p1":
            staff.next_round()
            staff.post("supervisor", "table/close", reason="end of shift")
            staff.call("supervisor", "void", reason="nobody is here")
            table.wait_for("closed")
            staff.post("supervisor", "table/open")


def play_cammegh(table, staff):
    staff.bet(("r1", "ann", "red", 501), ("r2", "ann", "red", 501), ("n1", "bob", "neighbours-0-2", 100))
    table.spin("0")
    table.spin("17")
    staff.once("supervisor", "rounds/1/corrections", result=None, reason="a hand on the wheel")


def play_red_dog(table, staff):
    staff.bet(("a1", "ann", "ante", 500), ("a2", "bob", "ante", 600))
    table.deal("3C", "2S", "TH")
    staff.once("platform", "decisions", bet="a1", choice="raise")
    table.deal("5D")
    staff.bet(("a3", "ann", "ante", 500))
    staff.call("croupier", "exposed-card", reason="dropped")
    table.deal("KC", "9H", "9H")
    table._live.shoe.misread()
    wait_until(lambda: table.state["hold"] == "misread", "the misread")
    staff.call("croupier", "cut-card")
    staff.call("supervisor", "card", card="9S", reason="will not scan")
    staff.call("croupier", "shuffle")
    staff.once("supervisor", "rounds/1/corrections", result={"cards": ["2S", "3S"]}, reason="seen on video")


def play_baccarat(table, staff):
    table.deal("AS", "9C")  # the burn
    staff.bet(("p1", "ann", "player", 500), ("b1", "bob", "banker", 1010), ("t1", "bob", "tie", 500))
    table.deal("2S", "4H", "3D", "5C")
    staff.bet(("p2", "ann", "player", 500), ("t2", "bob", "tie", 500))
    table.deal("KS", "QH", "7D", "7C")
    tie = {"cards": ["9S", "9H", "KD", "KC"]}
    staff.once("supervisor", "rounds/1/corrections", result=tie, reason="seen on video")


def play_angel_eye(table, staff):
    play_baccarat(table, staff)
    staff.bet(("p3", "ann", "player", 500))
    table.shoe_mishap("wrong_verdict")
    table.deal("9S", "2H", "KD", "3C")
    staff.call("supervisor", "hand", cards=["9S", "2H", "KD", "3C"], reason="read from the table")


def play(folder, name):
    game, sections = TABLES[name]
    folder.mkdir(parents=True)
    (folder / "cards.csv").write_text(format_card_map(DIGITS.cards))
    with SimulatedTable(folder, game, **sections) as table:
        staff, on = Staff(table), SIMPLE_BET[game]
        staff.once("croupier", "table/sign-in")
        for player in ("ann", "bob", "cy"):
            staff.once("platform", "buy-ins", player=player, amount=1_000_000)
        token = staff.post("platform", "player-tokens", player="bob")["token"]
        staff.bet(("w1", "bob", on, 500))
        for bet in ("w1", "never-came"):
            table.client("platform").delete(f"/v1/bets/{bet}").raise_for_status()
        globals()[f"play_{name.replace('-', '_')}"](table, staff)
        staff.next_round()
        staff.bet(*((f"{n:0120}", "cy", on, 500 if n == 0 else 1) for n in range(1000)))  # fills a snapshot
        table.unplug()
        table.plug()
        table.resume()
        staff.post("supervisor", "table/close")
        staff.post("supervisor", "table/open")
        for request in ("buy_in", "leave"):
            staff.once("platform", "player-requests", player="cy", request=request)
        staff.once("platform", "cash-outs", player="cy")
        tableside("backup", folder / "backup.db", "-c", folder / "table.toml")
        time.sleep(1.5)  # the recorder writes once a second
        tableside("capture", "--round", 1, "-o", folder / "round-1.jsonl", "-c", folder / "table.toml")
        staff.next_round()
        staff.bet(("left-down", "ann", on, 500))  # and the process is killed
    (folder / "requests.json").write_text(json.dumps({"token": token, "sent": staff.sent}))


def write_configurations(folder):
    folder.mkdir()
    cards = "sep=;\nCartes d\xe9j\xe0 vues\n\nCard;Code\n"
    cards += "".join(f'{card.lower()};="{code}"\n' for code, card in DIGITS.cards.items())
    (folder / "cards.csv").write_text(cards, encoding="cp1252", newline="\r\n")
    for driver, device in DEVICES.items():
        game = "roulette" if device.startswith(ROULETTE) else "red_dog"
        text = f'{EVERY_KEY.format(game=game)}{device}driver = "{driver}"\n'
        (folder / f"{driver}.toml").write_text(text, encoding=next(ENCODINGS), newline="\r\n")
    for game in ("roulette", "red_dog"):
        tableside("init", "--game", game, "-c", folder / f"{game}.toml")
        tableside("add-user", "pit-1", "--role", "supervisor", "-c", folder / f"{game}.toml")


def read_configurations(folder):
    found = {}
    for path in sorted(folder.glob("*.toml")):
        config = load_config(path)
        unused = "red_dog" if config.table.game == "roulette" else "roulette"
        values = config.model_dump(exclude={unused, "wheel", "shoe"}) | {"device": config.device.model_dump()}
        if card_map := getattr(config.device, "card_map", None):
            values["cards"] = dict(card_map.cards)
        found[path.name] = json.loads(json.dumps(values, default=str).replace(str(folder), ""))
    return found


def read_stream(table, who, last):
    with table.events(who, after=0, detail=True) as events:
        return list(itertools.takewhile(lambda event: event["seq"] <= last, events))


def read(folder, name):
    game, sections = TABLES[name]
    config = ("-c", folder / "table.toml")
    found = {
        "verify": tableside("verify", *config).splitlines(),
        "odds": json.loads(tableside("odds", "--json", *config)),
        "replay": json_lines(tableside("replay", folder / "round-1.jsonl", "--json")),
        "capture": json_lines(tableside("capture", "--round", 1, *config)),
        "events": json_lines(tableside("export", "events", "--evidence", "--format", "jsonl", *config)),
        **{what: csv_rows(tableside("export", what, *config)) for what in ("rounds", "bets")},
    }
    if game == "roulette":
        found["bias"] = json.loads(tableside("bias", "--json", *config))
        found["bias"]["tests"] = {each["test"]: each for each in found["bias"]["tests"]}  # there may be more
    if AFTER_FIRST_RELEASE:
        days = ("--from", found["events"][0]["at"][:10], "--to", found["events"][-1]["at"][:10])
        found["report"] = json.loads(tableside("report", "--json", *days, *config))
        found["dispute"] = json.loads(tableside("dispute", "--round", 1, *config))
    last, requests = found["events"][-1], json.loads((folder / "requests.json").read_text())
    with LiveTable(folder, game, table=UNHURRIED, **sections) as table:
        table.wait_for_device()
        player = requests["token"]
        found["table"] = table.view
        found["table"]["fault"].pop("at")
        found["retried"] = [
            table.post(sent["role"], f"/v1/{sent['route']}", **sent["body"]) == sent["reply"]
            for sent in requests["sent"]
        ]
        paths = ["/v1/wagers", "/v1/players/bob", "/v1/rounds?player=bob", "/v1/bets/w1"]
        paths += [f"/v1/rounds/{n}{bets}" for n in range(1, last["round"]) for bets in ("", "/bets")]
        for label, who in (("supervisor", "supervisor"), ("staff", "platform"), ("player", player)):
            found[label] = {path: table.get(path, who) for path in paths}
            found[label]["stream"] = read_stream(table, who, last["seq"])
        found["players"] = table.get("/v1/players")
        found["routes"] = routes_in(table.http.get("/openapi.json").json())
        scraped = httpx.get(f"{table.metrics_url}/metrics", trust_env=False).text
        series = re.findall(r"^(# TYPE .*|tableside_\w+(?:{.*})?)", scraped, re.MULTILINE)
        found["metrics"] = {re.sub(r'(digest|version|python)="[^"]*"', r"\1", each): True for each in series}
    return found


def csv_rows(text):
    """Cells are keyed by their place, so a column may be added only at the end."""
    return [dict(enumerate(row)) for row in csv.reader(text.splitlines())]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def routes_in(document):
    """Each route with its roles, and the names and limits of what it takes and gives."""

    def fields(schema):
        if "$ref" in schema:
            return fields(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
        found = {name: fields(each) for name, each in schema.get("properties", {}).items()}
        for each in [*schema.get("anyOf", []), *([schema["items"]] if "items" in schema else [])]:
            found |= fields(each)
        found |= {key: schema[key] for key in ("maxLength", "maxItems", "maximum") if key in schema}
        return found | dict.fromkeys(map(str, schema.get("enum", [])), True)

    def body(part):
        return fields(part.get("content", {}).get("application/json", {}).get("schema", {}))

    return {
        f"{method} {path}": {
            "roles": dict.fromkeys(route["x-roles"], True),
            "parameters": {each["name"]: fields(each["schema"]) for each in route.get("parameters", [])},
            "body": body(route.get("requestBody", {})),
            "reply": dict.fromkeys(body(route["responses"]["200"]), True),
        }
        for path, methods in document["paths"].items()
        for method, route in methods.items()
    }


def choices_in(hint):
    if isinstance(hint, EnumType):
        return {choice.value: True for choice in hint}
    if get_origin(hint) is Literal:
        return dict.fromkeys(get_args(hint), True)
    return {choice: True for part in get_args(hint) for choice in choices_in(part)}


def flags_of(program):
    found = {}
    for name, module in importlib.import_module(PROGRAMS[program]).COMMANDS.items():
        app = typer.Typer(add_completion=False)
        command = getattr(importlib.import_module(module), name.replace("-", "_"))
        app.command()(command)
        found[name] = {
            flag: {
                "required": each.required,
                "default": str(each.default),
                "choices": choices_in(get_type_hints(command)[each.name]),
            }
            for each in typer.main.get_command(app).params
            for flag in each.opts
        }
    return found


def shape_of(offered):
    if isinstance(offered, dict):
        return {name: shape_of(each) for name, each in offered.items()}
    if inspect.isclass(offered):
        members = inspect.getmembers(offered)
        return {name: shape_of(each) for name, each in members if name[0] != "_" or name == "__init__"}
    if not inspect.isfunction(offered):
        return {}
    parameters = inspect.signature(offered).parameters.values()
    return {f"{place}: {each.name}": each.default is each.empty for place, each in enumerate(parameters)}


def surface():
    return {
        "commands": {program: flags_of(program) for program in PROGRAMS},
        "python": {
            f"{module}.{name}": shape_of(getattr(importlib.import_module(module), name))
            for module, names in PYTHON_NAMES.items()
            for name in names
        },
    }


def main(task, folder=None):
    with ThreadPoolExecutor() as pool:
        if task == "play":
            list(pool.map(lambda name: play(Path(folder, name), name), TABLES))
            write_configurations(Path(folder, "configurations"))
        elif task == "read":
            names = [name for name in TABLES if Path(folder, name).exists()]
            found = dict(
                zip(names, pool.map(lambda name: read(Path(folder, name), name), names), strict=True)
            )
            print(json.dumps(found | {"configurations": read_configurations(Path(folder, "configurations"))}))
        else:
            print(json.dumps(surface()))


if __name__ == "__main__":
    main(*sys.argv[1:])
