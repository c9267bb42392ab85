"""The Angel Eye driver, against frames written out by hand and against its simulator."""

import random

import pytest

from controller.games.baccarat.angel_eye.recorded import AgreedHand, DoubtfulHand, HandJudge
from drivers.readings import (
    BrokenOff,
    Burnt,
    CutCard,
    Disturbed,
    Doubt,
    Drawn,
    Exposed,
    Notice,
    Shown,
    Verdict,
    Withdrawn,
)
from drivers.shoes.angeleye import messages
from simulators.shoes.angeleye import DIALECTS, AngelEyeShoe, encode
from simulators.shoes.deck import Shoe
from tests.support.devices.shoes import feed, shoe_settings

OPENING = "D 81 80, D 91 80, D 82 80, D 92 80"
NATURAL = f"{OPENING}, I 81 B9, I 91 C2, I 82 9D, I 92 A3, G 90"
CARDS = ["9S", "2H", "KD", "3C"]


@pytest.fixture
def decoder():
    return shoe_settings("angeleye").decoder()


def frames(text, first=1):
    """Each message three times, from such as "D 81 80, G 90". A "-" is one that is lost."""
    numbered = (((first + at - 1) % 9 + 1, message) for at, message in enumerate(text.split(", ")))
    return [encode(number, each[0], bytes.fromhex(each[1:])) * 3 for number, each in numbered if each != "-"]


def hands(readings):
    return [hand for hand in map(HandJudge().read, readings) if hand]


def codes(readings):
    return [each.code for each in readings if isinstance(each, Notice)]


def test_the_encoder_makes_a_frame_that_a_real_shoe_sent():
    assert encode(2, "G", b"\xc2") == bytes.fromhex("05 32 47 C2 03 42 34")
    assert shoe_settings("angeleye").baud == 4800


def test_both_dialects_give_the_same_cards_and_the_repeats_are_dropped(decoder):
    drawn = [Drawn("player", first=True), Drawn("banker"), Drawn("player"), Drawn("banker")]
    shown = [Shown(each.side, card) for each, card in zip(drawn, CARDS, strict=True)]
    assert feed(decoder, frames(NATURAL)) == [*drawn, *shown, Verdict("player")]
    at_once = feed(decoder, frames("D 81 B9, D 91 C2, D 82 9D, D 92 A3, G 90, P"))
    assert (at_once[0:8:2], at_once[1:8:2], at_once[8:]) == (drawn, shown, [Verdict("player")])
    assert (decoder.frames, decoder.mid_hand) == ({"ok": 45}, False)


@pytest.mark.parametrize(
    ("result", "verdict"),
    [
        ("A0", Verdict("tie")),
        ("C2", Verdict("banker", banker_pair=True)),
        ("91", Verdict("player", player_pair=True)),
        ("D3", Verdict("banker", player_pair=True, banker_pair=True, with_six=True)),
    ],
)
def test_verdicts(decoder, result, verdict):
    assert feed(decoder, frames(NATURAL.replace("G 90", f"G {result}")))[-1] == verdict


@pytest.mark.parametrize("dialect", DIALECTS)
def test_simulated_hands_are_read_whatever_befalls_one_copy(decoder, dialect):
    shoe, cards, chance, dealt, reads = AngelEyeShoe(), Shoe(8), random.Random(1), [], []
    shoe.dialect = dialect
    while len(dealt) < 300:
        if mishap := chance.choice([None, None, "cut_frame", "bad_checksum", "line_noise"]):
            reads += shoe.mishap(mishap)
        reads += shoe.draw(cards.draw())
        if shoe.hand_is_complete:
            dealt.append(shoe.hand)
            reads += shoe.finish()
    readings = feed(decoder, reads)
    assert [hand.result["cards"] for hand in hands(readings)] == dealt
    assert (codes(readings), decoder.frames["corrupt"] > 500) == ([], True)


