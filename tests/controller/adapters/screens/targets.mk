SCREEN_TESTS := $(DEV)/bin/pytest -q --timeout 900 tests/controller/adapters/screens

.PHONY: test-fit test-screens-released screenshots

test-fit: $(DEV)/.installed
	$(SCREEN_TESTS) -m slow -n 2

# Failures are what this is for, so they do not stop make.
test-screens-released: $(DEV)/.installed build/release-e969e2a/.installed
	-SCREENS_PYTHON=$(abspath build/release-e969e2a)/venv/bin/python $(SCREEN_TESTS) -m '' -n 4 --tb=line -rfp \
		-k 'test_taps or test_dialogs or test_truth or test_finding or test_fit'

screenshots: $(DEV)/.installed
	$(DEV)/bin/python -m tests.controller.adapters.screens.screenshots $(FOLDER)
