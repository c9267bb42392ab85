"""Checks of the configuration that `tableside check` cannot make, as they depend on this machine."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import BaseModel

from controller.adapters.http import settings as api_settings
from controller.adapters.nats.settings import check_floor
from controller.config.expiry import ExpiredTokens
from controller.config.load import load_config
from controller.config.model import Config
from controller.core.currencies import agreed_digits
from controller.journal.reader import reading
from controller.journal.records import JournalError
from controller.runtime.settings import Address
from controller.tools.diagnosis.finding import Finding, fail, ok, warn
from controller.tools.diagnosis.installation import Installation
from drivers.errors import ConfigError
from drivers.registry import find_entry, outside_drivers, package_of
from drivers.settings import SerialSettings
from drivers.shoes.cards import BUILT_IN, CardMap

HIDDEN_BY_SANDBOX = {"ProtectHome": ("/home", "/root", "/run/user"), "PrivateTmp": ("/tmp", "/var/tmp")}
EXPIRY_NOTICE_DAYS = 30


def check_config(installation: Installation) -> Iterator[Finding]:
    table = installation.config.table
    yield ok("config", f"{table.id} plays {table.game} and runs as {installation.account.name}")
    if (driver := installation.config.device.driver) in outside_drivers():
        yield ok("driver", f"{driver} loads from {' '.join(package_of(find_entry(driver)))}")
    in_force = ExpiredTokens(table.state_dir).without_expired(installation.config)
    if not any(user.role == "supervisor" for user in in_force.users):
        yield warn(
            "config",
            "there is no supervisor, so nobody can open the table",
            "Add one with `tableside add-user`.",
        )
    for path in (installation.config_path.absolute(), *_named_files(installation.config)):
        if path != table.state_dir:
            yield from _check_readable(installation, path)


def _named_files(section: BaseModel) -> Iterator[Path]:
    for key, value in section:
        if isinstance(value, Path):
            if key in section.model_fields_set or os.path.lexists(value):  # a default need not be there
                yield value
        elif isinstance(value, CardMap) and value not in BUILT_IN.values():
            yield Path(value.name)
        elif isinstance(value, BaseModel):
            yield from _named_files(value)


def _check_readable(installation: Installation, path: Path) -> Iterator[Finding]:
    if not path.exists():
        yield fail(
            "config", f"{path} does not exist", "Put it there, or correct its path in the configuration."
        )
        return
    if obstacle := installation.account.obstacle(path, os.R_OK):
        yield fail(
            "permissions", f"{installation.account.name} cannot read {path}", installation.let_read(obstacle)
        )
    name = installation.host.name_of(path.resolve()) if installation.unit else ""
    for setting, folders in HIDDEN_BY_SANDBOX.items():
        if installation.unit.get(setting) == "yes" and any(Path(name).is_relative_to(top) for top in folders):
            yield fail("sandbox", f"{setting}= hides {path} from the service", "Move it to /etc/tableside.")


def check_expiry(installation: Installation) -> Iterator[Finding]:
    expired = ExpiredTokens(installation.config.table.state_dir)
    soon = datetime.now(UTC) + timedelta(days=EXPIRY_NOTICE_DAYS)
    for user in installation.config.users:
        if expired.has_expired(user) or (user.expires and user.expires < soon):
            ends = "expired" if expired.has_expired(user) else "expires"
            remedy = "Run `tableside remove-user`, then `add-user` if they stay."
            yield warn("users", f"the token of {user.name} {ends} at {user.expires}", remedy)


def check_currency(installation: Installation) -> Iterator[Finding]:
    config = installation.config
    try:
        with suppress(JournalError), reading(config.journal_path) as journal:  # there may be none yet
            if journal.head()[0]:
                unit = journal.currency()
                agreed_digits(unit["currency"], unit["currency_digits"], config.table.currency_digits)
    except ConfigError as error:
        yield fail("currency", str(error), f"Edit {installation.config_path}, then {installation.restart}.")


def check_tls(installation: Installation) -> Iterator[Finding]:
    api = installation.config.api
    if not (api.tls_cert and api.tls_key):
        if not api.listen.is_loopback:
            yield warn("tls", "tokens cross the network in the clear", "Set api.tls_cert and api.tls_key.")
        return
    if not (api.tls_cert.exists() and api.tls_key.exists()):
        return  # check_config says which
    try:
        api_settings.tls_context(api)
    except ConfigError as error:
        yield fail("tls", str(error), "Check that the key is the certificate's own, with no passphrase.")
        return
    yield ok("tls", "the certificate and its key belong together")
    openssl = ("openssl", "x509", "-noout", "-in", str(api.tls_cert))
    ends = installation.host.properties(*openssl, "-enddate").get("notAfter")
    if ends and not installation.host.ask(*openssl, "-checkend", str(EXPIRY_NOTICE_DAYS * 86_400)):
        level = warn if installation.host.ask(*openssl, "-checkend", "0") else fail
        yield level("tls", f"the certificate's last day is {ends}", f"Renew it, then {installation.reload}.")


def check_nats(installation: Installation) -> Iterator[Finding]:
    """The settings only: a broker that is down is for the table's lag alert."""
    try:
        check_floor(installation.config.nats)
    except ConfigError as error:
        yield fail("nats", str(error), f"Correct the [nats] section, then {installation.restart}.")


def check_neighbours(installation: Installation) -> Iterator[Finding]:
    """A second table usually starts as a copy of the first one's file."""
    if not installation.unit:
        return
    for path in sorted(installation.config_path.parent.glob("*.toml")):
        if path.name == installation.config_path.name:
            continue
        try:
            neighbour = load_config(path)
        except ConfigError:
            continue  # it cannot run, so it takes nothing
        for key in _shared_keys(installation.config, neighbour):
            yield fail("neighbours", f"{key} is the same in {path}", f"Give each table its own {key}.")


def _shared_keys(ours: Config, theirs: Config) -> Iterator[str]:
    yield from (key for claim, key in _claims(ours).items() if claim in _claims(theirs))
    for key, address in _listeners(ours).items():
        if any(_overlap(address, other) for other in _listeners(theirs).values()):
            yield key


def _claims(config: Config) -> dict[tuple[str, str], str]:
    claims = {
        ("id", config.table.id): "table.id",
        ("folder", os.path.realpath(config.table.state_dir)): "table.state_dir",
    }
    for section, device in (("wheel", config.wheel), ("shoe", config.shoe), ("display", config.display)):
        if isinstance(device, SerialSettings):
            claims["device", os.path.realpath(device.port)] = f"{section}.port"
        elif device:
            claims["device", device.address] = f"{section}.usb"
    return claims


def _listeners(config: Config) -> dict[str, Address]:
    return {"api.listen": config.api.listen, "metrics.listen": config.metrics.listen}


def _overlap(one: Address, other: Address) -> bool:
    hosts = {host.replace("localhost", "127.0.0.1") for host in (one.host, other.host)}
    return one.port == other.port and (len(hosts) == 1 or bool(hosts & {"0.0.0.0", "::"}))
