RELEASE := e969e2a
RELEASED := build/release-$(RELEASE)

.PHONY: test-upgrade

test-upgrade: $(DEV)/.installed $(RELEASED)/.installed
	RELEASED_PYTHON=$(abspath $(RELEASED))/venv/bin/python $(DEV)/bin/pytest -q -m slow --timeout 600 tests/upgrade

# The release as its users have it: from git, with the dependencies that it pinned.
$(RELEASED)/.installed:
	rm -rf $(@D) && mkdir -p $(@D)/source
	git archive --output $(@D)/source.tar $(RELEASE)
	tar -xf $(@D)/source.tar -C $(@D)/source
	$(PYTHON) -m venv $(@D)/venv
	$(@D)/venv/bin/pip install --quiet --disable-pip-version-check -r $(@D)/source/requirements/run.txt pytest $(@D)/source
	touch $@
