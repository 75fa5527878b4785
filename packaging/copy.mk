# Builds the samples. CUDA_ARCHS="80 90" narrows the GPUs that they are built for.

include samples/parallel.mk

.PHONY: all samples sycl clean
.DEFAULT_GOAL := all
samples: all
all sycl clean:
	@$(MAKE) --no-print-directory $(build_jobs) -C samples $@
