"""Adds bodies, replies and events to the OpenAPI document, from their declarations."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec
from fastapi import FastAPI
from pydantic import TypeAdapter
from starlette.types import ASGIApp, Receive, Scope, Send
from typing_extensions import TypedDict

from controller.adapters.http.api import STREAM, Shapes
from controller.core.audience import declared_fields
from controller.core.events import Visibility
from controller.games import GAMES

DESCRIPTION = (
    "Amounts are integers in the currency's smallest unit. A 2xx reply means that the record is on disk. "
    "Every `id` is the client's own: the same request again gets the same reply and changes nothing."
)
_SCHEMAS = "#/components/schemas/"


class Problem(TypedDict):
    error: str
    message: str


class RelativeDocs:
    """Makes the addresses in the page /docs relative, so that it works under any proxy's prefix."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app({**scope, "root_path": "."} if scope["path"] == "/docs" else scope, receive, send)


def describe(app: FastAPI, shapes: Mapping[str, Shapes]) -> None:
    generate = app.openapi
    app.openapi = cache(lambda: _complete(generate(), shapes))  # type: ignore[method-assign]  # as FastAPI advises


def _complete(document: dict[str, Any], shapes: Mapping[str, Shapes]) -> dict[str, Any]:
    replies = {"problem": Problem, **{route: each.reply for route, each in shapes.items() if each.reply}}
    schemas, shared = TypeAdapter.json_schemas(
        [
            *((route, "serialization", TypeAdapter(reply)) for route, reply in replies.items()),
            *((route, "validation", TypeAdapter(each.body)) for route, each in shapes.items() if each.body),
        ],
        ref_template=_SCHEMAS + "{model}",
    )
    shared["$defs"]["Limits"].pop("additionalProperties")  # any reply may gain fields
    document["components"] = {
        "schemas": shared["$defs"] | _event_schemas(),
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    }
    problem = _json(schemas["problem", "serialization"])
    for route, (reply, body) in shapes.items():
        method, path = route.split()
        operation = document["paths"][path][method.lower()]
        operation["responses"] = {
            "200": {"description": "Done", **(_json(schemas[route, "serialization"]) if reply else {})},
            "4XX": {"description": "Refused, with nothing changed", **problem},
            "503": {"description": "No answer: send the same request again", **problem},
        }
        if body:
            required = any(field.is_required() for field in body.model_fields.values())
            schema = schemas[route, "validation"]
            if not required:  # `null` counts as no body
                schema = {"anyOf": [schema, {"type": "null"}]}
            operation["requestBody"] = {"required": required, **_json(schema)}
    document["paths"][STREAM]["get"]["responses"]["200"] = {
        "description": "Each unnamed event's `data` is JSON in the shape `Event`.",
        "content": {"text/event-stream": {"schema": {"type": "string"}}},
    }
    return document


def _json(schema: object) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def _event_schemas() -> dict[str, Any]:
    """Which fields a reader gets depends on who it is, so only the envelope is required."""
    kinds = list(dict.fromkeys(kind for game in GAMES.values() for kind in game.all_events.values()))
    references, schemas = msgspec.json.schema_components(kinds, ref_template=_SCHEMAS + "Event.{name}")
    for kind in kinds:
        schema = schemas[kind.__name__]
        schema.pop("additionalProperties")
        schema["required"] = ["seq", "type", "round", "at"]
        for field in declared_fields(kind):
            shown = schema["properties"].pop(field.name)
            shown.pop("default", None)
            if field.seen is not Visibility.BY_NOBODY:
                schema["properties"][field.name] = {**shown, "description": f"Seen by {field.seen.value}."}
    del schemas["StoredReply"]
    return {"Event": {"anyOf": references}, **{f"Event.{name}": schema for name, schema in schemas.items()}}
