"""`make test-system`: installs tableside in a QEMU guest, plays on it, and breaks things.

Each step starts where the last one ended, so this is one script and pytest does not collect it.

It takes about an hour, and needs root on x86-64 Debian 12 with debootstrap, qemu-system-x86, e2fsprogs and
openssl. systemd, udev, libusb, ext4 and the kernel's drivers are real, and the USB devices are QEMU's.
A power cut is the death of the QEMU process. That exposes a missing fsync, but not a torn sector or a drive
that lies about its cache.
"""

import contextlib
import json
import re
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

import httpx

from controller.runtime.software import Software
from simulators.shoes.deck import DIGIT_CODES
from tests.system import image
from tests.system.guest import Failure, Guest, expect, wait_for
from tests.system.power_cut import BUY_IN, Receipts, cut_under_betting
from tests.system.table import Table, View, Wheel, say

INSTALL = "cd /root/tableside && systemd/install.py --wheels /root/wheels"
INSTALL_LAST_RELEASE = "cd /root/last-release && systemd/install.py --wheels /root/last-wheels"
BETS_BEFORE_EACH_CUT = (20, 45, 10, 60, 30)
PROJECT = tomllib.loads((image.CHECKOUT / "pyproject.toml").read_text())["project"]
TRIES = 4  # a busy host can starve the guest until the table, rightly, voids a round
OPERATORS_TABLE = """
wheel = {driver="sensorhead", port="/dev/ttyUSB9"}
api.listen = "127.0.0.1:8752"
metrics.listen = "127.0.0.1:9752"
[table]
id = "online"
game = "roulette"
currency = "XXX"
wallet = "operator"
state_dir = "/var/lib/tableside/online"
"""
BRIDGE = """
bridge.state_dir = "/var/lib/tableside-bridge/online"
table = {url="http://127.0.0.1:8752", token_file="online.token"}
wallet = {url="http://127.0.0.1:8770", secret_file="wallet.secret"}
"""

Action = Callable[[], None]


