"""Takeovers under betting. `make test-failover` runs the long one.

In turn the old machine is killed, frozen and woken later, cut off, cut off from the broker's answers only, or
left healthy. Every reply, event and transfer that a client got must be in the last journal, once and
unchanged. No old machine may acknowledge a request after its takeover.
"""

import os

import pytest

from tests.failover.drill import MISHAPS, Drill
from tests.failover.early_reply import plant_early_reply
from tests.support.network.nats import needs_nats
from tests.support.system.programs import find_program

TAKEOVERS = int(os.environ.get("TAKEOVERS", 100))


def test_a_machine_that_is_cut_off_loses_nothing_that_it_told(tmp_path):
    find_program("nats-server")  # and no mark, which would take it out of `make test`
    with Drill(tmp_path) as drill:
        assert drill.run([("cut off", False, False)]) == []
    assert drill.counts["events"] and drill.counts["transfers"]


@needs_nats
@pytest.mark.slow
def test_a_planted_early_reply_is_caught(tmp_path):
    with Drill(tmp_path, planted=plant_early_reply) as drill:
        found = drill.run([("cut off", False, False)])
    assert any(objection.startswith("lost: Answer") for objection in found), found


@needs_nats
@pytest.mark.slow
@pytest.mark.timeout(90 * TAKEOVERS + 120)
def test_many_takeovers(tmp_path):
    # The three periods share no factor, so every mishap meets each kind of spare and the leader's death.
    plan = [(MISHAPS[each % len(MISHAPS)], each % 3 > 0, each % 4 == 3) for each in range(TAKEOVERS)]
    with Drill(tmp_path, seed=int(os.environ.get("SEED", 0))) as drill:
        assert drill.run(plan) == []
    print(f"\n{TAKEOVERS} takeovers: {dict(drill.counts)}")
