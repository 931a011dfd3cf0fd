PYTHON ?= python3
BIN := .venv/bin
PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
BROWSER_TESTS := $(BIN)/pytest tests/browser -o cache_dir=.pytest_cache/browser

.PHONY: run test check browsers bench docs pins

run: .venv/requirements.txt
	$(BIN)/python app.py

# The browser's tests mostly wait, so the others run beside them. That can starve a page past a
# test's patience, so any that failed run once more, alone.
test: .venv/requirements-dev.txt
	$(BROWSER_TESTS) --cache-clear & browser=$$!; \
	$(BIN)/pytest --ignore tests/browser; others=$$?; \
	{ wait $$browser || $(BROWSER_TESTS) --last-failed; } && exit $$others

check: .venv/requirements-dev.txt
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Do the styles and scripts use only what older browsers have? Needs Node.js 20.
browsers: .ci/browsers/node_modules
	$</.bin/eslint --config .ci/browsers/eslint.config.mjs assets

.ci/browsers/node_modules: .ci/browsers/package-lock.json
	npm ci --prefix $(@D) --ignore-scripts --loglevel error

bench: .venv/requirements-dev.txt
	$(BIN)/python -m benchmarks

docs: .venv/requirements-dev.txt
	$(BIN)/python -m components.reference

# After a change to the dependencies in pyproject.toml.
pins: .venv/requirements-dev.txt
	$(PIN) pyproject.toml --all-extras -o requirements-dev.txt
	$(PIN) pyproject.toml -c requirements-dev.txt -o requirements.txt

# A copy of a list inside the environment records that it is installed.
.venv/%.txt: %.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r $< -e .
	cp $< $@

$(BIN)/python:
	$(PYTHON) -m venv .venv
