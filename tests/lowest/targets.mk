# Runs the product on the lowest version of each direct dependency that pyproject.toml allows.
# What those depend on is as new as they allow, which is what an installer would choose.
LOWEST := .venv-lowest
UV := .venv-uv/bin/uv
# An older server may play a round well, and get these wrong.
HTTP_CORNERS := line_break or bad_http or pipelined or never_finish

.PHONY: test-lowest
test-lowest: $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) $(LOWEST)
	$(UV) pip install --quiet --python $(LOWEST) --compile-bytecode --resolution lowest-direct \
		-r pyproject.toml --extra nats -r tests/lowest/requirements.txt -e .
	$(LOWEST)/bin/pytest -q --noconftest tests/lowest/check_lowest.py tests/installed/check_*.py
	$(LOWEST)/bin/pytest -q --noconftest tests/controller/adapters/http/test_limits.py -k '$(HTTP_CORNERS)'

$(UV):
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/pip install --quiet --disable-pip-version-check 'uv>=0.8'
