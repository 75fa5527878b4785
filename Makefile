# `make help` lists the targets. Each part of the build has its own file under mk/.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
# A built-in rule would "make" a sample's kernel.cu from the kernel.cu.o beside it.
MAKEFLAGS += --no-builtin-rules

include mk/toolchain.mk mk/gpucheck.mk mk/gpulapack.mk mk/gpulapack-tests.mk mk/gpulapack-bench.mk \
    mk/samples.mk mk/sycl.mk mk/workflow.mk mk/lint.mk mk/docs.mk mk/fuzz.mk mk/install.mk mk/dist.mk

.PHONY: all clean help
all: gpucheck gpulapack samples ## build bin/gpucheck, gpulapack and the samples; install nothing

clean: clean-gpucheck clean-gpulapack clean-samples ## remove what was built

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z_.-]+:.*## / { printf "  make %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
