"""The page shows the example package, which test_plugins.py and `make test-installed` run."""

from tests.support.printed_code import DOCS, code_blocks

PAGE, EXAMPLE = "devices/writing-a-driver.md", DOCS / "examples/driver"


def test_the_page_prints_the_examples_own_code():
    assert code_blocks(PAGE, "python") == [(EXAMPLE / "example_wheel/__init__.py").read_text()]
    assert code_blocks(PAGE, "toml")[0] in (EXAMPLE / "pyproject.toml").read_text()


def test_the_whole_example_is_under_100_lines():
    files = [path for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".toml", ".jsonl")]
    assert 0 < sum(len(path.read_text().splitlines()) for path in files) < 100
