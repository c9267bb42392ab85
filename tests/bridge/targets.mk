BRIDGE_ROUNDS ?= 10000
BRIDGE_SEED ?= 1

.PHONY: test-bridge

# The rounds are shared among the three games.
test-bridge: $(DEV)/.installed
	BRIDGE_ROUNDS=$(BRIDGE_ROUNDS) BRIDGE_SEED=$(BRIDGE_SEED) $(DEV)/bin/pytest -q -m slow -n 4 -rP tests/bridge
