"""`tableside-sim shoe`: a card shoe on a pty, dealt from the keyboard or on a timer."""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from drivers.errors import UserError
from simulators.shoes.angeleye import AT_THE_END, DIALECTS, ERRORS, MISHAPS, AngelEyeShoe
from simulators.shoes.deck import CARDS, DIGIT_CODES, LETTER_CODES, Shoe
from simulators.shoes.scanners import FAULTS
from simulators.shoes.server import SERIAL_DRIVERS, ShoeServer
from simulators.shoes.silent_errors import SILENT_ERRORS

CODES = {"digits": DIGIT_CODES, "letters": LETTER_CODES}
MAX_LINE_CHARS = 1000
HELP = f"""Type a line to a scanner:
  (nothing)     draw and scan the next card
  QS, TH, ...   scan that card
  {", ".join(FAULTS)}
                draw the next card and spoil its scan
  missed        draw a card and send nothing
  flipped       draw a card and send the one whose code is a bit away
  read_twice    scan a card, and then the one before it again
  quick_twin    draw two copies of a card so fast that they look like one
  again         scan the last card again
  shuffle, unplug, plug, quit"""
ANGEL_EYE_HELP = f"""Type a line to an Angel Eye shoe:
  (nothing)     draw the next card; the shoe gives each result by itself
  QS, TH, ...   draw that card
  shuffle       start a new shoe, whose first cards are burnt
  restart, abandon, cut_card, key, setting, locked_draw, unknown_message,
  line_noise    have that happen now
  {", ".join(ERRORS)}
                raise an error, which lasts until `clear` or the next card
  cut_frame, bad_checksum
                spoil one copy of the next message
  lost_message  lose all three copies of the next message
  {", ".join(AT_THE_END)}
                have that happen as the hand ends
  clear, unplug, plug, quit"""


def shoe(
    port: Annotated[Path, typer.Option(help="The path to create: the table's shoe.port.")],
    driver: Annotated[str, typer.Option(help=f"One of {', '.join(SERIAL_DRIVERS)}.")] = "barcode",
    card_map: Annotated[str, typer.Option(help=f"The codes on the cards: {' or '.join(CODES)}.")] = "digits",
    decks: Annotated[int, typer.Option(min=1, max=8, help="How many decks the shoe holds.")] = 1,
    every: Annotated[
        float | None, typer.Option(min=0.01, max=3600, metavar="SECONDS", help="Deal a card this often.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="Repeats the cards, the dialect and habits such as the line ending.")
    ] = None,
    dialect: Annotated[
        str | None, typer.Option(help=f"For angeleye, the values of its cards: {' or '.join(DIALECTS)}.")
    ] = None,
) -> None:
    if card_map not in CODES:
        raise UserError(f"--card-map is {' or '.join(CODES)}, not {card_map!r}")
    if every is not None and not every > 0:
        raise UserError("--every needs a number of seconds")
    if dialect is not None and (driver != "angeleye" or dialect not in DIALECTS):
        raise UserError(f"--dialect is {' or '.join(DIALECTS)}, and goes with --driver angeleye")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), ShoeServer(port, driver, seed, CODES[card_map]) as server:
        dealer = _Dealer(server, Shoe(decks, seed))
        if dialect in DIALECTS:
            server.angel_eye.dialect = dialect
        print(f"{'An' if driver[0] == 'a' else 'A'} {driver} shoe is on {port}.", flush=True)
        while every:
            time.sleep(every)
            print(dealer.obey(""), flush=True)
        print(dealer.help, flush=True)
        while line := sys.stdin.buffer.readline(MAX_LINE_CHARS):
            word = line.decode(errors="replace").strip().lower()
            if word == "quit":
                return
            print(dealer.obey(word), flush=True)
        threading.Event().wait()  # the end of input does not unplug a shoe


shoe.__doc__ = f"Stand in for a serial card shoe, until it is stopped.\n\n{HELP}\n\n{ANGEL_EYE_HELP}"


class _Dealer:
    def __init__(self, server: ShoeServer, cards: Shoe) -> None:
        self._server = server
        self._cards = cards
        self._last: str | None = None
        self._actions: dict[str, Callable[[], None]] = {
            "shuffle": cards.shuffle,
            "unplug": server.unplug,
            "plug": server.plug,
        }
        self._is_angel_eye = isinstance(server.scanner, AngelEyeShoe)
        self.help = ANGEL_EYE_HELP if self._is_angel_eye else HELP
        if self._is_angel_eye:
            self._actions |= {mishap: partial(server.mishap, mishap) for mishap in MISHAPS}
            self._actions |= {"shuffle": self._new_shoe, "clear": server.clear_error}

    def _new_shoe(self) -> None:
        self._cards.shuffle()
        self._server.new_shoe()

    def obey(self, word: str) -> str:
        if word in self._actions:
            self._actions[word]()
            return f"{word}: done"
        if self._is_angel_eye and word in (*FAULTS, *SILENT_ERRORS, "again"):
            return self.help
        if word in FAULTS:
            self._last = self._cards.draw()
            self._server.fault(word, self._last)
            return f"{self._last}: {word}"
        if word in SILENT_ERRORS:
            self._last = self._cards.draw()
            self._server.scan_wrongly(word, self._last)
            return f"{self._last}: {word}"
        card = self._last if word == "again" else word.upper().replace("10", "T") or self._cards.draw()
        if card is None or card not in CARDS:
            return self.help
        self._last = card
        self._server.scan(card)
        return card
