"""`floor.tables`: what it accepts, whom it lets in, and what `doctor` says of it."""

from types import SimpleNamespace

import pytest

from controller.adapters.screens.settings import FloorSection
from controller.tools.diagnosis.check_floor_page import check_floor_page
from drivers.errors import ConfigError
from simulators.floor import floor_of, running
from simulators.live import free_ports
from simulators.setup import write_config


def test_addresses_are_spelt_as_a_browser_spells_them():
    floor = FloorSection(tables=["HTTPS://Tables.Example:443/tables/Roulette-1/", " https://10.0.0.2:8750"])
    assert floor.tables == ["https://tables.example/tables/Roulette-1", "https://10.0.0.2:8750"]
    assert floor.origins == ["https://tables.example", "https://10.0.0.2:8750"]


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        *(
            ([address], "write a name or an IPv4 address")
            for address in (
                "10.0.0.2:8750",
                "https://*.example",
                "https://a.example; script-src *",
                "https://user:secret@a.example",
                "https://a.example/x/../y",
                "https://a.example/?x",
                "https://a.example:70000",
                "https://[::1]:8750",
            )
        ),
        (["https://a.example", "https://A.example/"], "lists https://a.example twice"),
        (["https://a.example", "http://127.0.0.1:8750"], "mixes http and https"),
        (["http://10.0.0.2:8750"], "in the clear"),
        ([f"https://t{number}.example" for number in range(101)], "100"),
    ],
)
def test_a_list_that_is_unsafe_or_cannot_work_is_refused(tmp_path, tables, cause):
    with pytest.raises(ConfigError, match=f"(?s)floor.*{cause}"):
        write_config(tmp_path, "roulette", {"floor": {"tables": tables}})


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    with running(
        floor_of(tmp_path_factory.mktemp("floor"), [{"game": "roulette"}, {"game": "red_dog"}])
    ) as both:
        yield both


def test_only_listed_tables_can_call_or_be_called(tables):
    one, other = tables

    def allowed(origin):
        asking = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "authorization"}
        return one.http.options("/v1/summary", headers={"Origin": origin, **asking}).is_success

    assert allowed(other.url) and not allowed("http://127.0.0.1:1")
    floor, pit = (one.http.get(page).headers["Content-Security-Policy"] for page in ("/floor", "/pit"))
    assert f"connect-src {one.url}/v1/ {other.url}/v1/ 'self';" in floor
    assert other.url not in pit


def test_only_supervisors_and_auditors_read_a_summary(tables):
    table = tables[0]
    readers = {role for role in table.tokens if table.request(role, "GET", "/v1/summary").is_success}
    assert readers == {"supervisor", "visitor", "auditor"}


def test_doctor_says_where_the_tables_do_not_list_each_other(tables):
    one, other = (table.url for table in tables)
    alias, dead = one.replace("127.0.0.1", "localhost"), f"http://127.0.0.1:{free_ports(1)[0]}"

    def said(*listed):
        config = tables[0].config.model_copy(update={"floor": FloorSection(tables=list(listed))})
        return [f"{each.level}: {each.message}" for each in check_floor_page(SimpleNamespace(config=config))]

    assert said() == []
    assert said(one, other) == ["ok: 2 of 2 tables answer, and list each other"]
    assert said(other) == [
        "warn: floor.tables leaves out this table, roulette-1",
        f"warn: other tables list {one}, and this one does not",
    ]
    assert said(one, other, dead, f"{other}/elsewhere") == [
        f"warn: no table answers at {dead}",
        f"warn: {other}/elsewhere has no floor page",
        f"warn: {one} does not list {dead} and 1 more",
        f"warn: {other} does not list {dead} and 1 more",
    ]
    assert f"warn: {alias} is roulette-1, and so is another address" in said(one, other, alias)
