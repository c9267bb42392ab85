"""`init` beside other tables."""

import pytest

from controller.cli.setup.configure import init
from controller.config.load import load_config


def made(path):
    init(path)
    return load_config(path, needs_driver=False)


def ports(config):
    return config.api.listen.port, config.metrics.listen.port


def test_forty_tables_get_ports_of_their_own_and_leave_the_bridges_default(tmp_path):
    given = [ports(made(tmp_path / f"table-{number}.toml")) for number in range(40)]
    assert given[:2] == [(8750, 9750), (8751, 9751)]
    assert len({8760, 9760}.union(*given)) == 82


@pytest.mark.parametrize(
    ("neighbour", "text", "step"),
    [
        ("tableside/defaults.toml", '[table]\ngame = "roulette"', 1),
        (
            "tableside/broken.toml",
            '[table\n[api]\nlisten = "0.0.0.0:8750"\n[metrics]\nlisten = "[::1]:9751"',
            2,
        ),
        ("tableside/dotted.toml", 'api.listen = "127.0.0.1:9750"', 1),
        ("tableside-bridge/one.toml", '[api]\nlisten = "127.0.0.1:8750"', 1),
        ("tableside/staff.toml", '[[users]]\nname = "anna"', 0),
    ],
)
def test_a_neighbours_ports_are_passed_over(tmp_path, neighbour, text, step):
    for folder in ("tableside", "tableside-bridge"):
        (tmp_path / folder).mkdir()
    (tmp_path / neighbour).write_text(text)
    assert ports(made(tmp_path / "tableside/new.toml")) == (8750 + step, 9750 + step)


@pytest.mark.parametrize(
    ("lists", "taken"),
    [
        (["staff.toml", "./staff.toml"], "staff.toml"),
        (["staff.toml", "vip.toml"], None),
        (["staff.toml", None], None),
        ([None], None),
    ],
)
def test_a_staff_list_is_taken_over_only_if_every_neighbour_has_it(tmp_path, lists, taken):
    for number, name in enumerate(lists):
        key = f'users_file = "{name}"' if name else ""
        (tmp_path / f"{number}.toml").write_text(f'[table]\ngame = "roulette"\n{key}')
    assert made(tmp_path / "new.toml").table.users_file == (taken and tmp_path / taken)
