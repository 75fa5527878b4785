# `make help` lists the targets. Each part of the build has its own file under mk/.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
# A built-in rule would "make" a sample's kernel.cu from the kernel.cu.o beside it.
MAKEFLAGS += --no-builtin-rules

include samples/parallel.mk

after_setup := $(if $(filter setup,$(MAKECMDGOALS)),$(filter-out setup,$(MAKECMDGOALS)))
ifneq ($(after_setup),)

# As in `make setup gpucheck`. Make looks for the toolkit and the headers as it starts, so only a
# second make sees what set-up has fetched.
.PHONY: $(MAKECMDGOALS) setup-first
$(MAKECMDGOALS): setup-first
	@:
setup-first:
	@$(MAKE) --no-print-directory setup
	@$(MAKE) --no-print-directory $(if $(filter-out all gpucheck gpulapack samples,$(after_setup)),,$(build_jobs)) $(after_setup)

else

include mk/toolchain.mk mk/gpucheck.mk mk/gpulapack.mk mk/gpulapack-tests.mk mk/gpulapack-bench.mk \
    mk/samples.mk mk/sycl.mk mk/workflow.mk mk/lint.mk mk/docs.mk mk/fuzz.mk mk/install.mk mk/dist.mk

.PHONY: all clean help
all: gpucheck gpulapack samples ## build bin/gpucheck, gpulapack and the samples; install nothing

clean: clean-gpucheck clean-gpulapack clean-samples ## remove what was built

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z_.-]+:.*## / { printf "  make %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

endif
