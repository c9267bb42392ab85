"""Whether the wheel, shoe and display are there, allowed and free. Judged without opening them."""

import contextlib
import fnmatch
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from controller.tools.diagnosis.finding import Finding, fail, ok, warn
from controller.tools.diagnosis.hardware import SerialDevice, UsbDevice, serial_devices, usb_devices
from controller.tools.diagnosis.host import Process, read
from controller.tools.diagnosis.installation import Installation, group_name
from drivers.settings import SerialSettings
from drivers.shoes.settings import UsbSettings

LOCAL_RULES = "/etc/udev/rules.d/71-tableside-local.rules"
REMOVE_BRLTTY = "Unless someone here uses a braille display: apt-get remove brltty"
READ_WRITE = os.R_OK | os.W_OK


def check_devices(installation: Installation) -> Iterator[Finding]:
    for device in (installation.config.device, installation.config.display):
        if isinstance(device, SerialSettings):
            yield from _check_serial(installation, device.port)
        elif isinstance(device, UsbSettings):
            yield from _check_usb(installation, device)


def _check_serial(installation: Installation, name: str) -> Iterator[Finding]:
    if "://" in name:
        # Connecting could throw the table off a device server that takes one client.
        yield ok("device", f"{name} is a URL, which only the running table tries")
        return
    ports = serial_devices(installation.host)
    path = Path(os.path.realpath(installation.host.path(name)))
    if folder := _closed_folder(installation, installation.host.path(name), path):
        account = installation.account.name
        remedy = f"Let {account} enter it (chmod o+x {shlex.quote(str(folder))}), or move the port."
        yield fail("permissions", f"{account} may not enter {folder}, on the way to {name} (EACCES)", remedy)
        return
    if not path.exists():
        yield _missing_port(installation, name, ports)
        return
    port = next((port for port in ports if installation.host.path(port.node) == path), None)
    if port is None and not path.is_char_device():
        yield fail("device", f"{name} is not a serial port", "Run `tableside devices` to find the port.")
        return
    yield ok("device", f"{name} is there")
    if port and port.usb and name == port.node != port.stable_name:
        yield warn("device", f"{name} may get another number when replugged", _use(port.stable_name))
    # Before permissions, because a getty also changes the port's owner and mode.
    grabbers = [*_holders(installation, path), *(_future_holders(installation, port) if port else ())]
    yield from grabbers or [_nobody_else(str(path))]
    yield _check_port_permission(installation, path, port)
    if port:
        yield from _check_sandbox(installation, port.node, _device_class(installation, port.number))


def _closed_folder(installation: Installation, *paths: Path) -> Path | None:
    """Such a folder hides the port, and no group or udev rule for the port itself helps."""
    for path in paths:
        with contextlib.suppress(OSError):  # a folder that is not there is reported as a missing port
            nearest = next(folder for folder in path.parents if os.path.isdir(folder))  # noqa: PTH112
            if folder := installation.account.obstacle(nearest, os.X_OK):
                return folder
    return None


def _use(name: str) -> str:
    return f'Set port = "{name}"'


def _missing_port(installation: Installation, name: str, ports: list[SerialDevice]) -> Finding:
    adapters = [port for port in ports if port.usb]
    unnamed = [port for port in adapters if port.by_id is None]
    if name.startswith("/dev/serial/by-id/") and unnamed:
        return fail(
            "device",
            f"{name} is missing, and udev made no by-id link for {unnamed[0].node}, as after a faulty update",
            f'Upgrade udev and replug. Until then, if that is the device: port = "{unnamed[0].stable_name}"',
        )
    if any(process.name == "brltty" for process in installation.host.processes()):
        return fail("device", f"{name} is missing, and brltty takes adapters as they appear", REMOVE_BRLTTY)
    others = ", ".join(port.stable_name for port in adapters) or "none"
    return fail(
        "device", f"{name} is missing", f"Plug it in, or set port to an adapter that is here: {others}"
    )


