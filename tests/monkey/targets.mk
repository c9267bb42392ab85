.PHONY: monkey

# MONKEY_ACTS and MONKEY_SEEDS in the environment make it longer, as in MONKEY_SEEDS="1 2 3 4".
monkey: $(DEV)/.installed
	$(DEV)/bin/pytest -q -s -m slow --timeout 3600 tests/monkey
