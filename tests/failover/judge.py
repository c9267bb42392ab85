"""Holds all that clients were told against the last machine's journal."""

import json
from bisect import bisect
from collections import Counter

from controller.core.audience import for_staff
from controller.journal.reader import reading
from controller.journal.transfers import TransferFeed
from controller.journal.verify import verify_journal


def objections(clients, journal_path):
    state = verify_journal(journal_path).state
    with reading(journal_path) as journal:
        records = list(journal.records_after(0))
        moved = _all_transfers(journal, state.journal_id)
    events = [json.loads(record.body) for record in records]
    yield from clients.problems
    yield from _judge_answers(clients.answers, events)
    shown = [
        for_staff(record.event, "auditor", detail=False)
        | {"hash": record.hash, "journal_id": state.journal_id}
        for record in records
    ]
    for seq, (heard, right) in enumerate(zip(clients.events, [*shown, None], strict=False), 1):
        if heard != right:
            yield f"lost: event {seq} was told as {heard}, and the journal has {right}"
            break
    if clients.transfers != moved[: len(clients.transfers)]:
        yield "the transfers that were paid are not the journal's, once each and in order"


def _all_transfers(journal, journal_id):
    feed, cursor, transfers = TransferFeed(), None, []
    while (page := feed.page(journal, journal_id, journal.head()[0], cursor, 10_000))["transfers"]:
        transfers, cursor = transfers + page["transfers"], page["next"]
    return transfers


def _judge_answers(answers, events):
    takeovers = [event["seq"] for event in events if event["type"] == "taken_over"]
    done = [(event["request"]["id"], event) for event in events if "request" in event]
    done += [
        (bet["id"], event) for event in events if event["type"] == "bets_accepted" for bet in event["bets"]
    ]
    yield from (f"twice: {id}" for id, times in Counter(id for id, _ in done).items() if times > 1)
    by_id = dict(done)
    for answer in answers:
        bet = answer.reply["results"][0] if answer.route == "bets" else None
        event = by_id.get((bet or answer.reply)["id"])
        if bet and bet["status"] == "refused":
            if event:
                yield f"refused and taken: {answer}"
        elif event is None:
            yield f"lost: {answer}"
        elif not bet and (event["request"]["reply"], event["amount"]) != (
            answer.reply,
            answer.reply["amount"],
        ):
            yield f"changed: {answer} is {event}"
        elif bisect(takeovers, event["seq"]) > answer.machine:
            yield f"two machines: {answer} was carried out by a later machine"
