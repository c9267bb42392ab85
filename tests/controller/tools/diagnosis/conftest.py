import tempfile
from pathlib import Path

import pytest

from tests.support.system.fake_host import FakeHost


@pytest.fixture
def host():
    """A healthy roulette table. Not in tmp_path, whose parents are closed to the service's account."""
    with tempfile.TemporaryDirectory() as folder:
        host = FakeHost(Path(folder).resolve())
        host.plug_adapter()
        host.configure()
        yield host
        host.close()
