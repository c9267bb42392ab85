TAKEOVERS ?= 100

.PHONY: test-failover
test-failover: $(DEV)/.installed
	TAKEOVERS=$(TAKEOVERS) $(DEV)/bin/pytest -q -m slow -s tests/failover
