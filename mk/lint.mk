# `make lint`. Each check is a target, so that they run side by side and all report.

lint_folders := $(wildcard .ci bench bin jobs modulefiles packaging samples scripts src tests)
lint_find = $(sort $(shell find $(lint_folders) -type f \( $1 \) -print))

# Some toolkits lack cuSOLVER, and then what needs it is neither built nor linted.
lint_lapack := src/gpulapack/% tests/lapack/% bench/lapack.d/% samples/solve/%
lint_needs_cusolver := src/gpulapack/cuda/% bench/lapack.d/cuda_sides.c
lint_c = $(filter-out $(if $(has_cusolver),,$(lint_needs_cusolver)),$(call lint_find,-name '*.c'))
lint_formatted = $(call lint_find,-name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.[ch]pp')
lint_python = $(call lint_find,-name '*.py')
lint_lua = $(call lint_find,-name '*.lua')
# By suffix, or by a first line that names a shell.
lint_shell = $(call lint_find,-name '*.sh' -o -name '*.bash' -o -name '*.bats' -o -name '*.sbatch' -o -name '*.nhc' \
    -o -perm -u+x ! -name '*.*' -exec sh -c 'head -c 40 "$$1" | grep -qaE "^.!.*[/ ](ba)?sh\b"' sh {} \;)

lint_cflags = -std=c11 $(if $(filter $(lint_lapack),$*),$(GPULAPACK_CPPFLAGS) $(deps_cppflags), \
    $(if $(filter samples/% scripts/%,$*),$(CUDA_CPPFLAGS),$(GPUCHECK_CPPFLAGS)))

# A folder may include itself, and what stands to its right in a chain. Commas part equals.
layers_gpucheck := main.c>cli>slurm,rollout,fabric,doctor>run,fleet>report,checks>device>probe>model>util
layers_gpulapack := link>interfaces>model cuda>model anchor.c>model

.PHONY: lint lint-format lint-shell lint-shell-format lint-lua lint-python lint-layers

lint: ## check the formatting, and run the linters and the compiler's warnings
	@scripts/setup build lint
	@$(MAKE) --no-print-directory --keep-going --output-sync $(build_jobs) \
	    lint-shell lint-shell-format lint-format lint-lua lint-python lint-layers \
	    $(addprefix lint-warnings/,$(lint_c)) $(addprefix lint-tidy/,$(lint_c))
	@echo "lint: no findings"

lint-format:
	@clang-format --dry-run --Werror $(lint_formatted)

lint-shell:
	@shellcheck $(lint_shell)

# The style is in .editorconfig.
lint-shell-format:
	@shfmt --diff $(lint_shell)

lint-python:
	@pyflakes3 $(lint_python)

lint-lua:
	@luacheck --quiet --formatter plain $(lint_lua)

lint-layers: lint-layers/gpucheck lint-layers/gpulapack

# The fields of grep's line are src, the part, the file's folder, ..., and after a quote the header.
lint-layers/%:
	@grep -rn '^ *# *include *"' src/$* | awk -F '[/:]' -v chains=' $(layers_$*) ' ' \
	    { split($$0, quoted, "\""); split(quoted[2], header, "/") } \
	    $$3 != header[1] && chains !~ "[ ,>]" $$3 "(,[^ >]*)?>([^ ]*[,>])?" header[1] "[ ,>]" { \
	        print $$0 ": not below " $$3 " in layers_$* (mk/lint.mk)"; failed = 1 } \
	    END { exit failed }'

# Optimised, because some warnings come from the optimiser's analysis.
lint-warnings/%: % include/gpulapack.h
	@$(CC) $(lint_cflags) $(WARNINGS) -Werror -O2 -c -o /dev/null $<

# Even with --quiet it counts the warnings that it hid in system headers.
lint-tidy/%: % include/gpulapack.h
	@report=$$(clang-tidy --quiet $< -- $(lint_cflags) 2>&1) || { printf '%s\n' "$$report"; exit 1; }
