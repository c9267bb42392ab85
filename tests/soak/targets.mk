SOAK_SEEDS ?= 2000
SOAK_JOBS ?= 2

.PHONY: soak test-kills

# 500 rounds a seed.
soak: $(DEV)/.installed
	$(DEV)/bin/tableside-sim soak --seeds $(SOAK_SEEDS) --jobs $(SOAK_JOBS)

test-kills: $(DEV)/.installed
	$(DEV)/bin/pytest -q -m slow -n 4 -rP tests/soak/test_kills.py
