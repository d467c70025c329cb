PYTHON ?= python3
BIN := .venv/bin

.PHONY: report test quick oldest lab refresh bench lint

report: .venv/ready  ## run copies of the notebooks, or of NAMES, and write reports/
	$(BIN)/cardlab report $(NAMES) $(FLAGS)

test: .venv/tools  ## pytest, doctests and strict nbval
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

quick: .venv/tools  ## the unit tests, less the slow ones
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile -q -m "not slow" \
		cardlab tests --ignore tests/browser --ignore tests/notebooks --ignore tests/report

oldest: .venv-oldest/ready  ## three notebooks and the helper's tests, on the oldest libraries allowed
	.venv-oldest/bin/cardlab report start_here zhajinhua pay_tables --out .venv-oldest/reports
	.venv-oldest/bin/python -m pytest -q tests/core tests/input tests/files \
		tests/showdown tests/shuffles tests/display/test_explorer.py \
		tests/display/test_fractions.py tests/display/test_charts.py::test_charts_have_every_glyph

lab: .venv/ready  ## open your own copies of the notebooks in JupyterLab
	$(BIN)/cardlab lab $(FLAGS)

refresh: .venv/ready  ## rewrite the stored outputs, figures/ and the result CSVs
	$(BIN)/python tools/refresh.py $(NAMES)

bench: .venv/tools  ## measure cardlab and its peers
	$(BIN)/python -m pip install --quiet -r benchmarks/requirements.txt
	$(BIN)/python benchmarks/bench.py
	$(BIN)/python benchmarks/experiments.py
	$(BIN)/python benchmarks/stakes.py
	OMP_NUM_THREADS=1 $(BIN)/python benchmarks/betting.py
	$(BIN)/python benchmarks/full_table.py
	$(BIN)/python benchmarks/monopoly_express.py
	$(BIN)/python benchmarks/fairness.py speed
	$(BIN)/python benchmarks/calculators.py

lint: .venv/tools  ## ruff on all code, mypy and the layers on the source
	$(BIN)/python -m pip install --quiet -r .ci/requirements.txt
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/ready: requirements.txt pyproject.toml
	@$(PYTHON) tools/check_python.py
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

.venv/tools: .venv/ready requirements-test.txt
	$(BIN)/python -m pip install --quiet -r requirements-test.txt
	touch $@

.venv-oldest/ready: .ci/oldest.txt requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv-oldest
	.venv-oldest/bin/python -m pip install --quiet -r .ci/oldest.txt --editable . \
		hypothesis icepool nbval pytest treys
	touch $@
