import tomllib

from controller.config.load import load_config
from controller.tools.diagnosis.inventory import candidates
from tests.support.system.fake_host import BY_ID, BY_PATH, FakeHost


def test_what_is_printed_is_a_configuration(host):
    host.plug_scanner()
    point_of_sale = host.plug_scanner(3, "1234:0001")
    host.write(f"{point_of_sale}/0003:1234:0001.0001/report_descriptor", "").write_bytes(b"\x05\x8c\x09\x02")
    devices = [load_config(host.configure(each.as_toml())).device for each in candidates(host)]
    assert [(device.driver, device.address) for device in devices] == [
        ("sensorhead", BY_ID),
        ("hid_keyboard", "USB 05e0:1200"),
        ("hid_pos", "USB 1234:0001"),
    ]


def test_hubs_mice_and_absent_ports_are_left_out(host):
    host.write(f"{host.plug_usb(4, '1d6b:0002', 'hub')}/bInterfaceClass", "09")
    host.write(f"{host.plug_scanner(5, '046d:c077')}/bInterfaceProtocol", "02")
    for name, kind in (("ttyS0", "4"), ("ttyS1", "0")):
        host.add_tty(name, "4:64")
        host.write(f"/sys/class/tty/{name}/type", kind)
    host.write("/sys/class/tty/tty1/dev", "4:1")
    assert [each.node for each in candidates(host)] == ["/dev/ttyUSB0", "/dev/ttyS0"]


def test_a_port_in_use_says_by_whom(host):
    pid = host.start("tableside", "/dev/ttyUSB0")
    assert f"in use by tableside (pid {pid})" in candidates(host)[0].as_toml()


def test_twin_scanners_are_told_apart(host):
    host.plug_scanner(2, serial="S1")
    host.plug_scanner(3, serial="S2")
    assert [each.settings.get("usb_serial") for each in candidates(host)] == [None, "S1", "S2"]


def test_an_adapter_without_a_serial_number_goes_by_its_socket(tmp_path):
    host = FakeHost(tmp_path)
    host.plug_adapter("1a86:7523", serial="")
    assert candidates(host)[0].settings["port"] == BY_PATH


def test_a_scanner_in_serial_mode_with_an_odd_name(tmp_path):
    host = FakeHost(tmp_path)
    host.plug_adapter("0c2e:0b6a", product="Xenon\n[api]\x1b[2J")
    text = candidates(host)[0].as_toml()
    assert tomllib.loads(text) == {"shoe": {"driver": "barcode", "port": BY_ID}}
    assert "\x1b" not in text
