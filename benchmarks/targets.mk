BENCH := .venv-bench

.PHONY: bench bench-servers

# `make bench ONLY="bets latency"` runs some parts. docs/performance.md lists them.
bench: $(BENCH)/.installed
	$(BENCH)/bin/python -m benchmarks.report $(ONLY)

bench-servers: $(BENCH)/.installed
	$(BENCH)/bin/python -m benchmarks.servers

$(BENCH)/.installed: benchmarks/requirements.txt requirements/run.txt pyproject.toml
	$(call install,-r requirements/run.txt)
