"""The routes of the table and of the bridge, from their declarations."""

import msgspec

from controller.adapters.http.routes import TABLE_ROUTES
from controller.bridge import routes as bridge
from controller.core.actors import ALL_ROLES, STAFF
from tests.manual.reference.markdown import table


def table_routes():
    return _routes(TABLE_ROUTES)


def bridge_routes():
    return _routes(bridge.routes)


def _routes(routes):
    rows = [
        (f"`{route.name}`", _roles(route.roles), _fields(route), route.description)
        for route in sorted(routes, key=lambda route: route.name.split()[::-1])
    ]
    return table(("Route", "Roles", "Body or query", "Purpose"), rows)


def _roles(roles):
    if set(roles) == set(ALL_ROLES):
        return "any"
    if set(roles) >= set(STAFF):
        roles = ["staff", *(role for role in roles if role not in STAFF)]
    return ", ".join(roles)


def _fields(route):
    return ", ".join(
        f"`{field.encode_name}`{'' if field.required else '?'}{_items(field)}"
        for field in msgspec.structs.fields(route.body or route.parameters)
        if f"{{{field.name}}}" not in route.name
    )


def _items(field):
    item = getattr(msgspec.inspect.type_info(field.type), "item_type", None)
    inner = [f"`{each.encode_name}`" for each in getattr(item, "fields", ())]
    return f" (each with {', '.join(inner)})" if inner else ""