def _check_port_permission(installation: Installation, path: Path, port: SerialDevice | None) -> Finding:
    account = installation.account.name
    if not installation.account.obstacle(path, READ_WRITE):
        return ok("permissions", f"{account} may read and write {path}")
    status = path.stat()
    if status.st_gid and status.st_mode & 0o060 == 0o060:
        remedy = f"usermod -aG {group_name(path)} {account}, then {installation.restart}"
    else:
        match = _udev_match(port) if port else f'KERNEL=="{path.name}"'
        remedy = _add_rule(f'{match}, GROUP="dialout", MODE="0660"')
    return fail("permissions", f"the mode of {path} shuts {account} out (EACCES)", remedy)


def _check_sandbox(installation: Installation, node: str, device_class: str) -> Iterator[Finding]:
    """The sandbox answers EPERM whatever the file's mode, so no group or udev rule helps."""
    unit = installation.unit
    if not unit:
        return
    words = unit.get("DeviceAllow", "").split()
    allowed = [name for name, access in zip(words[::2], words[1::2], strict=False) if "rw" in access]
    unrestricted = unit.get("DevicePolicy", "auto") == "auto" and not words
    if unit.get("PrivateDevices") == "yes":
        yield fail("sandbox", f"PrivateDevices= hides {node}", installation.drop_in("PrivateDevices=no"))
    elif unrestricted or any(
        fnmatch.fnmatchcase(device_class, name)
        or installation.host.path(name).resolve() == installation.host.path(node)
        for name in allowed
    ):
        yield ok("sandbox", f"the unit allows {node}")
    else:
        remedy = installation.drop_in(f"DeviceAllow={device_class} rw")
        yield fail("sandbox", f"the unit refuses {node} (EPERM), whatever its mode", remedy)


def _device_class(installation: Installation, number: str) -> str:
    major = number.partition(":")[0]
    characters = read(installation.host.path("/proc/devices")).partition("Block devices")[0]
    names = re.findall(rf"^\s*{major} (tty\w+)$", characters, re.MULTILINE)
    return f"char-{names[-1] if names else major}"


def _holders(installation: Installation, path: Path) -> Iterator[Finding]:
    for process in installation.host.holders(path):
        if process not in installation.running and not _is_simulator(installation, process, path):
            yield fail("grabbers", f"{process} has {path} open", _remedy_for_holder(process, path))


def _is_simulator(installation: Installation, process: Process, path: Path) -> bool:
    """Whoever serves a pseudo-terminal may keep this end open too."""
    masters = (installation.host.path(name) for name in ("/dev/ptmx", "/dev/pts/ptmx"))
    return path.parent.name == "pts" and any(
        process in installation.host.holders(master) for master in masters
    )


def _remedy_for_holder(process: Process, path: Path) -> str:
    if process.name.endswith("getty") or process.name == "login":
        return f"systemctl mask --now serial-getty@{path.name} && udevadm trigger -c add --settle {path}"
    if process.name == "brltty":
        return REMOVE_BRLTTY
    if process.name == "ModemManager":
        return "Unless this host has a modem: systemctl mask --now ModemManager"
    return f"Stop it. `systemctl status {process.pid}` names its service."