def test_no_flipped_bit_in_every_copy_gives_a_hand():
    good = frames(NATURAL)
    for at, message in enumerate(good):
        for bit in range(8 * len(message) // 3):
            damaged = bytearray(message[: len(message) // 3])
            damaged[bit // 8] ^= 1 << bit % 8
            reads = [*good[:at], bytes(damaged) * 3, *good[at + 1 :]]
            judged = hands(feed(shoe_settings("angeleye").decoder(), reads))
            assert not any(isinstance(hand, AgreedHand) for hand in judged), (at, bit)


@pytest.mark.parametrize("lost", range(9))
def test_any_lost_message_is_doubt_and_the_next_hand_is_read(decoder, lost):
    spoilt = NATURAL.split(", ")
    spoilt[lost] = "-"
    readings = feed(decoder, frames(", ".join(["P", *spoilt, NATURAL])))
    first, second = hands(readings)
    assert first == DoubtfulHand("messages_lost" if lost else "out_of_order")
    assert (second.result["cards"], decoder.frames["lost"]) == (CARDS, 1)
    assert codes(readings) == ["shoe_messages_lost"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("D 91 80", "out_of_order"),
        ("G 90", "out_of_order"),
        ("D 81 80, D 82 80", "out_of_order"),
        ("D 81 80, D 81 80", "out_of_order"),
        ("D 81 80, D C0 A2", "out_of_order"),
        (f"{OPENING}, D 93 80, D 83 80", "out_of_order"),
        (f"{OPENING}, I 83 B9", "out_of_order"),
        (f"{OPENING}, I 81 B9, G 90", "out_of_order"),
        ("D 81 B9, I 81 B8", "out_of_order"),
        ("D 81 B9, D 91 C2, G 90", "out_of_order"),
        ("D 81 80, D 91 BE", "unknown_message"),
        ("D 81 80, D 94 80", "unknown_message"),
        ("D 81 80, D 91", "unknown_message"),
        ("D 81 80, I 81 80", "unknown_message"),
        (NATURAL.replace("G 90", "G B0"), "unknown_message"),
    ],
)
def test_what_does_not_fit_is_doubt(decoder, text, cause):
    readings = feed(decoder, frames(text))
    assert [each for each in readings if isinstance(each, Doubt | Verdict)] == [Doubt(cause)]


def test_a_second_copy_that_differs_is_doubt(decoder):
    assert Doubt("messages_lost") in feed(decoder, [encode(1, "D", b"\x81\xb9"), encode(1, "D", b"\x81\xb8")])


def test_half_a_frame_pauses_play_and_then_counts_as_a_card_that_may_be_out(decoder):
    frame = encode(1, "D", b"\x81\x80")
    assert (decoder.feed(frame[:3], 10), decoder.tick(10.4), decoder.mid_scan) == ([], [], True)
    assert (decoder.tick(10.5), decoder.mid_scan) == ([Disturbed(), messages.LINE_NOISE], False)
    assert decoder.feed(frame[3:], 15) == [Drawn("player", first=True)]


@pytest.mark.parametrize("answer", [b"\x06", b"\x15\x03", b"\x15\xff", b"\x02OK\x0307", b"\x02OK\x0305\x06"])
def test_an_answer_to_another_hosts_command_is_no_noise(decoder, answer):
    assert [decoder.feed(bytes([byte]), 0) for byte in answer] == [[]] * len(answer)
    assert (decoder.mid_scan, decoder.tick(1)) == (False, [])
    readings = feed(decoder, [each + answer for each in frames(NATURAL)])
    assert (hands(readings)[0].result["cards"], decoder.frames) == (CARDS, {"ok": 27})


@pytest.mark.parametrize(
    "noise", [b"\x15", b"\x02OK\x0300", b"\x061D\x81\x80\x0377", b"\x051D\x06", b"7\x06"]
)
def test_an_answer_does_not_excuse_bytes_that_may_have_been_a_card(decoder, noise):
    assert decoder.feed(noise, 0) + decoder.tick(1) == [Disturbed(), messages.LINE_NOISE]


def test_an_endless_line_cannot_put_that_off(decoder):
    for tenth in range(6):
        decoder.feed(b"7" * 1000, tenth / 10)
    assert Disturbed() in decoder.tick(0.5)


def test_a_burn_and_the_cut_card(decoder):
    assert feed(decoder, [encode(0, "S"), *frames("D C0 A2, D D1 9B, D A0 80, C")]) == [
        messages.STARTED,
        *(Burnt("2C", first=True), Burnt("JD"), Burnt(None), CutCard()),
    ]


def test_an_overdraw_leaves_the_hand_whole(decoder):
    dropped = feed(decoder, frames(NATURAL.replace("I 81", "E 82, E C7, d A0 80, i 81 B7, e 82, I 81")))
    assert (hands(dropped)[0].result["cards"], decoder.error) == (CARDS, None)
    assert [each for each in dropped if isinstance(each, Exposed | Withdrawn)] == [Exposed(), Withdrawn("7S")]
    assert feed(decoder, frames("R 81 80", first=6)) == [Drawn("player", first=True, carried=True)]


def test_a_restart_and_an_abandoned_hand_break_it_off(decoder):
    assert feed(decoder, [*frames(OPENING), encode(0, "S")])[-1] == BrokenOff(messages.RESTARTED)
    assert feed(decoder, frames(f"{OPENING}, G F0"))[-1] == BrokenOff(messages.HAND_ABANDONED)
    assert not decoder.mid_hand


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("E 81", "shoe_card_unread"),
        ("E 82", "shoe_overdraw"),
        ("E 83", "shoe_button"),
        ("E 84", "shoe_card_pushed_back"),
        ("E 85", "shoe_card_pushed_back"),
        ("E 86", "shoe_wrong_cards"),
        ("E C7", "shoe_slow_draw"),
        ("E 99", "shoe_error"),
        ("L 81", "shoe_key"),
        ("M 30 31 30 30 30 32", "shoe_setting"),
        ("d 80 80", "shoe_card_outside_play"),
        ("Z 1B 99", "shoe_message"),
    ],
)
def test_notices(decoder, text, code):
    assert codes(feed(decoder, frames(text))) == [code]
    assert (decoder.error is not None) == text.startswith("E")
