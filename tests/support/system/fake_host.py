"""A machine for `doctor` and `devices` to look at: a folder laid out as Debian 12's /sys, /dev and /run."""

import os
import shutil
import subprocess
from pathlib import Path

from controller.tools.diagnosis.examine import examine
from controller.tools.diagnosis.finding import Finding
from controller.tools.diagnosis.host import Account, Host
from simulators.live import free_ports

UNIT_FILE = Path(__file__).parents[3] / "systemd/tableside@.service"
BY_ID = "/dev/serial/by-id/usb-FTDI_FT232R_A1-if00-port0"
BY_PATH = "/dev/serial/by-path/pci-0000:00:04.0-usb-0:1:1.0-port0"
WHEEL = f'[wheel]\ndriver = "sensorhead"\nport = "{BY_ID}"\n'
SHOE = '[shoe]\ndriver = "hid_keyboard"\nusb = "05e0:1200"\n'
DIALOUT = os.getegid() or 20  # only root may give a file to a group that it is not in


class FakeHost(Host):
    """Its processes are real ones, and its unit has the shipped file's settings."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        root.chmod(0o755)
        self.libusb = True
        self.groups = {DIALOUT}
        self.children: list[subprocess.Popen[bytes]] = []
        self.answers = {"timedatectl show": "NTPSynchronized=yes"}
        self.unit = {
            "Id": "tableside@one.service",
            "LoadState": "loaded",
            "ActiveState": "active",
            "UnitFileState": "enabled",
            "NRestarts": "0",
        }
        for line in (
            UNIT_FILE.read_text().replace("%i", "one").replace("IntervalSec", "IntervalUSec").split("\n")
        ):
            key, _, value = line.partition("=")
            self.unit[key] = f"{self.unit.get(key, '')} {value}".strip()
        self.write("/proc/devices", "Character devices:\n  4 tty\n  4 ttyS\n188 ttyUSB\n204 ttySC\n")
        self.write("/proc/mounts", "/dev/vda / ext4 rw,relatime 0 0\n")
        self.write("/var/lib/tableside/one/journal.db", "").chmod(0o666)
        self.state_dir = self.path("/var/lib/tableside/one")
        self.state_dir.chmod(0o777)

    def account(self, name: str) -> Account:
        return Account(name, os.geteuid() + 1, frozenset(self.groups))

    def has_libusb(self) -> bool:
        return self.libusb

    def ask(self, *command: str) -> str:
        if command[0] == "openssl":
            return super().ask(*command)
        if command == ("systemctl", "show", "tableside@one"):
            return "\n".join(f"{key}={value}" for key, value in self.unit.items())
        return self.answers.get(" ".join(command), "")

    def write(self, name: str, text: str) -> Path:
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def link(self, name: str, target: str) -> None:
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(self.path(target))

    def node(self, name: str) -> None:
        path = self.write(name, "")
        os.chown(path, -1, DIALOUT)
        path.chmod(0o660)

    def plug_usb(self, socket: int, usb_id: str, product: str, serial: str = "") -> str:
        """Returns the folder of its interface."""
        folder = f"/sys/devices/pci0000:00/usb1/1-{socket}"
        facts = {"idVendor": usb_id[:4], "idProduct": usb_id[5:], "product": product, "serial": serial}
        for name, value in {**facts, "busnum": 1, "devnum": socket + 1}.items():
            self.write(f"{folder}/{name}", f"{value}\n")
        self.link(f"/sys/bus/usb/devices/1-{socket}", folder)
        self.node(f"/dev/bus/usb/001/{socket + 1:03}")
        return f"{folder}/1-{socket}:1.0"

    def plug_scanner(self, socket: int = 2, usb_id: str = "05e0:1200", serial: str = "") -> str:
        interface = self.plug_usb(socket, usb_id, "Bar Code Scanner", serial)
        self.write(f"{interface}/bInterfaceClass", "03\n")
        self.write(f"{interface}/bInterfaceProtocol", "01\n")
        return interface

    def plug_adapter(self, usb_id: str = "0403:6001", product: str = "FT232R", serial: str = "A1") -> None:
        self.add_tty("ttyUSB0", "188:0", f"{self.plug_usb(1, usb_id, product, serial)}/ttyUSB0")
        self.link(BY_ID, "/dev/ttyUSB0")
        self.link(BY_PATH, "/dev/ttyUSB0")

    def add_tty(self, name: str, number: str, parent: str = "/sys/devices/pnp0/00:02") -> None:
        self.write(f"{parent}/tty/{name}/dev", f"{number}\n")
        self.link(f"{parent}/tty/{name}/device", parent)
        self.link(f"/sys/class/tty/{name}", f"{parent}/tty/{name}")
        self.node(f"/dev/{name}")

    def start(self, name: str, *holding: str) -> int:
        """Starts a process of that name with these files open."""
        self.path("/bin").mkdir(exist_ok=True)
        self.path(f"/bin/{name}").symlink_to(shutil.which("cat"))
        files = [os.open(self.path(each), os.O_RDONLY) for each in holding]
        child = subprocess.Popen(
            [self.path(f"/bin/{name}")],
            pass_fds=files,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.children.append(child)
        for file in files:
            os.close(file)
        child.stdin.write(b".")
        child.stdout.read(1)  # it has its name by now
        self.path(f"/proc/{child.pid}").symlink_to(f"/proc/{child.pid}")
        return child.pid

    def configure(self, device: str = WHEEL, table: str = "", api: str = "", name: str = "one") -> Path:
        game = "roulette" if "[wheel]" in device else "red_dog"
        state_dir = "" if "state_dir" in table else f'state_dir = "{self.state_dir.with_name(name)}"'
        return self.write(
            f"/etc/tableside/{name}.toml",
            f'[table]\nid = "{name}"\ngame = "{game}"\ncurrency = "EUR"\n{state_dir}\n{table}\n{device}\n'
            f'[api]\n{api}\n[metrics]\nlisten = "127.0.0.1:{free_ports(1)[0]}"\n'
            f'[[users]]\nname = "pit"\nrole = "supervisor"\ntoken_sha256 = "{"0" * 64}"\n',
        )

    def troubles(self) -> list[Finding]:
        findings = examine(self, self.path("/etc/tableside/one.toml"))
        return [each for each in findings if each.level != "ok" and each.remedy != "Run this with sudo."]

    def close(self) -> None:
        for child in self.children:
            child.communicate()
