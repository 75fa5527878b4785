# `make dist`, and the tests of installing.

.PHONY: dist tarball deb test-install

dist: tarball ## write a source tarball to dist/, and .deb packages where there is dpkg-dev
	@if command -v dpkg-shlibdeps >/dev/null; then $(MAKE) --no-print-directory deb; \
	    else echo "No .deb packages: they need dpkg-dev, on Debian or Ubuntu" >&2; fi

tarball:
	@packaging/write-tarball $(VERSION)

deb: | $(filter all gpucheck gpulapack,$(MAKECMDGOALS))
	@$(MAKE) --no-print-directory $(build_jobs) gpucheck gpulapack
	@packaging/deb/write $(VERSION)

dist: | $(filter all gpucheck gpulapack,$(MAKECMDGOALS))

test-install: ## test make install, the tarball and the packages, outside this folder
	@scripts/setup build cluster test install
	@scripts/run-tests tests/install
