import pytest

from tests.support.network.nats import Server


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "nats") as running:
        yield running
