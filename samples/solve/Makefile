# `ml gpulapack` sets this. Without the module, it is the checkout that this folder is in.
GPULAPACK_ROOT ?= ../..
lib := lib
ifeq ($(origin FC),default)
FC := gfortran
endif
FFLAGS ?= -O2 -g

include ../qr/lapack.mk

gpulapack_has = $(shell test -f "$(GPULAPACK_ROOT)/$1" && echo yes)

# gpulapack goes before the host's LAPACK, and the linker must keep both.
LIBS := -L"$(GPULAPACK_ROOT)/$(lib)" -Xlinker -rpath="$$(realpath "$(GPULAPACK_ROOT)/$(lib)")" \
    -Xlinker --no-as-needed -lgpulapack $(lapack_libs) -lm
DEFINES := -I"$(GPULAPACK_ROOT)/include"
ifeq ($(call gpulapack_has,$(lib)/libgpulapack.so),)
SKIP_REASON := no gpulapack: run "make gpulapack" in gpukit's folder, or "ml gpulapack"
else ifeq ($(call gpulapack_has,$(lib)/libgpulapack-cuda.so),)
SKIP_REASON := gpulapack was built with a CUDA toolkit that has no cuSOLVER
else
SKIP_REASON = $(if $(call links,$(lapack_libs)),,$(lapack_advice))
endif

include ../sample.mk

ifeq ($(skip_reason),)
ifneq ($(and $(shell command -v $(firstword $(FC)) 2>/dev/null),$(call gpulapack_has,include/gpulapack.mod)),)
all: solve_fortran
else
all: skip-fortran
endif
endif

solve_fortran: solve.f90 $(inputs)
	$(FC) $(DEFINES) -Wall $(FFLAGS) $(LDFLAGS) $(CUDA_LDFLAGS) -o $@ $< $(LIBS) $(CUDA_LDLIBS) $(LDLIBS)

.PHONY: skip-fortran clean-fortran
skip-fortran: clean-fortran
	@echo 'solve_fortran: skipped: it needs $(FC), and gpulapack built with that' >&2

clean: clean-fortran
clean-fortran:
	@rm -f solve_fortran
