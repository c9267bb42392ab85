"""Our own decoders pass the kit that a driver's author is given, and the kit finds what it says it does."""

import pytest

from controller.games.roulette.wheels import POCKETS
from drivers.errors import DriverError
from drivers.interface import Decoder, Scanned, SerialSettings, ShoeSettings
from drivers.registry import WHEELS, installed, outside_drivers
from simulators.contract import DecoderContract, Sample
from simulators.interface import simulator_for
from tests.support.devices.shoes import shoe_settings

CARDS = ["2H", "9S", "3C", "KD"]  # a whole hand of baccarat


def spin_of(driver):
    wheel, reads = simulator_for(driver)(1, POCKETS["single_zero"]), []

    def listen(until):
        while wheel.now < until:
            if data := wheel.advance(0.25):
                reads.append((wheel.now, data))

    listen(12)
    listen(wheel.spin("17").over_at)
    return Sample(WHEELS[driver](driver=driver, port="unused"), reads, ["17"])


def hand_of(driver):
    shoe = simulator_for(driver)(1)
    reads = [(second, data) for second, card in enumerate(CARDS) for data in shoe.scan(card)]
    return Sample(shoe_settings(driver), reads, CARDS)


class TestOurDecoders(DecoderContract):
    @pytest.fixture(params=sorted(installed().keys() - outside_drivers()))
    def sample(self, request):
        return (spin_of if request.param in WHEELS else hand_of)(request.param)


class Lines(Decoder):
    """Reads `<QS>`. Each subclass has one of the mistakes that authors make."""

    buffer = b""

    def feed(self, data, now):
        *lines, rest = (self.buffer + data).split(b">")
        self.keep(rest)
        return [Scanned(card) for line in lines if (card := self.card_in(line))]

    def keep(self, rest):
        self.buffer = rest[-16:]

    def card_in(self, line):
        return next((card for card in CARDS if line.endswith(f"<{card}".encode())), None)


class Forgetful(Lines):
    def keep(self, rest):
        pass


class Hoarder(Lines):
    def keep(self, rest):
        self.buffer = rest


class Sharer(Lines):
    def keep(self, rest):
        Sharer.buffer = rest[-16:]


class Guesser(Lines):
    def card_in(self, line):
        return super().card_in(line) or "AS"


class Trusting(Lines):
    def card_in(self, line):
        return line[-2:].decode()


def sample_for(kind):
    class Settings(SerialSettings, ShoeSettings):
        def decoder(self):
            return kind()

    return Sample(Settings(driver="lines", port="unused"), [(0, f"<{c}>".encode()) for c in CARDS], CARDS)


@pytest.mark.parametrize(
    ("kind", "check", "words"),
    [
        (Forgetful, "test_any_cut_of_the_stream_gives_the_same_readings", "smaller reads"),
        (Hoarder, "test_memory_is_bounded", "a message with no end"),
        (Sharer, "test_half_a_message_never_joins_the_next_connection", "remembers"),
        (Guesser, "test_half_a_message_never_joins_the_next_connection", "half a message gave"),
        (Guesser, "test_garbage_never_gives_a_result", "garbage was read"),
        (Trusting, "test_a_damaged_stream_never_raises", "failed"),
    ],
)
def test_the_kit_finds_a_mistake(kind, check, words):
    run = getattr(DecoderContract(), check)
    run(sample_for(Lines))
    with pytest.raises((AssertionError, DriverError), match=words):
        run(sample_for(kind))
