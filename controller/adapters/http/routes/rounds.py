"""Recalling rounds, and correcting them."""

import asyncio
from bisect import bisect_right
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta
from msgspec.structs import asdict

from controller.adapters.http.api import Api
from controller.adapters.http.routes.log import Time, as_timestamp
from controller.adapters.http.routing import Caller, Routes
from controller.core.actors import (
    PLAYER,
    STAFF,
    STAFF_AND_PLAYERS,
    SUPERVISOR,
    VIEWER,
    Actor,
)
from controller.core.audience import Shown, event_for
from controller.core.commands.base import MAX_INTEGER, Body, Id, Player, Reason, RoundNumber
from controller.core.commands.staff import (
    FIGURES_OUT_OF_DATE,
    Correct,
    PreviewCorrection,
    StatedResult,
    work_out_correction,
)
from controller.core.events import StoredRules
from controller.core.money.corrections import unknown_round
from controller.core.money.history import PastRound, RoundSummary
from controller.core.money.statements import BetStatement
from controller.core.refusal import Refusal
from controller.journal.bet_times import BetTimes, times_of_bets
from controller.journal.reader import JournalReader
from controller.journal.round_money import RoundMoney, money_of_round
from controller.journal.statements import page_of_statements

ROUNDS_SEARCHED = 10_000  # for one page of a player's rounds
BETS_A_PAGE = 1000
CORRECTION_TRIES = 3

routes = Routes()


class Preview(Body):
    result: StatedResult | None


class Correction(Preview):
    id: Id
    reason: Reason
    preview: Id | None = None


class ListedRound(RoundSummary):
    bets: NotRequired[list[BetStatement]]
    bets_next: NotRequired[Annotated[int | None, Meta(description="The `after` for the rest of its bets.")]]


class Rounds(TypedDict):
    rounds: list[ListedRound]
    next: int | None


class Round(RoundSummary):
    rotations: NotRequired[int | None]
    rotations_source: NotRequired[str]
    evidence: NotRequired[dict[str, Any]]
    rules: StoredRules
    events: list[Shown]


class ListedBet(BetStatement, BetTimes):
    pass


class Bets(TypedDict):
    bets: list[ListedBet]
    next: int | None


@routes.add("GET", "rounds", (VIEWER, *STAFF_AND_PLAYERS), reply=Rounds)
def list_rounds(
    api: Api,
    caller: Caller,
    before: RoundNumber = MAX_INTEGER,
    after: Annotated[RoundNumber | None, Meta(description="Gives later rounds, oldest first.")] = None,
    player: Player | None = None,
    limit: Annotated[int, Meta(ge=1, le=200)] = 50,
    at: Annotated[Time | None, Meta(description="Start from the round in play at this time.")] = None,
    bets: Annotated[bool, Meta(description="Adds that player's bets to each round.")] = False,
) -> Shown:
    """Newest first; with `player`, those that they bet in. Pass `next` as `before`, or `after`, for more."""
    caller.actor.check_player(player)
    if bets and player is None:
        raise Refusal("bad_request", "bets: name the `player` whose bets to list.", 422)
    if after is not None and before != MAX_INTEGER:
        raise Refusal("bad_request", "after: give either `before` or `after`.", 422)
    with api.journal() as journal:
        time = as_timestamp("at", at)
        following = _first_round_after(journal, time) if time else None
        if after is None:
            rounds, searched_to = _earlier(journal, min(before, following or before), player, limit)
        else:
            rounds, searched_to = _later(journal, max(after + 1, following or 0), player, limit)
        listed, room = [], BETS_A_PAGE
        for past in rounds:
            entry: Shown = {**_summary_for(caller.actor, past)}
            listed.append(entry)
            if bets:
                entry["bets"], entry["bets_next"] = page_of_statements(journal, past, player, 0, BETS_A_PAGE)
                if (room := room - len(entry["bets"])) <= 0:
                    searched_to = past.number
                    break
        more = searched_to > 1 if after is None else searched_to < journal.newest_round()
    return {"rounds": listed, "next": searched_to if more else None}


@routes.add("GET", "rounds/{n}", (VIEWER, *STAFF_AND_PLAYERS), reply=Round)
def read_round(api: Api, caller: Caller, n: RoundNumber) -> Shown:
    """A round as it stands now, with its rules and events. A supervisor also gets the evidence."""
    with api.journal() as journal:
        past, rules = _find(journal, n), journal.stored_rules_of(n)
        records = journal.recall(n)
    events = [
        shown | ({"hash": record.hash} if caller.actor.role in STAFF else {})
        for record in records
        if (shown := event_for(caller.actor, record.event))
    ]
    return {**_summary_for(caller.actor, past), **_last_flight(events), "rules": rules, "events": events}


