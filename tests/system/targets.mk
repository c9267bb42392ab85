.PHONY: test-system
test-system: $(DEV)/.installed
	$(DEV)/bin/python -m tests.system.scenario $(STEPS)
