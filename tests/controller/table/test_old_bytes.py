"""What comes just after a connection is made decides nothing, even at a table that resumes by itself."""

import pytest

from controller.table.device import Device
from drivers.links.link import Connected, Received
from drivers.links.opening import MAX_BACKLOG_SECONDS, Opening
from drivers.shoes.barcode import BarcodeSettings
from simulators.wheels.sensorhead import SensorheadWheel
from tests.support.cammegh import game

AUTO = {"resume": "auto", "betting_seconds": 600, "result_seconds": 0}
BANNER = b"\xff\xfb\x01\r\nDevice server, port 1\r\n"


def replugged(table):
    table.wait_for("betting")
    table.unplug()
    table.wait(3)
    table.plug()
    return table


def notices(table):
    return [event["code"] for event in table.events_of("notice")]


@pytest.mark.parametrize("driver", ["barcode", "beetek", "zebra_ssi"])
@pytest.mark.parametrize("seconds_apart", [0.0, 0.4])
def test_old_cards_are_not_dealt_however_long_they_keep_coming(virtual, driver, seconds_apart):
    table = replugged(virtual("red_dog", table=AUTO, shoe={"driver": driver}))
    table.feed([BANNER])
    for card in ("2S", "KH", "3S", "QH", "4S", "JH"):
        table.feed(table.scanner.scan(card))
        table.wait(seconds_apart)
        assert table.phase == "fault"
    table.wait_for("betting")
    assert notices(table) == ["stale_input"]
    table.deal("5S", "6H")
    assert [event["card"] for event in table.events_of("card")] == ["5S", "6H"]
    assert not table.events_of("misread")


def test_a_quiet_shoe_is_ready_in_about_a_second_with_no_notice(virtual):
    table = replugged(virtual("red_dog", table=AUTO))
    table.feed([b"\0"])
    table.wait(0.75)
    assert not table.view["device"]["ready"]
    table.wait(0.75)
    assert (table.phase, notices(table)) == ("betting", [])


def test_an_old_spin_is_no_result(virtual):
    table = replugged(virtual(table=AUTO, wheel={"driver": "cammegh"}))
    for frame in [BANNER, *game(900, "", "17")]:
        table.feed([frame])
        table.wait(0.05)
    table.wait_for("betting")
    table.spin("4")
    assert [event["result"] for event in table.events_of("result")] == [{"pocket": "4"}]


def test_a_stall_does_not_use_up_the_first_second():
    device = Device("shoe", BarcodeSettings(driver="barcode", port="p").decoder, has_heartbeat=False)
    device.handle(Connected())
    device.tick(0, None)
    device.tick(5, None)  # with the input that was taken before the stall
    assert [reading.code for reading in device.handle(Received(b"1010\r", 5.1))] == ["stale_input"]


def seconds_discarded(opening, next_tenth):
    for tenth in range(1000):
        opening.discard(next_tenth())
        if opening.is_over(tenth / 10):
            return tenth / 10
    return None


def test_a_real_wheel_in_full_flight_is_not_taken_for_a_backlog():
    wheel = SensorheadWheel(1, noise=0.05)
    wheel.spin("17")
    assert max(seconds_discarded(Opening.of_wheel(), lambda: wheel.advance(0.1)) for _ in range(30)) < 1.25


def test_an_endless_flood_is_a_fast_wheel_but_never_a_shoe():
    def flood():
        return b"x" * 1000

    assert seconds_discarded(Opening.of_wheel(networked=False), flood) < 1.25
    assert MAX_BACKLOG_SECONDS < seconds_discarded(Opening.of_wheel(), flood) < MAX_BACKLOG_SECONDS + 1.25
    assert seconds_discarded(Opening.of_shoe(), flood) is None
