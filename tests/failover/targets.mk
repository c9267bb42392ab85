TAKEOVERS ?= 100

.PHONY: test-failover bench-failover

test-failover: $(DEV)/.installed
	TAKEOVERS=$(TAKEOVERS) $(DEV)/bin/pytest -q -m slow -s tests/failover

# OPTIONS="--help" lists the sizes.
bench-failover: $(DEV)/.installed
	$(DEV)/bin/python -m tests.benchmarks.failover $(OPTIONS)
