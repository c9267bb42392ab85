"""The limits that are no single constant: those of fields, of roles, and of the shipped nginx.conf."""

import re

import msgspec

from controller.adapters.http.limits import AT_ONCE
from controller.adapters.http.routes import TABLE_ROUTES
from controller.bridge import routes as bridge
from tests.manual.reference.markdown import names, number, table
from tests.manual.reference.source import ROOT

NGINX = {
    r"limit_conn \S+ (\d+)": ("Connections from one address", "429 `too_many_requests`"),
    r"rate=(\d+)r/s": ("Requests a second from one address", "429 `too_many_requests`"),
    r"burst=(\d+)": ("A burst of requests from one address", "429 `too_many_requests`"),
    r"client_header_timeout (\d+)s": ("Seconds for a TLS handshake and a head", "The connection closes."),
    r"client_body_timeout (\d+)s": ("Seconds between two parts of a body", "The connection closes."),
    r"send_timeout (\d+)s": ("Seconds for which a client takes nothing", "The connection is reset."),
}


def at_once():
    return ", ".join(f"{role} {number(count)}" for role, count in AT_ONCE.items())


def nginx():
    shipped = (ROOT / "systemd" / "nginx.conf").read_text()
    rows = [(what, re.search(pattern, shipped)[1], beyond) for pattern, (what, beyond) in NGINX.items()]
    return table(("Limit", "Value", "Beyond it"), rows)


def fields():
    routes = {}
    for route in (*TABLE_ROUTES, *bridge.routes):
        for struct in filter(None, (route.parameters, route.body)):
            for name, allowed in _bounds("", msgspec.inspect.type_info(struct)):
                routes.setdefault((name, allowed), {})[route.name] = None
    rows = [
        (f"`{name}`", allowed, names(where) if len(where) <= 3 else "many routes")
        for (name, allowed), where in sorted(routes.items(), key=lambda item: (item[0][0], len(item[1])))
    ]
    return table(("Field", "Allowed", "In"), rows)


def _bounds(name, kind):
    match kind:
        case msgspec.inspect.StructType():
            for field in kind.fields:
                yield from _bounds(field.encode_name, field.type)
        case msgspec.inspect.Metadata():
            yield from _bounds(name, kind.type)
        case msgspec.inspect.UnionType():
            for each in kind.types:
                yield from _bounds(name, each)
        case msgspec.inspect.ListType(max_length=int(most)):
            yield name, f"up to {number(most)} items"
            if isinstance(kind.item_type, msgspec.inspect.StructType):
                yield from _bounds(name, kind.item_type)
        case msgspec.inspect.StrType(max_length=int(most)):
            yield name, f"{kind.min_length or 0} to {number(most)} characters"
        case msgspec.inspect.IntType(ge=int(least), le=int(most)):
            yield name, f"{least} to {'2^53 - 1' if most == 2**53 - 1 else number(most)}"
