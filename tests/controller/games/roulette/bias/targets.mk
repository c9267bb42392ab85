.PHONY: bias-rates

# The false-alarm and detection rates in docs/develop/measurements.md.
bias-rates: $(DEV)/.installed
	$(DEV)/bin/pytest -m slow -s -q tests/controller/games/roulette/bias/test_rates.py
