RELEASES := e969e2a 1310e56

.PHONY: test-upgrade
.PRECIOUS: build/release-%/.installed

test-upgrade: $(RELEASES:%=test-upgrade-%)

test-upgrade-%: $(DEV)/.installed build/release-%/.installed
	RELEASE=$* RELEASED_PYTHON=$(abspath build/release-$*)/venv/bin/python \
		$(DEV)/bin/pytest -q -m slow --timeout 600 tests/upgrade

# A release as its users have it: from git, with the dependencies that it pinned.
build/release-%/.installed:
	rm -rf $(@D) && mkdir -p $(@D)/source
	git archive --output $(@D)/source.tar $*
	tar -xf $(@D)/source.tar -C $(@D)/source
	$(PYTHON) -m venv $(@D)/venv
	$(@D)/venv/bin/pip install --quiet --disable-pip-version-check -r $(@D)/source/requirements/run.txt pytest $(@D)/source
	touch $@
