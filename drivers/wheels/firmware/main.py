# mypy: ignore-errors
"""Sensor head firmware: MicroPython on a Raspberry Pi Pico. Copy it to the board as main.py.

It timestamps nine inputs and judges nothing. It has not run on a board.
See docs/devices/sensor-head.md for the wiring, and ../sensorhead/README.md for the wire format.
"""

import select
import sys
from array import array
from time import sleep_us, ticks_add, ticks_diff, ticks_us

import micropython
from machine import UART, WDT, Pin

SENSORS = ("R0", "R1", "R2", "Z0", "Z1", "Z2", "P0", "P1", "P2")
FIRST_PIN = 2  # GP2 to GP10, in that order
SERVICE_PIN = 22  # grounded at power-on, the board stays at its prompt
ACTIVE_LEVEL = 0  # an open-collector output pulls its pin low

# Microseconds. The board's ticks wrap at 2**30, as the wire format's do.
DEBOUNCE = 2_000  # a shorter break is still the same pulse
SHORTEST_PULSE = 300  # less is electrical noise; the fastest ball takes about 3,000
LONGEST_PULSE = 400_000  # more is nothing that passes by
STUCK = 2_000_000
HEARTBEAT = 250_000

USB_BACKLOG = 256  # bytes that may wait for the host; further lines go only to the UART
RING = 256  # edges that may wait for the main loop
edge_times = array("i", [0] * RING)
edge_codes = bytearray(RING)  # twice the sensor's number, plus one if it came on
ring = array("i", [0, 0, 0])
WRITE, READ, OVERFLOWED = 0, 1, 2


def edge_handler(number):
    def on_edge(pin):  # a hard interrupt: it must not allocate
        at = ticks_us()
        slot = ring[WRITE]
        if (slot + 1) % RING == ring[READ]:
            ring[OVERFLOWED] = 1
            return
        edge_times[slot] = at
        edge_codes[slot] = 2 * number + (1 if pin.value() == ACTIVE_LEVEL else 0)
        ring[WRITE] = (slot + 1) % RING

    return on_edge


def crc16(data):
    crc = 0xFFFF
    for byte in data:
        mixed = (crc >> 8) ^ byte
        mixed ^= mixed >> 4
        crc = ((crc << 8) ^ (mixed << 12) ^ (mixed << 5) ^ mixed) & 0xFFFF
    return crc


class Sensor:
    """Turns one input's edges into pulses, which it adds to `finished` as (middle, message)."""

    def __init__(self, number, finished):
        self.name = SENSORS[number]
        self.finished = finished
        self.on = False
        self.began = None  # of the pulse in progress
        self.ended = 0  # unless it comes on again at once
        self.too_long = False
        self.pin = Pin(FIRST_PIN + number, Pin.IN, Pin.PULL_UP)
        self.pin.irq(edge_handler(number), Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)

    def edge(self, at, on):
        if on == self.on:
            return
        self.settle(at)
        self.on = on
        if not on:
            self.ended = at
        elif self.began is None:
            self.began, self.too_long = at, False

    def settle(self, now):
        if self.began is None:
            return
        width = ticks_diff(now if self.on else self.ended, self.began)
        self.too_long = self.too_long or width > LONGEST_PULSE
        if not self.on and ticks_diff(now, self.ended) >= DEBOUNCE:
            if width >= SHORTEST_PULSE and not self.too_long:
                self.finished.append((ticks_add(self.began, width // 2), ",".join(self.name)))
            self.began = None
        elif width >= STUCK:
            self.finished.append((now, "S," + self.name))
            self.began = now  # say so again for as long as it lasts

    def earliest_middle(self, now):
        """No pulse that this sensor has yet to finish can be timed before this."""
        if self.began is None or self.too_long:
            return now
        return ticks_add(self.began, ticks_diff(now if self.on else self.ended, self.began) // 2)


class Usb:
    """Never waits. A plain write blocks for half a second if the host has the port open and does not read."""

    def __init__(self):
        self.backlog = b""
        self.room = select.poll()
        self.room.register(sys.stdout, select.POLLOUT)

    def add(self, line):
        if len(self.backlog) + len(line) <= USB_BACKLOG:
            self.backlog += line
        self.flush()

    def flush(self):
        while self.backlog and self.room.poll(0):  # which promises room for only one byte
            sys.stdout.buffer.write(self.backlog[:1])
            self.backlog = self.backlog[1:]


class Head:
    def __init__(self):
        self.usb = Usb()
        self.uart = UART(0, 115200)  # GP0; the same lines go out over USB
        self.watchdog = WDT(timeout=3000)
        self.sequence = 0
        self.finished = []
        started = ticks_us()
        self.sensors = [Sensor(number, self.finished) for number in range(len(SENSORS))]
        self.send(started, "B")

    def send(self, at, message):
        body = f"{self.sequence},{at},{message}"
        line = f"${body}*{crc16(body.encode()):04X}\r\n".encode()
        self.uart.write(line)
        self.usb.add(line)
        self.watchdog.feed()
        self.sequence = (self.sequence + 1) & 0xFFFF
        self.last_sent = at

    def poll(self):
        self.usb.flush()
        now = ticks_us()
        levels = [sensor.pin.value() == ACTIVE_LEVEL for sensor in self.sensors]
        if not self.take_edges():
            for number, sensor in enumerate(self.sensors):
                sensor.edge(now, levels[number])  # one that was on at power-up gave no edge
        horizon = now
        for sensor in self.sensors:
            sensor.settle(now)
            earliest = sensor.earliest_middle(now)
            if ticks_diff(earliest, horizon) < 0:
                horizon = earliest
        # A short pulse may finish inside a long one whose middle comes first, so it waits its turn.
        self.finished.sort(key=lambda pulse: ticks_diff(pulse[0], now))
        while self.finished and ticks_diff(self.finished[0][0], horizon) <= 0:
            self.send(*self.finished.pop(0))
        if ticks_diff(horizon, self.last_sent) >= HEARTBEAT:
            self.send(horizon, "H")

    def take_edges(self):
        slot, end = ring[READ], ring[WRITE]
        any_edges = slot != end
        while slot != end:
            self.sensors[edge_codes[slot] >> 1].edge(edge_times[slot], edge_codes[slot] & 1 == 1)
            slot = ring[READ] = (slot + 1) % RING
        if ring[OVERFLOWED]:
            ring[OVERFLOWED] = 0
            self.sequence = (self.sequence + 1) & 0xFFFF  # the host counts a lost line
            for sensor in self.sensors:
                sensor.too_long = True  # its true end may be among the lost edges
        return any_edges


def main():
    service = Pin(SERVICE_PIN, Pin.IN, Pin.PULL_UP)
    sleep_us(1000)  # for the pull-up to act
    if service.value() == 0:
        return
    micropython.kbd_intr(-1)  # a stray Ctrl-C from the host must not stop the head
    head = Head()
    while True:
        head.poll()
        sleep_us(500)


if __name__ == "__main__":
    main()
