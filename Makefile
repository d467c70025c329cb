PYTHON ?= python3
BIN := .venv/bin

.PHONY: report test quick lab refresh bench lint

report: .venv/ready  ## run copies of the notebooks, or of NAMES, and write reports/
	$(BIN)/cardlab report $(NAMES) $(FLAGS)

test: .venv/ready  ## pytest, doctests and strict nbval
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

quick: .venv/ready  ## the unit tests, less the slow ones
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile -q -m "not slow" \
		cardlab tests --ignore tests/browser --ignore tests/notebooks --ignore tests/report

lab: .venv/ready  ## open your own copies of the notebooks in JupyterLab
	$(BIN)/cardlab lab $(FLAGS)

refresh: .venv/ready  ## rewrite the stored outputs, figures/ and the result CSVs
	$(BIN)/python tools/refresh.py $(NAMES)

bench: .venv/ready  ## measure cardlab and its peers
	$(BIN)/python -m pip install --quiet -r benchmarks/requirements.txt
	$(BIN)/python benchmarks/bench.py
	$(BIN)/python benchmarks/stakes.py
	OMP_NUM_THREADS=1 $(BIN)/python benchmarks/betting.py
	$(BIN)/python benchmarks/monopoly_express.py
	$(BIN)/python benchmarks/fairness.py speed

lint: .venv/ready  ## ruff on all code, mypy and the layers on the source
	$(BIN)/python -m pip install --quiet -r .ci/requirements.txt
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/ready: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "cardlab needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@
