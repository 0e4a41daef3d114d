PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# etcd, Kubernetes and Prometheus, for the end-to-end tests and the live benchmark.
SERVERS := .cache/kubernetes
export WHYSCALE_E2E_BIN ?= $(abspath $(SERVERS))/bin

.PHONY: demo test lint e2e bench schemas

demo: $(VENV)/.installed
	@$(BIN)/whyscale demo host-port

test: lint
	$(BIN)/pytest -q -n auto --ignore tests/e2e

lint: $(VENV)/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Also needs chromium and promtool on PATH; .ci/run shows how to get them on Debian.
e2e: $(VENV)/.dev-installed $(WHYSCALE_E2E_BIN)/kube-apiserver
	$(BIN)/pytest -q tests/e2e

bench: $(VENV)/.dev-installed $(WHYSCALE_E2E_BIN)/kube-apiserver
	$(BIN)/python -m benchmarks $(ONLY)

schemas: $(VENV)/.dev-installed
	$(BIN)/python -m tests.docs.schemas

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q src
	@touch $@

$(VENV)/.dev-installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	@touch $@ $(VENV)/.installed

$(abspath $(SERVERS))/bin/kube-apiserver:
	@command -v micromamba >/dev/null || { echo "This target needs micromamba: see https://mamba.readthedocs.io" >&2; exit 1; }
	micromamba create --yes --quiet --prefix $(abspath $(SERVERS)) --channel conda-forge \
		kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd prometheus
