.PHONY: test-installed test-arm

# The lock files hide what a new release of a dependency does to a user, so this installs without them.
test-installed:
	PYTHON=$(PYTHON) tests/installed/run

# The pinned versions, and the newest that pip would take, must have wheels for Debian 12 and 13 on 64-bit ARM.
FOR_ARM = $(UV) pip compile --quiet --no-header --no-annotate --python-platform aarch64-manylinux_2_36
WHEELS_ONLY = --only-binary :all: --no-binary nkeys  # it is pure Python, and has a wheel for no platform
test-arm: .venv-uv/bin/uv
	set -e; for python in 3.11 3.13; do \
		newest=$$($(FOR_ARM) --python-version $$python --extra nats pyproject.toml); \
		echo "$$newest" | $(FOR_ARM) --python-version $$python $(WHEELS_ONLY) - >/dev/null; \
		$(FOR_ARM) --python-version $$python $(WHEELS_ONLY) systemd/requirements.txt >/dev/null; \
	done
