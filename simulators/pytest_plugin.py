"""The `start_table` fixture, for a conftest.py with `pytest_plugins = ["simulators.pytest_plugin"]`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any

import pytest

from simulators.testing import SimulatedTable


@pytest.fixture
def start_table(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., SimulatedTable]]:
    """`start_table(game, **sections)` gives a new, open SimulatedTable, which is stopped after the test."""
    with ExitStack() as tables:

        def start(game: str = "roulette", **sections: Mapping[str, Any]) -> SimulatedTable:
            return tables.enter_context(SimulatedTable(tmp_path_factory.mktemp("table"), game, **sections))

        yield start
