"""Recalling rounds, and correcting them."""

import asyncio
from bisect import bisect_right
from itertools import islice
from typing import Annotated, Any, NotRequired

from fastapi import Path, Query, Request
from pydantic import BaseModel, ConfigDict
from typing_extensions import TypedDict

from controller.adapters.http import log_routes, report_routes
from controller.adapters.http.api import STAFF_AND_PLAYERS, Api, Json, reply_of, sender
from controller.adapters.http.log_routes import Time, as_timestamp
from controller.core.actors import PLAYER, STAFF, VIEWER, Actor
from controller.core.audience import Shown, event_for
from controller.core.commands.base import MAX_INTEGER, Id, Player, Reason, RoundNumber
from controller.core.commands.staff import (
    FIGURES_OUT_OF_DATE,
    Correct,
    Correcting,
    PreviewCorrection,
    StatedResult,
)
from controller.core.events import StoredRules
from controller.core.money.corrections import unknown_round
from controller.core.money.history import PastRound, RoundSummary
from controller.core.money.statements import BetStatement, Statement
from controller.core.refusal import Refusal
from controller.journal.reader import JournalReader

ROUNDS_SEARCHED = 10_000  # for one page of a player's rounds
CORRECTION_TRIES = 3

Number = Annotated[RoundNumber, Path()]
Cursor = Annotated[RoundNumber, Query()]
PlayerFilter = Annotated[Player | None, Query()]


class Preview(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    result: StatedResult | None


class Correction(Preview):
    id: Id
    reason: Reason
    preview: Id | None = None


class Rounds(TypedDict):
    rounds: list[RoundSummary]
    next: int | None


class Round(RoundSummary):
    rotations: NotRequired[int | None]
    rotations_source: NotRequired[str]
    evidence: NotRequired[dict[str, Any]]
    rules: StoredRules
    events: list[Shown]


class Bets(TypedDict):
    bets: list[BetStatement]
    next: int | None


def add_routes(api: Api) -> None:
    @api.route("GET", "rounds", (VIEWER, *STAFF_AND_PLAYERS), Rounds)
    def list_rounds(
        request: Request,
        before: Cursor = MAX_INTEGER,
        player: PlayerFilter = None,
        limit: Annotated[int, Query(ge=1, le=200)] = 50,
        at: Annotated[Time | None, Query(description="Start from the round in play at this time.")] = None,
    ) -> Json:
        """Newest first; with `player`, those that the player bet in. Pass `next` as `before` for more."""
        sender(request).check_player(player)
        with api.journal() as journal:
            if time := as_timestamp(at):
                before = min(before, _first_round_after(journal, time))
            rounds = list(islice(journal.rounds_from(before - 1, backwards=True), limit))
            searched_to = rounds[-1].number if rounds else 0
            if player is not None and rounds:
                oldest = max(rounds[0].number - ROUNDS_SEARCHED, journal.first_round_beside(rounds[0].number))
                numbers = journal.rounds_played_by(player, oldest, rounds[0].number, limit)
                rounds = [_find(journal, number) for number in numbers]
                searched_to = numbers[-1] if len(numbers) == limit else oldest
        summaries = [_summary_for(sender(request), past) for past in rounds]
        return Json(Rounds(rounds=summaries, next=searched_to if searched_to > 1 else None))

    @api.route("GET", "rounds/{n}", (VIEWER, *STAFF_AND_PLAYERS), Round)
    def read_round(request: Request, n: Number) -> Json:
        """A round as it stands now, with its rules and events. A supervisor also gets the evidence."""
        with api.journal() as journal:
            past, rules = _find(journal, n), journal.stored_rules_of(n)
            records = journal.recall(n)
        by = sender(request)
        events = [
            shown | ({"hash": record.hash} if by.role in STAFF else {})
            for record in records
            if (shown := event_for(by, record.event))
        ]
        return Json({**_summary_for(by, past), **_last_flight(events), "rules": rules, "events": events})

    @api.route("GET", "rounds/{n}/bets", STAFF_AND_PLAYERS, Bets)
    def list_bets(
        request: Request,
        n: Number,
        after: Cursor = 0,
        player: PlayerFilter = None,
        limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
    ) -> Json:
        """A round's bets in the order taken. Pass `next` as `after` for the next page."""
        by = sender(request)
        by.check_player(player)
        with api.journal() as journal:
            statement = Statement(journal, _find(journal, n))
            rows = journal.bets_of(n, by.name if by.role == PLAYER else player, after, limit + 1)
            bets = [statement.describe(bet) for _, bet in rows[:limit]]
        return Json(Bets(bets=bets, next=rows[limit - 1][0] if len(rows) > limit else None))

    for kind, body in ((PreviewCorrection, Preview), (Correct, Correction)):
        _add_round_command(api, kind, body)
    log_routes.add_routes(api)
    report_routes.add_routes(api)


def _add_round_command(api: Api, kind: type[PreviewCorrection | Correct], body: type[Preview]) -> None:
    @api.route(
        "POST", kind.path, kind.roles, reply_of(kind), body, name=kind.__name__, description=kind.__doc__
    )
    async def post(request: Request, n: Number) -> Json:
        command = kind(round=n, **(await api.body(request, body)).model_dump())
        for tries_left in reversed(range(CORRECTION_TRIES)):
            await asyncio.to_thread(prepare, command)
            try:
                reply = await api.submit(request, command)
                break
            except Refusal as refusal:
                if refusal.code != FIGURES_OUT_OF_DATE or not tries_left:
                    raise
        return Json(reply)

    def prepare(command: Correcting) -> None:
        with api.journal() as journal:
            command.prepare(journal)


def _summary_for(by: Actor, past: PastRound) -> RoundSummary:
    return {**past.summary(), "croupier": None} if by.role == VIEWER else past.summary()


def _first_round_after(journal: JournalReader, time: str) -> int:
    def opened_at(number: int) -> str:
        past = journal.round(number)
        return past.opened_at if past else ""

    return bisect_right(range(journal.newest_round() + 1), time, key=opened_at)


def _last_flight(events: list[Shown]) -> Shown:
    """The facts of the spin that counted, in a game with a wheel."""
    facts: Shown = {}
    for event in events:
        if event["type"] == "no_spin":
            facts = {}
        else:
            facts |= {key: event[key] for key in ("rotations", "rotations_source") if key in event}
            facts |= {"evidence": event["evidence"]} if "rotations" in event and "evidence" in event else {}
    return facts


def _find(journal: JournalReader, number: int) -> PastRound:
    past = journal.round(number)
    if past is None:
        raise unknown_round(number)
    return past
