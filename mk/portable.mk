# gpucheck for other machines than this one. Each is mk/gpucheck.mk again, in a second make with
# other tools and a folder of its own.

.PHONY: portable test-portable test-arm

# ---- One file for RHEL 8 and later: RHEL 8's gcc and glibc, and CUDA 12

processor := $(shell uname -m)
portable := dist/gpucheck-linux-$(processor)
rhel8_tool = $(CURDIR)/.deps/rhel8/bin/$(processor)-conda-linux-gnu-$1

# Code for X.0 runs on every X.y. Turing's tensor cores, though, are slow on Volta's code.
PORTABLE_ARCHS ?= 70 75 80 90 100 120

# Only what the sysroot and CUDA 12.9 lack is read from these: the headers of Jansson, libelf and NCCL.
other_headers = $(addprefix -idirafter ,/usr/include $(subst :, ,$(CPATH)) $(call cuda_folders,include))
portable_tools = BUILD=build/portable CC=$(call rhel8_tool,gcc) CUDAHOSTCXX=$(call rhel8_tool,g++) \
    CUDA_ROOT=$(CURDIR)/.deps/cuda-12.9 CUDA_ARCHS='$(PORTABLE_ARCHS)' \
    CPPFLAGS='$(other_headers)' CFLAGS='-O2 -fstack-protector-strong' \
    LDFLAGS='-specs=build/portable/specs -Lbuild/portable -Wl,-z,relro,-z,now' deps_lib= \
    jansson_archive=$(call system_archive,jansson)
# A loaded module's folders would come before the sysroot's.
portable_make = env -u CPATH -u C_INCLUDE_PATH -u CPLUS_INCLUDE_PATH -u LIBRARY_PATH -u LD_RUN_PATH \
    $(MAKE) --no-print-directory $(build_jobs) $(portable_tools)

portable: ## write dist/gpucheck-linux-ARCH, one file for any node from RHEL 8 and driver 525 on
	@scripts/setup build portable
	@+$(portable_make) $(portable)

test-portable: portable ## test that file, on glibc 2.28
	@scripts/setup build test
	@+$(portable_make) $(patsubst build/%,build/portable/%,$(fake_nvml))
	@scripts/run-tests tests/portable

# conda's gcc gives every program a run path to its own folder. Its built-in rules do not.
build/portable/specs: build/portable/commands
	@$(CC) -dumpspecs >$@

# Built on glibc 2.38 or later, it calls strtoll by a new name; in base 10 the two are the same.
# Any other symbol that glibc 2.28 lacks stops the link.
build/portable/libjansson.a: $(jansson_archive)
	@mkdir -p $(@D)
	$(call say,COPY)$(call rhel8_tool,objcopy) --redefine-sym __isoc23_strtoll=strtoll $< $@

build/portable/gpucheck-linked: build/portable/libjansson.a
build/portable/gpucheck-linked $(filter build/portable/%,$(fake_nvml)): | build/portable/specs

build/portable/licenses: LICENSE $(wildcard licenses/*.txt)
	@mkdir -p $(@D)
	$(call say,GEN)tail -n +1 $^ >$@

# The licences are in the file, so that they go wherever it is copied.
$(portable): build/portable/gpucheck-linked build/portable/licenses
	@mkdir -p $(@D)
	$(call say,COPY)$(call rhel8_tool,objcopy) --strip-debug --add-section .licenses=$(word 2,$^) $< $@

# ---- Arm, as on Grace nodes, from any Debian machine

arm_libraries := $(CURDIR)/.deps/arm64/lib
arm_unit_tests := $(patsubst build/%,build/arm/%,$(unit_tests))
arm_other_c = $(filter-out $(gpucheck_c) tests/unit/%,$(lint_c))

test-arm: ## compile all C for Arm, and run the unit tests under QEMU
	@scripts/setup build lint arm
	@$(MAKE) --no-print-directory $(build_jobs) BUILD=build/arm CC=aarch64-linux-gnu-gcc CFLAGS=-Werror \
	    SANITIZE= LDFLAGS=-L$(arm_libraries) deps_lib= \
	    $(arm_unit_tests) $(addprefix lint-warnings/,$(arm_other_c))
	@EMULATOR=qemu-aarch64 QEMU_LD_PREFIX=/usr/aarch64-linux-gnu QEMU_SET_ENV=LD_LIBRARY_PATH=$(arm_libraries) \
	    scripts/run-tests $(arm_unit_tests)
