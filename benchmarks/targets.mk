BENCH := .venv-bench

.PHONY: bench bench-servers bench-year

# `make bench ONLY="bets latency"` runs some parts. docs/performance.md lists them.
bench: $(BENCH)/.installed
	$(BENCH)/bin/python -m benchmarks.report $(ONLY)

# The journal is built once and kept. `ONLY=report` leaves out archiving, which takes most of the time.
YEAR ?= build/year
ROUNDS ?= 500000
bench-year: $(BENCH)/.installed
	$(BENCH)/bin/python -m benchmarks.year $(YEAR) $(ROUNDS) $(ONLY)

bench-servers: $(BENCH)/.installed
	$(BENCH)/bin/python -m benchmarks.servers

$(BENCH)/.installed: benchmarks/requirements.txt requirements/run.txt pyproject.toml
	$(call install,-r requirements/run.txt)
