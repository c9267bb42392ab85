import os
import shutil
import subprocess
import time
from contextlib import closing

import pytest

from controller.cli.setup.configure import check
from controller.journal.schema import copy_whole, open_for_reading
from drivers.errors import ConfigError
from tests.support.system.fake_host import BY_ID, BY_PATH, SHOE, WHEEL


def sole(host, level, check):
    """The one thing that is wrong, as text."""
    (finding,) = host.troubles()
    assert (finding.level, finding.check) == (level, check), finding
    assert finding.remedy
    return f"{finding.message} -> {finding.remedy}"


@pytest.mark.parametrize("device", [WHEEL, SHOE])
def test_a_healthy_table_has_no_trouble(host, device):
    host.plug_scanner()
    host.configure(device)
    assert host.troubles() == []


def test_check_and_doctor_refuse_the_nats_settings_that_run_refuses(host):
    path = host.configure(f'{WHEEL}\n[nats]\nservers = ["http://127.0.0.1"]')
    assert "nats.servers[1]" in sole(host, "fail", "nats")
    with pytest.raises(ConfigError, match=r"nats\.servers"):
        check(path)


def test_a_getty_that_has_the_port_is_named(host):
    pid = host.start("agetty", "/dev/ttyUSB0")
    said = sole(host, "fail", "grabbers")
    assert f"agetty (pid {pid})" in said
    assert "systemctl mask --now serial-getty@ttyUSB0" in said


def test_a_getty_that_will_start_at_boot(host):
    host.answers["systemctl show serial-getty@ttyUSB0"] = "UnitFileState=enabled"
    assert "mask --now serial-getty@ttyUSB0" in sole(host, "fail", "grabbers")


def test_the_kernel_console_on_the_port(host):
    host.write("/sys/class/tty/console/active", "tty0 ttyUSB0\n")
    assert "console=" in sole(host, "fail", "grabbers")


def test_modem_manager_is_trouble_until_udev_keeps_it_off(host):
    host.start("ModemManager")
    rule = 'ATTRS{idVendor}=="0403", ATTRS{idProduct}=="6001", ENV{ID_MM_DEVICE_IGNORE}="1"'
    assert rule in sole(host, "fail", "grabbers")
    host.write("/run/udev/data/c188:0", "E:ID_BUS=usb\nE:ID_MM_DEVICE_IGNORE=1\n")
    assert host.troubles() == []


def test_modem_manager_in_mid_probe(host):
    host.write("/run/udev/data/c188:0", "E:ID_MM_DEVICE_IGNORE=1\n")
    host.start("ModemManager", "/dev/ttyUSB0")
    assert "mask --now ModemManager" in sole(host, "fail", "grabbers")


def test_brltty_explains_an_adapter_that_vanished(host):
    host.start("brltty")
    assert "remove brltty" in sole(host, "warn", "grabbers")
    host.path("/dev/ttyUSB0").unlink()
    host.path("/sys/class/tty/ttyUSB0").unlink()
    assert "remove brltty" in sole(host, "fail", "device")


def test_the_table_itself_is_no_grabber_but_another_table_is(host):
    host.write("/var/lib/tableside/one/lock", "").chmod(0o666)
    host.start("tableside", "/dev/ttyUSB0", "/var/lib/tableside/one/lock")
    assert "nothing answers" in sole(host, "warn", "table")
    pid = host.start("other-table", "/dev/ttyUSB0")
    assert host.troubles()[0].message.startswith(f"other-table (pid {pid})")


def test_eacces_is_cured_by_a_group_and_not_by_the_unit(host):
    host.groups.clear()
    said = sole(host, "fail", "permissions")
    assert "EACCES" in said
    assert "usermod -aG" in said


@pytest.mark.parametrize("folder", ["/dev/serial", "/dev"])
def test_a_closed_folder_is_cured_by_neither_group_nor_rule(host, folder):
    host.path(folder).chmod(0o700)
    assert f"chmod o+x {host.path(folder)})" in sole(host, "fail", "permissions")


def test_a_port_closed_to_its_own_group_needs_a_rule(host):
    host.path("/dev/ttyUSB0").chmod(0o600)
    assert 'GROUP="dialout", MODE="0660"' in sole(host, "fail", "permissions")


