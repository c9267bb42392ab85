"""Recalling rounds, and correcting them."""

from itertools import islice
from typing import Annotated

from fastapi import Path, Query
from pydantic import BaseModel, ConfigDict

from controller.api.access import Anyone, Supervisor, only_own
from controller.api.audience import shown_to
from controller.api.backend import Back, Json
from controller.api.guard import guarded_router
from controller.journal.reader import JournalReader
from controller.journal.statements import Statement
from controller.table import commands
from controller.table.events import PLAYER, Refusal
from controller.table.history import PastRound

router = guarded_router("rounds")

ROUNDS_SEARCHED = 10_000  # for one page of a player's rounds

# A round's story, without the events that there is one of for each bet or player.
_STORY = tuple(
    (
        "round_opened bets_closed ball_launched no_spin pocket_read pocket_unread witnessed "
        "dolly_disputed card card_burnt "
        "card_exposed card_refused misread double_scan twin_queried twin_answered decisions_opened "
        "decisions_closed result round_settled round_void croupier_changed notice"
    ).split()
)

Number = Annotated[commands.RoundNumber, Path()]
Cursor = Annotated[commands.RoundNumber, Query()]
PlayerFilter = Annotated[commands.Player | None, Query()]


class Preview(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    result: commands.StatedResult | None


class Correction(Preview):
    id: commands.Id
    reason: commands.Reason


@router.get("/rounds")
def list_rounds(
    by: Anyone,
    back: Back,
    before: Cursor = commands.MAX_INTEGER,
    player: PlayerFilter = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Json:
    """Newest first; with `player`, those that the player bet in. Pass `next` as `before` for more."""
    only_own(by, player)
    with back.journal() as journal:
        rounds = list(islice(journal.rounds_from(before - 1, backwards=True), limit))
        searched_to = rounds[-1].number if rounds else 0
        if player is not None and rounds:
            oldest = rounds[0].number - ROUNDS_SEARCHED
            numbers = journal.rounds_played_by(player, oldest, rounds[0].number, limit)
            rounds = [_find(journal, number) for number in numbers]
            searched_to = numbers[-1] if len(numbers) == limit else oldest
        return Json(
            {"rounds": [past.summary() for past in rounds], "next": searched_to if searched_to > 1 else None}
        )


@router.get("/rounds/{n}")
def read_round(by: Anyone, back: Back, n: Number) -> Json:
    """A round as it stands now, with its rules and events. A supervisor also gets the evidence."""
    with back.journal() as journal:
        past = _find(journal, n)
        events = list(filter(None, (shown_to(by, record) for record in journal.records_of_round(n, _STORY))))
        landings = [event for event in events if event["type"] in ("pocket_read", "pocket_unread", "result")]
        spin = next((event for event in reversed(landings) if "evidence" in event), None)
        spin = spin or next(reversed(landings), {})
        facts = {key: spin[key] for key in ("rotations", "rotations_source", "evidence") if key in spin}
        return Json({**past.summary(), **facts, "rules": journal.house_rules_of(n), "events": events})


@router.get("/rounds/{n}/bets")
def list_bets(
    by: Anyone,
    back: Back,
    n: Number,
    after: Cursor = 0,
    player: PlayerFilter = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
) -> Json:
    """A round's bets in the order taken. Pass `next` as `after` for the next page."""
    only_own(by, player)
    with back.journal() as journal:
        statement = Statement(journal, _find(journal, n))
        rows = journal.bets_of(n, by.name if by.role == PLAYER else player, after, limit + 1)
        bets = [statement.describe(bet) for _, bet in rows[:limit]]
        return Json({"bets": bets, "next": rows[limit - 1][0] if len(rows) > limit else None})


@router.post("/rounds/{n}/corrections/preview")
async def preview_correction(by: Supervisor, back: Back, n: Number, body: Preview) -> Json:
    """Who would gain and lose by a correction. Changes nothing."""
    return Json(await back.ask(lambda table: commands.preview_correction(table, n, body.result)[1]))


@router.post("/rounds/{n}/corrections")
async def correct_round(by: Supervisor, back: Back, n: Number, body: Correction) -> Json:
    """Gives a finished round another result. A null `result` voids it."""
    return Json(await back.command(commands.Correct(round=n, **body.model_dump()), by))


def _find(journal: JournalReader, number: int) -> PastRound:
    past = journal.round(number)
    if past is None:
        raise Refusal("unknown_round", f"There is no round {number}.", 404)
    return past
