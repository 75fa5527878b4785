# Builds the .c and .cu files of the current folder into a program named after the folder.
#
# Before including this, a sample's Makefile may set:
#   LIBS          the libraries to link, such as -lcublas
#   NEEDS         the headers of those libraries, which a minimal toolkit may lack
#   SKIP_REASON   why it cannot be built here, if so; $(call links,LIBRARIES) helps to tell
#   DEFINES       -D options for the .c files
#   STD           the C standard; c11 by default

samples_dir := $(dir $(lastword $(MAKEFILE_LIST)))
include $(samples_dir)toolkit.mk

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.PHONY: all clean FORCE

STD ?= c11
CFLAGS ?= -O2 -g
NVCCFLAGS ?= -O2 -lineinfo

program := $(notdir $(lastword $(CURDIR)))
kernels := $(wildcard *.cu)
objects := $(addsuffix .o,$(wildcard *.c) $(kernels))
inputs := $(wildcard *.h *.cuh $(samples_dir)common/*.h) $(MAKEFILE_LIST) .settings

# By default Intel's compilers reorder arithmetic and assume that there is no NaN, which defeats
# the checks. With their runtime linked in, a program starts with no module loaded.
ifneq ($(shell $(CC) --version 2>/dev/null | grep -E '^Intel|\(ICC\)'),)
exact_math := -fp-model precise
compiler_runtime := -static-intel
endif

link_flags := $(strip $(exact_math) $(compiler_runtime) $(LDFLAGS) $(CUDA_LDFLAGS))
c_flags := -std=$(STD) -Wall -Wextra $(exact_math) $(CFLAGS)
ifeq ($(notdir $(CC)),nvcc)
c_flags = $(NVCC_FLAGS) $(addprefix -Xcompiler=,-std=$(STD) -Wall -Wextra $(CFLAGS))
endif

lacks = $(shell LC_ALL=C $(CC) $(CUDA_CPPFLAGS) $(CPPFLAGS) -E -x c -include $1 /dev/null 2>&1 >/dev/null \
    | grep -qE '$1.*(No such file|not found)' && echo $1)
missing := $(if $(CUDA_ROOT),$(strip $(foreach header,$(NEEDS),$(call lacks,$(header)))))
links = $(shell file=$$(mktemp --suffix=.c) && echo 'int main(void) { return 0; }' >$$file && \
    $(CC) $(LDFLAGS) -o $$file.out $$file $1 >/dev/null 2>&1 && echo yes; rm -f $$file $$file.out)
skip_reason := $(if $(missing),the CUDA toolkit in $(CUDA_ROOT) has no $(missing),$(if $(CUDA_ROOT),$(SKIP_REASON)))

# Without the redirection, make 4.2 looks for a program named "command".
ifeq ($(shell command -v $(firstword $(CC)) 2>/dev/null),)
all:
	$(error There is no C compiler "$(CC)". Load its module (for icx: ml intel), or set CC)
else ifeq ($(skip_reason),)
all: $(program) $(samples_dir).toolkit
else
# Cleans, so that a program left by another toolkit does not pass for this one's.
all: clean
	@echo '$(program): skipped: $(subst ','\'',$(skip_reason))' >&2
	@$(if $(SKIP_OK),true,false)
endif

$(program): $(objects)
	$(CC) $(link_flags) -o $@ $^ $(LIBS) $(CUDA_LDLIBS) $(if $(kernels),-lstdc++) $(LDLIBS)

%.c.o: %.c $(inputs)
	$(CC) $(CUDA_CPPFLAGS) $(DEFINES) $(CPPFLAGS) $(c_flags) -c -o $@ $<

%.cu.o: %.cu $(inputs)
	$(NVCC) $(NVCC_FLAGS) $(CUDA_GENCODE) $(CPPFLAGS) $(NVCCFLAGS) -c -o $@ $<

clean:
	@rm -f $(program) *.o .settings

# $(call record,FILE,VARIABLE) keeps the variable's words in FILE, one a line. The file is written
# only when they change, and by a rename, since a job may be reading it.
define record
ifneq ($$(strip $$($2)),$$(shell cat $1 2>/dev/null))
$1: FORCE
endif
$1:
	@$$(require_archs)printf '%s\n' '$$(subst $$(space),' ',$$(subst ','\'',$$(strip $$($2))))' >$$@.$$$$$$$$ \
	    && mv $$@.$$$$$$$$ $$@
endef

# A change in any of these rebuilds the sample.
settings := $(cuda_toolkit) $(if $(kernels),$(CUDA_ARCHS) $(CUDAHOSTCXX) $(NVCCFLAGS)) \
    $(CC) $(DEFINES) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(LIBS) $(LDLIBS)
$(eval $(call record,.settings,settings))

# Jobs source this to load the toolkit that the samples were built with.
toolkit := CUDA_MODULE=$(CUDA_MODULE) CUDA_ROOT=$(CUDA_ROOT)
$(eval $(call record,$(samples_dir).toolkit,toolkit))
