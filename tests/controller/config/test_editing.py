"""`add-user` and `remove-user` change their own entry, and nothing else."""

import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from controller.cli.setup.users import Role, add_user, remove_user
from controller.config.load import load_config
from drivers.errors import UserError

TABLE = """\
[table]  # by the bar
id = "one"
game = "roulette"
currency = "EUR"
state_dir = "state"
"""
WHEEL = '[wheel]\ndriver = "sensorhead"\nport = "/dev/null"\n'


def entry(name, comment=""):
    return f'[[users]]\nname = "{name}"{comment}\nrole = "viewer"\ntoken_sha256 = "{name[0] * 64}"\n'


def inline(name):
    return f'{{ name = "{name}", role = "viewer", token_sha256 = "{name[0] * 64}" }}'


LAYOUTS = {
    "last": f"{TABLE}{WHEEL}\n{entry('anna')}\n# nights\n{entry('ben', '  # until May')}",
    "first": f"{TABLE}# nights\n{entry('ben', '  # until May')}\n# the wheel\n{WHEEL}{entry('anna')}",
    "named in another's": f"{TABLE}{WHEEL}{entry('anna', ' # trained by ben')}{entry('ben').rstrip()}",
    "indented": TABLE + WHEEL + (entry("ben") + entry("anna")).replace("\n", "\n  ").replace("[[", "[[ "),
    "inline": f"users = [\n  {inline('anna')},  # days\n  {inline('ben')},  # nights\n]\n{TABLE}{WHEEL}",
    "one line": f"users = [{inline('anna')}, {inline('ben')}]\n{TABLE}{WHEEL}",
}


@pytest.mark.parametrize("saved_as", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_removing_a_user_keeps_every_other_line(tmp_path, layout, saved_as):
    path, text = tmp_path / "table.toml", LAYOUTS[layout]
    path.write_text(text, encoding=saved_as[0], newline=saved_as[1])
    path.chmod(0o640)
    remove_user("ben", path)
    left, expected = path.read_text(), tomllib.loads(text)
    expected["users"] = [user for user in expected["users"] if user["name"] != "ben"]
    assert tomllib.loads(left) == expected
    others = [line for line in text.splitlines() if "#" in line and '"ben"' not in line]
    assert [line for line in left.splitlines() if "#" in line] == others
    assert path.stat().st_mode & 0o777 == 0o640


def test_removing_undoes_adding(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text(TABLE + WHEEL)
    add_user('O"Neill #2', Role("croupier"), path)
    with pytest.raises(UserError, match=r"""has no user 'Neill'. It has: O"Neill #2"""):
        remove_user("Neill", path)
    remove_user('O"Neill #2', path)
    assert path.read_text() == TABLE + WHEEL


def test_edits_at_the_same_time_are_all_kept(tmp_path):
    path, names = tmp_path / "table.toml", {f"user-{number}" for number in range(8)}
    path.write_text(TABLE + WHEEL)
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: add_user(name, Role("viewer"), path), names))
    assert {user.name for user in load_config(path).users} == names
