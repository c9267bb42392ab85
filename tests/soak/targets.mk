SOAK_SEEDS ?= 2000
BACCARAT_SEEDS ?= 430
CARDS_HANDS ?= 100000
SOAK_JOBS ?= 2

.PHONY: soak soak-baccarat test-cards test-kills test-weeks

# 500 rounds a seed.
soak: $(DEV)/.installed
	$(DEV)/bin/tableside-sim soak --seeds $(SOAK_SEEDS) --jobs $(SOAK_JOBS)

# About one round in twenty is void, so this settles over 200,000 hands.
soak-baccarat: $(DEV)/.installed
	$(DEV)/bin/tableside-sim soak --game baccarat --seeds $(BACCARAT_SEEDS) --jobs $(SOAK_JOBS)

test-cards: $(DEV)/.installed
	$(DEV)/bin/python -m tests.soak.measure_cards --hands $(CARDS_HANDS) --jobs $(SOAK_JOBS)

test-kills: $(DEV)/.installed
	$(DEV)/bin/pytest -q -m slow -n 4 -rP tests/soak/test_kills.py

test-weeks: $(DEV)/.installed
	$(DEV)/bin/pytest -q -m slow -n 2 tests/soak/test_week.py
