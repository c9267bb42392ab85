FUZZ := .venv-fuzz
FUZZ_SECONDS ?= 600
FUZZ_OUT ?= build/fuzz

.PHONY: fuzz-decoders

# Every target in turn, or side by side with -j. `make fuzz-decoder-barcode` runs one.
fuzz-decoders: $(FUZZ)/.installed
	targets=$$($(FUZZ)/bin/python -m tests.fuzz.decoders) && $(MAKE) -k $$(printf 'fuzz-decoder-%s ' $$targets)

fuzz-decoder-%: $(FUZZ)/.installed
	@mkdir -p $(FUZZ_OUT)/$*
	@$(FUZZ)/bin/python -m tests.fuzz.decoders $* $(FUZZ_OUT)/$* -max_total_time=$(FUZZ_SECONDS) \
		-max_len=512 -len_control=20 -timeout=60 -rss_limit_mb=300 -print_final_stats=1 \
		-artifact_prefix=$(FUZZ_OUT)/$*- > $(FUZZ_OUT)/$*.log 2>&1 \
		|| { tail -n 40 $(FUZZ_OUT)/$*.log; exit 1; }
	@echo "$*:" $$(grep -E '^Done|peak_rss' $(FUZZ_OUT)/$*.log)

$(FUZZ)/.installed: tests/fuzz/requirements.txt systemd/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r systemd/requirements.txt -r $<
	touch $@
