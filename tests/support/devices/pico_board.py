"""Runs under MicroPython: a Pico's pins and clock round the real firmware.

Arguments: the firmware, a file of edges ("MICROS GPIO LEVEL" a line, in order), the microseconds
to run, the clock at power-on, the microseconds that the UART takes for a line, and from when to when the
host does not read. What reaches the host goes to standard output, and the UART's copy to the file EDGES.uart.
"""

import sys

import micropython

WRAP = 1 << 30
firmware, script = sys.argv[1:3]
duration, clock_at_start, line_cost, deaf_from, deaf_until = map(int, sys.argv[3:])
with open(script) as file:  # noqa: PTH123 (MicroPython has no pathlib)
    edges = [tuple(map(int, row.split())) for row in file][::-1]
levels, handlers = {}, {}


class Time:
    now = 0
    ticks = clock_at_start

    @staticmethod
    def ticks_us():
        return Time.ticks

    @staticmethod
    def ticks_add(ticks, delta):
        return (ticks + delta) % WRAP

    @staticmethod
    def ticks_diff(later, earlier):
        return (later - earlier + WRAP // 2) % WRAP - WRAP // 2

    @staticmethod
    def sleep_us(micros):
        until = Time.now + micros
        while edges and edges[-1][0] <= until:
            at, gpio, levels[gpio] = edges.pop()
            Time.ticks = (clock_at_start + at) % WRAP
            if gpio in handlers:
                handler, pin = handlers[gpio]
                micropython.heap_lock()  # as in a hard interrupt, where allocating raises MemoryError
                handler(pin)
                micropython.heap_unlock()
        Time.now, Time.ticks = until, (clock_at_start + until) % WRAP
        if until >= duration:
            sys.exit()


class Machine:
    class Pin:
        IN, PULL_UP, IRQ_FALLING, IRQ_RISING = 0, 1, 4, 8

        def __init__(self, gpio, mode, pull):
            self.gpio = gpio

        def value(self):
            return levels.get(self.gpio, 1)

        def irq(self, handler, trigger, hard):
            if hard and trigger == self.IRQ_FALLING | self.IRQ_RISING:
                handlers[self.gpio] = handler, self

    class UART:
        def __init__(self, number, baud):
            pass

        def write(self, data):
            with open(script + ".uart", "ab") as copy:  # noqa: PTH123
                copy.write(data)
            Time.sleep_us(line_cost)

    class WDT:
        def __init__(self, timeout):
            self.timeout, self.fed = timeout * 1000, Time.now

        def feed(self):
            if Time.now - self.fed > self.timeout:
                raise RuntimeError("the watchdog would have reset the board")
            self.fed = Time.now


class Usb:
    """Standard output as the Pico has it: a write that finds the buffer full waits, and then gives up."""

    POLLOUT, room = 4, 100

    def write(self, data):
        if deaf_from <= Time.now < deaf_until:
            if len(data) > self.room:
                Time.sleep_us(500_000)
            data = data[: self.room]
            self.room -= len(data)
        sys.stdout.buffer.write(data)

    def register(self, stream, events):
        assert (stream, events) == (self, self.POLLOUT)

    def poll(self, timeout=None):
        if timeout is None:  # as select.poll()
            return self
        return [(self, self.POLLOUT)] if self.room or Time.now >= deaf_until else []


usb = Usb()
usb.stdout = usb.buffer = usb
sys.modules.update({"time": Time, "machine": Machine, "select": usb, "sys": usb})
with open(firmware) as file:  # noqa: PTH123
    exec(file.read(), {"__name__": "__main__"})
