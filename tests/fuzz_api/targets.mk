FUZZ_API := .venv-fuzz-api
FUZZ_SECONDS ?= 600
FUZZ_OUT ?= build/fuzz

.PHONY: fuzz-api floods

# The games run side by side, and the roles share the time.
fuzz-api: $(DEV)/.installed $(FUZZ_API)/.installed
	$(DEV)/bin/python -m tests.fuzz_api.run $(FUZZ_API)/bin/schemathesis $(FUZZ_SECONDS) $(FUZZ_OUT)/api

floods: $(DEV)/.installed
	$(DEV)/bin/pytest -q -s -m slow --timeout 600 tests/fuzz_api/test_floods.py

$(FUZZ_API)/.installed: tests/fuzz_api/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	touch $@
