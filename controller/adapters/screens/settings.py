"""The `[floor]` section."""

import re
from collections import Counter
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from controller.runtime.settings import is_loopback
from drivers.settings import Section

MAX_TABLES = 100

# No more than a content security policy can name, and it cannot name an IPv6 address.
_ADDRESS = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9-]+(\.[a-z0-9-]+)*)(:(?P<port>[1-9][0-9]{0,4}))?"
    r"(?P<path>(/[\w~-][\w.~-]*)*)/?",
    re.ASCII | re.IGNORECASE,
)


def _check_address(text: str) -> str:
    """Returns the address as browsers spell it."""
    parts = _ADDRESS.fullmatch(text.strip())
    if not parts or int(parts["port"] or 0) > 65535:
        raise ValueError(
            'write a name or an IPv4 address, such as "https://table-1.example:8750" or '
            f'"https://tables.example/tables/table-1"; it is {text!r:.80}'
        )
    scheme = parts["scheme"].lower()
    port = "" if parts["port"] in (None, {"http": "80", "https": "443"}[scheme]) else f":{parts['port']}"
    return f"{scheme}://{parts['host'].lower()}{port}{parts['path']}"


class FloorSection(Section):
    tables: list[Annotated[str, AfterValidator(_check_address)]] = Field(default=[], max_length=MAX_TABLES)
    """The tables on `/floor`, this one included, as a browser reaches them. Their pages may call this API."""

    @model_validator(mode="after")
    def _one_page_can_read_them(self) -> Self:
        if twice := [address for address, count in Counter(self.tables).items() if count > 1]:
            raise ValueError(f"tables lists {twice[0]} twice: remove one")
        if len({urlsplit(address).scheme for address in self.tables}) > 1:
            raise ValueError("tables mixes http and https, which browsers refuse: use https for all")
        return self

    @property
    def origins(self) -> list[str]:
        return [f"{parts.scheme}://{parts.netloc}" for parts in map(urlsplit, self.tables)]

    @property
    def in_the_clear(self) -> list[str]:
        """The addresses to which a token would cross the network unencrypted."""
        plain = (address for address in self.tables if address.startswith("http:"))
        return [address for address in plain if not is_loopback(urlsplit(address).hostname or "")]
