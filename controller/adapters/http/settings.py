"""The `[api]` section and `[[users]]`."""

import ipaddress
import re
import ssl
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from controller.core.actors import UserRole
from controller.runtime.settings import Address, Listen
from drivers.errors import ConfigError
from drivers.settings import FilePath, Section


def _check_origin(text: str) -> str:
    """Spelt as browsers send it."""
    origin = re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", text.lower().removesuffix("/"))
    if not re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?", origin):
        raise ValueError(
            'write a scheme and a host, with no path or wildcard, such as "https://casino.example"'
        )
    return origin


def _check_ancestor(text: str) -> str:
    if "[" in (origin := _check_origin(text)):
        raise ValueError("write a name or an IPv4 address, since a browser's policy cannot name an IPv6 one")
    return origin


def _check_network(text: str) -> str:
    try:
        return str(ipaddress.ip_network(text))
    except ValueError:
        raise ValueError('write an IP address or a network, such as "127.0.0.1" or "10.1.0.0/24"') from None


class ApiSection(Section):
    listen: Listen = Address("127.0.0.1", 8750)
    """The API's address. Beyond loopback it needs `tls_cert`, or `allow_plain_http`."""
    tls_cert: FilePath | None = None
    """A PEM certificate, with any intermediates."""
    tls_key: FilePath | None = None
    """The certificate's PEM key, without a passphrase."""
    allow_plain_http: bool = False
    """Lets tokens cross the network unencrypted."""
    allowed_origins: list[Annotated[str, AfterValidator(_check_origin)]] = Field(default=[], max_length=100)
    """Web pages elsewhere that may call the API, such as `https://casino.example`."""
    frame_ancestors: list[Annotated[str, AfterValidator(_check_ancestor)]] = Field(default=[], max_length=20)
    """Web pages that may embed `/terminal`, such as `https://casino.example`."""
    trusted_proxies: list[Annotated[str, AfterValidator(_check_network)]] = Field(default=[], max_length=100)
    """The addresses or networks of proxies whose `X-Forwarded-For` is believed."""

    @model_validator(mode="after")
    def _private(self) -> Self:
        if (self.tls_cert is None) != (self.tls_key is None):
            raise ValueError("tls_cert and tls_key go together: set both or neither")
        if not (self.listen.is_loopback or self.tls_cert or self.allow_plain_http):
            raise ValueError(
                f"listen = {self.listen} would send tokens over the network in the clear: "
                "set tls_cert and tls_key, or allow_plain_http = true"
            )
        return self

    @property
    def url(self) -> str:
        return f"{'https' if self.tls_cert else 'http'}://{self.listen.from_this_host}"


def _check_time(value: object) -> datetime:
    with suppress(ValueError):
        if (time := datetime.fromisoformat(str(value))).tzinfo:
            return time
    raise ValueError(f"write a time with its zone, such as 2027-06-30T00:00:00Z; it is {str(value)!r:.60}")


class User(Section):
    name: str = Field(min_length=1, max_length=64, pattern=r"^[^\x00-\x1f\x7f]+$")
    """The name under which the journal records this user's acts."""
    role: UserRole
    """What the user may do."""
    token_sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]
    """The SHA-256 of the user's token, in hex. The token itself is stored nowhere."""
    expires: Annotated[datetime, BeforeValidator(_check_time)] | None = None
    """When the token stops working, such as `2027-06-30T00:00:00Z`."""


class Access(NamedTuple):
    """What a reload sends to the API's process."""

    users: Sequence[User]
    api: ApiSection | None  # for its certificate. None leaves that as it is


def tls_context(api: ApiSection) -> ssl.SSLContext | None:
    """Raises ConfigError if the certificate or its key cannot be used."""
    if api.tls_cert is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # The empty password makes an encrypted key an error instead of a prompt that nobody sees.
        context.load_cert_chain(api.tls_cert, api.tls_key, password="")
    except OSError as error:
        raise ConfigError(
            f"api.tls_cert, api.tls_key: {api.tls_cert} and {api.tls_key} cannot be used: {error}. "
            "Name a PEM certificate and its unencrypted key, both readable by the service."
        ) from None
    return context
