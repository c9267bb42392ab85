"""`tableside record`."""

import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer
from pydantic import ValidationError

from controller.adapters.recorder.ring import open_private
from drivers.errors import UserError
from drivers.links.capture import NO_DRIVER, Event, Traffic, entry_line, header_line
from drivers.links.link import LinkError
from drivers.links.serial_port import SerialPort
from drivers.settings import SerialSettings

MAX_RECORDED_BYTES = 50_000_000
BYTES_IN_A_ROW = 16


def record(
    port: Annotated[str, typer.Option("--port", metavar="PORT", help="A serial port's path or URL.")],
    seconds: Annotated[float, typer.Option(metavar="N", help="How long to listen, up to a day.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A new file to write.")],
    baud: Annotated[int, typer.Option(help="The line's speed.")] = 9600,
    parity: Annotated[str, typer.Option(help="none, even or odd.")] = "none",
    data_bits: Annotated[int, typer.Option(help="7 or 8.")] = 8,
) -> None:
    """Capture a serial device that has no driver yet, and show its bytes. Nothing is sent. Ctrl-C ends it."""
    if not 0 < seconds <= 86_400:
        raise UserError("--seconds must be above 0 and up to 86400.")
    line = _line_settings(port=port, baud=baud, parity=parity, data_bits=data_bits)
    started = datetime.now(UTC).isoformat(timespec="milliseconds")
    try:
        with (
            closing(SerialPort(line.port, line.baud, line.parity, line.data_bits)) as serial,
            open(output, "x", buffering=1, encoding="utf-8", opener=open_private) as file,
        ):
            file.write(header_line(NO_DRIVER, {"started": started, **line.model_dump(exclude={"port"})}))
            size = _listen(serial, file, seconds)
    except FileExistsError:
        raise UserError(f"{output}: is there already. Name a new file.") from None
    except LinkError as error:
        raise UserError(str(error)) from None
    if size >= MAX_RECORDED_BYTES:
        print(f"Stopped early: a recording holds at most {MAX_RECORDED_BYTES:,} bytes.")
    print(f"Recorded {size:,} bytes in {output}.{'' if size else ' Check the cable and the power.'}")


def _line_settings(**options: Any) -> SerialSettings:
    try:
        return SerialSettings(**options)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
        raise UserError(f"--{str(first['loc'][0]).replace('_', '-')}: {problem}.") from None


def _listen(serial: SerialPort, file: TextIO, seconds: float) -> int:
    """Returns how many bytes came."""
    origin, size = time.monotonic(), 0
    print(f"Listening for {seconds:g} s.", flush=True)
    try:
        with suppress(KeyboardInterrupt):
            while time.monotonic() - origin < seconds and size < MAX_RECORDED_BYTES:
                serial.wait()
                if data := serial.read():
                    read = Traffic(time.monotonic() - origin, "rx", data)
                    file.write(entry_line(read))
                    size += len(data)
                    _show(read)
    except LinkError as error:
        file.write(entry_line(Event(time.monotonic() - origin, "disconnected", {"message": error.message})))
        raise UserError(f"{error} The {size:,} bytes that came before are in {file.name}.") from None
    return size


def _show(read: Traffic) -> None:
    for start in range(0, len(read.data), BYTES_IN_A_ROW):
        row = read.data[start : start + BYTES_IN_A_ROW]
        text = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
        print(f"{read.t:9.3f} s  {row.hex(' '):{3 * BYTES_IN_A_ROW}} {text}", flush=True)
