"""What clients get from a real service that is told to stop."""

import asyncio
import multiprocessing
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from controller.core.commands.queries import ReadTable
from controller.core.refusal import Refusal
from controller.runtime import channel
from controller.runtime.channel import RemoteTable
from controller.runtime.engine import Request
from controller.runtime.inbox import Inbox
from simulators.live import LiveTable, new_id, wait_until
from simulators.virtual import PLATFORM
from tests.support.network.api_clients import processes_of

READS = ["/v1/table", "/v1/wagers", "/v1/players/a", "/v1/rounds/1", "/v1/wheel-health", "/v1/me", "/docs"]


def test_steady_requests_get_an_answer_or_503_or_no_connection(tmp_path):
    with LiveTable(tmp_path, table={"betting_seconds": 600}) as table, ThreadPoolExecutor(16) as pool:
        table.open()
        table.buy_in("a", 1)
        table.wait_for("betting")
        paths, replies = [*READS, *["/v1/buy-ins"] * 8], []

        def keep_asking(path):
            with httpx.Client(base_url=table.url, trust_env=False, timeout=30, verify=False) as client:
                while True:
                    try:
                        if path in READS:
                            reply = client.get(path, headers=table.headers("supervisor"))
                        else:
                            body = {"id": new_id(), "player": "a", "amount": 1}
                            reply = client.post(path, headers=table.headers("platform"), json=body)
                    except httpx.TransportError:
                        return
                    replies.append((path, reply.status_code))

        clients = [pool.submit(keep_asking, path) for path in paths]
        try:
            wait_until(lambda: {path for path, _ in list(replies)} == set(paths), "every route to answer")
            assert table.terminate() == 0
        finally:
            table.kill()
        for client in clients:
            client.result()
        table.start()
        balance = table.balance("a")
    assert {status for _, status in replies} <= {200, 503}
    assert "Traceback" not in table.log_path.read_text()
    assert balance == 1 + replies.count(("/v1/buy-ins", 200))


def test_a_request_that_is_still_arriving_gets_503(tmp_path):
    with LiveTable(tmp_path) as table, socket.create_connection(table.config.api.listen, 30) as client:
        client.sendall(
            b"POST /v1/buy-ins HTTP/1.1\r\nHost: table\r\nContent-Length: 50\r\nExpect: 100-continue\r\n"
            b"Authorization: Bearer %s\r\n\r\n" % table.tokens["platform"].encode()
        )
        assert client.recv(4096).startswith(b"HTTP/1.1 100")
        assert table.terminate() == 0
        reply = client.makefile("rb").read()
    assert reply.startswith(b"HTTP/1.1 503") and b'"error":"stopping"' in reply
    assert "Traceback" not in table.log_path.read_text()


def test_a_closed_inbox_refuses_what_waited_and_what_comes_later():
    inbox, waiting, late = Inbox(), Request(ReadTable(), PLATFORM), Request(ReadTable(), PLATFORM)
    inbox.submit(waiting)
    inbox.close()
    inbox.submit(late)
    for refusal in (waiting.answer, late.answer):
        assert (refusal.code, refusal.status) == ("stopping", 503)
    assert inbox.take() == []


def test_the_apis_process_ends_with_the_table(tmp_path):
    with LiveTable(tmp_path) as table:
        _, api = processes_of(table.process)
        table.kill()
        stat = Path(f"/proc/{api}/stat")
        wait_until(lambda: not stat.exists() or ") Z " in stat.read_text(), "the API's process to end")


def test_a_request_that_the_table_never_answers_gets_503(virtual, monkeypatch):
    monkeypatch.setattr(channel, "ANSWER_SECONDS", 1)
    config, (ours, theirs) = virtual().config, multiprocessing.Pipe()
    ours.send((0, {}))

    async def ask():
        remote = RemoteTable(theirs, config)
        remote.start(print)
        await remote.ask(ReadTable(), PLATFORM)

    with pytest.raises(Refusal, match="did not answer in time"):
        asyncio.run(ask())


def test_a_table_that_ends_while_its_api_starts_leaves_no_traceback(virtual):
    config = virtual().config
    ours, theirs = multiprocessing.Pipe()
    ours.send((0, {}))
    ours.close()

    async def start():
        remote = RemoteTable(theirs, config)
        remote.start(print)
        await remote.stopped.wait()
        return remote.killed

    assert asyncio.run(start())