@pytest.mark.parametrize("allowed", ["char-ttyACM rw", "char-ttyUSB r", ""])
def test_eperm_is_cured_by_the_unit_and_not_by_a_group(host, allowed):
    host.unit["DeviceAllow"] = allowed
    said = sole(host, "fail", "sandbox")
    assert "EPERM" in said
    assert "DeviceAllow=char-ttyUSB rw" in said


@pytest.mark.parametrize("allowed", ["char-tty* rwm", "/dev/ttyUSB0 rw", f"{BY_ID} rw"])
def test_other_ways_to_allow_a_port(host, allowed):
    host.unit["DeviceAllow"] = allowed
    assert host.troubles() == []


def test_a_port_of_a_class_that_the_unit_does_not_list(host):
    host.add_tty("ttySC0", "204:5")
    host.configure(WHEEL.replace(BY_ID, "/dev/ttySC0"))
    assert "DeviceAllow=char-ttySC rw" in sole(host, "fail", "sandbox")


def test_private_devices(host):
    host.unit["PrivateDevices"] = "yes"
    assert "PrivateDevices=no" in sole(host, "fail", "sandbox")


def test_by_id_links_gone_after_an_update(host):
    shutil.rmtree(host.path("/dev/serial/by-id"))
    said = sole(host, "fail", "device")
    assert "udev made no by-id link" in said
    assert f'port = "{BY_PATH}"' in said


def test_a_replaced_adapter_is_offered(host):
    host.configure(WHEEL.replace("A1", "OLD"))
    said = sole(host, "fail", "device")
    assert said.endswith(BY_ID)
    assert "udev" not in said


def test_a_numbered_port_is_given_its_stable_name(host):
    host.configure(WHEEL.replace(BY_ID, "/dev/ttyUSB0"))
    assert BY_ID in sole(host, "warn", "device")


def test_a_file_is_not_a_port(host):
    host.configure(WHEEL.replace(BY_ID, "/proc/devices"))
    assert "not a serial port" in sole(host, "fail", "device")


@pytest.mark.parametrize(
    ("change", "level", "remedy"),
    [
        ({"ActiveState": "failed", "Result": "start-limit-hit"}, "fail", "reset-failed tableside@one"),
        ({"StartLimitIntervalUSec": "10s"}, "warn", "`StartLimitIntervalSec=0` under [Unit]"),
        ({"ActiveState": "failed", "ExecMainStatus": "78"}, "fail", "bad configuration"),
        ({"ActiveState": "activating", "SubState": "auto-restart"}, "fail", "journalctl -u tableside@one"),
        ({"ActiveState": "inactive"}, "warn", "enable --now tableside@one"),
        ({"UnitFileState": "disabled"}, "warn", "systemctl enable tableside@one"),
        ({"LoadState": "masked"}, "fail", "unmask tableside@one"),
        ({"LoadState": "not-found"}, "warn", "systemd/install.py"),
    ],
)
def test_the_unit(host, change, level, remedy):
    host.unit.update(change)
    assert remedy in sole(host, level, "service")


def test_scanner_troubles(host):
    host.configure(SHOE)
    assert "USB 05e0:1200 is not plugged in" in sole(host, "fail", "device")
    host.plug_scanner()
    host.libusb = False
    assert "apt-get install libusb-1.0-0" in sole(host, "fail", "libusb")
    host.libusb = True
    host.groups.clear()
    assert 'ATTR{idProduct}=="1200", GROUP="tableside"' in sole(host, "fail", "permissions")


@pytest.mark.parametrize(
    ("setting", "value", "remedy"),
    [
        ("RestrictAddressFamilies", "AF_INET AF_UNIX", "RestrictAddressFamilies=AF_NETLINK"),
        ("RestrictAddressFamilies", "~AF_NETLINK", "RestrictAddressFamilies=AF_NETLINK"),
        ("DeviceAllow", "char-ttyUSB rw", "DeviceAllow=char-usb_device rw"),
    ],
)
def test_a_sandbox_that_shuts_out_libusb(host, setting, value, remedy):
    host.plug_scanner()
    host.configure(SHOE)
    host.unit[setting] = value
    assert remedy in sole(host, "fail", "sandbox")


def test_twin_scanners_need_a_serial_number(host):
    host.plug_scanner(2, serial="S1")
    host.plug_scanner(3, serial="S2")
    host.configure(SHOE)
    assert "usb_serial" in sole(host, "fail", "device")
    host.configure(SHOE + 'usb_serial = "S2"')
    assert host.troubles() == []


