"""Every event of every game, filled with names and typed text, as each kind of reader gets it."""

import json

import msgspec
import pytest

from controller.adapters.nats.messages import Subjects, messages_for
from controller.adapters.nats.settings import NatsSection
from controller.core.actors import ALL_ROLES, Actor
from controller.core.audience import declared_fields, event_for
from controller.core.events import RoundVoid, Visibility
from controller.games import GAMES
from controller.games.roulette.events import NoSpinCalled
from controller.journal.records import Record

EVENTS = list(dict.fromkeys(kind for game in GAMES.values() for kind in game.all_events.values()))
STAFF = {"auditor", "platform", "croupier", "supervisor"}
SUBJECTS = Subjects(NatsSection(servers=["nats://127.0.0.1:4222"]), "t")
# Add a field here only if it can never hold a name, a player's money or typed text.
FOR_EVERYONE = {
    *("seq", "round", "at", "code", "message", "cause", "closes_at", "result", "previous"),
    *("rotations", "card", "cards", "side", "carried", "role"),
    "reason",  # where it is typed, a fixed cause takes its place
}


def filled(kind):
    """A struct checks no types as it is made, so each field can say whose eyes it is for."""
    values = {}
    for field in declared_fields(kind):
        values[field.attribute] = {"bob": 1} if field.seen is Visibility.PER_PLAYER else "code"
        if field.name in ("by", "croupier", "player"):
            values[field.attribute] = "bob"
    return kind(**values | dict.fromkeys(typed_in(kind), "typed"))


def typed_in(kind):
    names = {field.name for field in msgspec.structs.fields(kind)}
    coded = {"reason"} if kind is NoSpinCalled or "by" not in names else set()
    return names & {"reason", "note"} - coded


@pytest.mark.parametrize("kind", EVENTS, ids=lambda kind: kind.__name__)
def test_only_staff_get_typed_text_and_other_peoples_names(kind):
    event = filled(kind)
    assert {
        field.name for field in declared_fields(kind) if field.seen is Visibility.BY_EVERYONE
    } <= FOR_EVERYONE
    for role in ALL_ROLES:
        to_ann, to_bob = (json.dumps(event_for(Actor(name, role), event)) for name in ("ann", "bob"))
        if role in STAFF:
            assert ("typed" in to_ann) == bool(typed_in(kind))
        else:
            assert "typed" not in to_ann + to_bob and "bob" not in to_ann
            assert role == "player" or "bob" not in to_bob


@pytest.mark.parametrize("max_bytes", [1_000_000, 0])
def test_the_floor_gets_no_typed_text_even_in_parts(max_bytes):
    for kind in EVENTS:
        event = msgspec.structs.replace(filled(kind), at="long" * 100)
        record = Record(event=event, body=b"", hash="0")
        sent = [json.loads(each.body) for each in messages_for(record, SUBJECTS, "j", max_bytes)]
        assert "typed" not in "".join(each.get("text") or json.dumps(each) for each in sent)


def test_a_code_stays_and_typed_text_that_looks_like_one_does_not():
    def reason(event):
        return event_for(Actor("ann", "player"), event)["reason"]

    assert reason(RoundVoid(reason="restart", paid=0, payouts={})) == "restart"
    assert reason(RoundVoid(reason="restart", paid=0, payouts={}, by="pit-1")) == "staff_decision"
    assert reason(NoSpinCalled(reason="croupier", rotations=None, by="c", note="bob's hand")) == "croupier"
