"""Real nats-servers on loopback, and what a consumer finds on them."""

import asyncio
import contextlib
import json
import subprocess

import pytest

from controller.adapters.nats.broker import BrokerError, connected
from controller.adapters.nats.settings import NatsSection
from controller.core.audience import for_floor
from controller.journal.reader import reading
from simulators.live import free_ports, wait_until
from tests.support.system.programs import find_program

needs_nats = pytest.mark.integration("nats-server")


class Server:
    def __init__(self, folder, settings="", port=None, storage=""):
        folder.mkdir(parents=True, exist_ok=True)
        port = port or free_ports(1)[0]
        self.url = f"nats://127.0.0.1:{port}"
        self._folder = folder
        (folder / "nats.conf").write_text(
            f'listen: "127.0.0.1:{port}"\nserver_name: n{port}\n'
            f'jetstream {{ store_dir: "{folder}"\n{storage} }}\n{settings}'
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        log = self._folder / "nats.log"
        with log.open("wb") as file:
            command = [find_program("nats-server"), "-c", self._folder / "nats.conf"]
            self.process = subprocess.Popen(command, stderr=file)
        wait_until(lambda: "Server is ready" in log.read_text() or self.process.poll(), "nats-server")
        assert self.process.poll() is None, log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextlib.contextmanager
def cluster(folder, storage=""):
    """Three nodes, by the names that JetStream knows them by. `storage` holds settings of JetStream."""
    ports = free_ports(6)
    routes = ", ".join(f'"nats://127.0.0.1:{port}"' for port in ports[3:])
    with contextlib.ExitStack() as stack:
        yield {
            f"n{port}": stack.enter_context(
                Server(
                    folder / f"n{port}",
                    f'cluster {{ name: floor, listen: "127.0.0.1:{route}", routes: [{routes}] }}',
                    port,
                    storage,
                )
            )
            for port, route in zip(ports[:3], ports[3:], strict=True)
        }


def ask(servers, question):
    """Runs `question(jetstream)` once a broker will answer it."""

    async def attempt():
        with contextlib.suppress(BrokerError):
            async with connected(NatsSection(servers=servers), "test") as broker:
                return [await question(broker.jetstream)]

    return wait_until(lambda: asyncio.run(attempt()), "an answer from the broker")[0]


def stored(servers):
    """Every message of the stream, in order, read as any consumer would."""

    async def read(jetstream):
        count = (await jetstream.stream_info("TABLESIDE")).state.messages
        subscription = await jetstream.subscribe("tableside.>", ordered_consumer=True)
        return [json.loads((await subscription.next_msg(timeout=10)).data) for _ in range(count)]

    return ask(servers, read)


def journalled(config):
    """What a consumer should end with."""
    events, journal_id = [], None
    with reading(config.journal_path) as journal:
        for record in journal.records_after(0):
            journal_id = getattr(record.event, "journal_id", journal_id)
            events.append(
                for_floor(record.event, detail=True)
                | {"hash": record.hash, "table": config.table.id, "journal_id": journal_id}
            )
    return events
