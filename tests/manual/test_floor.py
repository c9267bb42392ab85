"""Runs the commands of docs/operate/floor.md as they are printed.

The test stands in for root, systemd and the editor, and a folder for the second computer.
"""

import contextlib
import re

import httpx
import pytest

from controller.config.load import load_config
from simulators.live import free_ports, wait_until
from tests.manual.test_first_round import Technician
from tests.support.printed_code import code_blocks

PAGE = "operate/floor.md"


def start(technician, config):
    """On ports of the test's own, and with no device."""
    text = re.sub(r"(?<=127\.0\.0\.1:)\d+", lambda _: str(*free_ports(1)), config.read_text())
    config.write_text(text.replace("/dev/ttyACM0", str(config.with_suffix(".port"))))
    technician.start(f"exec tableside run --config {config}")
    url = f"{load_config(config).api.url}/v1/me"

    def admits(user):
        with contextlib.suppress(httpx.TransportError):
            return technician.http.get(
                url, headers={"Authorization": f"Bearer {technician.tokens[user]}"}
            ).is_success

    wait_until(lambda: admits("pit-1"), f"{config.stem} to start")
    return admits


@pytest.mark.integration("scp")
def test_one_table_becomes_a_floor(tmp_path):
    first, second, far = (
        tmp_path / "roulette-1.toml",
        tmp_path / "baccarat-1.toml",
        tmp_path / "far/red-dog-1.toml",
    )
    far.parent.mkdir()
    with contextlib.ExitStack() as stack:
        technician = Technician(tmp_path, stack)
        technician.moved["root@studio-2:/etc/tableside"] = str(far.parent)
        technician.run(f"tableside init --config {first}")
        for user in ("pit-1 --role supervisor", "croupier-1 --role croupier"):
            technician.run(f"tableside add-user {user} --config {first}")
        tables = [start(technician, first)]

        shared = f"[table]\n{code_blocks(PAGE, 'toml')[0]}"
        settings, header, users = first.read_text().partition("[[users]]")
        first.write_text(settings.replace("[table]\n", shared))
        for folder in (tmp_path, far.parent):
            (folder / "staff.toml").write_text(header + users)
        technician.run(f"tableside init --config {far} --game red_dog")
        far.write_text(far.read_text().replace("[table]\n", shared))
        tables.append(start(technician, far))

        for line in "".join(code_blocks(PAGE, "sh")).splitlines():
            if line.startswith("sudo systemctl "):
                tables.append(start(technician, second))
                assert all(admits("croupier-1") for admits in tables)
            elif line.startswith("sudo "):
                printed = technician.run(line)

        wait_until(
            lambda: all(admits("anna") and not admits("croupier-1") for admits in tables), "the new list"
        )
        assert re.search(r"(?s)roulette-1 .*baccarat-1 .*Total ", printed)
