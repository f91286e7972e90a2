# `make play` and `make test` each set up all that they need. Pass flags with ARGS="...".
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: play test quick guest check bench pictures

play: $(VENV)/.play
	@$(BIN)/ratscrew play $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest $(ARGS)

quick: $(VENV)/.dev
	$(BIN)/pytest --quiet --numprocesses auto -m "not needs and not slow" $(ARGS)

# Power cuts of a whole machine in QEMU. SEED=N repeats a run's choices, and SYNCS=off must make it fail.
CUTS ?= 1
SYNCS ?= on
guest: $(VENV)/.dev
	@tools/debian-packages guest
	CUTS=$(CUTS) SEED=$(SEED) SYNCS=$(SYNCS) $(BIN)/pytest --capture=no --tb=short tests/guest $(ARGS)

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python -m bench $(ARGS)

pictures: $(VENV)/.dev
	$(BIN)/python -m tools.pictures
	$(BIN)/python -m tools.diagrams

$(VENV)/.play: pyproject.toml tools/debian-packages
	@tools/debian-packages play
	$(call install,.)

$(VENV)/.dev: pyproject.toml tools/debian-packages
	@tools/debian-packages test
	$(call install,'.[dev]')

define install
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Ratscrew needs Python 3.11 or later. Name one with PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable $(1)
	@touch $@
endef
