# `make install` and `make uninstall`. packaging/install.d/parts.sh says what goes where.

PREFIX ?= /usr/local
STRIP ?= strip

# Through the environment, so that no path needs quoting.
installers := install install-gpucheck install-gpulapack install-modules uninstall
.PHONY: $(installers)
$(installers): export PREFIX := $(PREFIX)
$(installers): export STRIP := $(STRIP)
$(installers): export VERSION := $(VERSION)

# `make -j all install` must not install while it builds.
$(installers): | $(filter all gpucheck gpulapack,$(MAKECMDGOALS))

build_settings := $(filter $(addsuffix =%,CC FC CFLAGS CPPFLAGS LDFLAGS NVCC CUDA_ROOT CUDA_ARCHS CUDAHOSTCXX), \
    $(MAKEOVERRIDES))

install: ## install in PREFIX (/usr/local); see docs/install.md for DESTDIR, LIBDIR and MODULEDIR
install-gpucheck: ## install only gpucheck, the samples and the job templates
install-gpulapack: ## install only gpulapack

parts = $(if $(filter install,$@),gpucheck gpulapack,$(@:install-%=%))

install install-gpucheck install-gpulapack:
	@packaging/install --check
	@NEW_SETTINGS=$(if $(build_settings),yes) packaging/build-unless-built '$(MAKE) $(build_jobs)' $(parts)
	@packaging/install $(parts)

# Each rewrites the manifest, so they take turns.
install-gpulapack: | $(filter install install-gpucheck,$(MAKECMDGOALS))
install-gpucheck: | $(filter install,$(MAKECMDGOALS))
install-modules: | $(filter install install-gpucheck install-gpulapack,$(MAKECMDGOALS))

install-modules: ## add our CUDA and intel modules to the installation, for a site that has none
	@packaging/install modules

uninstall: ## remove all that was installed in PREFIX
	@packaging/uninstall