def _future_holders(installation: Installation, port: SerialDevice) -> Iterator[Finding]:
    """Programs that do not have the port now, and will take it at the next boot or replug."""
    host, tty = installation.host, Path(port.node).name
    running = {process.name for process in host.processes()}
    tags = read(host.path(f"/run/udev/data/c{port.number}")).splitlines()
    if "ModemManager" in running and not {"E:ID_MM_DEVICE_IGNORE=1", "E:ID_MM_PORT_IGNORE=1"} & set(tags):
        rule = f'{_udev_match(port)}, ENV{{ID_MM_DEVICE_IGNORE}}="1"'
        yield fail(
            "grabbers", f"ModemManager sends AT commands to {port.node} when it appears", _add_rule(rule)
        )
    if "brltty" in running and port.usb:
        yield warn("grabbers", f"brltty may take {port.node} for a braille display", REMOVE_BRLTTY)
    getty = host.properties("systemctl", "show", f"serial-getty@{tty}")
    if getty.get("UnitFileState", "").startswith("enabled"):
        remedy = f"systemctl mask --now serial-getty@{tty}"
        yield fail("grabbers", f"a login prompt starts on {port.node} at boot, and steals its bytes", remedy)
    if tty in read(host.path("/sys/class/tty/console/active")).split():
        remedy = "Take its console= off the kernel's command line, and reboot."
        yield fail("grabbers", f"the kernel writes its messages to {port.node}", remedy)


def _nobody_else(name: str) -> Finding:
    if os.geteuid() == 0:
        return ok("grabbers", f"no other program has {name}")
    return warn("grabbers", f"only root can see every program that has {name}", "Run this with sudo.")


def _udev_match(port: SerialDevice) -> str:
    if port.usb is None:
        return f'KERNEL=="{Path(port.node).name}"'
    vendor, product = port.usb.id.split(":")
    return f'SUBSYSTEM=="tty", ATTRS{{idVendor}}=="{vendor}", ATTRS{{idProduct}}=="{product}"'


def _add_rule(rule: str) -> str:
    return f"echo '{rule}' >> {LOCAL_RULES} && udevadm control --reload && udevadm trigger --settle"


def _check_usb(installation: Installation, shoe: UsbSettings) -> Iterator[Finding]:
    yield from _check_libusb(installation)
    present = usb_devices(installation.host)
    matches = [
        device for device in present if device.id == shoe.usb and shoe.usb_serial in (None, device.serial)
    ]
    if not matches:
        others = (
            ", ".join(f"{each.id} {each.serial}".strip() for each in present if each.hid_driver) or "none"
        )
        yield fail(
            "device",
            f"{shoe.address} is not plugged in",
            f"Plug it in. A scanner's id changes with its mode; scanners and keyboards here: {others}",
        )
    elif len(matches) > 1:
        remedy = "Set shoe.usb_serial as `tableside devices` prints it, or unplug the others."
        yield fail("device", f"{len(matches)} devices answer to {shoe.address}", remedy)
    else:
        yield from _check_usb_device(installation, matches[0])


def _check_usb_device(installation: Installation, device: UsbDevice) -> Iterator[Finding]:
    path, account = installation.host.path(device.node), installation.account.name
    yield ok("device", f"{device.description} ({device.id}) is there")
    if installation.account.obstacle(path, READ_WRITE):
        vendor, product = device.id.split(":")
        match = f'SUBSYSTEM=="usb", ATTR{{idVendor}}=="{vendor}", ATTR{{idProduct}}=="{product}"'
        remedy = _add_rule(f'{match}, GROUP="{account}", MODE="0660"')
        yield fail("permissions", f"the mode of {device.node} shuts {account} out (EACCES)", remedy)
    else:
        yield ok("permissions", f"{account} may read and write {device.node}")
    yield from _check_sandbox(installation, device.node, "char-usb_device")
    yield from list(_holders(installation, path)) or [_nobody_else(device.node)]


def _check_libusb(installation: Installation) -> Iterator[Finding]:
    if installation.host.has_libusb():
        yield ok("libusb", "it is installed")
    else:
        yield fail("libusb", "it is not installed, and pip does not bring it", "apt-get install libusb-1.0-0")
    families = installation.unit.get("RestrictAddressFamilies", "~")
    if ("AF_NETLINK" in families) == families.startswith("~"):
        remedy = installation.drop_in("RestrictAddressFamilies=AF_NETLINK")
        yield fail(
            "sandbox", "libusb cannot start without AF_NETLINK, and looks as if it were missing", remedy
        )
