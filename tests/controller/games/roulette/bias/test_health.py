"""The tests on winning numbers, and repeated blocks."""

import random

import pytest

from controller.games.roulette.bias import designs
from controller.games.roulette.bias.evidence import LATE_SPINS, allowance
from controller.games.roulette.bias.feed import MAX_REPEATS, MEMORY, Feed
from controller.games.roulette.bias.health import WheelHealth
from controller.games.roulette.bias.report import RECENT_ROUNDS, report
from controller.games.roulette.bias.runs import Runs
from controller.games.roulette.wheels import POCKETS, colour

WHEEL = POCKETS["single_zero"]


def spins(count, favoured=(), weight=1.0, seed=0, wheel=WHEEL):
    return random.Random(seed).choices(wheel, [weight if each in favoured else 1 for each in wheel], k=count)


def judged(pockets, wheel="single_zero"):
    health = WheelHealth(wheel)
    for place, pocket in enumerate(pockets, 1):
        health.add_result(pocket, place)
    return report(health, "spin")


def alarms(found):
    return {alarm["test"]: alarm for alarm in found["alarms"]}


def means(design, chances):
    columns = zip(*design.ratios, strict=True)
    return [sum(p * ratio for p, ratio in zip(chances, column, strict=True)) for column in columns]


@pytest.mark.parametrize("wheel", POCKETS)
def test_every_bet_is_fair_on_a_fair_wheel(wheel):
    """This and the next two are all that the stated false-alarm rate rests on."""
    size = len(POCKETS[wheel])
    for design in (designs.pockets(wheel), designs.sectors(wheel)):
        assert means(design, [1 / size] * size) == pytest.approx([1] * len(design.suspicions))
    order = designs.order(wheel)
    for previous in range(size):
        outcomes = {designs.order_outcome(wheel, previous, index) for index in range(size)}
        chances = [(outcome in outcomes) / size for outcome in range(len(order.ratios))]
        assert means(order, chances) == pytest.approx([1] * len(order.suspicions))


def test_no_bet_gains_on_what_is_allowed():
    assert max(means(designs.drop_zone(), [0.225, 0.225, 0.05] * 2)) == pytest.approx(1)
    assert max(means(designs.drop_zone(), [1 / 3] * 3 + [0] * 3)) <= 1 + 1e-12
    assert means(designs.no_spins(), [0.95, 0.05]) == pytest.approx([1] * 3)


def test_no_more_than_one_unit_is_ever_handed_out():
    assert sum(map(allowance, range(LATE_SPINS))) == pytest.approx(0.75)
    assert sum(map(allowance, range(3 * LATE_SPINS))) == pytest.approx(0.875)


def test_a_fair_wheel_raises_nothing():
    found = judged(spins(3000))
    assert (found["spins"], found["alarm"], found["feed_faults"]) == (3000, False, [])
    assert sum(each["count"] for each in found["pockets"]) == 3000


@pytest.mark.parametrize(("wheel", "pocket"), [("single_zero", "17"), ("double_zero", "00")])
def test_a_hot_pocket_is_named(wheel, pocket):
    found = judged(spins(5000, [pocket], 1.8, wheel=POCKETS[wheel]), wheel)
    assert alarms(found)["pockets"]["pockets"] == [pocket]


def test_a_pocket_that_never_comes_is_named():
    assert "Pocket 5 comes too seldom" in alarms(judged(spins(1500, ["5"], 0)))["pockets"]["message"]


def test_a_sector_across_zero_is_named():
    sector = [*WHEEL[-4:], *WHEEL[:5]]
    assert alarms(judged(spins(5000, sector, 1.45)))["sectors"]["pockets"] == sector


def test_a_croupiers_signature_is_found_though_every_pocket_is_fair():
    draw, index, pockets = random.Random(1), 0, []
    for _ in range(2000):
        index = (index + (draw.randint(10, 14) if draw.random() < 0.15 else draw.randrange(37))) % 37
        pockets.append(WHEEL[index])
    found = alarms(judged(pockets))
    assert list(found) == ["order"]
    assert "about 12 pockets clockwise" in found["order"]["message"]


def test_colours_that_alternate_are_found():
    pockets = ["1"]
    for pocket in spins(1000):
        if colour(pocket) != colour(pockets[-1]):
            pockets.append(pocket)
    assert "colour follows itself too seldom" in alarms(judged(pockets))["order"]["message"]


def test_an_alarm_ends_after_a_repair_however_strong_it_was():
    bad = spins(3000, ["17"], 6)
    assert judged(bad)["alarm"]
    found = judged(bad + spins(3000, seed=1))
    assert not found["alarm"]
    assert found["tests"][0]["raised_at"] < 500


@pytest.mark.parametrize(("start", "length"), [(288, 12), (40, 9), (0, 300)])
def test_a_repeated_block_is_a_feed_fault_and_is_counted_once(start, length):
    before, after = spins(300), spins(50, seed=1)
    found, clean = judged(before + before[start : start + length] + after), judged(before + after)
    assert [(fault["first"], fault["length"]) for fault in found["feed_faults"]] == [(301, length)]
    assert (found["spins"], found["tested"]) == (350 + length, 350)
    assert (found["pockets"], found["tests"]) == (clean["pockets"], clean["tests"])


@pytest.mark.parametrize(("before", "after"), [(8, 0), (4, 4), (3000, 1000)])
def test_one_number_fifteen_times_running_is_an_alarm_and_all_of_it_is_counted(before, after):
    pockets = spins(before, ["17"], 0.8) + ["17"] * 15 + spins(after, seed=1)
    found = judged(pockets)
    run = f"Pocket 17 came 15 times running, in spins {before + 1:,} to {before + 15:,}."
    assert alarms(found)["runs"]["message"].startswith(run)
    assert (found["alarm"], found["feed_faults"], found["tested"]) == (True, [], len(pockets))
    assert {each["pocket"]: each["count"] for each in found["pockets"]}["17"] == pockets.count("17")


@pytest.mark.parametrize(("seen", "needed"), [(0, 7), (500_000, 8), (5_000_000, 10)])
def test_a_run_must_be_longer_on_a_wheel_that_has_had_more_chances_of_one(seen, needed):
    runs = Runs(seen)
    for place in range(1, 16):
        runs.observe(8, place, 37)
    assert runs.too_long.raised_at == needed
    assert 37 ** -(needed - 1) <= designs.RATES["runs"] * allowance(seen + 1)


def test_the_alarm_for_a_run_ends():
    test = judged(["17"] * 8 + spins(RECENT_ROUNDS))["tests"][-1]
    assert (test["test"], test["alarm"], test["raised_at"]) == ("runs", False, 7)


def test_the_feeds_memory_is_bounded():
    feed, draw = Feed(), random.Random(0)
    for _ in range(500):
        for index in draw.choices(range(37), k=12) * 2:
            feed.take(index, 0)
    assert (len(feed.history), len(feed.repeats)) == (MEMORY + 1, MAX_REPEATS)
