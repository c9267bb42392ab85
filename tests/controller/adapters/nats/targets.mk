.PHONY: test-floor
test-floor: $(DEV)/.installed
	$(DEV)/bin/pytest -q -m slow --timeout 900 -s tests/controller/adapters/nats
