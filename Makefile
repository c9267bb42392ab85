PYTHON ?= python3
DEV := .venv
RUN := .venv-demo
GAME ?= roulette
TEST_JOBS ?= 3

# A file's tests stay in one process, so that a service which they share is started once.
PARALLEL_TESTS = $(DEV)/bin/pytest -q -n $(TEST_JOBS) --dist loadfile
WALLET ?= table

# The tests start hundreds of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-integration test-slow lint docs diagrams lock clean

demo: $(RUN)/.installed
	exec $(RUN)/bin/tableside-sim demo $(GAME) --wallet $(WALLET)

test: $(DEV)/.installed
	$(PARALLEL_TESTS) -m 'not slow and not integration'

test-integration: $(DEV)/.installed
	$(PARALLEL_TESTS) -m 'not slow and integration'

test-slow: $(DEV)/.installed
	$(DEV)/bin/pytest -q -m slow --timeout 3600 -s

lint: $(DEV)/.installed
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports

# Redraws the parts of the manual that come from the code's own declarations.
docs diagrams: $(DEV)/.installed
	$(DEV)/bin/python -m tests.support.generated_docs

define install
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $< $(1) -e .
	touch $@
endef

$(RUN)/.installed: systemd/requirements.txt pyproject.toml
	$(install)

$(DEV)/.installed: tests/requirements.txt pyproject.toml
	$(install)

# Needs uv. Without a header the lock files name no package index.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock:
	$(COMPILE) --extra nats -o systemd/requirements.txt
	$(COMPILE) --extra nats --extra dev -c systemd/requirements.txt -o tests/requirements.txt

clean:
	rm -rf .venv .venv-* build dist

# The long runs keep their targets beside their code.
-include $(shell find tests -name targets.mk)
