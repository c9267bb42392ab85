"""The `[nats]` section, what a connection needs of it, and what is wrong with it by key."""

import base64
import importlib.util
import re
import ssl
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import Field

from drivers.errors import ConfigError, UserError
from drivers.settings import FilePath, Section
from drivers.user_files import read_text

MAX_SECRET_BYTES = 65_536


class NatsSection(Section):
    servers: list[str] = Field(min_length=1, max_length=16)
    """Brokers, each `nats://HOST:PORT` or `tls://HOST:PORT`. No other server is ever tried."""
    stream: str = Field(default="TABLESIDE", pattern=r"^[A-Za-z0-9_-]{1,64}$")
    """The name of the floor's stream."""
    subject_prefix: str = Field(default="tableside", pattern=r"^[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*$")
    """The start of every subject."""
    replicas: int = Field(default=1, ge=1, le=5)
    """The number of copies that the brokers keep, if the table has to create the streams."""
    replica: Literal["off", "async", "sync"] = "off"
    """Keeps a replica for a spare machine. `sync` acknowledges nothing until the replica has it."""
    credentials_file: FilePath | None = None
    """A `.creds` file to sign in with."""
    user: str | None = None
    """A name to sign in with, instead of `credentials_file`."""
    password_file: FilePath | None = None
    """A file that holds the password of `user`."""
    tls_ca: FilePath | None = None
    """The PEM authority that signed the broker's certificate. Unset, the system's are trusted."""
    tls_cert: FilePath | None = None
    """The table's own PEM certificate, if the broker asks for one."""
    tls_key: FilePath | None = None
    """The certificate's PEM key, without a passphrase."""


def floor_section(section: NatsSection | None) -> NatsSection:
    """The section, once everything about it that can be checked without a broker has been."""
    if section is None:
        raise ConfigError('nats: is missing: add a [nats] section with servers = ["nats://HOST:4222"].')
    check_floor(section)
    return section


def replica_section(section: NatsSection | None) -> NatsSection:
    section = floor_section(section)
    if section.replica == "off":
        raise ConfigError(
            'nats.replica: is "off". Give a spare the same file as its table, with "sync" or "async".'
        )
    return section


def check_floor(section: NatsSection | None) -> None:
    if section is None:
        return
    if not all(importlib.util.find_spec(module) for module in ("nats", "nkeys")):
        raise ConfigError(
            "nats: this section needs the nats extra, which is not installed: "
            "run `pip install '.[nats]'` in a checkout of tableside, or remove the section."
        )
    for number, server in enumerate(section.servers, 1):
        _check_server(f"nats.servers[{number}]", server)
    connection_options(section)


def connection_options(section: NatsSection) -> dict[str, Any]:
    """Read anew for each connection, so that renewed secrets need no restart."""
    if (section.user is None) != (section.password_file is None):
        raise ConfigError("nats.user, nats.password_file: they go together: set both or neither.")
    if section.user and section.credentials_file:
        raise ConfigError("nats.user, nats.credentials_file: set one or the other.")
    options: dict[str, Any] = {"tls": _tls(section)}
    if section.password_file:
        options |= {"user": section.user, "password": _secret("password_file", section.password_file)}
    if section.credentials_file:
        options |= _credentials(section.credentials_file)
    return options


def _check_server(key: str, server: str) -> None:
    if "@" in server:
        raise ConfigError(
            f"{key}: holds a secret, which logs would show: use nats.user and nats.password_file."
        )
    try:
        url = urlsplit(server)
        sound = url.scheme in ("nats", "tls") and url.hostname and url.port != 0 and url.path in ("", "/")
    except ValueError:
        sound = False
    if not sound or not server.isprintable() or " " in server:
        raise ConfigError(f'{key}: write "nats://HOST:PORT" or "tls://HOST:PORT"; it is {server!r}.')


def _tls(section: NatsSection) -> ssl.SSLContext | None:
    if (section.tls_cert is None) != (section.tls_key is None):
        raise ConfigError("nats.tls_cert, nats.tls_key: they go together: set both or neither.")
    if not (
        section.tls_ca or section.tls_cert or any(urlsplit(url).scheme == "tls" for url in section.servers)
    ):
        return None
    try:
        authority = _secret("tls_ca", section.tls_ca) if section.tls_ca else None
        context = ssl.create_default_context(
            cadata=authority and authority.encode("ascii", "ignore").decode()
        )
    except (OSError, ValueError) as error:
        raise ConfigError(f"nats.tls_ca: {section.tls_ca} is no PEM certificate: {error}.") from None
    if section.tls_cert:
        try:
            context.load_cert_chain(section.tls_cert, section.tls_key, password="")
        except OSError as error:
            raise ConfigError(
                f"nats.tls_cert, nats.tls_key: they cannot be used: {error}. "
                "Name a PEM certificate and its unencrypted key, both readable by the service."
            ) from None
    return context


def _secret(key: str, path: Path) -> str:
    try:
        text = read_text(path, MAX_SECRET_BYTES * 16 if key == "tls_ca" else MAX_SECRET_BYTES).strip()
    except UserError as error:
        raise ConfigError(f"nats.{key}: {error}") from None
    if not text:
        raise ConfigError(f"nats.{key}: {path} is empty.")
    return text


def _credentials(path: Path) -> dict[str, Any]:
    """nats-py's own reader never returns from a file with no JWT in it, and trips over CRLF."""
    import nkeys  # type: ignore[import-untyped]

    text = _secret("credentials_file", path)
    jwt, seed = (re.search(rf"BEGIN {name}-+\s+(\S+)", text) for name in ("NATS USER JWT", "USER NKEY SEED"))
    wrong = ConfigError(f"nats.credentials_file: {path} is not a .creds file, with a user's JWT and seed.")
    if not (jwt and seed):
        raise wrong
    try:
        key = nkeys.from_seed(bytearray(seed[1].encode()))
    except (nkeys.NkeysError, ValueError, IndexError):
        raise wrong from None
    return {
        "user_jwt_cb": jwt[1].encode,
        "signature_cb": lambda nonce: base64.b64encode(key.sign(nonce.encode())),
    }
