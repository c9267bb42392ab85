"""The staff list and expiring tokens, with no table running."""

from datetime import UTC, datetime, timedelta

import pytest

from controller.adapters.http.access import Tokens
from controller.cli.setup.configure import check
from controller.cli.setup.users import Role, add_user, remove_user
from controller.config import expiry
from controller.config.expiry import ExpiredTokens
from controller.config.load import load_config
from controller.config.staff_watch import StaffWatch
from controller.config.template import first_config
from controller.journal.reader import open_reader
from controller.tools.diagnosis.check_setup import check_expiry
from controller.tools.diagnosis.host import Host
from controller.tools.diagnosis.installation import Installation
from drivers.errors import ConfigError, UserError

SUPERVISOR = Role("supervisor")


@pytest.fixture
def folder(tmp_path):
    """Two tables that share a list, in which anna is."""
    folder = tmp_path / "etc/tableside"
    folder.mkdir(parents=True)
    for number, path in enumerate((folder / "one.toml", folder / "two.toml")):
        path.write_text(first_config(path, "roulette", (1 + number, 3 + number), "staff.toml"))
    add_user("anna", SUPERVISOR, folder / "one.toml")
    return folder


def names(path):
    return [user.name for user in load_config(path).users]


def test_users_go_to_the_list_unless_they_are_for_one_table(folder):
    add_user("ben", SUPERVISOR, folder / "staff.toml")
    for table in ("one.toml", "two.toml"):
        add_user("bridge", Role("platform"), folder / table, table_only=True)
    remove_user("bridge", folder / "two.toml")
    remove_user("anna", folder / "two.toml")
    assert (names(folder / "one.toml"), names(folder / "two.toml")) == (["bridge", "ben"], ["ben"])
    assert (folder / "staff.toml").stat().st_mode & 0o777 == 0o640  # the service's group reads it


def test_no_command_makes_a_clash_that_would_stop_a_table(folder):
    add_user("bridge", Role("platform"), folder / "two.toml", table_only=True)
    with pytest.raises(ConfigError, match=r"two\.toml: already has a user 'bridge'"):
        add_user("bridge", SUPERVISOR, folder / "one.toml")
    with pytest.raises(ConfigError, match=r"staff\.toml: already has a user 'anna'"):
        add_user("anna", SUPERVISOR, folder / "one.toml", table_only=True)


def test_a_mistyped_name_lists_everybody_and_a_mistyped_file_is_not_made(folder):
    add_user("bridge", Role("platform"), folder / "one.toml", table_only=True)
    with pytest.raises(UserError, match=r"no user 'ana'.*anna, bridge"):
        remove_user("ana", folder / "one.toml")
    with pytest.raises(ConfigError, match="cannot be read"):
        add_user("ben", SUPERVISOR, folder / "staf.toml")


@pytest.mark.parametrize("text", [None, "", "[[users"])
def test_the_list_is_not_taken_for_a_table(folder, tmp_path, text):
    if text is not None:
        (folder / "staff.toml").write_text(text)
    assert [path.name for path in Host(tmp_path).installed_configs()] == ["one.toml", "two.toml"]


def test_the_installers_check_passes_a_good_list_and_no_other(folder):
    check(folder / "staff.toml")
    (folder / "staff.toml").write_text('[[users]]\nname = "anna"')
    for name in ("staff.toml", "one.toml"):
        with pytest.raises(ConfigError, match=r"(?s)staff\.toml.*users\[1\]\.role: is missing"):
            check(folder / name)
    load_config(folder / "one.toml", needs_driver=False)  # so backups and reports go on


def test_a_copy_that_is_half_done_is_not_read(folder):
    config, watch, staff = load_config(folder / "one.toml"), StaffWatch(), folder / "staff.toml"
    whole = staff.read_text().replace("anna", "ben")
    seen = []
    for text in (None, None, "", whole, None):
        if text is not None:
            staff.write_text(text)
        config = watch.updated(config)
        seen += [user.name for user in config.users]
    assert seen == ["anna"] * 4 + ["ben"]


@pytest.mark.parametrize("typed", ["30/06/2999", "2999-06-30T06:00", "2020-01-01", ""])
def test_a_doubtful_or_past_expiry_is_refused(folder, typed):
    with pytest.raises(UserError, match="--expires"):
        add_user("ben", SUPERVISOR, folder / "one.toml", typed)


@pytest.mark.parametrize("written", ["2999-06-30", "2999-06-30T06:00:00", "true", "1"])
def test_an_expiry_in_the_file_needs_its_zone(folder, written):
    with (folder / "staff.toml").open("a") as file:
        file.write(f"expires = {written}\n")
    with pytest.raises(ConfigError, match=r"users\[1\]\.expires: write a time with its zone"):
        load_config(folder / "one.toml")


def test_a_clock_set_back_revives_no_token_even_after_a_restart(folder, virtual, monkeypatch):
    add_user("ben", SUPERVISOR, folder / "one.toml", "2999-06-30T02:00+02:00")
    config, ends = load_config(folder / "one.toml"), datetime(2999, 6, 30, tzinfo=UTC).timestamp()
    tokens, ben = Tokens(config.users, open_reader(virtual().config.journal_path)), config.users[1]
    admitted = []
    for now in (ends - 1, ends, ends - 86_400):
        monkeypatch.setattr(expiry.time, "time", lambda now=now: now)
        restarted = ExpiredTokens(folder)
        admitted.append(
            (bool(tokens.holder(ben.token_sha256)), ben in restarted.without_expired(config).users)
        )
        restarted.note_expired(config)
    assert admitted == [(True, True), (False, False), (False, False)]
    assert not restarted.has_expired(ben.model_copy(update={"expires": datetime(3000, 1, 1, tzinfo=UTC)}))


def test_doctor_warns_thirty_days_ahead(folder):
    path = folder / "one.toml"
    for name, days in (("soon", 29), ("later", 31)):
        add_user(name, SUPERVISOR, path, (datetime.now(UTC) + timedelta(days)).isoformat())
    (finding,) = check_expiry(Installation.find(Host(), path, load_config(path)))
    assert finding.level == "warn" and "the token of soon expires at" in finding.message
