"""A retry of `open`, `close` or `resume` that arrives late must not undo what has happened since."""

import pytest

from controller.core.commands.staff import Close, Open, Resume
from controller.core.refusal import Refusal


@pytest.fixture
def table(virtual):
    return virtual(table={"resume": "supervisor", "result_seconds": 0})


def fault(table):
    """Returns its time, once its cause has gone."""
    table.unplug()
    table.wait_for("fault")
    table.plug()
    table.wait_for_device()
    return table.view["fault"]["at"]


def test_a_repeated_resume_leaves_the_second_fault(table):
    first = fault(table)
    reply = table.do(Resume, id="r", fault=first)
    second = fault(table)
    table.restart()
    assert table.do(Resume, id="r", fault=first) == reply
    for late in ({"id": "another"}, {"id": None}):
        with pytest.raises(Refusal, match="another fault"):
            table.do(Resume, fault=first, **late)
    assert table.view["fault"]["at"] == second


def test_a_repeated_close_or_open_is_answered_and_not_carried_out(table):
    fault(table)
    closed = table.do(Close, id="c")
    opened = table.do(Open, id="o")
    assert (table.do(Close, id="c"), closed["id"], closed["phase"]) == (closed, "c", "closed")
    assert table.phase != "closed" and not table.view["closing"]
    fault(table)
    assert table.do(Close, id=None) == {"round": table.view["round"], "phase": "closed"}
    assert (table.do(Open, id="o"), table.phase) == (opened, "closed")
    assert table.do(Close, id="with nothing to do")["phase"] == "closed"
