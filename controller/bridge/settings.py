"""The bridge's configuration file."""

import ssl
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator
from yarl import URL

from controller.adapters.http.settings import ApiSection, tls_context
from controller.config.load import parse_toml, read_config_text, validate
from controller.runtime.settings import Address, Listen, is_loopback
from drivers.errors import ConfigError, UserError
from drivers.settings import FilePath, Section
from drivers.user_files import read_text

MAX_SECRET_BYTES = 4096
MIN_SECRET_CHARACTERS = 24


def _check_url(text: str) -> str:
    with suppress(ValueError):
        url = URL(text.strip())
        if url.scheme in ("http", "https") and url.host and not (url.query or url.fragment or url.user):
            return str(url).rstrip("/")
    raise ValueError('write an address with no query or password, such as "https://wallet.example/live"')


class Peer(Section):
    url: Annotated[str, AfterValidator(_check_url)]
    """The base address. Beyond loopback it needs HTTPS, or `allow_plain_http`."""
    ca_file: FilePath | None = None
    """A PEM file of the certificates to trust. Unset, the system's are trusted."""
    allow_plain_http: bool = False
    """Lets requests cross the network unencrypted."""

    @model_validator(mode="after")
    def _private(self) -> Self:
        url = URL(self.url)
        if url.scheme == "http" and not (self.allow_plain_http or is_loopback(url.host or "")):
            raise ValueError(
                f"url = {self.url} would cross the network in the clear: "
                "use https, or allow_plain_http = true"
            )
        return self

    def tls(self) -> ssl.SSLContext | bool:
        """True stands for the system's own certificates."""
        if self.ca_file is None:
            return True
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError as error:
            raise ConfigError(f"ca_file: {self.ca_file} cannot be used: {error}. Name a PEM file.") from None


class TableSection(Peer):
    token_file: FilePath
    """A file that holds a token with the role `platform`."""

    def token(self) -> str:
        return _read_secret("table.token_file", self.token_file)


class WalletSection(Peer):
    secret_file: FilePath
    """A file that holds the shared secret, of at least 24 characters."""
    timeout_seconds: float = Field(default=2, gt=0, le=60)
    """The time allowed for one call."""
    bet_seconds: float = Field(default=4, gt=0, le=60)
    """The time allowed for all attempts at a stake's debit, from when its turn comes."""
    calls_at_once: int = Field(default=512, ge=1, le=1000)
    """Stakes, payments and balances each have this many, so that no crowd of winners delays a bet."""

    def secret(self) -> str:
        return _read_secret("wallet.secret_file", self.secret_file)


class BridgeSection(Section):
    state_dir: FilePath
    """The folder for the bridge's records. It is created if absent."""


class BridgeApi(ApiSection):
    listen: Listen = Address("127.0.0.1", 8760)


class BridgeMetrics(Section):
    listen: Listen = Address("127.0.0.1", 9760)
    """The address of `/metrics`, which takes no token."""


class BridgeConfig(Section):
    bridge: BridgeSection
    table: TableSection
    wallet: WalletSection
    api: BridgeApi = BridgeApi()
    metrics: BridgeMetrics = BridgeMetrics()

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        if self.api.listen == self.metrics.listen:
            raise ValueError("metrics.listen: it is the same as api.listen: choose another port")
        if self.table.url == self.api.url:
            raise ValueError("table.url: it is the bridge's own api.listen: give the table's address")
        return self

    @property
    def store_path(self) -> Path:
        return self.bridge.state_dir / "bridge.db"

    def check_files(self) -> None:
        self.table.token()
        self.wallet.secret()
        self.table.tls()
        self.wallet.tls()
        tls_context(self.api)


def load_bridge_config(path: Path) -> BridgeConfig:
    return validate(BridgeConfig, parse_toml(read_config_text(path), path), path)


def _read_secret(key: str, path: Path) -> str:
    try:
        secret = read_text(path, MAX_SECRET_BYTES).strip()
    except UserError as error:
        raise ConfigError(f"{key}: {error}") from None
    if len(secret) < MIN_SECRET_CHARACTERS or not all("!" <= each <= "~" for each in secret):
        raise ConfigError(
            f"{key}: {path} should hold one word of at least {MIN_SECRET_CHARACTERS} ASCII characters, "
            "and nothing else."
        )
    return secret