class Scenario:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.guest = Guest(scratch, [8750, 9750, 8751, 9751])
        self.roulette = Table(self.guest, "roulette-1", 8750, 9750)
        self.red_dog = Table(self.guest, "red-dog-1", 8751, 9751)
        self.wheel = Wheel(self.guest)
        self.receipts = Receipts()

    def install(self) -> None:
        image_digest = Software.installed().digest
        image.build_disk()
        self.guest.power_on()
        say(self.guest.run("echo Linux $(uname -r), $(systemctl --version | head -n 1)"))
        say(f"$ {INSTALL}\n{self.guest.run(INSTALL)}")
        self.guest.run(f"systemd-analyze verify --recursive-errors=no {self.roulette.unit}.service")
        report = self.guest.run(f"systemd-analyze security --threshold=17 {self.roulette.unit}.service")
        say(f"the unit verifies; exposure {re.findall(r'[0-9][.][0-9]', report)[-1]}")
        installed = json.loads(self.guest.run("tableside version --json"))
        expect(installed["digest"] == image_digest, "the install's digest is not the checkout's")

    def set_up_two_tables(self) -> None:
        self.wheel.plug_in()
        self.guest.plug_in_scanner()
        self.guest.run("until [ -e /dev/serial/by-id -a -e /dev/hidraw0 ]; do sleep 1; done; udevadm settle")
        say(f"$ tableside devices\n{self.guest.run('tableside devices')}")
        found = json.loads(self.guest.run("tableside devices --json"))
        tags = self.guest.run("udevadm info /dev/ttyUSB0")
        expect("ID_MM_DEVICE_IGNORE=1" in tags, "udev does not keep ModemManager off the adapter")
        self.adapter = found[0]
        self.roulette.configure("roulette", self.adapter, self._give_certificate())
        self.red_dog.configure("red_dog", found[-1], None)

        # QEMU's scanner is from no maker that the shipped rules know.
        (failure,) = self.red_dog.failures()
        say(f"doctor: {failure['message']}\n$ {failure['remedy']}")
        self.guest.run(failure["remedy"])

        self.wheel.unplug()
        self.guest.run(f"systemctl enable --now {self.roulette.unit} {self.red_dog.unit}")
        view = self.roulette.wait_until("the adapter to be missed", lambda view: view["waiting_for"])
        expect(self.roulette.unit_says("NRestarts") == "0", "the service exits without its wheel")
        say(f"started without its wheel, {self.roulette.name} is up and says {view['waiting_for']['code']}")
        self.wheel.plug_in()
        expect("tableside_" in self.roulette.metrics(), "no metrics from outside the guest")
        say("its API answers over TLS, and its metrics are scraped, from outside the guest")

    def roulette_round(self) -> None:
        say(self._play_roulette("17"))

    def red_dog_hand(self) -> None:
        say(self._play_red_dog())

    def doctor_and_status_beside_open_bets(self) -> None:
        player = self.roulette.buy_in(BUY_IN)
        number, bet = self.roulette.bet(player, "red", 500)
        self.red_dog.betting_round()
        for command in ("tableside doctor", "tableside status"):
            say(f"$ {command}\n{self.guest.run(command)}")
        expect("in use by tableside" in self.guest.run("tableside devices"), "devices sees no holder")
        expect(self.roulette.get(f"rounds/{number}")["status"] == "open", "looking disturbed the round")
        expect(self.roulette.request("DELETE", f"bets/{bet}", "platform").is_success, "no withdrawal")

    def reload(self) -> None:
        table, reload = self.roulette, f"systemctl reload {self.roulette.unit}"
        pid, player = table.unit_says("MainPID"), table.buy_in(BUY_IN)
        number, _ = table.bet(player, "red", 500)
        table.add_user("viewer")
        self.guest.run(f"sed -i 's/^inside_max = .*/inside_max = 20000/' {table.config}")
        certificate = self._give_certificate()
        self.guest.run(reload)
        table.connect(certificate)
        expect(table.view()["limits"]["inside_max"] == 10_000, "the limits changed in mid-round")
        wait_for("the new user", lambda: table.request("GET", "me", "viewer").is_success)
        expect(table.get(f"rounds/{number}")["status"] == "open", "the reload disturbed the round")
        say(self._play_roulette("9"))
        table.wait_until("the new limits", lambda view: view["limits"]["inside_max"] == 20_000)

        table.tableside("remove-user", "viewer-1")
        self.guest.run(f"echo '[oops' >> {table.config}")
        expect(self.guest.attempt(reload)[0], "systemctl reload took a bad file")
        wait_for("the refusal's metric", lambda: table.metric("config_reload_failed"))
        status = self.guest.attempt(f"tableside status --config {table.config}")[1]
        expect("refused at" in status, f"status does not tell of it:\n{status}")
        self.guest.run(f"sed -i '$d' {table.config}")
        say(table.tableside("reload", "--reason 'a leaver'"))
        expect(table.request("GET", "me", "viewer").status_code == 401, "the leaver's token works")
        expect(table.unit_says("MainPID") == pid, "the table was restarted")
        say("one process took a user, a certificate and a limit, refused a bad file, and dropped a user")

    def nightly_timers(self) -> None:
        table, units = self.roulette, "/run/systemd/system"
        backup, verify = f"tableside-backup@{table.name}", f"tableside-verify@{table.name}"
        self.guest.run(f"systemctl start {backup}")
        listing = f"ls -A /var/lib/tableside-backups/{table.name}"
        first = self.guest.run(listing)
        every_minute = r"[Timer]\nOnCalendar=\nOnCalendar=minutely\nRandomizedDelaySec=0\nAccuracySec=1\n"
        for unit, text in (
            (f"{backup}.timer", every_minute),
            (f"{verify}.timer", every_minute),
            (f"{backup}.service", r"[Service]\nEnvironment=KEEP=1\n"),
        ):
            self.guest.run(f"mkdir {units}/{unit}.d; printf '{text}' > {units}/{unit}.d/test.conf")
        self.guest.run(f"systemctl daemon-reload; systemctl enable --now {backup}.timer {verify}.timer")
        wait_for("the first backup to be deleted", lambda: first not in self.guest.run(listing))
        wait_for("a verification", lambda: table.metric("last_verified_timestamp_seconds"))
        self.guest.run(f"rm -r {units}/tableside-*.timer.d; systemctl daemon-reload")
        self.guest.run(f"systemctl start {backup} {verify}")  # which waits for any run that has begun
        kept = self.guest.run(listing)
        expect(re.fullmatch(rf"{table.name}-\w+\.db", kept), f"with KEEP=1 the folder holds {kept}")
        expect(table.metric("last_backup_timestamp_seconds"), "the table does not know of the backup")
        expect(not table.metric("verify_failed"), "the verification failed")
        say(f"the timers replaced {first} with {kept}, and verified the journal")
        say(self.guest.run("systemctl list-timers 'tableside-*'"))

    def start_a_bridge(self) -> None:
        """As docs/operate/bridge.md says, with its own table that has no wheel and the simulated wallet."""
        folder, table = "/etc/tableside-bridge", "--config /etc/tableside/online.toml"
        self.guest.run(
            f"echo {shlex.quote(OPERATORS_TABLE)} > /etc/tableside/online.toml; "
            f"echo {shlex.quote(BRIDGE)} > {folder}/online.toml; "
            f"tableside add-user bridge --role platform {table} > {folder}/online.token; "
            f"echo {secrets.token_hex(32)} > {folder}/wallet.secret; "
            f"systemd-run -u wallet tableside-sim wallet --secret-file {folder}/wallet.secret; "
            "systemctl start tableside@online tableside-bridge@online"
        )
        say(self.guest.run(f"tableside-bridge check --config {folder}/online.toml"))
        self.guest.run("sleep 70")  # longer than the bridge's watchdog waits
        state = self.guest.run("systemctl show --value -p ActiveState,NRestarts tableside-bridge@online")
        say(self.guest.run("journalctl -o cat -u tableside-bridge@online"))
        self.guest.run("systemctl stop tableside-bridge@online tableside@online wallet")
        self.guest.run(f"rm /etc/tableside/online.toml {folder}/*")
        expect(sorted(state.split()) == ["0", "active"], f"the bridge did not stay up: {state}")

    def replug_the_adapter(self) -> None:
        self._interrupt_a_round(self.roulette, "red", self.wheel.unplug, self.wheel.plug_in)
        say(self._play_roulette("32"))

    def replug_the_scanner(self) -> None:
        self._interrupt_a_round(self.red_dog, "ante", self.guest.unplug_scanner, self.guest.plug_in_scanner)
        say(self._play_red_dog())

    def watchdog(self) -> None:
        table, pid = self.roulette, self.roulette.unit_says("MainPID")

        def freeze() -> None:
            self.guest.run(f"kill -STOP {pid}")
            frozen_at = time.monotonic()
            wait_for("a new process", lambda: table.unit_says("MainPID") not in (pid, "0"))
            wait_for("it to be ready", lambda: table.unit_says("ActiveState") == "active")
            line = self.guest.run(f"journalctl -o cat -u {table.unit} | grep 'Watchdog timeout' | tail -n 1")
            expect(line, "it was not the watchdog that restarted it")
            say(f"SIGSTOP; ready again {time.monotonic() - frozen_at:.0f} s later\n{line}")

        self._interrupt_a_round(table, "red", freeze, lambda: None)
        say(self._play_roulette("5"))

    def doctor_finds_a_getty_and_a_sandbox(self) -> None:
        table, drop_in = self.roulette, f"/run/systemd/system/{self.roulette.unit}.service.d"
        self.guest.run(
            f"mkdir {drop_in}; printf '[Service]\\nDeviceAllow=\\n' > {drop_in}/closed.conf; "
            f"systemctl daemon-reload; systemctl restart {table.unit}"
        )
        table.wait_until("EPERM", lambda view: (view["waiting_for"] or {}).get("code") == "port_sandboxed")
        self.wheel.silent = True  # or the getty would take each line for a user's name
        self.guest.run("systemctl start serial-getty@$(basename /dev/ttyUSB*)")
        wait_for("the getty", lambda: "ttyUSB" in self.guest.attempt("ls -l /proc/[0-9]*/fd/0")[1])
        failures = {each["check"]: each for each in table.failures()}
        say("\n".join(f"doctor: {each['message']} -> {each['remedy']}" for each in failures.values()))
        self.guest.run(f"rm -r {drop_in}; systemctl daemon-reload")
        expect({"sandbox", "grabbers"} <= set(failures), "doctor missed one")
        self.guest.run(f"{failures['grabbers']['remedy']}; systemctl restart {table.unit}")
        self.wheel.silent = False
        say(self._play_roulette("26"))

    def five_power_cuts(self) -> None:
        self.guest.run(f"systemctl disable --now {self.red_dog.unit}; sync")
        for count, bets in enumerate(BETS_BEFORE_EACH_CUT, 1):
            earlier, self.receipts = self.receipts, Receipts()
            self._play_roulette(str(count))
            self._cut_and_boot(bets)
            lost = self.receipts.lost(self.roulette)
            verdict = self.roulette.tableside("verify")
            say(f"cut {count}: {len(self.receipts)} acknowledged, {len(lost)} lost; verify: {verdict}")
            expect(not lost, f"lost: {lost}")
            self.receipts.add(earlier)
        self._expect_nothing_lost("after all five cuts")

    def failed_upgrade(self) -> None:
        before = self.guest.run("readlink /opt/tableside/current")
        self.roulette.betting_round()
        unit = "/root/tableside/systemd/tableside@.service"
        self.guest.run(f"sed -i 's/tableside run /tableside rnu /' {unit}")
        status, output = self.guest.attempt(INSTALL)
        self.guest.run(f"sed -i 's/tableside rnu /tableside run /' {unit}")
        say(f"a release that cannot start: exit {status}\n{output}")
        expect(status and "back in service" in output, "the installer did not go back")
        expect(self.guest.run("readlink /opt/tableside/current") == before, "the bad release is current")
        say(self._play_roulette("11"))

    def upgrade(self) -> None:
        table, player = self.roulette, self.roulette.buy_in(BUY_IN)
        table.bet(player, "red", 500)
        self.receipts.balances[player] = BUY_IN
        say(f"with a bet on the table:\n{self.guest.run(INSTALL)}")
        release = self.guest.run("readlink /opt/tableside/current")
        running = self.guest.run(f"tr '\\0' ' ' < /proc/{table.unit_says('MainPID')}/cmdline")
        expect(running.startswith(release), f"the table still runs {running}")
        self._expect_nothing_lost("after the upgrade")
        say(self._play_roulette("22"))

    def control_without_fsync(self) -> None:
        """The cuts prove nothing unless they can lose data. Only the guest's installed copy is altered."""
        files = "/opt/tableside/current/lib/*/*/controller/journal/*.py"
        self.guest.run(f"""sed -i 's/"synchronous", "FULL"/"synchronous", "OFF"/' {files}""")
        self.guest.run(f"systemctl restart {self.roulette.unit}; sync")
        self.receipts = Receipts()
        self._cut_and_boot(BETS_BEFORE_EACH_CUT[0])
        lost = self.receipts.lost(self.roulette)
        say(f"with synchronous=OFF: {len(self.receipts)} acknowledged, {len(lost)} lost")
        expect(lost, "the control lost nothing, so this rig cannot show a missing fsync")

    def remove(self) -> None:
        contents = "cat /etc/tableside/* /var/lib/tableside/red-dog-1/journal.db | sha256sum"
        before = self.guest.run(contents)
        say(self.guest.run("/root/tableside/systemd/install.py --remove"))
        expect(self.guest.run(contents) == before, "removal changed the configuration or the data")
        self.guest.run("test -s /var/lib/tableside/roulette-1/journal.db")
        left = self.guest.run("find /opt /usr/local /etc/systemd /etc/sysusers.d -name 'tableside*'")
        expect(not left, f"left behind: {left}")
        expect(self.roulette.unit_says("MainPID") == "0", "the table still runs")

    def up_from_the_last_release(self) -> None:
        """As docs/operate/install.md says. The last release must have begun the journal."""
        self.guest.run("/root/tableside/systemd/install.py --remove")
        self.guest.run(f"rm -r /etc/tableside/* /var/lib/tableside/*; {INSTALL_LAST_RELEASE}")
        table, self.receipts = self.roulette, Receipts()
        table.configure("roulette", self.adapter, self._give_certificate())
        self.guest.run(f"systemctl enable --now {table.unit}")
        say(self._play_roulette("3"))
        table.tableside("backup", "/root/before-upgrade.db")
        player = table.buy_in(BUY_IN)
        table.bet(player, "red", 500)
        self.receipts.balances[player] = BUY_IN
        self.guest.run(INSTALL)
        expect(table.get("me")["version"] == PROJECT["version"], "the table does not run this version")
        table.tableside("verify")
        self._expect_nothing_lost("after the upgrade")
        say(self._play_roulette("4"))

    def _give_certificate(self) -> str:
        make = (
            "openssl req -x509 -newkey ed25519 -nodes -days 90 -subj /CN=table -out api.crt -keyout api.key"
        )
        names = ["-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run([*make.split(), *names], cwd=self.scratch, check=True, capture_output=True)
        for name in ("api.crt", "api.key"):
            text = shlex.quote((self.scratch / name).read_text())
            self.guest.run(f"umask 027; echo {text} > /etc/tableside/{name}")
        return (self.scratch / "api.crt").read_text()

    def _play_roulette(self, pocket: str) -> str:
        table = self.roulette
        for _ in range(TRIES):
            player = table.buy_in(BUY_IN)
            number, bet = table.bet(player, pocket, 100)
            self.wheel.spin(pocket)
            record = table.finished(number)
            if record["status"] == "settled":
                expect(record["result"] == {"pocket": pocket}, f"the ball is in {pocket}: {record['result']}")
                expect(table.balance(player) == BUY_IN + 3500, "a straight-up bet did not pay 35 to 1")
                self.receipts.add(Receipts({player: BUY_IN + 3500}, [bet], {number: pocket}))
                return f"roulette round {number}: pocket {pocket}; 100 on it took {BUY_IN} to {BUY_IN + 3500}"
            say(f"round {number} was void ({table.view()['fault']}); again")
        raise Failure("no round was settled")

    def _play_red_dog(self) -> str:
        table, player = self.red_dog, self.red_dog.buy_in(BUY_IN)
        number, bet = table.bet(player, "ante", 500)
        self._deal("2S", lambda view: len(view["cards"]) == 1)
        self._deal("TH", lambda view: view["phase"] == "deciding")
        table.post("decisions", id=table.new_id(), bet=bet, choice="raise")
        self._deal("5D", lambda view: view["phase"] == "confirming")
        table.request("POST", "table/confirm", id=table.new_id(), round=number, cards=["2S", "TH", "5D"])
        result = table.finished(number)["result"]
        expect(result == {"cards": ["2S", "TH", "5D"]}, f"the hand reads {result}")
        expect(table.balance(player) == BUY_IN + 1000, "a raised ante on a spread of 7 did not pay 1 to 1")
        return f"Red Dog hand {number}: 2S TH, raise, 5D; an ante of 500 took {BUY_IN} to {BUY_IN + 1000}"

    def _deal(self, card: str, is_read: Callable[[View], object]) -> None:
        """A stall in mid-scan is a misread, which a croupier answers by scanning the card again."""
        for _ in range(TRIES):
            self.guest.scan(DIGIT_CODES[card])
            with contextlib.suppress(Failure):
                wait_for(card, lambda: is_read(self.red_dog.view()), 20)
                return
            say(f"{card} was not read; again")
        raise Failure(f"{card} was never read")

    def _interrupt_a_round(self, table: Table, on: str, interrupt: Action, mend: Action) -> None:
        player = table.buy_in(BUY_IN)
        number, _ = table.bet(player, on, 500)
        interrupt()
        fault = table.wait_until("a fault", lambda view: view["phase"] == "fault")["fault"]
        expect(table.finished(number)["status"] == "void", "the round is not void")
        expect(table.balance(player) == BUY_IN, "the stake did not come back")
        mend()
        view = table.wait_until("the device to be back", lambda view: view["device"]["ready"])
        expect(view["phase"] == "fault", "the table resumed by itself")
        say(f"fault {fault['code']}: round {number} void, stake back; device ready, locked until resumed")

    def _cut_and_boot(self, after_bets: int) -> None:
        cut_under_betting(self.roulette, self.receipts, after_bets)
        self.wheel.unplug()
        self.guest.power_on()
        self.wheel.plug_in()
        wait_for("the table to start by itself", lambda: self.roulette.unit_says("ActiveState") == "active")

    def _expect_nothing_lost(self, when: str) -> None:
        lost = self.receipts.lost(self.roulette)
        say(f"{when}: {len(self.receipts)} acknowledged records checked, {len(lost)} lost")
        expect(not lost, f"lost: {lost}")


STEPS = (
    Scenario.roulette_round,
    Scenario.red_dog_hand,
    Scenario.doctor_and_status_beside_open_bets,
    Scenario.reload,
    Scenario.nightly_timers,
    Scenario.start_a_bridge,
    Scenario.replug_the_adapter,
    Scenario.replug_the_scanner,
    Scenario.watchdog,
    Scenario.five_power_cuts,
    Scenario.failed_upgrade,
    Scenario.upgrade,
    Scenario.doctor_finds_a_getty_and_a_sandbox,
    Scenario.control_without_fsync,
    Scenario.remove,
    Scenario.up_from_the_last_release,
)


def passes(scenario: Scenario, step: Callable[[Scenario], None]) -> bool:
    say(f"== {step.__name__.replace('_', ' ')}")
    try:
        step(scenario)
    except (Failure, httpx.HTTPError) as failure:
        say(f"FAILED ({type(failure).__name__}): {failure}")
        with contextlib.suppress(Failure, OSError):
            say(scenario.guest.run("journalctl -n 40 -u 'tableside@*'"))
        return False
    return True


def main() -> None:
    tools = ("qemu-system-x86_64", "debootstrap", "mke2fs", "systemctl", "openssl")
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        sys.exit(f"{', '.join(missing)} not found: the top of {__file__} lists the packages.")
    named = {step.__name__: step for step in STEPS}
    if set(sys.argv[1:]) - named.keys():
        sys.exit(f"The steps are: {' '.join(named)}")
    steps = [named[name] for name in sys.argv[1:] or named]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that QEMU never outlives this
    with tempfile.TemporaryDirectory() as scratch:
        scenario = Scenario(Path(scratch))
        try:
            results = [passes(scenario, Scenario.install)]
            if all(results):
                results.append(passes(scenario, Scenario.set_up_two_tables))
            if all(results):
                results += [passes(scenario, step) for step in steps]
        finally:
            scenario.guest.cut_power()
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
