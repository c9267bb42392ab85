"""Makes the OpenAPI document from the declarations of routes and events, and serves its page."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any, TypedDict, get_args

import msgspec
from aiohttp import web

from controller.adapters.http.routing import Route, json_response
from controller.core.audience import declared_fields
from controller.core.events import Visibility
from controller.games import GAMES

DESCRIPTION = (
    "Amounts are integers in the currency's smallest unit. A 2xx reply means that the record is on disk. "
    "Every `id` is the client's own: the same request again gets the same reply and changes nothing."
)
_SCHEMAS = "#/components/schemas/"
_STREAM = {
    "description": "Each unnamed event's `data` is JSON in the shape `Event`.",
    "content": {"text/event-stream": {"schema": {"type": "string"}}},
}
_CLIP = {"description": "Done", "content": {"video/mp4": {"schema": {"type": "string", "format": "binary"}}}}


class Problem(TypedDict):
    error: str
    message: str


def documentation_pages(routes: Sequence[Route]) -> list[web.RouteDef]:
    """The page's addresses are relative, so that it works under any proxy's prefix."""
    encoded = cache(lambda: msgspec.json.encode(document(routes)))
    swagger = Path(str(files("swagger_ui") / "static"))
    pages = {f"/docs/{name}": swagger / name for name in ("swagger-ui-bundle.js", "swagger-ui.css")}
    pages["/docs"] = Path(__file__).with_name("docs.html")

    async def send_document(request: web.Request) -> web.StreamResponse:
        return json_response(encoded())

    async def send_page(request: web.Request) -> web.FileResponse:
        return web.FileResponse(pages[request.path])

    return [web.get("/openapi.json", send_document), *(web.get(path, send_page) for path in pages)]


def document(routes: Sequence[Route]) -> dict[str, Any]:
    types = list({Problem: None, **{kind: None for each in routes for kind in (each.body, *_replies(each))}})
    references, components = msgspec.json.schema_components(types, ref_template=_SCHEMAS + "{name}")
    schemas = dict(zip(types, references, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        paths.setdefault(route.name.split()[1], {})[route.method.lower()] = _operation(route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "tableside", "version": version("tableside"), "description": DESCRIPTION},
        "servers": [{"url": "."}],
        "paths": paths,
        "components": {
            "schemas": components | _event_schemas(),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _replies(route: Route) -> tuple[Any, ...]:
    """msgspec has no schema for a union of two TypedDicts, so each gets its own."""
    return get_args(route.reply) or (route.reply,)


def _operation(route: Route, schemas: dict[Any, Any]) -> dict[str, Any]:
    parameters = msgspec.json.schema_components([route.parameters])[1]["Parameters"]
    replies = [schemas[kind] for kind in _replies(route)]
    reply = {"anyOf": replies} if len(replies) > 1 else replies[0]
    operation: dict[str, Any] = {
        "operationId": re.sub(r"\W+", "_", route.name.lower()).strip("_"),
        "tags": [route.path.split("/")[2]],
        "description": route.description,
        "security": [{"token": []}],
        "x-roles": list(route.roles),
        "parameters": [
            {"name": name, "in": "path" if in_path else "query", "required": in_path, "schema": schema}
            for name, schema in parameters["properties"].items()
            for in_path in [f"{{{name}}}" in route.name]
        ],
        "responses": {
            "200": {None: _STREAM, bytes: _CLIP}.get(route.reply) or {"description": "Done", **_json(reply)},
            "4XX": {"description": "Refused, with nothing changed", **_json(schemas[Problem])},
            "503": {"description": "No answer: send the same request again", **_json(schemas[Problem])},
        },
    }
    if route.reply is None:
        operation["parameters"].append(
            {"name": "last-event-id", "in": "header", "schema": parameters["properties"]["after"]}
        )
    if route.body:
        required = any(field.required for field in msgspec.structs.fields(route.body))
        schema = schemas[route.body] if required else {"anyOf": [schemas[route.body], {"type": "null"}]}
        operation["requestBody"] = {"required": required, **_json(schema)}
    return operation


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