@routes.add("GET", "rounds/{n}/money", STAFF)
def read_money(api: Api, caller: Caller, n: RoundNumber, player: Player | None = None) -> RoundMoney:
    """What a finished round staked and pays as it stands now, and what became of its held stakes."""
    with api.journal() as journal:
        past = _find(journal, n)
        if past.status == "open":
            raise Refusal("round_open", f"Round {n} is still being played.")
        return money_of_round(journal, past, player)


@routes.add("GET", "rounds/{n}/bets", STAFF_AND_PLAYERS, reply=Bets)
def list_bets(
    api: Api,
    caller: Caller,
    n: RoundNumber,
    after: RoundNumber = 0,
    player: Player | None = None,
    limit: Annotated[int, Meta(ge=1, le=BETS_A_PAGE)] = BETS_A_PAGE,
    times: Annotated[bool, Meta(description="For staff: adds `accepted_at` and `withdrawn_at`.")] = False,
) -> Shown:
    """A round's bets in the order taken. Pass `next` as `after` for the next page."""
    actor = caller.actor
    actor.check_player(player)
    if times:  # they take a read of the whole round, which a crowd must not ask for
        actor.check_role(STAFF)
    with api.journal() as journal:
        player = actor.name if actor.role == PLAYER else player
        bets, end = page_of_statements(journal, _find(journal, n), player, after, limit)
        timed = times_of_bets(journal, n, [bet["id"] for bet in bets]) if times else None
    return {"bets": [{**bet, **timed[bet["id"]]} for bet in bets] if timed else bets, "next": end}


@routes.add("POST", f"{Correct.path}/preview", [SUPERVISOR], reply=PreviewCorrection.reply_type())
async def preview_correction(api: Api, caller: Caller, n: RoundNumber, body: Preview) -> bytes:
    """Who would gain and lose by a correction. Changes nothing."""
    return await _prepare_and_ask(api, caller, PreviewCorrection(round=n, result=body.result))


@routes.add("POST", Correct.path, [SUPERVISOR], reply=Correct.reply_type())
async def correct(api: Api, caller: Caller, n: RoundNumber, body: Correction) -> bytes:
    """Gives a finished round another result. A null `result` voids it."""
    return await _prepare_and_ask(api, caller, Correct(round=n, **asdict(body)))


async def _prepare_and_ask(api: Api, caller: Caller, command: PreviewCorrection | Correct) -> bytes:
    """Works out the figures in this process, so that a large round does not hold up the table."""

    def prepare() -> None:
        command.figures = None
        with api.journal() as journal, suppress(Refusal):  # the table refuses too, unless this is a retry
            command.figures = work_out_correction(command, journal)

    for tries_left in reversed(range(CORRECTION_TRIES)):
        await asyncio.to_thread(prepare)
        try:
            reply = await api.ask(caller, command)
            break
        except Refusal as refusal:
            if refusal.code != FIGURES_OUT_OF_DATE or not tries_left:
                raise
    return reply


def _summary_for(by: Actor, past: PastRound) -> RoundSummary:
    return {**past.summary(), "croupier": None} if by.role == VIEWER else past.summary()


def _earlier(
    journal: JournalReader, before: int, player: str | None, limit: int
) -> tuple[list[PastRound], int]:
    """The rounds before that one, newest first, and the oldest round that was searched."""
    rounds = list(islice(journal.rounds_from(before - 1, backwards=True), limit))
    if player is None or not rounds:
        return rounds, rounds[-1].number if rounds else 0
    oldest = max(rounds[0].number - ROUNDS_SEARCHED, journal.first_round_beside(rounds[0].number))
    numbers = journal.rounds_played_by(player, oldest, rounds[0].number, limit)
    return [_find(journal, number) for number in numbers], numbers[-1] if len(numbers) == limit else oldest


def _later(journal: JournalReader, first: int, player: str | None, limit: int) -> tuple[list[PastRound], int]:
    """The rounds from that one on, oldest first, and the newest round that was searched."""
    rounds = list(islice(journal.rounds_from(first), limit))
    if player is None or not rounds:
        return rounds, rounds[-1].number if rounds else first
    newest = min(first + ROUNDS_SEARCHED - 1, journal.last_round_beside(first))
    numbers = journal.rounds_played_by(player, first, newest, ROUNDS_SEARCHED)[::-1][:limit]
    return [_find(journal, number) for number in numbers], numbers[-1] if len(numbers) == limit else newest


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
