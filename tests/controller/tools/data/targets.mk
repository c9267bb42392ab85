.PHONY: test-archives bench-archiving

# Kills and full disks at every moment of archiving, and 60 of the soak's journals read before and after it.
test-archives: $(DEV)/.installed
	$(DEV)/bin/pytest -q -m slow -n 2 -rP tests/soak/test_archive_faults.py tests/controller/tools/data/test_archive*.py

ARCHIVED_ROUNDS ?= 30000

# In build/, because /tmp may be in memory.
bench-archiving: $(DEV)/.installed
	mkdir -p build
	$(DEV)/bin/python -m tests.benchmarks.archiving build $(ARCHIVED_ROUNDS)
