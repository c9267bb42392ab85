"""`tableside-sim wheel`: serves a simulated wheel on a pty, for any controller to read."""

import os
import select
import signal
import sys
import tempfile
from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from controller.games.roulette.wheels import POCKETS
from drivers.errors import UserError
from simulators.wheels.cammegh import CammeghWheel
from simulators.wheels.sensorhead import MAX_STIFFNESS, SensorheadWheel
from simulators.wheels.server import WheelServer
from simulators.wheels.typed import HELP, MAX_NOISE, TypedCroupier
from simulators.wheels.wheel import SimulatedWheel
from simulators.witness import SimulatedWitness

MAX_LINE_BYTES = 1024


class Driver(StrEnum):
    SENSORHEAD = "sensorhead"
    CAMMEGH = "cammegh"


def wheel(
    port: Annotated[
        Path | None, typer.Option(help="Where the port appears. Default: a temporary path.", metavar="PATH")
    ] = None,
    driver: Annotated[Driver, typer.Option(help="The protocol to speak.")] = Driver.SENSORHEAD,
    double_zero: Annotated[bool, typer.Option("--double-zero", help="A wheel of 38 pockets.")] = False,
    seed: Annotated[int, typer.Option(help="The same seed gives the same spins.")] = 1,
    speed: Annotated[float, typer.Option(help="The wheel's seconds in a real one.")] = 1.0,
    pause: Annotated[float, typer.Option(help="The wheel's seconds before each spin of its own.")] = 20.0,
    manual: Annotated[bool, typer.Option("--manual", help="Spin only on a typed command.")] = False,
    noise: Annotated[float, typer.Option(help="The share each of lost, false and corrupt pulses.")] = 0.0,
    hands: Annotated[float, typer.Option(help="The share of its own spins with a hand on the wheel.")] = 0.0,
    stiffness: Annotated[float, typer.Option(help="The share of its speed the rotor loses a second.")] = 0.0,
    witness: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Also be this table's witness, with the token in WITNESS_TOKEN."),
    ] = None,
) -> None:
    for option, value, least, most in (
        ("--speed", speed, 0.01, 10_000),
        ("--pause", pause, 0, 86_400),
        ("--noise", noise, 0, MAX_NOISE),
        ("--hands", hands, 0, 1),
        ("--stiffness", stiffness, 0, MAX_STIFFNESS),
    ):
        if not least <= value <= most:
            raise UserError(f"{option} must be from {least} to {most}")
    if driver is not Driver.SENSORHEAD and (hands or stiffness):
        raise UserError(f"{'--hands' if hands else '--stiffness'} works only with the sensorhead wheel")
    if witness and not os.environ.get("WITNESS_TOKEN"):
        raise UserError("--witness needs a witness's token in the environment variable WITNESS_TOKEN")
    pockets = POCKETS["double_zero" if double_zero else "single_zero"]
    simulated = _make_wheel(driver, seed, pockets, noise, stiffness)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # as a background job, go on without a keyboard
    with (
        tempfile.TemporaryDirectory(prefix="tableside-") as folder,
        WheelServer(simulated, (port or Path(folder, "wheel")).absolute(), speed) as server,
    ):
        try:
            print(f'[wheel]\ndriver = "{driver.value}"\nport = "{server.path}"\n\n{HELP}\n', flush=True)
            croupier = TypedCroupier(server, pockets, None if manual else pause, hands, seed)
            if witness:
                say = partial(print, flush=True)
                croupier.on_spin = SimulatedWitness(witness, os.environ["WITNESS_TOKEN"].strip(), say).watch
            _serve(croupier)
        except KeyboardInterrupt:
            pass


wheel.__doc__ = f"Serve a simulated wheel on a pty. It spins by itself, and takes typed commands.\n\n{HELP}"


def _make_wheel(
    driver: Driver, seed: int, pockets: Sequence[str], noise: float, stiffness: float
) -> SimulatedWheel:
    if driver is Driver.SENSORHEAD:
        return SensorheadWheel(seed, pockets, noise, stiffness=stiffness)
    if noise:
        raise UserError("--noise disturbs pulses, and only the sensorhead wheel sends those")
    return CammeghWheel(seed, pockets=pockets)


def _serve(croupier: TypedCroupier) -> None:
    """Goes on after the end of the input, so that it can be started from a script."""
    inputs = [sys.stdin.fileno()] if sys.stdin else []
    typed = b""
    while not croupier.finished:
        if select.select(inputs, [], [], 0.02)[0]:
            try:
                more = os.read(inputs[0], MAX_LINE_BYTES)
            except OSError:
                more = b""
            if not more:
                inputs, more = [], b"\n"
            *lines, typed = (typed[-MAX_LINE_BYTES:] + more).split(b"\n")
            for line in lines:
                croupier.ask(line.decode("utf-8-sig", errors="replace"))
        for news in croupier.work():
            print(news, flush=True)
