# The compilers and their flags.

include samples/toolkit.mk

VERSION := 1.0.0

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wdouble-promotion -Wformat=2 -Wvla -Wundef \
    -Wstrict-prototypes -Wmissing-prototypes -Wno-format-nonliteral

# What set-up fetched comes last, so that the system's own copy wins.
deps_cppflags := $(addprefix -idirafter ,$(wildcard .deps/include .deps/env/include))
deps_lib := $(wildcard $(CURDIR)/.deps/env/lib)

# Linked in where there is an archive, so that the program needs nothing on a compute node.
system_archive = $(filter /%,$(shell $(CC) -print-file-name=lib$1.a))
fetched_file = $(wildcard $(addsuffix /lib$1.so,$(deps_lib)))
fetched_run_path = $(if $(fetched_file),-Wl$(comma)-rpath$(comma)$(deps_lib))
fetched_library = $(strip $(fetched_file) $(fetched_run_path))
library = $(or $(call system_archive,$1),$(call fetched_library,$1),-l$1)
