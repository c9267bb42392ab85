"""Credentials and TLS, against a broker that insists on them."""

import asyncio
import base64
import binascii
import importlib.util
import json
import os
import subprocess
import sys

import nkeys
import pytest

from controller.adapters.nats.broker import BrokerError, connected
from controller.adapters.nats.settings import NatsSection, check_floor
from drivers.errors import ConfigError
from tests.support.network.nats import Server, needs_nats

OPERATOR, ACCOUNT, USER, SEED = 14 << 3, 0, 20 << 3, 18 << 3


def reach(url, **settings):
    section = NatsSection(servers=[url], **settings)
    check_floor(section)

    async def ask():
        async with connected(section, "test") as broker:
            return await broker.jetstream.account_info()

    return asyncio.run(ask())


def certificate(folder, name):
    cert, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split()
    names = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, *names, "-out", cert, "-keyout", key], check=True, capture_output=True)
    return cert, key


def new_key(kind):
    raw = bytes([SEED | kind >> 5, (kind & 31) << 3]) + os.urandom(32)
    seed = base64.b32encode(raw + binascii.crc_hqx(raw, 0).to_bytes(2, "little")).rstrip(b"=")
    return nkeys.from_seed(bytearray(seed))


def jwt(issuer, subject, kind, **claims):
    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    names = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode()}
    body = {**names, "iat": 1, "nats": {"type": kind, "version": 2, **claims}}
    signed = b".".join(
        encode(json.dumps(part).encode()) for part in ({"typ": "JWT", "alg": "ed25519-nkey"}, body)
    )
    return (signed + b"." + encode(issuer.sign(signed))).decode()


@needs_nats
def test_a_password(tmp_path):
    with Server(tmp_path, 'authorization { user: pit, password: "sésame" }') as server:
        file = tmp_path / "password"
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            file.write_text("sésame\r\n", encoding)
            assert reach(server.url, user="pit", password_file=file).streams == 0
        file.write_text("mistaken")
        for settings in ({}, {"user": "pit", "password_file": file}):
            with pytest.raises(BrokerError, match="Authorization Violation") as caught:
                reach(server.url, **settings)
            assert "mistaken" not in str(caught.value)


@needs_nats
def test_a_credentials_file(tmp_path):
    operator, system, account, user = map(new_key, (OPERATOR, ACCOUNT, ACCOUNT, USER))
    unlimited = dict.fromkeys(("subs", "data", "payload"), -1)
    limits = unlimited | dict.fromkeys(("conn", "disk_storage", "streams", "consumer"), -1)
    accounts = {
        system.public_key.decode(): jwt(operator, system, "account"),
        account.public_key.decode(): jwt(operator, account, "account", limits=limits),
    }
    settings = (
        f'operator: "{jwt(operator, operator, "operator")}"\nsystem_account: {system.public_key.decode()}\n'
        f"resolver: MEMORY\nresolver_preload: {json.dumps(accounts)}"
    )

    def credentials(seed, newline):
        lines = [
            *("-----BEGIN NATS USER JWT-----", jwt(account, user, "user", **unlimited)),
            *("------END NATS USER JWT------", "", "-----BEGIN USER NKEY SEED-----"),
            *(seed.decode(), "------END USER NKEY SEED------"),
        ]
        (tmp_path / "user.creds").write_text(newline.join(lines))
        return tmp_path / "user.creds"

    with Server(tmp_path, settings) as server:
        for newline in ("\n", "\r\n"):
            assert reach(server.url, credentials_file=credentials(user.seed, newline)).streams == 0
        with pytest.raises(BrokerError, match="Authorization Violation"):
            reach(server.url, credentials_file=credentials(new_key(USER).seed, "\n"))
        for seed in (b"S", b"SU!!", user.seed[:30], user.public_key):
            with pytest.raises(ConfigError, match=r"not a \.creds file"):
                reach(server.url, credentials_file=credentials(seed, "\n"))


@needs_nats
def test_tls_both_ways(tmp_path):
    (ca, key), (own, own_key) = certificate(tmp_path, "broker"), certificate(tmp_path, "table")
    with Server(
        tmp_path, f'tls {{ cert_file: "{ca}", key_file: "{key}", ca_file: "{own}", verify: true }}'
    ) as server:
        assert reach(server.url, tls_ca=ca, tls_cert=own, tls_key=own_key).streams == 0
        with pytest.raises(BrokerError, match="certificate verify failed"):
            reach(server.url, tls_ca=own, tls_cert=own, tls_key=own_key)
        with pytest.raises(BrokerError, match="no broker can be reached"):
            reach(server.url, tls_ca=ca)


@needs_nats
def test_tls_never_falls_back_to_plain_text(tmp_path, server):
    with pytest.raises(BrokerError, match="secure connection"):
        reach(server.url, tls_ca=certificate(tmp_path, "broker")[0])
    with pytest.raises(BrokerError, match="secure connection"):
        reach(server.url.replace("nats:", "tls:"))


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        *(
            ({"servers": [url]}, r"nats\.servers\[1\]")
            for url in ("", "broker", "http://broker", "nats://:1", "nats://b:port", "nats://u:hunter2@b")
        ),
        ({"user": "pit"}, "nats.password_file"),
        ({"user": "pit", "password_file": "absent"}, "nats.password_file: .* cannot be read"),
        ({"user": "pit", "password_file": "empty"}, "nats.password_file: .* is empty"),
        ({"user": "pit", "password_file": "words", "credentials_file": "words"}, "one or the other"),
        ({"credentials_file": "words"}, "nats.credentials_file"),
        ({"tls_ca": "words"}, "nats.tls_ca"),
        ({"tls_cert": "words"}, "both or neither"),
        ({"tls_cert": "words", "tls_key": "words"}, "nats.tls_cert"),
    ],
)
def test_bad_settings_are_named(tmp_path, settings, key):
    (tmp_path / "empty").touch()
    (tmp_path / "words").write_text("some words")
    section = NatsSection.model_validate(
        {"servers": ["nats://broker"], **settings}, context={"folder": tmp_path}
    )
    with pytest.raises(ConfigError, match=key) as caught:
        check_floor(section)
    assert "hunter2" not in str(caught.value)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "nats", None)
    assert importlib.util.find_spec("nats") is None
    check_floor(None)
    with pytest.raises(ConfigError, match="needs the nats extra"):
        check_floor(NatsSection(servers=["nats://broker"]))
