# The commands that users type. Each builds in a second make, which sees what set-up installed.

.PHONY: setup demo validate test test-intel

# A compiler or a tool that set-up fetched without root.
export PATH := $(CURDIR)/.deps/env/bin:$(PATH)

include mk/portable.mk

setup: ## install what the build and the demo lack
	@scripts/setup build cluster

demo: setup ## set up, build, and run the validation job on a private Slurm
	@$(MAKE) --no-print-directory $(build_jobs) all
	@scripts/demo

validate: ## validate a GPU through the site's Slurm; SBATCH_ACCOUNT=PROJECT says who pays
	@scripts/validate

test: ## set up, build, and run every test that can run here; TESTS= picks files or folders
	@scripts/setup build cluster test
	@$(MAKE) --no-print-directory $(build_jobs) all test-programs
	@scripts/run-tests $(TESTS)

test-intel: ## the same for tests/intel; fetches Intel's compiler and MKL, 0.8 GB
	@scripts/setup build cluster test intel
	@$(MAKE) --no-print-directory $(build_jobs) gpucheck test-programs
	@scripts/run-tests tests/intel/*.bats
