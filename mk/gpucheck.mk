# bin/gpucheck, and the programs that test it.

.PHONY: gpucheck test-programs bench clean-gpucheck FORCE

# mk/portable.mk gives each of its other toolchains a folder of its own.
BUILD := build

nvml_header := $(firstword $(wildcard $(addsuffix /nvml.h,$(filter-out -isystem -idirafter, \
    $(CUDA_CPPFLAGS) /usr/include $(deps_cppflags)))))
nvml_features := $(if $(nvml_header),$(shell \
    grep -q GetUnrepairableMemoryFlag_v1 $(nvml_header) && echo -DHAVE_NVML_UNREPAIRABLE))

# NCCL is loaded at run time, but its header must be in sight now.
nccl_features := $(shell $(CC) $(CUDA_CPPFLAGS) $(deps_cppflags) $(CPPFLAGS) -include nccl.h -E -x c /dev/null \
    >/dev/null 2>&1 && echo -DHAVE_NCCL)

GPUCHECK_CPPFLAGS = -D_GNU_SOURCE -DGPUKIT_VERSION='"$(VERSION)"' -Isrc/gpucheck \
    $(CUDA_CPPFLAGS) $(deps_cppflags) $(nvml_features) $(nccl_features) $(CPPFLAGS)
compile_c = $(CC) -std=c11 $(GPUCHECK_CPPFLAGS) $(WARNINGS) $(CFLAGS)
# The kernels' host code then needs no C++ library.
compile_cuda = $(NVCC) $(NVCC_FLAGS) $(CUDA_GENCODE) -std=c++17 -O3 --threads 0 \
    -Isrc/gpucheck -Xcompiler -fPIC,-fno-exceptions,-fno-threadsafe-statics
# libelf is loaded at run time, so one that set-up fetched needs only its run path.
host_libs = $(call library,jansson) $(call fetched_run_path,elf) -ldl -lm -lpthread
cuda_libs = $(filter -L%,$(CUDA_LDFLAGS)) $(CUDA_LDLIBS)

gpucheck_c := $(wildcard src/gpucheck/*/*.c src/gpucheck/*/*/*.c)
gpucheck_objects := $(patsubst %,$(BUILD)/%.o,$(gpucheck_c) $(wildcard src/gpucheck/*/*.cu src/gpucheck/*/*/*.cu))

gpucheck: bin/gpucheck ## build bin/gpucheck alone

bin/gpucheck $(BUILD)/gpucheck-linked: $(BUILD)/src/gpucheck/main.c.o $(gpucheck_objects)
	$(call say,LINK)$(CC) $(LDFLAGS) -o $@.new $^ $(cuda_libs) $(host_libs) && mv -f $@.new $@

say = $(if $(V),,@echo '  $1 $@';)

# Rewritten only when it differs, so that a change of toolkit or flags rebuilds.
$(BUILD)/commands: FORCE
	$(require_cuda)$(if $(nvml_header),,$(error This toolkit has no nvml.h. Run "make setup"))
	@mkdir -p $(@D)
	@echo $(compile_c) $(compile_cuda) >$@.$$$$; \
	    cmp -s $@.$$$$ $@ && rm $@.$$$$ || mv $@.$$$$ $@

$(BUILD)/%.c.o: %.c $(BUILD)/commands
	@mkdir -p $(@D)
	$(call say,CC)$(compile_c) -MD -MP -c -o $@ $<

# The assembler includes these, so the compiler does not list them.
$(addsuffix /src/gpucheck/fleet/page.c.o,$(BUILD) $(BUILD)/sanitized): $(addprefix src/gpucheck/fleet/page.,css js)

$(BUILD)/%.cu.o: %.cu $(BUILD)/commands
	@mkdir -p $(@D)
	$(call say,NVCC)$(compile_cuda) -MMD -MP -MF $(@:.o=.d) -c -o $@ $<

# ---- Tests

# Unit tests run under the sanitizers, on their own copy of the objects.
SANITIZE ?= -fsanitize=address,undefined -fno-sanitize-recover=all
sanitizers = $(eval sanitizers := $(shell echo 'int main(void){return 0;}' | \
    $(CC) $(SANITIZE) -x c -o /dev/null - 2>/dev/null && echo '$(SANITIZE)'))$(sanitizers)

unit_tests := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
unit_support := $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))
gpu_test_programs := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/gpu/*.c bench/*.c))
fake_nvml := $(BUILD)/tests/fakes/libnvidia-ml.so.1 $(BUILD)/tests/fakes/old/libnvidia-ml.so.1

test-programs: $(unit_tests) $(gpu_test_programs) $(fake_nvml) $(BUILD)/tests/fakes/gpucheck

$(BUILD)/sanitized/%.c.o: %.c $(BUILD)/commands
	@mkdir -p $(@D)
	$(call say,CC)$(compile_c) $(sanitizers) -O1 -MD -MP -c -o $@ $<

$(BUILD)/sanitized/libgpucheck.a: $(patsubst %,$(BUILD)/sanitized/%.o,$(gpucheck_c) $(unit_support))
	$(call say,AR)rm -f $@ && $(AR) rcs $@ $^

$(unit_tests): $(BUILD)/%: $(BUILD)/sanitized/%.c.o $(BUILD)/sanitized/libgpucheck.a
	@mkdir -p $(@D)
	$(call say,LINK)$(CC) $(LDFLAGS) $(sanitizers) -o $@ $^ $(call library,cmocka) $(host_libs)

$(gpu_test_programs): $(BUILD)/%: $(BUILD)/%.c.o $(gpucheck_objects)
	$(call say,LINK)$(CC) $(LDFLAGS) -o $@ $^ $(cuda_libs) $(host_libs)

$(fake_nvml): $(wildcard tests/fakes/nvml*.[ch]) $(BUILD)/commands
	@mkdir -p $(@D)
	$(call say,CC)$(compile_c) $(if $(findstring /old/,$@),-DOLD_DRIVER) -shared -fPIC \
	    -o $@ $(filter %.c,$^) -lpthread

# The real parent, with workers that replay a recording instead of loading a GPU.
$(BUILD)/tests/fakes/gpucheck: $(BUILD)/src/gpucheck/main.c.o $(gpucheck_objects) \
    $(patsubst %,$(BUILD)/%.o,$(wildcard tests/fakes/*_worker.c))
	$(call say,LINK)$(CC) $(LDFLAGS) -o $@ $^ $(cuda_libs) $(host_libs) \
	    $(patsubst tests/fakes/%.c,-Xlinker --wrap=%,$(wildcard tests/fakes/*_worker.c))

bench: bin/gpucheck test-programs ## measure gpucheck against its targets, and the peers on PATH
	@bench/run $(BENCH)

clean-gpucheck:
	rm -rf build bin/gpucheck

-include $(if $(wildcard $(BUILD)),$(shell find $(BUILD) -type f -name '*.d'))
