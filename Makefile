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

.PHONY: demo test test-integration test-week test-planted-bugs test-takeover test-outages test-slow lint docs lock clean

demo: $(RUN)/.installed
	exec $(RUN)/bin/tableside-sim demo $(GAME) --wallet $(WALLET) $(if $(filter-out 0,$(VIDEO)),--video)

# These wait for timers, kills and restarts. They have their own targets, so that `make test` stays quick.
WEEK := tests/soak/test_week.py
PLANTED_BUGS := tests/soak/test_planted_bugs.py
TAKEOVER := tests/failover
OUTAGES := $(addprefix tests/end_to_end/test_,api_process.py device_server.py demo.py) \
	$(addprefix tests/soak/test_,kills.py full_disk.py archive_faults.py) \
	$(addprefix tests/bridge/test_,kills.py full_disk.py) \
	tests/controller/tools/data/test_read_only.py tests/monkey
THE_REST := $(addprefix --ignore ,$(WEEK) $(PLANTED_BUGS) $(TAKEOVER) $(OUTAGES))

test: $(DEV)/.installed
	$(PARALLEL_TESTS) -m 'not slow and not integration' $(THE_REST)

test-integration: $(DEV)/.installed
	$(PARALLEL_TESTS) -m 'not slow and integration' $(THE_REST)

test-week: $(DEV)/.installed
	$(PARALLEL_TESTS) $(WEEK)

test-planted-bugs: $(DEV)/.installed
	$(PARALLEL_TESTS) $(PLANTED_BUGS)

test-takeover: $(DEV)/.installed
	$(PARALLEL_TESTS) $(TAKEOVER)

test-outages: $(DEV)/.installed
	$(PARALLEL_TESTS) $(OUTAGES)

test-slow: $(DEV)/.installed
	$(DEV)/bin/pytest -q -m slow --timeout 3600 -s

lint: $(DEV)/.installed
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports

# Writes the pages of docs/reference that come from the code.
docs: $(DEV)/.installed
	$(DEV)/bin/python -m tests.manual.reference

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
