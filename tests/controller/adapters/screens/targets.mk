SCREEN_TESTS := $(DEV)/bin/pytest -q --timeout 900 tests/controller/adapters/screens

.PHONY: test-fit screenshots

test-fit: $(DEV)/.installed
	$(SCREEN_TESTS) -m slow -n 2

screenshots: $(DEV)/.installed
	$(DEV)/bin/python -m tests.controller.adapters.screens.screenshots $(or $(FOLDER),manual) $(ONLY)

# Gathers the terminal's and the display's texts into the template and the catalogues.
.PHONY: texts
texts: $(DEV)/.installed
	$(DEV)/bin/python -m tests.controller.adapters.screens.texts
