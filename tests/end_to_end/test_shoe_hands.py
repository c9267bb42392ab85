"""Hands of Red Dog from each driver's bytes to balances, against rules that are written out again here."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from controller.core.refusal import Refusal
from drivers.links.link import Received
from simulators.shoes.deck import Shoe
from simulators.shoes.scanners import FAULTS, SCANNERS
from simulators.shoes.usb_bus import UsbBus
from simulators.virtual import VirtualTable
from tests.support.devices.shoes import wait_until

BUY_IN = 100_000_000
PLAYERS = ("ann", "bo")
QUICK = {"betting_seconds": 30, "decision_seconds": 30, "result_seconds": 0.75}


def red_dog_table(folder, driver, seed=0):
    usb_id = SCANNERS[driver].usb_id
    shoe = {"driver": driver, **({"usb": usb_id} if usb_id else {})}
    return VirtualTable(folder, "red_dog", seed, shoe=shoe, table=QUICK)


def begin(table):
    table.open()
    for player in PLAYERS:
        table.buy_in(player, BUY_IN)
    table.wait_for("betting")


def rank(card):
    return "23456789TJQKA".index(card[0])


def judge(first, second, third):
    """The kind of hand, and what each unit staked wins."""
    low, high = sorted([rank(first), rank(second)])
    if high - low == 1:
        return "consecutive", 0
    if high == low:
        return ("three of a kind", 11) if rank(third) == low else ("pair", 0)
    if not low < rank(third) < high:
        return "lost", -1
    return "won", {2: 5, 3: 4, 4: 2}.get(high - low, 1)


def scan(table, card, chance):
    """Gets one card to the table, now and then after a bad scan or as a double one."""
    if chance.random() < 0.1:
        table.feed(table.scanner.fault(chance.choice(FAULTS), card))
        table.wait(1)
        assert table.view["hold"] == "misread"
    for _ in range(1 + (chance.random() < 0.05)):
        table.feed(table.scanner.scan(card))
    table.step()


@pytest.mark.parametrize("driver", SCANNERS)
@pytest.mark.parametrize("hands", [100, pytest.param(1000, marks=pytest.mark.slow)])
def test_hands_settle_as_the_rules_say(tmp_path, driver, hands):
    seed = list(SCANNERS).index(driver)
    chance, shoe, kinds = random.Random(seed), Shoe(seed=seed), Counter()
    balances, dealt = dict.fromkeys(PLAYERS, BUY_IN), []
    with red_dog_table(tmp_path, driver) as table:
        begin(table)
        for hand in range(hands):
            table.wait_for("betting")
            table.scanner = SCANNERS[driver](hand)  # another line ending or report layout
            stakes = {player: chance.randrange(500, 5000) for player in PLAYERS}
            for player, stake in stakes.items():
                assert table.bet(player, "ante", stake, f"{player}-{hand}")["status"] == "accepted"
            shoe.shuffle()
            cards = [shoe.draw() for _ in range(3)]
            kind, odds = judge(*cards)
            scan(table, cards[0], chance)
            scan(table, cards[1], chance)
            if kind in ("won", "lost"):
                for player in chance.sample(PLAYERS, chance.randint(0, 2)):
                    choice = chance.choice(["raise", "call"])
                    table.decide(f"{player}-{hand}", choice)
                    stakes[player] *= 2 if choice == "raise" else 1
            if kind == "consecutive":
                cards.pop()
            else:
                scan(table, cards[2], chance)
            table.play_croupier()
            balances = {player: balances[player] + odds * stakes[player] for player in PLAYERS}
            assert {player: table.balance(player) for player in PLAYERS} == balances, (hand, cards)
            dealt.append(cards)
            kinds[kind] += 1
        assert [event["result"]["cards"] for event in table.events_of("round_settled")] == dealt
    assert kinds.keys() >= {"consecutive", "pair", "won", "lost"}


@pytest.mark.parametrize("driver", SCANNERS)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_scan_ends_betting_and_deciding_for_good(tmp_path, driver, fault):
    with red_dog_table(tmp_path, driver) as table:
        begin(table)
        table.bet("ann", "ante", 500, "early")
        table.feed(table.scanner.fault(fault, "2S"))
        table.wait(0.75)
        assert table.bet("bo", "ante", 500)["status"] == "refused"
        table.deal("2S", "KH")
        assert table.phase == "deciding"
        table.feed(table.scanner.fault(fault, "7D"))
        table.wait(0.75)
        with pytest.raises(Refusal):
            table.decide("early", "raise")
        table.deal("7D")
        assert (table.balance("ann"), table.balance("bo")) == (BUY_IN + 500, BUY_IN)


def test_an_ssi_card_is_dealt_once_through_damage_and_lost_acknowledgements(tmp_path):
    with red_dog_table(tmp_path, "zebra_ssi") as table:
        begin(table)
        table.feed(table.scanner.damaged("2S"))
        table.wait(1)
        assert (table.view["cards"], table.view["hold"]) == (["2S"], None)
        table.feed(table.scanner.scan("KH"))
        unanswered = table.scanner.resend()
        table.wait(2)
        table.feed(unanswered)
        table.deal("7D")
        assert table.events_of("result")[0]["result"] == {"cards": ["2S", "KH", "7D"]}


@pytest.mark.parametrize("driver", ["hid_keyboard", "hid_pos"])
def test_through_pyusb_a_hand_pays_and_an_unplug_gives_back_ante_and_raise(tmp_path, driver, request):
    bus = UsbBus()
    device = bus.plug(driver)
    with red_dog_table(tmp_path, driver) as table:
        link = table.config.device.link(bus)
        link.start()
        request.addfinalizer(link.stop)

        def pump_until(condition):
            def pump():
                now = table.clock.now
                table.engine.step([replace(e, at=now) if isinstance(e, Received) else e for e in link.take()])
                return condition()

            wait_until(pump)

        def deal(*cards):
            for card in cards:
                bus.send(device, table.scanner.scan(card))
            pump_until(lambda: table.view["cards"][-1:] == [cards[-1]])

        table.unplug()  # the link will say when it has the scanner
        pump_until(lambda: table.view["device"]["connected"])
        begin(table)
        table.bet("ann", "ante", 500, "first")
        deal("2S", "KH")
        table.decide("first", "raise")
        bus.send(device, table.scanner.fault("half", "7D"))
        pump_until(lambda: not device.waiting)
        assert table.balance("ann") == BUY_IN - 1000
        bus.unplug(device)
        pump_until(lambda: table.phase == "fault")
        assert (table.view["fault"]["code"], table.balance("ann")) == ("device_lost", BUY_IN)

        device = bus.plug(driver)
        pump_until(lambda: table.view["device"]["connected"])
        table.resume()
        table.wait_for("betting")
        table.bet("ann", "ante", 500, "second")
        deal("5C", "7C")
        table.decide("second", "raise")
        deal("6H")
        table.play_croupier()
        assert table.balance("ann") == BUY_IN + 5000
