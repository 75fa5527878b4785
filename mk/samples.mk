# The samples and the modules. samples/ has its own Makefile, so that a copy of it builds.

.PHONY: samples clean-samples modules

samples: ## build each samples/NAME/NAME; CUDA_ARCHS="80 90" narrows the GPUs
	@$(MAKE) --no-print-directory $(build_jobs) -C samples

# samples/solve needs gpulapack, and is skipped if that is neither built nor being built.
samples: | $(if $(filter all gpulapack,$(or $(MAKECMDGOALS),all)),gpulapack)

clean-samples:
	@$(MAKE) --no-print-directory -C samples clean

modules: ## write a modulefile for each CUDA toolkit and oneAPI found; CUDA_ROOTS= and INTEL_ROOTS= add places
	@scripts/write-intel-modules
	@scripts/write-cuda-modules

bench: build/bench/transpose-rates

build/bench/transpose-rates: build/bench/transpose.d/rates.c.o build/samples/transpose/kernel.cu.o
	$(call say,LINK)$(CC) $(LDFLAGS) $(CUDA_LDFLAGS) -o $@ $^ -lcublas $(CUDA_LDLIBS)
