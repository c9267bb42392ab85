BENCH := .venv-bench

.PHONY: bench bench-year

# `make bench ONLY="bets latency"` runs only those modules of tests/benchmarks/parts.
bench: $(BENCH)/.installed
	$(BENCH)/bin/python -m tests.benchmarks.report $(ONLY)

# The journal is built once and kept. `ONLY=report` leaves out archiving, which takes most of the time.
YEAR ?= build/year
ROUNDS ?= 500000
bench-year: $(BENCH)/.installed
	$(BENCH)/bin/python -m tests.benchmarks.year $(YEAR) $(ROUNDS) $(ONLY)

$(BENCH)/.installed: tests/benchmarks/requirements.txt systemd/requirements.txt pyproject.toml
	$(call install,-r systemd/requirements.txt)
