PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Pinned on Linux, so that pip takes a CPU build where it is offered one, and not the far larger one for CUDA.
# Other systems get a CPU build anyway, and some have no wheel of this version. For another: make audit TORCH=torch
TORCH ?= $(if $(filter Linux,$(shell uname -s)),torch==2.13.0,torch)

.PHONY: audit test lint bench accuracy docs

# Findings are the result, not a failure. Without data or a model it audits what it can.
audit: .venv/core.done
	@$(MAKE) --no-print-directory .venv/semantic.done || echo "No semantic extra: the checks that need a model are skipped." >&2
	@$(BIN)/curate fetch || echo "The real data could not be fetched: auditing what is in raw/." >&2
	@$(BIN)/curate validate raw/ --fail-on never

test: .venv/dev.done
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench.done
	$(BIN)/python -m benchmarks.speed $(ONLY)

accuracy: .venv/bench.done
	$(BIN)/python -m benchmarks.wild
	$(BIN)/python -m benchmarks.recognition
	$(BIN)/python -m benchmarks.known
	$(BIN)/python -m benchmarks.planted
	$(BIN)/python -m benchmarks.translation
	$(BIN)/python -m benchmarks.suspects

docs: .venv/core.done
	$(BIN)/curate explain --markdown > docs/rules.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core.done: pyproject.toml | $(BIN)/python
	$(PIP) --editable .
	@$(BIN)/python -m compileall -q curation
	@touch $@

.venv/semantic.done: .venv/core.done
	$(PIP) --retries 1 $(TORCH) --editable '.[semantic]'
	@touch $@

.venv/dev.done: .venv/semantic.done
	$(PIP) --editable '.[gx,hub,eval,local,review,distributed,dev]'
	@touch $@

.venv/bench.done: .venv/semantic.done
	$(PIP) --editable '.[gx,review,distributed,bench]'
	@touch $@
