# The programs of bench/lapack.

.PHONY: gpulapack-bench

lapack_bench := build/bench/lapack
lapack_timer := $(filter-out %/drivers.c,$(wildcard bench/lapack.d/*.c))

bench: gpulapack-bench
gpulapack-bench: gpulapack $(if $(has_cusolver),$(addprefix $(lapack_bench)/,time_lapack libdrivers.so \
    $(if $(has_fortran),$(if $(filter /%,$(shell $(FC) -print-file-name=liblapack.so)),plain $(addprefix every-,s d c z)))))

# It loads gpulapack and the drivers itself, by its run path.
$(lapack_bench)/time_lapack: $(lapack_timer) $(wildcard bench/lapack.d/*.h) include/gpulapack.h build/gpulapack/commands
	@mkdir -p $(@D)
	$(call say,CC)$(compile_lapack) $(LDFLAGS) -o $@ $(lapack_timer) -Wl,-rpath,'$$ORIGIN:$$ORIGIN/../../../lib' \
	    $(CUDA_LDFLAGS) -lcusolver $(CUDA_LDLIBS) -lm

$(lapack_bench)/libdrivers.so: bench/lapack.d/drivers.c
	@mkdir -p $(@D)
	$(call say,CC)$(CC) $(WARNINGS) $(CFLAGS) $(LDFLAGS) -shared -fPIC -o $@ $<

$(lapack_bench)/plain: bench/lapack.d/plain.f90
	@mkdir -p $(@D)
	$(call say,FC)$(FC) -O2 $(LDFLAGS) -o $@ $< -llapack

$(lapack_bench)/every-%: bench/lapack.d/every.F90
	@mkdir -p $(@D)
	$(call say,FC)$(FC) -O2 -DLETTER=$* -DQUOTED_LETTER="'$*'" -DBYTES=$(if $(filter s c,$*),4,8) \
	    $(if $(filter c z,$*),-DCOMPLEX_NUMBERS) -ffree-line-length-none $(LDFLAGS) -o $@ $< -llapack
