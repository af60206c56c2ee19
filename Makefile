PYTHON ?= python3
VENV ?= .venv
OUT ?= outputs
SEEDS ?= 20
ARGS ?=

BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
EXPERIMENTS := $(filter-out train,$(basename $(notdir $(wildcard conf/experiment/*.yaml))))

.PHONY: install run test lint reproduce proofs gpu-check

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

run: $(INSTALLED)
	$(BIN)/auditcp run "out='$(OUT)'" $(ARGS)
	$(BIN)/auditcp report "$(OUT)"

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist loadgroup $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# One experiment's failure does not hold up the others, or the report.
reproduce: $(INSTALLED)
	status=0; for experiment in $(EXPERIMENTS); do \
		$(BIN)/auditcp run -m experiment=$$experiment 'seed=range($(SEEDS))' \
			"out='$(OUT)/reproduce'" $(ARGS) || status=$$?; \
		[ $$status -lt 128 ] || exit $$status; \
	done; $(BIN)/auditcp report "$(OUT)/reproduce" && exit $$status

proofs:
	proofs/check

# Installs nothing, and needs only torch, NumPy, SciPy and pytest.
gpu-check: GPU_PYTHON ?= $(firstword $(wildcard $(BIN)/python) $(PYTHON))
gpu-check: export PYTHONPATH := src
gpu-check:
	$(GPU_PYTHON) -c 'import sys, torch; torch.cuda.is_available() or sys.exit("No CUDA GPU is visible.")'
	$(GPU_PYTHON) -m pytest --noconftest tests/compute/test_tuned.py -k 'cuda or gpu'
	$(GPU_PYTHON) -m benchmarks.step --device cuda --model paper_cnn
	$(GPU_PYTHON) -m benchmarks.step --device cuda --model compact
	$(GPU_PYTHON) -m benchmarks.precision --device cuda --model paper_cnn
	$(GPU_PYTHON) -m benchmarks.precision --device cuda --model compact
