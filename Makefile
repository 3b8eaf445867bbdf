PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# Java Hadoop, to compare with.
HADOOP ?= ../shared/reference/hadoop

.PHONY: demo test lint bench

demo: export MINIHADOOP_HOME = $(abspath $(VENV))/demo-home
demo: $(VENV)/has-core
	$(BIN)/minihadoop fs -rm -r -f demo
	$(BIN)/minihadoop fs -mkdir demo
	$(BIN)/minihadoop fs -put README.md demo/input.txt
	$(BIN)/minihadoop jar jobs/wordcount.py demo/input.txt demo/output
	$(BIN)/minihadoop fs -cat 'demo/output/part*' | sort -k2,2nr | head

test: $(VENV)/has-test
	$(BIN)/python -m pytest -n auto --dist loadfile

lint: $(VENV)/has-test $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/has-core
	$(BIN)/python -m tests.benchmarks.jobs --hadoop $(HADOOP)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e .
	touch $@

$(VENV)/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e '.[$*]'
	touch $@
