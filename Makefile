# Every target first sets up whatever is missing: see docs/install.md.
PIPELINE ?= pipelines/full.yaml
AUDITED = $(or $(ARGS),"*" "campus/*")
BIN := .venv/bin
export PYTHON MODEL MODEL_URL MODEL_PROVIDER

.DEFAULT_GOAL := help
.PHONY: help install bench test test-frr10 test-long test-llm test-torch test-package test-gns3 test-gns3-suite test-air-gap images bundle lint audit perf perf-gns3 schemas lock

help: ## List the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile | expand -t 14

install: ## Set up system packages, .venv and the embedding model
	@scripts/install

bench: install ## Run PIPELINE; takes MODEL, MODEL_URL, MODEL_PROVIDER, LAB, OUT and ARGS
	@$(BIN)/netconfbench run "$(PIPELINE)" --build $(if $(LAB),--lab "$(LAB)") $(if $(OUT),--out "$(OUT)") $(ARGS)

test: install ## Run the tests, on real labs
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

test-suite: install ## Check that the reference solves every shipped task, and doing nothing none
	$(BIN)/pytest -m suite $(ARGS)

test-ladder: install ## Run the ladder's long checks: many seeds, the audit, the baselines and the test split
	$(BIN)/pytest -m ladder $(ARGS)

test-frr10: install ## Make the check of test-suite on FRR 10, in a Debian 13 root
	scripts/in-debian13 $(BIN)/pytest -m suite $(ARGS)

test-long: install ## Run the slow tests too: the soak and the other long ones
	$(BIN)/pytest -m long $(ARGS)

test-llm: install ## Drive the model agents with a real local model
	$(BIN)/pytest -m llm $(ARGS)

test-torch: install ## Add PyTorch to .venv and check that both embedders agree
	@# Not held to the lock: transformers needs an older tokenizers than it names.
	$(BIN)/python -m pip install sentence-transformers
	$(BIN)/pytest -m torch $(ARGS)

test-package: install ## Install from a wheel and from a git URL, and run the smoke pipeline
	scripts/check-package wheel
	scripts/check-package git

test-gns3: install ## Test the GNS3 lab and the images, in a private Docker engine unless DOCKER_HOST names one
	@# With CI set, a test that lacks something fails instead of skipping.
	CI=true $(BIN)/python -m tests.with_images $(IMAGES) -- $(BIN)/pytest -m 'gns3 and not gns3_suite' -n 3 --dist loadscope $(ARGS)

test-gns3-suite: install ## Check that every task gets the same verdicts on GNS3 as on the embedded lab
	$(BIN)/python -m tests.with_images router gns3-2.2 -- $(BIN)/pytest -m gns3_suite --capture=no $(ARGS)

test-air-gap: install ## Make a bundle, then install and run it with no network
	$(BIN)/pytest -m air_gap $(ARGS)

images: install ## Build the Docker images, or those in IMAGES
	$(BIN)/netconfbench images $(IMAGES)

bundle: install ## Pack everything for a machine with no network; ARGS=--images adds the images
	$(BIN)/netconfbench bundle $(if $(OUT),--out "$(OUT)") $(ARGS)

lint: install ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

audit: install ## Audit every shipped task, and check the solutions of three variants
	$(BIN)/netconfbench tasks audit $(AUDITED)
	$(BIN)/netconfbench tasks audit --only solutions --only nothing --seed 1 --seed 2 --seed 3 $(AUDITED)

perf: install ## Run the benchmarks
	@for benchmark in benchmarks/[a-z]*.py; do echo "== $$benchmark"; $(BIN)/python $$benchmark || exit; done

perf-gns3: install ## Time ten tasks on the fast clock, on the real one and on GNS3
	$(BIN)/python -m tests.with_images router gns3-2.2 -- $(BIN)/python benchmarks/gns3.py

schemas: install ## Write schemas/ from the models
	$(BIN)/python -m orchestrator.pipeline.schemas schemas

lock: ## Resolve pyproject.toml into requirements.lock; needs uv
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra dev --extra dask --extra gns3 --extra gymnasium --extra inspect \
		--output-file requirements.lock pyproject.toml

.PHONY: docs test-suite test-ladder ladder-split
ladder-split: install ## Write the hashes of the ladder's test split, after a change to a generator
	$(BIN)/python -m orchestrator.ladder.freeze

docs: install ## Write docs/commands.md from the grammar
	$(BIN)/python -m orchestrator.ios.manual > docs/commands.md