def test_a_state_folder_that_the_sandbox_keeps_read_only(host):
    folder = host.write("/srv/one/x", "").parent
    folder.chmod(0o777)
    host.configure(table=f'state_dir = "{folder}"')
    assert "ReadWritePaths=" in sole(host, "fail", "sandbox")
    host.unit["ReadWritePaths"] = "-/srv"
    assert host.troubles() == []


def test_a_journal_that_root_put_back(host):
    (host.state_dir / "journal.db").chmod(0o644)
    assert "chown -R tableside:" in sole(host, "fail", "permissions")


@pytest.mark.parametrize(
    ("mount", "said"),
    [
        ("tmpfs rw", "in memory"),
        ("nfs4 rw", "network"),
        ("ext4 ro", "read-only"),
        ("ext4 rw,nobarrier", "barr"),
    ],
)
def test_a_disk_that_cannot_keep_a_journal(host, mount, said):
    host.write("/proc/mounts", f"a /var/lib {mount} 0 0\nb / ext4 rw 0 0\nc /var/li tmpfs rw 0 0\n")
    assert said in sole(host, "fail", "disk")


def test_a_full_disk(host):
    host.configure(table="min_free_mb = 1_000_000_000")
    assert "no round opens" in sole(host, "fail", "disk")


def test_the_clock(host):
    host.answers["timedatectl show"] = "NTPSynchronized=no"
    assert "set-ntp" in sole(host, "warn", "clock")
    os.utime(host.state_dir / "journal.db", (0, time.time() + 7200))
    assert "earlier than the journal" in sole(host, "fail", "clock")


def put_journal(host, table):
    with closing(open_for_reading(table.config.journal_path)) as db:
        copy_whole(db, host.state_dir / "journal.db")


def test_a_clock_that_is_behind_the_records_although_the_files_are_new(host, virtual):
    table = virtual(table={"currency": "EUR"})
    table.clock.epoch = max(table.clock.time(), time.time()) + 14 * 86_400
    table.buy_in("ann", 100)
    put_journal(host, table)
    assert "earlier than the journal" in sole(host, "fail", "clock")


def test_decimals_that_differ_from_the_journals(host, virtual):
    put_journal(host, virtual(table={"currency": "EUR"}))
    host.configure(table="currency_digits = 0")
    assert [each.level for each in host.troubles() if "fixed for its life" in str(each)] == ["fail"]


def test_a_configuration_that_only_root_can_read(host):
    host.configure().chmod(0o600)
    assert "chmod g+r" in sole(host, "fail", "permissions")


@pytest.mark.parametrize(
    ("folder", "check", "mode"), [("/etc", "permissions", 0o600), ("/home", "sandbox", 0o644)]
)
def test_a_card_map_that_the_service_cannot_read(host, folder, check, mode):
    host.plug_scanner()
    rows = "".join(f"X{rank}{suit},{rank}{suit}\n" for rank in "A23456789TJQK" for suit in "SHCD")
    cards = host.write(f"{folder}/cards.csv", f"code,card\n{rows}")
    cards.chmod(mode)
    host.configure(f'{SHOE}card_map = "{cards}"')
    assert str(cards) in sole(host, "fail", check)


def test_a_copied_configuration_clashes_with_the_first(host):
    host.configure(WHEEL, api='listen = "0.0.0.0:8750"\nallow_plain_http = true', name="two")
    host.write("/etc/tableside/broken.toml", "[")
    assert [each.message.split()[0] for each in host.troubles()] == ["wheel.port", "api.listen"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_tls(host):
    folder = host.path("/etc/tableside")
    for name, days in (("good", 365), ("old", 2)):
        files = f"-out {name}.crt -keyout {name}.key"
        make = f"openssl req -x509 -newkey ed25519 -nodes -subj /CN=t -days {days} {files}"
        subprocess.run(make.split(), cwd=folder, check=True, capture_output=True)
        (folder / f"{name}.key").chmod(0o644)
    host.configure(api='tls_cert = "good.crt"\ntls_key = "good.key"')
    assert host.troubles() == []
    host.configure(api='tls_cert = "good.crt"\ntls_key = "old.key"')
    assert "certificate's own" in sole(host, "fail", "tls")
    host.configure(api='tls_cert = "old.crt"\ntls_key = "old.key"')
    assert "Renew" in sole(host, "warn", "tls")
    host.configure(api='tls_cert = "good.crt"\ntls_key = "none.key"')
    assert "does not exist" in sole(host, "fail", "config")
