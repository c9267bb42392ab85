"""Adds tokens and reply schemas to the OpenAPI document, when that is first asked for."""

from functools import cache
from typing import Any

from fastapi import FastAPI
from pydantic import TypeAdapter

from controller.api import replies

_STREAM = "GET /v1/events"
_CALLS = (
    "void card no-more-bets no-spin repeat-or-twin exposed-card cut-card shuffle witness unread-card".split()
)
REPLIES: dict[str, Any] = {
    "GET /v1/me": replies.Me,
    "GET /v1/table": replies.Table,
    "GET /v1/wagers": replies.Wagers,
    _STREAM: replies.Event,
    **{f"POST /v1/table/{call}": replies.Position for call in ("open", "close", "resume")},
    **{f"POST /v1/table/{call}": replies.Done for call in _CALLS},
    "POST /v1/table/dolly": replies.DollyPlaced,
    "POST /v1/table/sign-in": replies.SignedIn,
    "POST /v1/buy-ins": replies.BoughtIn,
    "POST /v1/cash-outs": replies.CashedOut,
    "POST /v1/player-tokens": replies.PlayerToken,
    "POST /v1/player-requests": replies.Requested,
    "GET /v1/players": replies.Players,
    "GET /v1/players/{player}": replies.PlayerView,
    "POST /v1/bets": replies.BetAnswers,
    "GET /v1/bets/{id}": replies.Bet | replies.BlockedBet,
    "DELETE /v1/bets/{id}": replies.Withdrawal,
    "POST /v1/decisions": replies.Decision,
    "GET /v1/rounds": replies.Rounds,
    "GET /v1/rounds/{n}": replies.Round,
    "GET /v1/rounds/{n}/bets": replies.Bets,
    "POST /v1/rounds/{n}/corrections/preview": replies.CorrectionPreview,
    "POST /v1/rounds/{n}/corrections": replies.Corrected,
    "GET /v1/wheel-health": replies.WheelHealth,
}


def describe(app: FastAPI) -> None:
    generate = app.openapi
    app.openapi = cache(lambda: _complete(generate()))  # type: ignore[method-assign]  # as FastAPI advises


def _complete(document: dict[str, Any]) -> dict[str, Any]:
    shapes, shared = TypeAdapter.json_schemas(
        [(route, "serialization", TypeAdapter(shape)) for route, shape in REPLIES.items()],
        ref_template="#/components/schemas/{model}",
    )
    for schema in shared["$defs"].values():
        if schema.get("additionalProperties") is False:  # any reply may gain fields
            del schema["additionalProperties"]
    components = document["components"]
    components["schemas"] |= shared["$defs"]
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for (route, _), schema in shapes.items():
        method, path = route.split()
        reply = document["paths"][path][method.lower()]["responses"]["200"]
        if route == _STREAM:
            reply["description"] = "Each unnamed event's `data` is JSON in the shape `Event`."
            reply["content"] = {"text/event-stream": {"schema": {"type": "string"}}}
        else:
            reply["content"] = {"application/json": {"schema": schema}}
    return document
