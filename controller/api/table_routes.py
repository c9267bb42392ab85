"""Watching the table, and what croupiers and supervisors do at it."""

from importlib.metadata import version
from typing import Annotated

from fastapi import Header, Query, Request
from fastapi.responses import StreamingResponse

from controller.api.access import Croupier, Onlooker, Supervisor, Witness, id_prefix
from controller.api.audience import table_for
from controller.api.backend import Back, Json
from controller.api.guard import guarded_router
from controller.table import commands, views
from controller.table.events import PLAYER, Refusal

router = guarded_router("table")
VERSION = version("tableside")


@router.get("/me")
async def whoami(by: Onlooker) -> Json:
    """Who this token is. A player's token must start every id with `id_prefix`."""
    prefix = id_prefix(by.name) if by.role == PLAYER else ""
    return Json({"name": by.name, "role": by.role, "id_prefix": prefix, "version": VERSION})


@router.get("/table")
async def read_table(by: Onlooker, back: Back) -> Json:
    """The phase, round, fault, limits and rules."""
    return Json(table_for(by.role, await back.ask(lambda table: back.loop.engine.view())))


@router.get("/wagers")
async def list_wagers(by: Onlooker, back: Back) -> Json:
    """Every bet on offer, with the chips that it puts on each position."""
    return Json(await back.ask(views.wagers_view))


@router.get(
    "/events", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}}
)
async def stream_events(
    by: Onlooker,
    back: Back,
    request: Request,
    last_event_id: Annotated[int | None, Header(ge=0, le=commands.MAX_INTEGER)] = None,
    detail: Annotated[bool, Query(description="Include every bet and each player's payout.")] = False,
    table: Annotated[bool, Query(description="Also send `GET /v1/table` as `table` events.")] = False,
) -> StreamingResponse:
    """Server-sent events, from now or after `Last-Event-ID`."""
    hub = back.hub
    if last_event_id is not None and last_event_id > hub.head:
        raise Refusal(
            "past_the_end", f"The journal ends at event {hub.head}. Compare `journal_id`: was it restored?"
        )

    def still_known() -> bool:
        return (
            by.role != PLAYER or request.app.state.doorkeeper.identify(request.headers["authorization"]) == by
        )

    frames = hub.frames(by, hub.head if last_event_id is None else last_event_id, detail, table, still_known)
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(frames, media_type="text/event-stream", headers=headers)


@router.post("/table/open")
async def open_table(by: Supervisor, back: Back, body: commands.Open | None = None) -> Json:
    """Opens the table, or cancels a close that has not yet taken effect."""
    return Json(await back.command(body or commands.Open(), by))


@router.post("/table/close")
async def close_table(by: Supervisor, back: Back, body: commands.Close | None = None) -> Json:
    """Closes the table once this round is over."""
    return Json(await back.command(body or commands.Close(), by))


@router.post("/table/resume")
async def resume(by: Supervisor, back: Back, body: commands.Resume | None = None) -> Json:
    """Clears a fault whose cause has gone."""
    return Json(await back.command(body or commands.Resume(), by))


@router.post("/table/void")
async def void_round(by: Supervisor, back: Back, body: commands.Void) -> Json:
    """Gives every stake back, if there is no result yet."""
    return Json(await back.command(body, by))


@router.post("/table/card")
async def enter_card(by: Supervisor, back: Back, body: commands.EnterCard) -> Json:
    """Red Dog: enters a card that the shoe cannot read."""
    return Json(await back.command(body, by))


@router.post("/table/sign-in")
async def sign_in(by: Croupier, back: Back, body: commands.SignIn) -> Json:
    """Records that this token's user is now the croupier."""
    return Json(await back.command(body, by))


@router.post("/table/no-more-bets")
async def no_more_bets(by: Croupier, back: Back, body: commands.NoMoreBets) -> Json:
    """Closes betting."""
    return Json(await back.command(body, by))


@router.post("/table/no-spin")
async def call_no_spin(by: Croupier, back: Back, body: commands.CallNoSpin) -> Json:
    """Roulette: this ball does not count."""
    return Json(await back.command(body, by))


@router.post("/table/dolly")
async def place_dolly(by: Croupier, back: Back, body: commands.PlaceDolly) -> Json:
    """Roulette: confirms the pocket. Another number gives `disputed`, and then a supervisor enters it."""
    return Json(await back.command(body, by))


@router.post("/table/witness")
async def witness_pocket(by: Witness, back: Back, body: commands.WitnessPocket) -> Json:
    """Roulette: the pocket in which a second reader saw the ball. One word for each ball."""
    return Json(await back.command(body, by))


@router.post("/table/unread-card")
async def call_unread_card(by: Croupier, back: Back, body: commands.CallUnreadCard) -> Json:
    """Red Dog: a card came out and the scanner missed it. The hand holds, as for a misread."""
    return Json(await back.command(body, by))


@router.post("/table/repeat-or-twin")
async def repeat_or_twin(by: Croupier, back: Back, body: commands.RepeatOrTwin) -> Json:
    """Red Dog: says whether the last scan was the same card again or its twin from another deck."""
    return Json(await back.command(body, by))


@router.post("/table/exposed-card")
async def call_exposed_card(by: Croupier, back: Back, body: commands.CallExposedCard) -> Json:
    """Red Dog: a card was seen before its turn. The next scan burns it."""
    return Json(await back.command(body, by))


@router.post("/table/cut-card")
async def call_cut_card(by: Croupier, back: Back, body: commands.CallCutCard) -> Json:
    """Red Dog: the cut card is out, so a shuffle follows this hand."""
    return Json(await back.command(body, by))


@router.post("/table/shuffle")
async def confirm_shuffle(by: Croupier, back: Back, body: commands.ConfirmShuffle) -> Json:
    """Red Dog: the whole shoe has been shuffled."""
    return Json(await back.command(body, by))
