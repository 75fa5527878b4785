# lib/libgpulapack.so, its CUDA half, its header and its Fortran module.

.PHONY: gpulapack clean-gpulapack

lapack_interfaces := $(addprefix src/gpulapack/interfaces/,generate.awk gpulapack_status.h routines.txt)
generate = awk -v want=$1 -f $(lapack_interfaces) $(filter %.in,$^) >$@

GPULAPACK_CPPFLAGS = -D_GNU_SOURCE -Isrc/gpulapack -Iinclude $(CUDA_CPPFLAGS) $(CPPFLAGS)
compile_lapack = $(CC) -std=c11 $(GPULAPACK_CPPFLAGS) $(WARNINGS) $(CFLAGS) -fPIC -fvisibility=hidden

lapack_objects = $(patsubst src/%,build/%.o,$(wildcard $(addprefix src/gpulapack/,$1)))
lapack_model := $(call lapack_objects,model/*.c)
lapack_front := $(call lapack_objects,link/*.c interfaces/*.c) build/gpulapack/link.c.o build/gpulapack/explicit.c.o
lapack_engine := $(call lapack_objects,cuda/*.c cuda/*.cu)

has_cusolver := $(wildcard $(addsuffix /cusolverDn.h,$(call cuda_folders,include) /usr/include))
ifeq ($(origin FC),default)
FC := gfortran
endif
has_fortran := $(shell command -v $(FC) 2>/dev/null)

gpulapack: lib/libgpulapack.so lib/pkgconfig/gpulapack.pc include/gpulapack.f90 ## build lib/libgpulapack.so
gpulapack: $(if $(has_cusolver),lib/libgpulapack-cuda.so) $(if $(has_fortran),include/gpulapack.mod)
	@$(if $(has_cusolver),,echo "gpulapack: this toolkit has no cuSOLVER, so every call will stay on the host" >&2)

include/gpulapack.h: src/gpulapack/interfaces/gpulapack.h.in $(lapack_interfaces)
	@mkdir -p $(@D)
	$(call say,GEN)$(call generate,header)

include/gpulapack.f90: src/gpulapack/interfaces/gpulapack.f90.in $(lapack_interfaces)
	@mkdir -p $(@D)
	$(call say,GEN)$(call generate,fortran)

# A compiler leaves a module that has not changed as it is.
include/gpulapack.mod: include/gpulapack.f90
	$(call say,FC)cd $(@D) && $(FC) -c -o /dev/null $(<F) && touch $(@F)

build/gpulapack/link.c build/gpulapack/explicit.c: build/gpulapack/%.c: $(lapack_interfaces)
	@mkdir -p $(@D)
	$(call say,GEN)$(call generate,$*)

# Rewritten only when it differs, so that a change of toolkit or flags rebuilds.
build/gpulapack/commands: FORCE
	@mkdir -p $(@D)
	@echo $(compile_lapack) $(if $(has_cusolver),$(CUDA_GENCODE)) >$@.$$$$; \
	    cmp -s $@.$$$$ $@ && rm $@.$$$$ || mv $@.$$$$ $@

build/gpulapack/%.c.o: src/gpulapack/%.c include/gpulapack.h build/gpulapack/commands
	@mkdir -p $(@D)
	$(call say,CC)$(compile_lapack) -MD -MP -c -o $@ $<

build/gpulapack/link.c.o build/gpulapack/explicit.c.o: %.o: % include/gpulapack.h build/gpulapack/commands
	$(call say,CC)$(compile_lapack) -g0 -MD -MP -c -o $@ $<

build/gpulapack/%.cu.o: src/gpulapack/%.cu build/gpulapack/commands
	@mkdir -p $(@D)
	$(call say,NVCC)$(NVCC) $(NVCC_FLAGS) $(CUDA_GENCODE) -std=c++17 -O3 --threads 0 -Isrc/gpulapack \
	    -Xcompiler -fPIC,-fvisibility=hidden,-fno-exceptions,-fno-threadsafe-statics -MMD -MP -MF $(@:.o=.d) -c -o $@ $<

link_library = $(call say,LINK)mkdir -p $(@D) && $(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,defs -o $@.new $^ $1 && mv -f $@.new $@
lapack_front_flags = -Wl,-z,nodelete -Xlinker -rpath='$$ORIGIN' -lm -ldl -lpthread
# Its CUDA runtime is private, so that the program's own keeps its errors and its device.
lapack_engine_flags = -Wl,--exclude-libs,ALL $(CUDA_LDFLAGS) $(addprefix -L,$(call cuda_folders,stubs)) \
    -lcusolver -lcublas -lcuda $(CUDA_LDLIBS) -lm

lib/libgpulapack-anchor.so: $(call lapack_objects,anchor.c)
	$(call link_library)

lib/libgpulapack.so.1: $(lapack_front) $(lapack_model) lib/libgpulapack-anchor.so
	$(call link_library,$(lapack_front_flags))

lib/libgpulapack.so: lib/libgpulapack.so.1
	@ln -sf $(<F) $@

lib/libgpulapack-cuda.so: $(lapack_engine) $(lapack_model)
	$(call link_library,$(lapack_engine_flags))

lib/pkgconfig/gpulapack.pc: src/gpulapack/interfaces/gpulapack.pc.in mk/toolchain.mk
	@mkdir -p $(@D)
	$(call say,GEN)sed 's/@VERSION@/$(VERSION)/' $< >$@

clean-gpulapack:
	rm -rf build/gpulapack lib include
